import threading

import jsonschema
import pytest
from openapi_spec_validator import validate
from prometheus_client.parser import text_string_to_metric_families

from plugin.limits import MAX_TEXT_CHARS
from plugin.records import ASPECTS
from server.web.limits import MAX_BATCH, MAX_JSON_BYTES
from tests.support.rig import REVIEW, pdf, wait_until


def test_tag_answers_one_review_or_many(web):
    one = web.script().post("/api/tag", json={"id": "r1", "text": REVIEW}).json
    assert one["id"] == "r1"
    assert [s["tag"] for s in one["sentences"]] == ["Strength", "Weakness", "Todo"]
    assert all(REVIEW[s["start"] : s["end"]] == s["text"] for s in one["sentences"])
    many = (
        web.script().post("/api/tag", json=[{"sentences": ["A. B."]}, {"summary": "A. So."}]).json
    )
    assert [(r["id"], r["sentences"][0].get("field")) for r in many] == [
        ("1", None),
        ("2", "summary"),
    ]


def test_score_reads_a_record_or_a_pdf(web):
    record = web.script().post("/api/score", json={"title": "A paper", "abstract": "Fine."}).json
    file = web.script().post("/api/score", data=pdf(), content_type="application/pdf").json
    assert (record["read"], file["read"]) == ("abstract", "text")
    assert tuple(record["aspects"]) == ASPECTS


@pytest.mark.parametrize(
    ("path", "request_", "status", "says"),
    [
        ("/api/tag", {"data": "{", "content_type": "application/json"}, 400, "not valid JSON"),
        ("/api/tag", {"data": "[" * 10**5, "content_type": "application/json"}, 400, "nested"),
        ("/api/tag", {"data": "text"}, 415, "Content-Type"),
        ("/api/tag", {"json": {"rating": 3}}, 400, "no review text"),
        ("/api/tag", {"json": [{"text": "A."}, 3]}, 400, "Item 2"),
        ("/api/tag", {"json": [{"text": "A."}] * (MAX_BATCH + 1)}, 413, "at most 100"),
        ("/api/tag", {"json": [{"text": "a" * (MAX_TEXT_CHARS // 2 + 1)}] * 2}, 413, "characters"),
        ("/api/tag", {"json": {"text": "a" * MAX_JSON_BYTES}}, 413, "8 MB"),
        ("/api/score", {"json": {"title": ["a"]}}, 400, "title must be text"),
        ("/api/score", {"json": {}}, 400, "needs a title"),
        (
            "/api/score",
            {"json": [{"text": "a" * (MAX_TEXT_CHARS // 2 + 1)}] * 2},
            413,
            "characters",
        ),
        ("/api/score", {"data": b"hello", "content_type": "application/pdf"}, 400, "not a PDF"),
        ("/api/annotations", {}, 405, "not allowed"),
        ("/api/nothing", {}, 404, "not found"),
    ],
)
def test_errors_are_json_with_the_right_status(web, path, request_, status, says):
    reply = web.script().post(path, **request_)
    assert reply.status_code == reply.json["error"]["status"] == status
    assert says in reply.json["error"]["message"]


def test_an_unexpected_error_reveals_nothing(web, monkeypatch):
    monkeypatch.setattr("server.web.inference_api.tag_result", lambda *_: int("CONFIDENTIAL"))
    reply = web.script().post("/api/tag", json={"text": "A."})
    assert (reply.status_code, "CONFIDENTIAL" in reply.text) == (500, False)


def test_annotations_are_paged_and_name_their_notes(web, rig):
    rig.venue.edit(web.papers[1][1], {"rating": 6})
    web.sync()
    reply = web.script().get("/api/annotations?offset=1&limit=1").json
    [paper] = reply["papers"]
    assert (reply["total"], paper["number"]) == (3, 2)
    assert paper["reviews"][0]["rating"] == {"value": 6, "lowest": 1, "highest": 10}
    assert paper["reviews"][0]["note_id"] == rig.notes(web.papers[1][1])[0]["id"]
    for query in ("limit=0", "limit=101", "offset=-1", "paper=x", "paper=" + "9" * 5000):
        assert web.script().get(f"/api/annotations?{query}").status_code == 400


def test_a_sync_can_be_started_and_followed(web, rig):
    script, (_, review) = web.script(), rig.paper()
    started = script.post("/api/sync")
    assert (started.status_code, started.json["state"]) == (202, "queued")
    assert script.post("/api/sync").json["id"] == started.json["id"]
    assert script.get("/health/ready").status_code == 503
    rig.callback(web.service.stop)
    web.service.start()
    wait_until(lambda: script.get(started.location).json["state"] == "done")
    assert len(rig.notes(review)) == 1
    assert script.get("/health/ready").json == {"ready": True}
    assert script.get("/api/sync").json["last_full_pass"]
    assert script.get("/api/sync/unknown").status_code == 404


def test_metrics_go_to_a_scraper_with_the_token(web, monkeypatch):
    assert web.script(token="scrape").get("/metrics").status_code == 401
    monkeypatch.setenv("CHAIRSIDE_METRICS_TOKEN", "scrape")
    families = text_string_to_metric_families(web.script(token="scrape").get("/metrics").text)
    values = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert values["chairside_sync_events_total", "posted", "tags"] == 4
    assert values["chairside_http_requests_total", "GET /metrics", "401"] == 1
    assert web.script(token="scrape").get("/api/annotations").status_code == 401


def test_the_openapi_description_is_valid_and_true_to_every_route(web):
    script = web.script()
    description = script.get("/openapi.json").json
    validate(description)
    served = {
        (rule.rule.replace("<", "{").replace(">", "}"), method.lower())
        for rule in web.app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith(("/api", "/health"))
    }
    assert served == {(path, m) for path, methods in description["paths"].items() for m in methods}
    run = script.post("/api/sync").json["id"]
    for path, method in served:
        for body in ({"text": REVIEW}, [{"text": REVIEW}], {}):
            reply = script.open(path.format(run_id=run), method=method, json=body)
            replies = description["paths"][path][method]["responses"]
            content = replies.get(str(reply.status_code), replies["default"])["content"]
            jsonschema.validate(reply.json, content["application/json"]["schema"])


def test_a_request_is_answered_while_the_sync_is_inside_the_same_model(web, monkeypatch):
    ensemble = web.service.context.models.tagger._ensemble
    inside, answered, run = threading.Event(), threading.Event(), ensemble.run

    def held_up(rows):
        if threading.current_thread() is sync:
            inside.set()
            answered.wait()
        return run(rows)

    monkeypatch.setattr(ensemble, "run", held_up)
    web.rig.paper()
    sync = threading.Thread(target=web.sync, daemon=True)
    sync.start()
    wait_until(inside.is_set)
    reply = web.script().post("/api/tag", json={"text": REVIEW})
    answered.set()
    sync.join()
    assert len(reply.json["sentences"]) == 3
