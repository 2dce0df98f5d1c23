"""Routes that run a model on what the caller sends. Nothing sent here is stored."""

import json
from collections.abc import Callable, Sequence

from flask import Blueprint, Response, jsonify, request
from werkzeug.exceptions import UnsupportedMediaType

from plugin.errors import InputError, TooLargeError
from plugin.files.inputs import PaperInput, paper_from, review_from
from plugin.files.records import Record, to_record
from plugin.files.results import score_result, tag_result
from plugin.limits import MAX_PDF_BYTES, check_text_length
from plugin.text.pdf_process import extract_apart
from server.web.caller import site
from server.web.limits import MAX_BATCH

routes = Blueprint("inference", __name__, url_prefix="/api")


@routes.post("/tag")
def tag() -> Response:
    def results(records: Sequence[Record]) -> list[dict[str, object]]:
        reviews = [review_from(record) for record in records]
        check_text_length(sum(review.length for review in reviews), "The request")
        return [tag_result(site().sync.context.models.tagger, review) for review in reviews]

    return _answer(results)


@routes.post("/score")
def score() -> Response:
    scorer = site().sync.context.models.scorer
    if request.mimetype == "application/pdf":
        request.max_content_length = MAX_PDF_BYTES
        return jsonify(score_result(scorer, PaperInput("pdf", extract_apart(request.get_data()))))

    def results(records: Sequence[Record]) -> list[dict[str, object]]:
        papers = [paper_from(record) for record in records]
        check_text_length(sum(entry.paper.length for entry in papers), "The request")
        return [score_result(scorer, entry) for entry in papers]

    return _answer(results)


def _answer(results: Callable[[Sequence[Record]], list[dict[str, object]]]) -> Response:
    """One object gets one object back, and an array gets an array."""
    if not request.is_json:
        raise UnsupportedMediaType("Send JSON, with the header `Content-Type: application/json`.")
    try:
        body = json.loads(request.get_data())
    except (ValueError, RecursionError):
        raise InputError("The body is not valid JSON, or is nested too deeply.") from None
    entries = body if isinstance(body, list) else [body]
    if len(entries) > MAX_BATCH:
        raise TooLargeError(f"A request holds at most {MAX_BATCH} items. Split this one.")
    found = results([to_record(f"Item {n}", str(n), entry) for n, entry in enumerate(entries, 1)])
    return jsonify(found if isinstance(body, list) else found[0])
