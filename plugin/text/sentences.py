"""Splitting review text into sentences whose offsets point into the original."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from nltk.tokenize.punkt import _ORTHO_MID_LC, PunktParameters, PunktSentenceTokenizer

from plugin.records import Sentence
from plugin.text.blocks import LIST_MARKER, split_blocks
from plugin.text.run_in import run_in_cuts

# These may end a sentence, which shows when one of the openers follows.
_ABBREVIATIONS = """al alg algo app appx approx ca ch chap conf cor def defn eq eqn eqns eqs esp etc
fig figs i.i.d iid incl l lem ln p pg pp proc prop ref refs resp sec secs sect supp suppl tab tabs
tbl thm viz vol"""
_ABBREVIATED = frozenset(_ABBREVIATIONS.split())
_OPENERS = """after also although an are as because but can could did do does finally for from
furthermore given hence how however i if in instead is it its moreover my on one our overall
please since so some such the their then there therefore these they this those thus to we what
when which while why without would"""
# Spans whose full stops never end a sentence: maths, code, links and some abbreviations.
_SHIELDED = re.compile(
    r"\$\$[^$]{1,2000}\$\$|\$[^$\s](?:[^$]{0,500}[^$\s.])?\$|`[^`]{1,500}`"
    r"|https?://\S{0,500}[^\s.?!)]"
    r"|\b(?i:e\.? ?g|i\.? ?e|w\.r\.t|wrt|vs|v\.s|cf|c\.f|a\.k\.a|s\.t|w\.l\.o\.g|dr|prof)\."
    r"|\b[Nn]o\.(?= ?\d)|\bet\. ?al\b|\bet al \.(?! [A-Z])"
    # A quotation, an aside or an ellipsis after which the sentence goes on.
    r"""|(?:[.?!]{1,4}["'”’)\]]{1,3}|\.{2,4}|…\.)(?=\s{1,9}\(?[a-z]{2})"""
    r"""|[.?!](?=["'”’)\]]{0,3}[,;])"""
    r"|\b[A-Z][a-z]{1,3}\.(?= [a-z]{2})"  # an abbreviation of the reviewer's own
)
_STOPS = re.compile(r"[.?!:]")
# Punkt keeps closing quotes with their sentence. Closing emphasis should stay there too.
_AS_QUOTES = str.maketrans({"*": '"', "”": '"', "’": "'"})


def _punkt() -> PunktSentenceTokenizer:
    """Punkt with our own word lists, so that serving needs no NLTK data."""
    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATED)
    for opener in _OPENERS.split():
        parameters.add_ortho_context(opener, _ORTHO_MID_LC)
    return PunktSentenceTokenizer(parameters)


_PUNKT = _punkt()


def split_fields(fields: Mapping[str, str]) -> list[Sentence]:
    return [
        Sentence(text[start:end], field, start, end)
        for field, text in fields.items()
        for start, end in _spans(text)
    ]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for block in split_blocks(text):
        content = text[block.start : block.end]
        cuts = {0, len(content), *(_cuts(content) if block.prose else ())}
        for start, end in pairwise(sorted(cuts)):
            piece = content[start:end]
            if any(character.isalnum() for character in piece):
                first = block.start + start + len(piece) - len(piece.lstrip())
                yield first, first + len(piece.strip())


def _cuts(prose: str) -> Iterator[int]:
    """Stops that end nothing are hidden from Punkt, in a way that keeps every offset."""
    prose = _SHIELDED.sub(_without_stops, prose)
    for start, end in pairwise(sorted({0, len(prose), *run_in_cuts(prose, _ABBREVIATED)})):
        item = prose[start:end]
        if marker := LIST_MARKER.match(item):
            item = _without_stops(marker) + item[marker.end() :]
        yield from (start + at for _, at in _PUNKT.span_tokenize(item.translate(_AS_QUOTES)))


def _without_stops(match: re.Match[str]) -> str:
    return _STOPS.sub("_", match.group())
