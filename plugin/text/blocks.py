"""Cutting raw Markdown at the places that no sentence crosses: items, headings, paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

LIST_MARKER = re.compile(
    r"[\s>*_#]*(?:[-*+•·–]\s+|\(?(?:[A-Z]?\d{1,2}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{2,4})(?:\.|\)\.?)"
    r"[*_]*\s+)+"
)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_FENCE = re.compile(r"(?:```[^`]*|~~~[^~]*)$")
_HEADING_OR_ROW = re.compile(r"#{1,6}\s|\|.*\|$|\*\*[^*]+\*\*:?$")
_REFERENCE = re.compile(r"(?:[-*]\s+)?\[\w{1,3}\]:?\s.*(?:\b(?:19|20)|['’])\d\d\b")
_OPENS_ITEM = re.compile(r"[>•]|-\w|\*\*|\[\w{1,3}\]|\d{1,2}\.[A-Z]|[QW]\d{1,2}\b|\*\) ")
_UNFINISHED = re.compile(r"(?:[,(]|\b(?:the|an?|of|and|or|to|in|by|with|e\.g\.|i\.e\.|al\.))$")
_FINISHED = re.compile(r"""[.!?:;]["')\]*]*$""")
# A line of this length that stops mid-sentence was wrapped by an editor, not by its writer.
_WRAP_WIDTHS = range(60, 101)


@dataclass(frozen=True)
class Block:
    """A block that is not prose (code, a heading, a table row, a reference) is never split."""

    start: int
    end: int
    prose: bool


def split_blocks(text: str) -> Iterator[Block]:
    block: Block | None = None
    previous, in_code = "", False
    for match in _LINE.finditer(text):
        line = match.group().strip()
        fence = bool(_FENCE.match(line))
        prose = not (fence or _HEADING_OR_ROW.match(line) or _REFERENCE.match(line))
        if block and (in_code or (block.prose and prose and _continues(previous, line))):
            block = Block(block.start, match.end(), block.prose)
        else:
            if block:
                yield block
            block = Block(match.start(), match.end(), prose) if line else None
        previous, in_code = line, in_code != fence
    if block:
        yield block


def _continues(previous: str, line: str) -> bool:
    if not line or LIST_MARKER.match(line) or _OPENS_ITEM.match(line):
        return False
    ending = previous[-20:]
    if _UNFINISHED.search(ending):
        return True
    if _FINISHED.search(ending):
        return False
    return len(previous) in _WRAP_WIDTHS or (len(previous) > 40 and line[0].islower())
