"""The real commands, killed, doubled and stopped."""

import json
import re
import signal
from itertools import count

import requests

from server.sandbox.faults import Fault
from tests.support.oracle import standing_violations, violations
from tests.support.rig import WRITES, pdf, wait_until


def test_kill_9_around_every_write_makes_no_duplicate(rig):
    """The sandbox still applies the request in flight, whose sender never learns of it."""
    rig.paper(2)
    rig.paper(0, pdf=pdf())
    for kills in count():
        writes, process = count(), rig.start("sync")

        # Runs die in turn at an invitation and at a note, so each second run gets further.
        def kill(route, writes=writes, process=process, at=kills % 2):
            if route in WRITES and next(writes) == at:
                process.kill()
                process.wait()

        rig.faults.on_request = kill
        if process.wait() != -signal.SIGKILL:
            break
        assert standing_violations(rig) == []
    assert (kills, process.returncode, violations(rig)) == (8, 0, [])


def test_two_servers_on_one_database_post_each_note_once(rig, database_url):
    for _ in range(10):
        rig.paper(2)
    servers = [rig.start("serve", name, database_url=database_url) for name in ("one", "two")]
    wait_until(lambda: all("full pass" in rig.log(name) for name in ("one", "two")))
    for _ in range(10):
        rig.paper(2)
    wait_until(lambda: not violations(rig))
    assert len(rig.notes(deleted=True)) == 60
    assert [server.poll() for server in servers] == [None, None]


def test_a_server_annotates_unasked_logs_no_secrets_and_stops_on_sigterm(rig):
    paper, *_ = rig.paper(0, title="TITLE-IN-CONFIDENCE")
    rig.faults.inject(Fault.BAD_GATEWAY, "POST /notes/edits")
    server = rig.start("serve")
    address = wait_until(lambda: re.search(r"http://127\.0\.0\.1:\d+(?=\"})", rig.log()))[0]
    wait_until(lambda: requests.get(f"{address}/health/ready").ok)
    review = rig.review(paper, "The REVIEW-IN-CONFIDENCE proof is unclear.")
    wait_until(lambda: rig.notes(review))
    token = rig.sandbox.accounts.token(rig.venue.program_chair)
    reply = requests.get(f"{address}/api/annotations", headers={"Authorization": f"Bearer {token}"})
    assert "REVIEW-IN-CONFIDENCE" in reply.text

    server.terminate()
    assert server.wait() == 0
    messages = [json.loads(line)["message"] for line in rig.log().splitlines()]
    assert {"listening", "posted", "request"} <= set(messages)
    assert messages[-1] == "stopped"
    assert any("502" in message for message in messages)
    for secret in ("IN-CONFIDENCE", rig.account.password, token):
        assert secret not in rig.log()


def test_behind_a_trusted_proxy_passwords_need_https(rig):
    rig.start("serve", trusted_proxy="127.0.0.1")
    address = wait_until(lambda: re.search(r"http://127\.0\.0\.1:\d+(?=\"})", rig.log()))[0]
    chair = rig.venue.program_chair

    def sign_in(scheme):
        return requests.post(
            f"{address}/sign-in",
            {"csrf": "x", "username": chair.email, "password": chair.password},
            headers={"X-Forwarded-For": "192.0.2.7", "X-Forwarded-Proto": scheme},
            cookies={"chairside_form": "x"},
            allow_redirects=False,
        )

    assert sign_in("http").status_code == 403
    assert re.search("chairside_session=.*Secure; HttpOnly", sign_in("https").headers["Set-Cookie"])
