"""The scorer's lexical part: TF-IDF over words and pairs of words, and a weight for each term.

Terms are kept as checksums, so a bundle holds none of the text that it learned from.
"""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plugin.records import Part

Terms = NDArray[np.uint32]
# For each part, `<part>/<field of Vocabulary>` and `<part>/<aspect>`.
Lexicon = Mapping[str, NDArray[Any]]

_WORD = re.compile(r"[^\W\d_]{2,}")
_TOKEN = re.compile(r"\w+|[^\w\s]")
_PAIRING = np.uint32(2_654_435_761)


@dataclass(frozen=True)
class Vocabulary:
    """`terms` is sorted. `as_written` keeps capitals, numbers and punctuation.

    With `once`, a term that is repeated counts no more than one that is not.
    """

    terms: Terms
    idf: NDArray[np.float16]
    as_written: bool
    once: bool

    @classmethod
    def of(cls, lexicon: Lexicon, part: Part) -> "Vocabulary":
        return cls(
            lexicon[f"{part}/terms"],
            lexicon[f"{part}/idf"],
            bool(lexicon.get(f"{part}/as_written")),
            bool(lexicon.get(f"{part}/once")),
        )

    def vector(self, terms: Terms) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Give the places and the values of a text's unit-length vector."""
        places, counts = np.unique(self._places(terms), return_counts=True)
        values = (np.ones(len(counts)) if self.once else 1 + np.log(counts)) * self.idf[places]
        return places, values / (np.linalg.norm(values) or 1)

    def unknown_share(self, text: str) -> float:
        words = np.unique(_checksums(_WORD.findall(text if self.as_written else text.lower())))
        return 1 - len(self._places(words)) / max(1, len(words))

    def _places(self, terms: Terms) -> NDArray[np.intp]:
        places = np.searchsorted(self.terms, terms)
        inside = places < len(self.terms)
        known: NDArray[np.intp] = places[inside][self.terms[places[inside]] == terms[inside]]
        return known


def word_scores(lexicon: Lexicon, part: Part, text: str, aspects: list[str]) -> dict[str, float]:
    vocabulary = Vocabulary.of(lexicon, part)
    places, values = vocabulary.vector(terms_of(text, vocabulary.as_written))
    weights = {aspect: lexicon.get(f"{part}/{aspect}") for aspect in aspects}
    return {aspect: float(w[places] @ values) for aspect, w in weights.items() if w is not None}


def terms_of(text: str, as_written: bool) -> Terms:
    words = _checksums(_TOKEN.findall(text) if as_written else _WORD.findall(text.lower()))
    return np.concatenate([words, words[:-1] * _PAIRING + words[1:]])


def _checksums(words: list[str]) -> Terms:
    return np.array([zlib.crc32(word.encode()) for word in words], np.uint32)
