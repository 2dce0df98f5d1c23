"""`chairside setup`"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from plugin.errors import InputError
from plugin.venue.layout import Layout
from server.cli.check import describe_forms
from server.cli.terminal import show
from server.cli.venue import open_link
from server.settings import DEFAULT_FILE, Settings

_LIKE_AN_OPT_OUT = re.compile(r"opt.?out|consent|automat|(?:^|_)(?:ai|llm)(?:_|$)", re.IGNORECASE)


def new_file(config: Path | None) -> Path:
    file = config or DEFAULT_FILE
    if file.exists():
        raise InputError(f"{file} already exists. Edit it, or name a new file with --config.")
    return file


def write_settings(settings: Settings, file: Path) -> None:
    text = "\n".join(_lines(settings, open_link(settings).layout)) + "\n"
    with file.open("x", encoding="utf-8") as output:
        output.write(text)
    flag = "" if file == DEFAULT_FILE else f" --config {file}"
    show(f"Wrote {file}. Read it, then run `chairside check{flag}`.")


def _lines(settings: Settings, layout: Layout) -> Iterator[str]:
    candidates = [name for name in layout.submission_fields if _LIKE_AN_OPT_OUT.search(name)]
    yield "# Chairside's settings. Credentials never go here: they come from the environment."
    yield f"venue = {_quoted(settings.venue)}"
    yield f"baseurl = {_quoted(settings.baseurl)}"
    yield ""
    yield "# Found on the venue, and read from it again while Chairside runs:"
    yield _comment(f"  program chairs: {layout.program_chairs}")
    yield _comment(f"  chairs of each paper: {', '.join(layout.paper_roles) or 'none'}")
    yield _comment(f"  reviews: {describe_forms(layout)}")
    yield ""
    yield "# Tags go to the chairs who can read the review, scores to the program chairs."
    yield "# Turning a switch off removes the notes of that kind."
    yield "post_tags = true"
    yield "post_scores = false"
    yield ""
    yield "# The numbers of papers to leave alone."
    yield "exclude_papers = []"
    yield ""
    yield "# A submission field whose answer opts a paper out, unless it is one of opt_out_unless."
    yield _comment(f"The form has: {', '.join(layout.submission_fields)}")
    yield f"# opt_out_field = {_quoted(candidates[0] if candidates else '')}"
    yield f"# opt_out_unless = {json.dumps(settings.opt_out_unless)}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _comment(text: str) -> str:
    return "# " + " ".join(text.splitlines())
