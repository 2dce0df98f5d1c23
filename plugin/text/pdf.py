"""A paper's title, abstract and main text from its PDF."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from plugin.errors import InputError
from plugin.records import Paper
from plugin.text.pdf_lines import SOFT_HYPHEN, Line, read_lines

_ABSTRACT = re.compile(r"(?im)\Aa ?bstract(?:$|\s*[.:—–]\s*)")
_INTRODUCTION = re.compile(r"(?i)(?:[1I]\.?\s+)?i ?ntroduction$")
_FIRST_SECTION = re.compile(r"[1I]\.?\s+[A-Z][^.]{2,60}$")
_BACK_MATTER = re.compile(
    r"(?i)(?:\d+\.?\s+)?(?:r ?eferences|bibliography|a ?cknowledge?ments?(?: and .*)?)(?:$|[.:]\s)"
)
_MARGIN_NUMBER = re.compile(r"^\d{3,4} | \d{3,4}$|^\d{1,2} ")
_BROKEN_WORD = re.compile(rf"\b(\w+)(?:{SOFT_HYPHEN}(?:\d{{3}} )?|-\n)(?=([a-z]\w*))")
_FRONT_PAGES = 2
_MIN_WORDS = 20


def extract_paper(data: bytes) -> Paper:
    """Leave out front matter, running heads, line numbers, acknowledgements and references."""
    lines = _without_line_numbers(_without_running_heads(read_lines(data)))
    texts = [line.text for line in lines]
    if sum(len(text.split()) for text in texts) < _MIN_WORDS:
        raise InputError("The PDF has almost no text; it may be a scan. Run OCR on it first.")
    front = sum(line.page < _FRONT_PAGES for line in lines)
    heading = _find(_ABSTRACT, texts, 0, front)
    # Before the abstract, a numbered affiliation looks just like a first section.
    section = _find(_INTRODUCTION, texts, heading or 0, front)
    if heading is not None:
        section = _find(_FIRST_SECTION, texts, heading, section or front) or section
    body = section if section is not None else heading or 0
    end = _find(_BACK_MATTER, texts, body + 1, len(texts))
    abstract = _ABSTRACT.sub("", _join(texts[heading:body]), 1) if heading is not None else ""
    return Paper(
        title=_title([line for line in lines[: heading or body or None] if line.page == 0]),
        abstract=" ".join(abstract.split()),
        text=_join(texts[body:end]),
    )


def _find(pattern: re.Pattern[str], texts: Sequence[str], start: int, end: int) -> int | None:
    return next((index for index in range(start, end) if pattern.match(texts[index])), None)


def _title(front_matter: Sequence[Line]) -> str:
    """The title is the first run of lines in about the largest type."""
    largest = max((line.height for line in front_matter), default=0)
    title: list[str] = []
    for line in front_matter:
        if line.height >= 0.92 * largest:
            title.append(line.text)
        elif title:
            break
    return " ".join(_join(title).split())


def _without_running_heads(lines: Sequence[Line]) -> list[Line]:
    def shape(line: Line) -> str:
        return re.sub(r"\d+", "", line.text).strip()

    repeats = Counter(shape(line) for line in lines if line.at_top_or_bottom)
    return [line for line in lines if not (line.at_top_or_bottom and repeats[shape(line)] > 2)]


def _without_line_numbers(lines: Sequence[Line]) -> list[Line]:
    """Rulers come out as lines of their own. Numbered drafts put a number beside most lines."""
    lines = [line for line in lines if not line.text.replace(" ", "").isdecimal()]
    if sum(bool(_MARGIN_NUMBER.search(line.text)) for line in lines) < len(lines) / 3:
        return lines
    return [replace(line, text=_MARGIN_NUMBER.sub("", line.text, 1)) for line in lines]


def _join(lines: Sequence[str]) -> str:
    """Mend words broken at a line's end, keeping the hyphen where the paper has it elsewhere."""
    text = unicodedata.normalize("NFKC", "\n".join(lines))
    compounds = set(re.findall(r"\b\w+-\w+", text.lower()))

    def mend(match: re.Match[str]) -> str:
        return match[1] + ("-" if f"{match[1]}-{match[2]}".lower() in compounds else "")

    return _BROKEN_WORD.sub(mend, text).replace(SOFT_HYPHEN, "-")
