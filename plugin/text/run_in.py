"""Cutting a paragraph where a heading or a list item has been run into its line."""

import re
from collections.abc import Collection, Iterator

from plugin.text.blocks import LIST_MARKER

_HEADINGS = (
    r"summary|strengths?|weakness(?:es)?|pros|cons|comments?|questions?|concerns?|issues|points"
    r"|suggestions?|remarks|typos|nits|references|limitations|minor|major|overall|conclusions?"
    r"|originality|quality|clarity|significance|novelty|recommendation|decision|update"
)
_CLOSERS = r"""["'”’)\]*]{0,3}"""
_HEADING = re.compile(
    rf"(?:^|(?P<stop>[.?!]{_CLOSERS}\s{{1,9}}))[\[*]{{0,2}}(?=[A-Z])"
    rf"(?i:(?:\w{{1,12}}[ /]{{1,3}}){{0,2}}(?:{_HEADINGS})(?: (?:of|for|on|and)(?: \w+){{1,3}})?)"
    r"\*{0,2} ?[:\]]\*{0,2}(?=\s{1,9}[A-Z])"
)
_BOLD_LEAD_IN = re.compile(r"(?=.{0,9}[a-z]{3})\*\*[^*]{1,100}(?::\*\*|\*\*:)(?=\s+[A-Z])")
_ITEM = re.compile(
    rf"[.?!:]{_CLOSERS}\s{{1,9}}"
    r"(?=(?P<bullet>[-*+•])\s{1,9}\S|\(?\d{1,2}[.)]\s{1,9}(?:\*\*)?[A-Z])"
)
_LAST_WORD = re.compile(r"\w*$")


def run_in_cuts(prose: str, abbreviations: Collection[str]) -> Iterator[int]:
    """`prose` has its maths and code hidden. The places come in no order."""
    marker = LIST_MARKER.match(prose)
    body = marker.end() if marker else 0
    if lead_in := _BOLD_LEAD_IN.match(prose, body):
        yield lead_in.end()
    for heading in _HEADING.finditer(prose):
        yield from (cut for cut in (heading.end("stop"), heading.end()) if cut > body)
    bullets: dict[str, int] = {}
    for item in _ITEM.finditer(prose, body):
        [before, *_] = _LAST_WORD.findall(prose[max(0, item.start() - 12) : item.start()])
        if item["bullet"]:
            bullets.setdefault(item["bullet"], item.end())
        if item[0][0] != "." or before.lower() not in abbreviations:
            yield item.end()
    # Once a list is known to have lost its line breaks, its items need no stop before them.
    for bullet, start in bullets.items():
        later = re.compile(rf"\s(?={re.escape(bullet)}\s[A-Z][a-z])")
        yield from (found.end() for found in later.finditer(prose, start))
