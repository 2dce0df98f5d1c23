"""Removing what names a paper's authors or gives away its fate.

Names, thanks, venue headers and code links mostly arrive with acceptance, so a model would learn
the outcome from them, and would judge people for who they are.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile

_HEADER = re.compile(
    r"(?i)(?:(?:published|accepted|under review|submitted|to appear) (?:as|at|in|to|by)\b.*"
    r"(?:\d{4}|review|distribute)\W{0,3}|preprint\b.{0,40}|proceedings of .*|anonymous \w+.{0,20}"
    r"|paper under double-blind review|.*confidential review copy.*|(?:©|copyright ).*"
    r"|\d+(?:st|nd|rd|th) (?:\w+ ){0,3}(?:conference|workshop|meeting) .*|arxiv:\S+ \[.*)"
)
_LONGEST_HEADER = 200
_INTRODUCTION = re.compile(r"(?i)(?:[1I]\.? )?i ?ntroduction:?")
_FRONT_MATTER_LINES = 80
_THANKS = (
    r"a ?cknowledge?ments?(?: and [\w ]{0,40})?|funding|author contributions?|competing interests"
    r"|ethics statement|reproducibility statement"
)
_ASIDE = re.compile(rf"(?i)(?:\d+\.? )?(?:{_THANKS})(?:$|[.:])")
_RUN_IN_THANKS = re.compile(r" (?<=[.!?] )(?=A(?:cknowledge?ments?|CKNOWLEDGE?MENTS?)\b)")
_REFERENCES = re.compile(r"(?i)(?:\d+\.? )?(?:r ?eferences|bibliography)")
_SECTION = re.compile(r"\d{1,2}\.? [A-Z][^.]{2,60}")
_INSTITUTION = re.compile(r"Universi|Institut|Department|College|School of|Laborator|\bInc\b")
_CONNECTIVES = frozenset(["of", "and", "for", "the", "at", "in", "de", "der", "van", "von", "la"])
_WORD = re.compile(r"[^\W\d_]{2,}")
_EMPHASIS = re.compile(r"_(?:(?<!\w_)|(?!\w))")
_SENTENCE_GAP = re.compile(r"\s(?:(?<=[.!?]\s)|(?<=\n)\n)")
_ADDRESS = re.compile(r"https?:|www\.|.*@")
_HOSTS = ("github", "gitlab", "bitbucket", "huggingface.co", "4open.science", "zenodo", "osf.io")
# Each pattern is tried only on a sentence that holds its cue, which is many times faster.
_GIVEAWAYS = {
    cue: re.compile(pattern)
    for cue, pattern in {
        **dict.fromkeys(("http:", "https:", "www.", *_HOSTS), ""),
        "@": r"[\w}]@[\w-]+\.\w",
        "code": r"\bcodes?(?:base)?\b.{0,60}\b(?:available|released?)\b|\bour source code\b"
        r"|\b(?:release|open-source) (?:\w+ ){0,6}code\b",
        "anonym": r"anonym\w+ (?:url|link|repo|submission)",
        ":": r"^\W*(?:authors?|affiliations?|acknowledg\w+):|correspondence to:",
        "thank": r"(?<![a-z])(?:we|authors?) (?:would like to |also |gratefully |wish to )*thank",
        "grateful": r"(?:we|authors) are grateful|gratefully acknowledge",
        **dict.fromkeys(
            ("supported", "funded", "done while"),
            r"(?:this|our) (?:work|research|project) (?:\w+ ){1,4}(?:supported|funded|done while)",
        ),
        "equal": r"equal contribution|contributed equally",
        "corresponding author": "",
        " 20": r"^\W*(?:published|accepted|under review) (?:as|at|in|to) .{0,80}\d{4}\W*$",
    }.items()
}


def clean_abstract(abstract: str) -> str:
    lines = _lines(abstract)
    return _sentences(_without_asides(list(dropwhile(_is_not_prose, lines)) or lines))


def clean_body(text: str) -> str:
    lines = _lines(text)
    starts = (at for at, line in enumerate(lines) if _INTRODUCTION.fullmatch(line))
    start = next(starts, 0)
    if sum(map(bool, lines[:start])) > _FRONT_MATTER_LINES:
        start = 0
    return _sentences(list(dropwhile(_is_not_prose, _without_asides(lines[start:]))))


def _lines(text: str) -> list[str]:
    """Give the lines without Markdown marks, margin numbers, rules, headers or affiliations."""
    plain = (
        " ".join(_EMPHASIS.sub("", line).lstrip("#> ").split())
        for line in text.replace("*", "").splitlines()
    )
    return [
        part
        for line in plain
        if not line or not _is_furniture(line)
        for part in _RUN_IN_THANKS.split(line)
    ]


def _is_furniture(line: str) -> bool:
    if not any(map(str.isalpha, line)):
        return True
    return len(line) <= _LONGEST_HEADER and bool(
        _HEADER.fullmatch(line) or (_INSTITUTION.search(line) and _is_not_prose(line))
    )


def _is_not_prose(line: str) -> bool:
    """Names, affiliations and headings have hardly a word without a capital."""
    words = [word for word in _WORD.findall(_sentences([line])) if word not in _CONNECTIVES]
    small = sum(not word[0].isupper() for word in words)
    return small == 0 or (small == 1 and len(words) > 2)


def _without_asides(lines: Sequence[str]) -> Iterator[str]:
    """Thanks and statements run to the next numbered section, and references to the end."""
    aside = False
    for line in lines:
        if _REFERENCES.fullmatch(line):
            return
        aside = bool(_ASIDE.match(line) and not line[0].islower()) or (
            aside and not _SECTION.fullmatch(line)
        )
        if not aside:
            yield line


def _sentences(lines: Iterable[str]) -> str:
    # An address often ends its sentence without a full stop.
    ended = (f"{line}\n" if _ADDRESS.match(line.rpartition(" ")[2]) else line for line in lines)
    sentences = (" ".join(s.split()) for s in _SENTENCE_GAP.split("\n".join(ended)))
    return " ".join(sentence for sentence in sentences if sentence and not _gives_away(sentence))


def _gives_away(sentence: str) -> bool:
    lowered = sentence.lower()
    return any(_GIVEAWAYS[cue].search(lowered) for cue in filter(lowered.__contains__, _GIVEAWAYS))
