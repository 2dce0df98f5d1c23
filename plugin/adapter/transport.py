"""An openreview-py client with a timeout, without retries or prompts, and with typed errors."""

import time
from datetime import datetime
from typing import Any

from openreview import OpenReviewException
from openreview.api import OpenReviewClient
from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter

from plugin.adapter.errors import (
    LoginError,
    NotFoundError,
    RateLimitError,
    RefusedError,
    UnavailableError,
)
from plugin.errors import InputError

_ASSUMED_RATE_LIMIT_SECONDS = 60.0
_MAX_RATE_LIMIT_SECONDS = 3600.0


class Client(OpenReviewClient):  # type: ignore[misc]
    """Starts as a guest. The base class would log in from the environment, with no timeout."""

    _built = False

    def __init__(self, baseurl: str, timeout: float) -> None:
        try:
            super().__init__(baseurl=baseurl)
        except OpenReviewException as error:
            raise InputError(f"{baseurl} is an API v1 address. Use the one with api2.") from error
        # The client mounts five adapters. Those of the edit routes would repeat a POST.
        self.session.adapters.clear()
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, _Adapter(timeout))
        self._built = True

    def login_user(self, *args: object, **kwargs: object) -> None:
        if self._built:
            super().login_user(*args, **kwargs)

    def use_token(self, token: str) -> None:
        token = token.removeprefix("Bearer ")
        # requests would quote a malformed header, and with it the token, in its error.
        if not (token.isascii() and token.isprintable()) or " " in token:
            raise LoginError("That is not an OpenReview token. Copy it again, whole.")
        self.headers["Authorization"] = f"Bearer {token}"


class _Adapter(HTTPAdapter):
    def __init__(self, timeout: float) -> None:
        super().__init__(max_retries=0)
        self._timeout = timeout

    def send(self, request: PreparedRequest, *args: Any, **kwargs: Any) -> Response:
        response = super().send(request, *args, **{**kwargs, "timeout": self._timeout})
        if response.status_code >= 400:
            raise _failure(response)
        if response.status_code == 200 and "html" in response.headers.get("Content-Type", ""):
            response.close()
            raise UnavailableError("OpenReview answered with a web page. Check baseurl.")
        if request.path_url.endswith("/login"):
            _refuse_interactive_login(_json(response))
        return response


def _refuse_interactive_login(reply: dict[str, Any]) -> None:
    if reply.get("mfaPending") and "totp" not in reply.get("mfaMethods", []):
        raise LoginError(
            "This account's second factor is an email code or a passkey, which Chairside cannot "
            "answer. Add an authenticator app to the account, or use a token."
        )


def _failure(response: Response) -> Exception:
    status, body = response.status_code, _json(response)
    if status == 429:
        return RateLimitError(min(max(_reset_seconds(response, body), 0), _MAX_RATE_LIMIT_SECONDS))
    if status >= 500 or status == 408:
        return UnavailableError(f"OpenReview answered {status} {response.reason}.")
    name, message = body.get("name", status), str(body.get("message", response.reason))[:300]
    if status == 401:
        return LoginError(f"OpenReview rejected the token ({name}). Get a new one.")
    hidden = status == 404 or name == "ForbiddenError"
    return (NotFoundError if hidden else RefusedError)(f"{name}: {message}")


def _reset_seconds(response: Response, body: dict[str, Any]) -> float:
    try:
        if response.headers.get("Retry-After", "").isdecimal():
            return float(response.headers["Retry-After"])
        return datetime.fromisoformat(body["details"]["resetTime"]).timestamp() - time.time()
    except (KeyError, TypeError, ValueError):
        return _ASSUMED_RATE_LIMIT_SECONDS


def _json(response: Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}
