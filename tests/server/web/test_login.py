import jwt
import pyotp
import pytest

from server.sandbox.faults import Fault
from server.web.gate import MOST_FAILURES, RECHECK_SECONDS, SESSION_SECONDS

OPEN = {"/health", "/health/ready", "/sign-in", "/sign-in/<secret>", "/sign-out"}


def password_of(account, **more):
    return {"username": account.email, "password": account.password, **more}


def test_every_route_but_health_and_sign_in_needs_a_login(web):
    rules = [
        r for r in web.app.url_map.iter_rules() if r.rule not in OPEN and r.endpoint != "static"
    ]
    assert len(rules) >= 10
    for rule in rules:
        path = rule.build(dict.fromkeys(rule.arguments, 1))[1]
        reply = web.app.test_client().open(path, method=min(rule.methods - {"HEAD", "OPTIONS"}))
        assert (reply.status_code, reply.json["error"]["status"]) == (401, 401), path
    assert web.app.test_client().get("/health").json["status"] == "ok"


def test_a_token_is_verified_and_not_just_decoded(web, rig):
    real = rig.sandbox.accounts.token(rig.venue.program_chair)
    forged = jwt.encode(jwt.decode(real, options={"verify_signature": False}), "k" * 32)
    expired = rig.sandbox.accounts.token(rig.venue.program_chair, seconds=-5)
    statuses = [
        web.script(token=token).get("/api/annotations").status_code
        for token in (real, forged, expired, "junk", "é")
    ]
    assert statuses == [200, 401, 401, 401, 401]


def test_a_revoked_token_stops_working(web, rig, skip_ahead):
    script = web.script()
    assert script.get("/api/annotations").status_code == 200
    rig.sandbox.accounts.expire_tokens()
    skip_ahead(RECHECK_SECONDS + 1)
    assert script.get("/api/annotations").status_code == 401


def test_authors_and_reviewers_are_turned_away(web, rig):
    for account in (rig.venue.author, rig.venue.reviewer):
        assert web.script(account).post("/api/tag", json={"text": "Hi."}).status_code == 403
        reply = web.sign_in(web.browser(), password_of(account))
        assert (reply.status_code, "is not a chair" in reply.text) == (403, True)


def test_a_browser_is_sent_to_sign_in_and_back(web, rig):
    browser = web.browser()
    form = browser.get("/papers/3").location
    reply = web.sign_in(browser, password_of(rig.venue.program_chair), form)
    assert reply.location == "/papers/3"
    assert "HttpOnly; Path=/; SameSite=Lax" in reply.headers["Set-Cookie"]
    assert "Third paper" in browser.get("/papers/3").text


@pytest.mark.parametrize("target", ["//other.example", "https://other.example", "/\\other.example"])
def test_sign_in_never_redirects_to_another_site(web, rig, target):
    form = password_of(rig.venue.program_chair)
    assert web.sign_in(web.browser(), form, f"/sign-in?next={target}").location == "/"


def test_a_wrong_or_missing_password_is_explained_and_not_echoed(web, rig):
    reply = web.sign_in(web.browser(), password_of(rig.venue.program_chair, password="hunter2"))
    assert (reply.status_code, "refused the login" in reply.text) == (401, True)
    assert "hunter2" not in reply.text
    assert "Give your OpenReview email" in web.sign_in(web.browser(), {}).text


def test_an_empty_form_never_signs_in_as_the_server(web, rig, monkeypatch):
    for name, value in rig.environment().items():
        monkeypatch.setenv(name, value)
    assert web.sign_in(web.browser(), {"username": rig.account.email}).status_code == 401


def test_a_second_factor_is_passed_on(web, rig):
    chair = rig.venue.program_chair
    chair.second_factor = "totp"
    assert "needs a two-factor code" in web.sign_in(web.browser(), password_of(chair)).text
    assert web.sign_in(web.browser(), password_of(chair, code="12345")).status_code == 401
    code = pyotp.TOTP(chair.totp_secret).now()
    assert web.sign_in(web.browser(), password_of(chair, code=code)).status_code == 303


