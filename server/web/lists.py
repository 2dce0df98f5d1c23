"""The pages that are lists. Each gives all of its rows with `.csv` or `.xlsx` after its path."""

from collections.abc import Callable
from io import BytesIO

from flask import Blueprint, Response, render_template, request, send_file

from plugin.attention.flags import OF_PAPERS, OF_REVIEWS
from plugin.errors import InputError
from server.console.flags import list_checks, list_review_flags
from server.console.lists import Question, Sheet, Status
from server.console.papers import list_papers
from server.console.screening import DISCLOSURE, screen
from server.console.spreadsheets import WRITERS
from server.console.training_data import corrections_file
from server.web.arguments import whole_number
from server.web.caller import caller, program_chair, site

routes = Blueprint("lists", __name__)

_Route = Callable[[str], str | Response]
_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}


def _listed_at(path: str) -> Callable[[_Route], _Route]:
    def register(route: _Route) -> _Route:
        for form in WRITERS:
            routes.add_url_rule(
                f"{path}.{form}", f"{path[1:]}_{form}", route, defaults={"form": form}
            )
        return routes.get(path, defaults={"form": ""})(route)

    return register


@_listed_at("/papers")
def papers(form: str) -> str | Response:
    question = _question(form, Status.ALL)
    return _answer("papers", form, question, list_papers(caller().view, question))


@_listed_at("/attention")
def attention(form: str) -> str | Response:
    question = _question(form, Status.OPEN)
    sheet = list_review_flags(caller().view, question)
    return _answer("attention", form, question, sheet, reasons=OF_REVIEWS)


@_listed_at("/checks")
def checks(form: str) -> str | Response:
    view, question = program_chair().view, _question(form, Status.OPEN)
    return _answer("checks", form, question, list_checks(view, question), reasons=OF_PAPERS)


@_listed_at("/screening")
def screening(form: str) -> str | Response:
    view, question = program_chair().view, _question(form, Status.ALL)
    scorer = site().sync.context.models.scorer
    found = screen(view, question, scorer.spec, scorer.version)
    return _answer("screening", form, question, found.sheet, found=found, disclosure=DISCLOSURE)


@routes.get("/corrections.json")
def corrections() -> Response:
    return _download("corrections", "json", corrections_file(caller().view))


def _question(form: str, usual: Status) -> Question:
    given = request.args
    if (status := given.get("status", usual)) not in list(Status):
        raise InputError(f"status must be one of {', '.join(Status)}.")
    return Question(
        search=given.get("q", ""),
        sort=given.get("sort", ""),
        page=None if form else whole_number("page", 1) or 1,
        reason=given.get("flag", ""),
        status=Status(status),
        count=whole_number("count", 1) or Question.count,
    )


def _answer(
    name: str, form: str, question: Question, sheet: Sheet, **more: object
) -> str | Response:
    if form:
        return _download(name, form, WRITERS[form](sheet))
    return render_template(f"{name}.html", question=question, sheet=sheet, **more)


def _download(name: str, form: str, content: bytes) -> Response:
    return send_file(BytesIO(content), _TYPES[form], True, f"chairside-{name}.{form}")
