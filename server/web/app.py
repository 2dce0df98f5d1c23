"""The Flask application."""

import logging
from collections.abc import Mapping

from flask import Flask, Response, g, request

from server.sync.service import SyncService
from server.web import (
    inference_api,
    lists,
    operations,
    overview,
    paper,
    sign_in,
    try_it,
    venue_api,
    wording,
)
from server.web.caller import Site, current_session, require_login
from server.web.errors import error_reply
from server.web.gate import Gate
from server.web.limits import MAX_JSON_BYTES

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_log = logging.getLogger(__name__)


def create_app(sync: SyncService, links: Mapping[str, str] | None = None) -> Flask:
    app, metrics = Flask(__name__), operations.Metrics(sync)
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = MAX_JSON_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["chairside"] = Site(sync, Gate(sync.context.link), dict(links or {}))
    app.extensions["metrics"] = metrics
    pages = (lists, overview, paper, sign_in, try_it, wording)
    for module in (inference_api, operations, venue_api, *pages):
        app.register_blueprint(module.routes)
    app.before_request(require_login)
    app.register_error_handler(Exception, error_reply)
    venue = sync.context.settings.venue
    app.context_processor(lambda: {"venue": venue, "signed_in": current_session()})

    @app.after_request
    def finish(response: Response) -> Response:
        response.headers.update(_HEADERS)
        # The rule is logged and not the path, which may hold a sign-in secret.
        route = f"{request.method} {request.url_rule}" if request.url_rule else "unknown"
        metrics.requests.labels(route, response.status_code).inc()
        profile = g.caller.roles.profile if "caller" in g else None
        facts = {"route": route, "status": response.status_code, "profile": profile}
        _log.info("request", extra={"facts": facts})
        return response

    return app