def test_a_pasted_token_or_the_demo_link_signs_in(web, rig):
    token, browser = rig.sandbox.accounts.token(rig.venue.area_chair), web.browser()
    web.sign_in(browser, {"token": token})
    assert "Assigned paper" in browser.get("/papers").text
    assert "<h1>3 papers" in web.browser().get("/sign-in/demo-secret", follow_redirects=True).text
    assert web.browser().get("/sign-in/guess").status_code == 404


@pytest.mark.parametrize(
    ("where", "status"),
    [
        ({"environ_overrides": {"REMOTE_ADDR": "192.0.2.7"}}, 403),
        ({"base_url": "http://chairs.example"}, 403),
        ({"headers": {"Origin": "http://chairs.example"}}, 403),
        ({"base_url": "http://chairs.example", "headers": {"X-Forwarded-Proto": "https"}}, 403),
        (
            {
                "base_url": "https://chairs.example",
                "environ_overrides": {"REMOTE_ADDR": "192.0.2.7"},
            },
            303,
        ),
    ],
)
def test_passwords_are_refused_over_plain_http_off_loopback(web, rig, where, status):
    logins = rig.faults.requests["POST /login"]
    reply = web.sign_in(web.browser(), password_of(rig.venue.program_chair), **where)
    assert reply.status_code == status
    assert rig.faults.requests["POST /login"] - logins == (status == 303)
    assert 'name="password"' not in reply.text


def test_forms_and_cookie_requests_need_the_csrf_token(web, rig):
    chair = rig.venue.program_chair
    assert web.browser().post("/sign-in", data=password_of(chair)).status_code == 403
    browser = web.signed_in(chair)
    csrf = web.csrf(browser.get("/"))
    assert [browser.post(path).status_code for path in ("/api/sync", "/sign-out")] == [403, 403]
    assert browser.post("/api/sync", headers={"X-CSRF-Token": "wrong"}).status_code == 403
    assert browser.post("/api/sync", headers={"X-CSRF-Token": csrf}).status_code == 202
    assert browser.post("/sign-out", data={"csrf": csrf}).status_code == 303
    assert browser.get("/").location == "/sign-in"


def test_a_session_lasts_a_working_day(web, rig, skip_ahead):
    browser = web.signed_in(rig.venue.program_chair)
    skip_ahead(8 * 3600)
    assert browser.get("/").status_code == 200
    skip_ahead(SESSION_SECONDS + 1)
    assert browser.get("/").status_code == 302


def test_roles_are_rechecked_during_a_session(web, rig, skip_ahead):
    venue, browser = rig.venue, web.signed_in(rig.venue.program_chair)
    venue.set_members(venue.group(web.papers[2][0], "Authors"), [venue.program_chair.profile])
    skip_ahead(RECHECK_SECONDS + 1)
    assert browser.get("/papers/3").status_code == 404
    venue.set_members(venue.program_chairs, [venue.service.profile])
    skip_ahead(2 * RECHECK_SECONDS + 2)
    assert browser.get("/").status_code == 403


def test_nobody_gets_in_while_roles_cannot_be_confirmed(web, rig, skip_ahead):
    browser = web.signed_in(rig.venue.author_chair)
    skip_ahead(RECHECK_SECONDS + 1)
    rig.faults.inject(Fault.UNAVAILABLE, times=100)
    assert browser.get("/").status_code == 503
    rig.faults.clear()
    rig.venue.set_members(rig.venue.program_chairs, [rig.venue.author_chair.profile])
    assert browser.get("/").status_code == 503


def test_repeated_failures_are_not_passed_on_to_openreview(web, rig):
    form = password_of(rig.venue.program_chair, password="wrong")
    statuses = [web.sign_in(web.browser(), form).status_code for _ in range(MOST_FAILURES + 1)]
    assert statuses == [401] * MOST_FAILURES + [429]
