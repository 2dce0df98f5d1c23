"""The filters and functions that templates use."""

import time
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from flask import Blueprint, request
from markdown_it import MarkdownIt
from markupsafe import Markup

from plugin.corrections import sentence_key
from plugin.notes.quoting import INERT_DOLLAR
from plugin.records import TAGS
from plugin.text.prepare import out_of_its_list
from server.console.flags import in_words
from server.console.lists import PAGE_SIZE
from server.console.reading import in_place
from server.web.caller import site

routes = Blueprint("wording", __name__)

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_FORUM_SITES = {
    "api2.openreview.net": "openreview.net",
    "api2.dev.openreview.net": "dev.openreview.net",
}
_TAG_NAMES = {tag: tag for tag in TAGS} | {"Todo": "Request"}

for _function in (in_words, sentence_key, out_of_its_list):
    routes.add_app_template_filter(_function)
routes.add_app_template_global(in_place)


@routes.app_context_processor
def constants() -> dict[str, Any]:
    return {"tag_names": _TAG_NAMES, "page_size": PAGE_SIZE}


@routes.app_template_filter()
def markdown(text: str) -> Markup:
    # These pages run no MathJax, and not every font has the stand-in.
    return Markup(_MARKDOWN.render(text.replace(INERT_DOLLAR, "$")))


@routes.app_template_filter()
def commas(number: int) -> str:
    return f"{number:,}"


@routes.app_template_filter()
def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 1:
        return "under a minute"
    return f"{minutes} min" if minutes < 120 else f"{minutes / 60:.0f} hours"


@routes.app_template_filter()
def ago(moment: float | None) -> str:
    return f"{duration(time.time() - moment)} ago" if moment else "not yet"


@routes.app_template_global()
def here(ending: str = "", **changes: object) -> str:
    """Give this page's address with other arguments. Unless it is named, the page is the first."""
    given = {**request.args.to_dict(), "page": None, **changes}
    query = urlencode({name: value for name, value in given.items() if value not in (None, "")})
    return f"{request.path}{ending}{'?' if query else ''}{query}"


@routes.app_template_global()
def forum_link(paper: str, note: str = "") -> str | None:
    """The sandbox has no pages to link to."""
    host = _FORUM_SITES.get(urlsplit(site().sync.context.settings.baseurl).netloc)
    return host and f"https://{host}/forum?id={quote(paper)}{note and f'&noteId={quote(note)}'}"
