"""Plain checks of a submission, which need no model."""

import re
from collections.abc import Iterator

from plugin.attention.flags import Flag, Reason, Thresholds
from plugin.attention.reviews import count_words

_FILLER = re.compile(
    r"(?i)lorem ipsum|\babstract (?:goes here|will be (?:added|updated|provided))"
    r"|\bthis is (?:just |only )?a placeholder|^\W*(?:tbd|tba|todo|placeholder)\b[.:]"
    r"|abstract paragraph should be indented"  # from the NeurIPS and ICLR templates
)


def paper_checks(
    paper: str, abstract: str, pdf: str | None, pdf_problem: str | None, limits: Thresholds
) -> Iterator[Flag]:
    """`pdf` is None where the form asks for one and there is none."""
    if filler := _FILLER.search(abstract):
        yield Flag(
            paper, Reason.PLACEHOLDER, f"The abstract says “{filler[0][-60:].rstrip('.:')}”."
        )
    elif (words := count_words(abstract)) < limits.short_abstract_words:
        yield Flag(paper, Reason.PLACEHOLDER, f"Words in the abstract: {words}.")
    if pdf is None:
        yield Flag(paper, Reason.NO_PDF, "There is no PDF that is open to all of its readers.")
    elif pdf_problem:
        yield Flag(paper, Reason.BAD_PDF, pdf_problem)
