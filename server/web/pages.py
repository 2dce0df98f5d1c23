"""The pages that list papers and show their notes."""

import re
from collections import Counter
from urllib.parse import urlsplit

from flask import Blueprint, render_template
from markdown_it import MarkdownIt
from markupsafe import Markup
from werkzeug.exceptions import NotFound

from plugin.notes.quoting import INERT_DOLLAR
from server.store.view import AnnotatedPaper
from server.web.arguments import LARGEST_NUMBER, whole_number
from server.web.caller import caller, site

routes = Blueprint("pages", __name__)

_PAGE_SIZE = 50
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_FORUM_SITES = {
    "api2.openreview.net": "openreview.net",
    "api2.dev.openreview.net": "dev.openreview.net",
}


@routes.get("/")
def papers() -> str:
    me, page, sync = caller(), whole_number("page", 1) or 1, site().sync
    total = me.view.count_papers()
    return render_template(
        "papers.html",
        papers=me.view.papers((page - 1) * _PAGE_SIZE, _PAGE_SIZE),
        total=total,
        page=page,
        pages=max(1, -(-total // _PAGE_SIZE)),
        backlog=me.view.backlog() if me.roles.program_chair else None,
        trouble=sync.trouble,
        retracted=sync.context.catalog.is_retracted(),
    )


@routes.get(f"/papers/<int(min=1, max={LARGEST_NUMBER}):number>")
def paper(number: int) -> str:
    # A hidden paper and a missing one get the same answer.
    for found in caller().view.papers(0, 1, number):
        host = _FORUM_SITES.get(urlsplit(site().sync.context.settings.baseurl).netloc)
        forum = host and f"https://{host}/forum?id={found.id}"
        return render_template("paper.html", paper=found, forum=forum)
    raise NotFound(f"There is no paper {number} that you can see.")


@routes.app_template_filter()
def markdown(text: str) -> Markup:
    # These pages run no MathJax, and not every font has the stand-in.
    return Markup(_MARKDOWN.render(text.replace(INERT_DOLLAR, "$")))


@routes.app_template_filter()
def tag_counts(paper: AnnotatedPaper) -> Counter[str]:
    return Counter(
        s["tag"] for review in paper.reviews for s in review.analysis.result["sentences"]
    )


@routes.app_template_filter()
def in_words(name: str) -> str:
    """Turn `V/Submission1/Official_Review2` into `Official Review 2`."""
    return re.sub(r"_|(?<=\D)(?=\d+$)", " ", name.rpartition("/")[2])
