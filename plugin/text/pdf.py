"""A paper's title, abstract and main text from its PDF."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from statistics import median

from plugin.errors import InputError
from plugin.records import Paper
from plugin.text.pdf_lines import Line, lines_of, spelled
from plugin.text.pdf_words import Page, read_pages

_ABSTRACT = re.compile(r"(?im)\Aa ?bstract(?:$|\s*[.:—–]\s*)")
_INTRODUCTION = re.compile(r"(?i)(?:[1I]\.?\s+)?i ?ntroduction$")
_FIRST_SECTION = re.compile(r"[1I]\.?\s+[A-Z][^.]{2,60}$")
_BACK_MATTER = re.compile(
    r"(?i)(?:\d+\.?\s+)?(?:r ?eferences|bibliography|a ?cknowledge?ments?(?: and .*)?)(?:$|[.:]\s)"
)
_BROKEN_WORD = re.compile(r"\b(\w+)[-\xad\u2010]\n(?=(\w+))")
# Figures often hide a stray label. Four words in a row say something.
_PHRASE = re.compile(r"(?<!\S)(?:[^\W\d_]{1,20}[,.:;!'’-]{0,3}(?: |$)){4}|[\u3040-\u9fff]{8}")
_QUOTED_CHARS = 300
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_FRONT_PAGES = 2
_MIN_WORDS = 20


def extract_paper(data: bytes) -> Paper:
    """Leave out front matter, running heads, line numbers, acknowledgements and references."""
    pages = read_pages(data)
    lines = _without_furniture([x for at, page in enumerate(pages) for x in lines_of(page, at)])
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
        hidden=_hidden_text(pages),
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


def _without_furniture(lines: Sequence[Line]) -> list[Line]:
    """Drop running heads, the first page's imprint, page numbers and crumbs of formulas."""

    def shape(line: Line) -> str:
        return re.sub(r"\d+", "", line.text).strip()

    def is_head_or_foot(line: Line) -> bool:
        return repeats[shape(line)] > 2 or (line.page == 0 and line.height < 0.95 * usual_height)

    lines = [line for line in lines if _TWO_LETTERS.search(line.text)]
    repeats = Counter(shape(line) for line in lines if line.at_top_or_bottom)
    usual_height = median([line.height for line in lines] or [0])
    return [line for line in lines if not (line.at_top_or_bottom and is_head_or_foot(line))]


def _hidden_text(pages: Sequence[Page]) -> str:
    """Give the start of the first unseen text that reads as words, with its page."""
    for number, page in enumerate(pages, start=1):
        text = unicodedata.normalize("NFKC", spelled(page.unseen)) if page.unseen else ""
        if phrase := _PHRASE.search(text):
            return f"page {number}: {text[phrase.start() :][:_QUOTED_CHARS]}"
    return ""


def _join(lines: Sequence[str]) -> str:
    """Mend words broken at a line's end, keeping the hyphen where the paper has it elsewhere."""
    text = unicodedata.normalize("NFKC", "\n".join(lines))
    compounds = set(re.findall(r"\b\w+-\w+", text.lower()))

    def mend(match: re.Match[str]) -> str:
        continues = match[2][0].islower() or (match[1].isupper() and match[2].isupper())
        compound = not continues or f"{match[1]}-{match[2]}".lower() in compounds
        return match[1] + "-" * compound

    return _BROKEN_WORD.sub(mend, text)
