"""The person behind the current request. Every route needs one unless it is marked `public`."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from flask import current_app, g, request
from werkzeug.exceptions import Forbidden, Unauthorized

from plugin.venue.roles import Roles
from server.store.view import View
from server.sync.service import SyncService
from server.web.gate import Gate, Session

SESSION_COOKIE = "chairside_session"

Route = TypeVar("Route", bound=Callable[..., object])

_public_routes: set[Callable[..., object]] = set()


@dataclass(frozen=True)
class Site:
    """`links` maps the demo's sign-in secrets to profiles. A real server has none."""

    sync: SyncService
    gate: Gate
    links: dict[str, str]


@dataclass(frozen=True)
class Caller:
    roles: Roles
    view: View
    session: Session | None


def site() -> Site:
    found: Site = current_app.extensions["chairside"]
    return found


def public(route: Route) -> Route:
    _public_routes.add(route)
    return route


def require_login() -> None:
    route = current_app.view_functions.get(request.endpoint or "")
    if route and route not in _public_routes and request.endpoint != "static":
        caller()


def caller() -> Caller:
    if "caller" not in g:
        g.caller = _identify()
    found: Caller = g.caller
    return found


def program_chair() -> Caller:
    if not caller().roles.program_chair:
        raise Forbidden("Only program chairs may do this.")
    return caller()


def bearer_token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").strip().rpartition(" ")
    # A proxy in front may add Basic authentication of its own.
    return token if scheme.strip().lower() in ("bearer", "") else ""


def current_session() -> Session | None:
    return site().gate.sessions.get(request.cookies.get(SESSION_COOKIE, ""))


def check_csrf(expected: str) -> None:
    sent = request.headers.get("X-CSRF-Token") or request.form.get("csrf", "")
    if not same_secret(sent, expected):
        raise Forbidden("This form is out of date, or came from another site. Reload the page.")


def same_secret(sent: str, expected: str) -> bool:
    encoded = (text.encode(errors="replace") for text in (sent, expected))
    return bool(expected) and secrets.compare_digest(*encoded)


def _identify() -> Caller:
    gate, context, session = site().gate, site().sync.context, None
    if token := bearer_token():
        profile = gate.token_owner(token, request.remote_addr or "")
    elif session := current_session():
        profile = session.profile
        if request.method not in ("GET", "HEAD", "OPTIONS"):
            check_csrf(session.csrf)
    else:
        raise Unauthorized("Send your OpenReview token in the header `Authorization: Bearer ...`.")
    roles = gate.chair(profile)
    return Caller(roles, View(context.database, context.settings.venue, roles), session)
