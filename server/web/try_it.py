"""The page that runs a model on a pasted review or a PDF. Nothing sent here is stored."""

from flask import Blueprint, render_template, request

from plugin.errors import InputError, TooLargeError
from plugin.limits import MAX_PDF_BYTES
from plugin.notes.content import REPORT_FIELD
from plugin.notes.scores import HIDDEN_TEXT, score_note
from plugin.text.pdf_process import extract_apart
from server.web.caller import current_session, site

routes = Blueprint("try_it", __name__, url_prefix="/try")


@routes.before_app_request
def allow_a_pdf() -> None:
    """This runs before the login check, which reads the form for its CSRF token."""
    if request.endpoint == "try_it.paper" and current_session():
        request.max_content_length = MAX_PDF_BYTES


@routes.get("")
def form() -> str:
    return render_template("try.html")


@routes.post("/review")
def review() -> tuple[str, int]:
    text, tagger = request.form.get("text", ""), site().sync.context.models.tagger
    try:
        if not (sentences := tagger.tag_fields({"": text})):
            raise InputError("There is no text to tag. Paste a review first.")
    except InputError as error:
        return _refused(error, text)
    return render_template("try.html", text=text, sentences=sentences, tagger=tagger), 200


@routes.post("/paper")
def paper() -> tuple[str, int]:
    file, scorer = request.files.get("pdf"), site().sync.context.models.scorer
    try:
        if not file:
            raise InputError("No file came. Choose a PDF, or drop one on the box.")
        read = extract_apart(file.read())
        remark = read.hidden and f"{HIDDEN_TEXT} It starts on {read.hidden}"
        note = score_note(scorer.score(read), scorer.spec, scorer.version, remark)
    except InputError as error:
        return _refused(error, "")
    return render_template("try.html", read=read, report=note[REPORT_FIELD]), 200


def _refused(error: InputError, text: str) -> tuple[str, int]:
    status = 413 if isinstance(error, TooLargeError) else 400
    return render_template("try.html", problem=str(error), text=text), status
