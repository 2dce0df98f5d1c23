"""The stand-in's HTTP face."""

import math
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from flask import Flask, Response, jsonify, request

from server.sandbox.accounts import Accounts
from server.sandbox.edits import post_invitation_edit, post_note_edit
from server.sandbox.faults import Fault, Faults
from server.sandbox.platform import ApiError, Json, Platform, invalid
from server.sandbox.queries import Query

_QUERIES: dict[str, Callable[[Query], Json]] = {
    "GET /notes": Query.notes,
    "GET /notes/edits": Query.note_edits,
    "GET /groups": Query.groups,
    "GET /invitations": Query.invitations,
}
_EDITS = {"POST /notes/edits": post_note_edit, "POST /invitations/edits": post_invitation_edit}


class Api:
    def __init__(self, platform: Platform, accounts: Accounts, faults: Faults) -> None:
        self._platform = platform
        self._accounts = accounts
        self._faults = faults
        self.app = Flask(__name__, static_folder=None)
        self.app.json.sort_keys = False  # type: ignore[attr-defined]
        self.app.add_url_rule("/<path:path>", view_func=self._handle, methods=["GET", "POST"])

    def _handle(self, path: str) -> Response:
        route = f"{request.method} /{path}"
        request.get_data()
        self._faults.on_request(route)
        fault = self._faults.strike(route)
        if fault and (failure := self._fail_before(fault)):
            return failure
        try:
            with self._platform.lock:
                response = self._answer(route)
        except ApiError as error:
            response = _error(error)
        if fault is Fault.STALL:
            time.sleep(self._faults.stall_seconds)
        return _hang_up() if fault is Fault.LOST_REPLY else response

    def _fail_before(self, fault: Fault) -> Response | None:
        """Give the reply for a fault that keeps the request from taking effect."""
        match fault:
            case Fault.RATE_LIMIT | Fault.RATE_LIMIT_NO_HEADER:
                return _rate_limited(self._faults.rate_limit_seconds, fault is Fault.RATE_LIMIT)
            case Fault.UNAVAILABLE:
                return _error(ApiError(503, "ServiceUnavailableError", "Service unavailable"))
            case Fault.BAD_GATEWAY:
                return Response("<html>Bad Gateway</html>", 502)
            case Fault.HTML_PAGE:
                return Response("<html>Down for maintenance</html>")
            case Fault.DROPPED_REQUEST:
                return _hang_up()
            case Fault.EXPIRED_TOKEN:
                self._accounts.expire_tokens()
        return None

    def _answer(self, route: str) -> Response:
        profile = self._accounts.profile_of(request.headers.get("Authorization"))
        args = request.args.to_dict()
        if route in _QUERIES:
            return jsonify(_QUERIES[route](Query(self._platform, profile, args)))
        if route in _EDITS:
            if profile is None:
                raise ApiError(403, "ForbiddenError", "Guests cannot post")
            return jsonify(_EDITS[route](self._platform, profile, _body()))
        match route:
            case "POST /login":
                return jsonify(self._accounts.log_in(_body()))
            case "POST /mfa/verify":
                return jsonify(self._accounts.verify_code(_body()))
            case "GET /profiles":
                return jsonify(self._accounts.profiles(args.get("id", args.get("email", profile))))
            case "GET /attachment" | "GET /pdf":
                if wait := self._faults.download_wait():
                    return _rate_limited(wait, with_header=False)
                data, media_type = Query(self._platform, profile, args).attachment()
                return Response(data, mimetype=media_type)
        raise ApiError(404, "NotFoundError", f"The sandbox has no route {route}")


def _body() -> Json:
    body = request.get_json(silent=True)
    if not isinstance(body, dict):
        raise invalid("The body must be a JSON object")
    return body


def _error(error: ApiError) -> Response:
    response = jsonify(error.body)
    response.status_code = error.status
    return response


def _rate_limited(seconds: float, with_header: bool) -> Response:
    reset = (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()
    error = ApiError(429, "RateLimitError", "Too many requests", remaining=0, resetTime=reset)
    response = _error(error)
    if with_header:
        response.headers["Retry-After"] = str(math.ceil(seconds))
    return response


def _hang_up() -> Response:
    with suppress(OSError):
        request.environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
    return Response()
