"""The API's OpenAPI description. Tests hold it to the routes and to their real replies."""

from typing import Any

from plugin.limits import MAX_PDF_BYTES, MAX_TEXT_CHARS
from plugin.records import ASPECTS, PARTS, SENTENCE_ASPECTS, TAGS, Caution
from server.web.limits import MAX_BATCH, MAX_JSON_BYTES, MAX_PAGE

Json = dict[str, Any]

_TEXT, _NUMBER, _INTEGER, _FLAG = ({"type": t} for t in ("string", "number", "integer", "boolean"))


def _object(*optional: str, **properties: Json) -> Json:
    required = [name for name in properties if name not in optional]
    return {"type": "object", "properties": properties, "required": required}


def _array(items: Json) -> Json:
    return {"type": "array", "items": items}


def _nullable(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}


def _one_or_many(schema: Json) -> Json:
    return {"anyOf": [schema, {**_array(schema), "maxItems": MAX_BATCH}]}


_SENTENCES = _array(
    _object(
        *("field", "start", "end", "corrected"),
        text=_TEXT,
        tag={"enum": list(TAGS)},
        confidence=_NUMBER,
        unsure=_FLAG,
        aspect={"enum": [*SENTENCE_ASPECTS, None]},
        tagged=_FLAG,
        corrected=_FLAG,
        field=_TEXT,
        start=_INTEGER,
        end=_INTEGER,
    )
)
_ASPECT = _object(
    score=_NUMBER,
    interval=_array(_NUMBER),
    p_high=_NUMBER,
    validated=_FLAG,
    skill=_NUMBER,
    skill_interval=_array(_NUMBER),
)
_SCORES: Json = {
    "aspects": _object(**dict.fromkeys(ASPECTS, _ASPECT)),
    "read": {"enum": ["abstract", "text"]},
    "part": {"enum": list(PARTS)},
    "caution": {"enum": [None, *(caution.value for caution in Caution)]},
    "model": _TEXT,
}
_RATING = _object(value=_NUMBER, lowest=_nullable(_NUMBER), highest=_nullable(_NUMBER))
_REVIEW = _object(
    id=_TEXT,
    name=_TEXT,
    rating=_nullable(_RATING),
    sentences=_SENTENCES,
    model=_TEXT,
    note_id=_nullable(_TEXT),
)
_PAPER = _object(
    id=_TEXT,
    number=_INTEGER,
    title=_TEXT,
    scores=_nullable(_object(**_SCORES, provisional=_FLAG, note_id=_nullable(_TEXT))),
    reviews=_array(_REVIEW),
)
_FAILURE = _object(number=_INTEGER, kind=_TEXT, reason=_TEXT, attempts=_INTEGER)
_JOBS = _object(pending=_INTEGER, awaiting_pdf=_INTEGER, failed=_INTEGER, failures=_array(_FAILURE))
_RUN: Json = {
    "id": _TEXT,
    "state": {"enum": ["queued", "listing", "annotating", "done", "failed"]},
    "error": _nullable(_TEXT),
}
_STATUS = _object(
    last_poll=_nullable(_TEXT),
    last_full_pass=_nullable(_TEXT),
    error=_nullable(_TEXT),
    retracted=_FLAG,
    jobs=_JOBS,
)
_ERROR = _object(error=_object(status=_INTEGER, message=_TEXT))
_TAG_INPUT = _object("id", "text", "sentences", id=_TEXT, text=_TEXT, sentences=_array(_TEXT))
_SCORE_INPUT = {
    "type": "object",
    "properties": dict.fromkeys(("id", "title", "abstract", "text"), _TEXT),
}


def describe_api() -> Json:
    paging = [
        {"name": "paper", "in": "query", "schema": {**_INTEGER, "minimum": 1}},
        {"name": "offset", "in": "query", "schema": {**_INTEGER, "minimum": 0}},
        {"name": "limit", "in": "query", "schema": {**_INTEGER, "minimum": 1, "maximum": MAX_PAGE}},
    ]
    run_id = [{"name": "run_id", "in": "path", "required": True, "schema": _TEXT}]
    tagged = _one_or_many(_object(id=_TEXT, sentences=_SENTENCES, model=_TEXT))
    scored = _one_or_many(_object("hidden", id=_TEXT, hidden=_TEXT, **_SCORES))
    review = {"content": _as_json(_one_or_many(_TAG_INPUT))}
    paper = {"content": {**_as_json(_one_or_many(_SCORE_INPUT)), "application/pdf": {}}}
    annotations = _object(total=_INTEGER, papers=_array(_PAPER))
    paths = {
        "/api/tag": {"post": _operation("Tag reviews", tagged, requestBody=review)},
        "/api/score": {"post": _operation("Score papers", scored, requestBody=paper)},
        "/api/annotations": {"get": _operation("List annotations", annotations, parameters=paging)},
        "/api/sync": {
            "get": _operation("Show the sync's state (program chairs)", _STATUS),
            "post": _operation("Start a full pass (program chairs)", _object(**_RUN), "202"),
        },
        "/api/sync/{run_id}": {
            "get": _operation("Follow a full pass", _object(**_RUN, jobs=_JOBS), parameters=run_id)
        },
        "/health": {
            "get": _operation("Liveness", _object(status=_TEXT, provider=_TEXT), security=[])
        },
        "/health/ready": {"get": _operation("Readiness", _object(ready=_FLAG), security=[])},
    }
    paths["/health/ready"]["get"]["responses"]["503"] = _reply("Not ready", _object(ready=_FLAG))
    limits = (
        f"Status 413 answers more than {MAX_JSON_BYTES >> 20} MB of JSON, {MAX_BATCH} items, "
        f"{MAX_TEXT_CHARS:,} characters of text or {MAX_PDF_BYTES >> 20} MB of PDF."
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Chairside", "version": "1", "description": limits},
        "components": {"securitySchemes": {"openreview": {"type": "http", "scheme": "bearer"}}},
        "security": [{"openreview": []}],
        "paths": paths,
    }


def _operation(summary: str, reply: Json, status: str = "200", **more: object) -> Json:
    responses = {status: _reply("Success", reply), "default": _reply("An error", _ERROR)}
    return {"summary": summary, "responses": responses, **more}


def _reply(description: str, schema: Json) -> Json:
    return {"description": description, "content": _as_json(schema)}


def _as_json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}
