"""Signing in and out in a browser."""

import secrets
from urllib.parse import urlsplit

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import Forbidden, NotFound, TooManyRequests

from plugin.adapter.credentials import Credentials
from plugin.adapter.errors import LoginError
from server.settings import is_loopback
from server.web.arguments import own_address
from server.web.caller import SESSION_COOKIE, check_csrf, current_session, public, site
from server.web.gate import SESSION_SECONDS

routes = Blueprint("sign_in", __name__)

_FORM_COOKIE = "chairside_form"


@routes.get("/sign-in")
@public
def form(problem: str | None = None, status: int = 200) -> Response:
    csrf = request.cookies.get(_FORM_COOKIE) or secrets.token_urlsafe()
    page = render_template("sign_in.html", csrf=csrf, problem=problem, private=_is_private())
    return _with_cookie(make_response(page, status), _FORM_COOKIE, csrf)


@routes.post("/sign-in")
@public
def submit() -> Response:
    sent = request.form
    credentials = Credentials(
        token=sent.get("token", "").strip(),
        username=sent.get("username", "").strip(),
        password=sent.get("password", ""),
        totp_code=sent.get("code", "").replace(" ", ""),
    )
    try:
        check_csrf(request.cookies.get(_FORM_COOKIE, ""))
        if credentials.password and not _is_private():
            raise Forbidden("Passwords are refused over plain HTTP. Serve Chairside behind HTTPS.")
        return _enter(site().gate.verify(credentials, request.remote_addr or ""))
    except LoginError as error:
        return form(str(error), 401)
    except (Forbidden, TooManyRequests) as error:
        return form(error.description, error.code or 403)


@routes.get("/sign-in/<secret>")
@public
def by_link(secret: str) -> Response:
    if secret not in site().links:
        raise NotFound("This sign-in link is not valid. Use the one that the demo printed.")
    return _enter(site().links[secret])


@routes.post("/sign-out")
@public
def sign_out() -> Response:
    if session := current_session():
        check_csrf(session.csrf)
        site().gate.sessions.drop(session.id)
    return redirect(url_for(".form"), 303)


def _enter(profile: str) -> Response:
    session = site().gate.open_session(profile)
    site().gate.sessions.drop(request.cookies.get(SESSION_COOKIE, ""))
    response = redirect(own_address(request.args.get("next")) or url_for("overview.front"), 303)
    return _with_cookie(response, SESSION_COOKIE, session.id)


def _with_cookie(response: Response, name: str, value: str) -> Response:
    response.set_cookie(
        name, value, SESSION_SECONDS, secure=request.is_secure, httponly=True, samesite="Lax"
    )
    return response


def _is_private() -> bool:
    """Say whether the request was encrypted, or never left this machine.

    A proxy on this machine makes every peer look local, so the addressed host counts too.
    """
    origin = request.headers.get("Origin", request.host_url)
    try:
        hosts = [urlsplit(url).hostname for url in (request.host_url, origin)]
    except ValueError:
        return False
    return request.is_secure or all(map(is_loopback, (request.remote_addr, *hosts)))
