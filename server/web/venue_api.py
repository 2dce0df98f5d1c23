"""Routes that read the venue's annotations and steer the sync."""

from dataclasses import asdict
from datetime import UTC, datetime

from flask import Blueprint, Response, jsonify, url_for
from werkzeug.exceptions import NotFound

from server.store.records import Annotation
from server.store.view import AnnotatedPaper
from server.web.arguments import whole_number
from server.web.caller import caller, program_chair, site
from server.web.limits import MAX_PAGE

routes = Blueprint("venue", __name__, url_prefix="/api")


@routes.get("/annotations")
def annotations() -> Response:
    view, number = caller().view, whole_number("paper", 1) or None
    limit = whole_number("limit", 1, MAX_PAGE) or MAX_PAGE
    page = view.papers(whole_number("offset", 0), limit, number)
    return jsonify(total=view.count_papers(number), papers=[_paper(paper) for paper in page])


@routes.post("/sync")
def start_sync() -> tuple[Response, int, dict[str, str]]:
    program_chair()
    run = site().sync.request_run()
    return jsonify(asdict(run)), 202, {"Location": url_for(".sync_run", run_id=run.id)}


@routes.get("/sync")
def sync_status() -> Response:
    sync, backlog = site().sync, program_chair().view.backlog()
    return jsonify(
        last_poll=_moment(sync.last_poll),
        last_full_pass=_moment(sync.last_full_pass),
        error=sync.trouble,
        retracted=sync.context.catalog.is_retracted(),
        jobs=asdict(backlog),
    )


@routes.get("/sync/<run_id>")
def sync_run(run_id: str) -> Response:
    view = program_chair().view
    if (run := site().sync.find_run(run_id)) is None:
        raise NotFound("There is no such sync. A restart forgets them; start another.")
    return jsonify(**asdict(run), jobs=asdict(view.backlog()))


def _paper(paper: AnnotatedPaper) -> dict[str, object]:
    return {
        "id": paper.id,
        "number": paper.number,
        "title": paper.title,
        "scores": paper.scores
        and {**_result(paper.scores), "provisional": paper.scores.analysis.provisional},
        "reviews": [
            {
                "id": review.subject,
                "name": review.name,
                "rating": review.rating and asdict(review.rating),
                **_result(review),
                "sentences": [tagged.to_json() for tagged in paper.sentences[review.subject]],
            }
            for review in paper.reviews
        ],
    }


def _result(annotation: Annotation) -> dict[str, object]:
    analysis = annotation.analysis
    return {**analysis.result, "model": analysis.model, "note_id": annotation.note_id}


def _moment(seconds: float | None) -> str | None:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds") if seconds else None
