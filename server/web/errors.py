"""Turning any failure into a reply: a page for a page, and JSON for everything else."""

import logging

from flask import jsonify, make_response, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import HTTPException, MethodNotAllowed, RequestEntityTooLarge

from plugin.adapter.errors import LoginError, PlatformError
from plugin.errors import InputError, TooLargeError, WorkersError
from server.store.database import StoreError

_STATUSES = {
    TooLargeError: 413,
    InputError: 400,
    LoginError: 401,
    PlatformError: 503,
    WorkersError: 503,
}
_log = logging.getLogger(__name__)


def error_reply(error: Exception) -> Response:
    status, message = _explain(error)
    wants_html = "text/html" in request.accept_mimetypes.values()
    in_browser = wants_html and not request.path.startswith("/api")
    if in_browser and status == 401:
        wanted = request.full_path.rstrip("?") if request.method == "GET" else "/"
        return redirect(url_for("sign_in.form", next=wanted if wanted != "/" else None))
    response = make_response(
        render_template("error.html", status=status, message=message)
        if in_browser
        else jsonify(error={"status": status, "message": message}),
        status,
    )
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(error.valid_methods or ())
    return response


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestEntityTooLarge):
        return 413, f"The body is over {(request.max_content_length or 0) >> 20} MB. Send less."
    if isinstance(error, HTTPException):
        return error.code or 500, error.description or error.name
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, str(error)
    _log.error("request failed", exc_info=error)
    if isinstance(error, StoreError):
        return 503, "The database cannot be used. See the server's log."
    return 500, "Chairside failed. See the server's log."
