"""Plain counts of how a text is built. Bundles name them, so each must keep its meaning."""

import math
import re

_COUNTED = {
    "sentences": r"[.!?](?: |$)",
    "figures": r"\bFig(?:ure|s?\.)",
    "tables": r"\bTab(?:le|s?\.)",
    "appendices": r"\b(?:[Aa]ppendix|App\.|[Ss]upplementa)",
    "theorems": r"\b(?:Theorem|Lemma|Proposition|Corollary)",
    "citations": r"\bet al\b|\[\d",
    "numbers": r"\b\d+(?:\.\d|%)",
    "first_person": r"\b(?:[Ww]e|[Oo]ur)\b",
    "commas": r", ",
    "acronyms": r"\b[A-Z][a-z]?[A-Z]",
    "long_words": r"\b[a-z]{11}",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _COUNTED.items()}


def shape_of(text: str) -> dict[str, float]:
    """Give logarithms of the length, and of each count in a thousand words."""
    words = 1 + text.count(" ")
    rates = {name: 1000 * len(p.findall(text)) / words for name, p in _PATTERNS.items()}
    return {name: math.log1p(value) for name, value in {"length": words, **rates}.items()}
