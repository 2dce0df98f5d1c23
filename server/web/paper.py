"""A paper's page, and what a chair can change from it or from a list."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.exceptions import Conflict, NotFound

from plugin.corrections import sentence_key
from plugin.errors import InputError
from plugin.records import TAGS
from plugin.venue.records import Kind
from server.console.flags import list_checks, list_review_flags
from server.console.lists import Question, Row
from server.console.reading import digest
from server.console.screening import SHORTLIST
from server.store.view import AnnotatedPaper
from server.web.arguments import LARGEST_NUMBER, own_address
from server.web.caller import caller, site

routes = Blueprint(
    "paper", __name__, url_prefix=f"/papers/<int(min=1, max={LARGEST_NUMBER}):number>"
)


@routes.get("")
def page(number: int) -> str:
    paper = _visible(number)
    return render_template(
        "paper.html",
        paper=paper,
        flags=_flags(paper),
        digest=digest({review.name: paper.sentences[review.subject] for review in paper.reviews}),
        scores=paper.scores and paper.scores.analysis.result,
        editing=request.args.get("correct"),
    )


@routes.post("/correct")
def correct(number: int) -> Response:
    paper, sent, context = _visible(number), request.form, site().sync.context
    review, key, tag = (sent.get(name, "") for name in ("review", "sentence", "tag"))
    if tag and tag not in TAGS:
        raise InputError(f"The tag must be one of {', '.join(TAGS)}.")
    if key not in (sentence_key(t.sentence.text) for t in paper.sentences.get(review, ())):
        raise Conflict("That sentence has changed or is gone. Reload the paper's page.")
    context.catalog.correct(paper.id, review, key, tag or None, caller().roles.profile)
    context.jobs.add(paper.id, Kind.TAGS, urgent=True)
    return _back(number)


@routes.post("/handled")
def mark(number: int) -> Response:
    paper, sent, roles = _visible(number), request.form, caller().roles
    subject, reason = sent.get("subject", ""), sent.get("reason", "")
    known = {(flag["subject"], flag["reason"]) for flag in _flags(paper)}
    if (subject, reason) not in known | ({(paper.id, SHORTLIST)} if roles.program_chair else set()):
        raise Conflict("That flag no longer stands. Reload the page.")
    chair = roles.profile if sent.get("handled") else None
    site().sync.context.catalog.mark_handled(paper.id, subject, reason, chair)
    return _back(number)


def _visible(number: int) -> AnnotatedPaper:
    # A hidden paper and a missing one get the same answer.
    for found in caller().view.papers(0, 1, number):
        return found
    raise NotFound(f"There is no paper {number} that you can see.")


def _flags(paper: AnnotatedPaper) -> list[Row]:
    lists = (list_checks, list_review_flags)
    return [row for listed in lists for row in listed(caller().view, Question(), [paper.id]).rows]


def _back(number: int) -> Response:
    return redirect(own_address(request.form.get("back")) or url_for(".page", number=number), 303)
