"""The exact strings that the tagger is given. `plugin.text.paper` makes the scorer's."""

import re
import unicodedata

_LIST_MARKER = re.compile(r"^(?:[-*+•·–]|#{1,6}|>+)\s+")


def without_list_marker(sentence: str) -> str:
    return _LIST_MARKER.sub("", sentence.strip())


def prepare_sentence(sentence: str) -> str:
    """Drop Markdown decoration, which the labelled corpora hardly have."""
    return " ".join(normalise(without_list_marker(sentence).replace("**", "")).split())


def normalise(text: str) -> str:
    # JSON can carry half of a surrogate pair, which the tokenizer refuses.
    return unicodedata.normalize("NFKC", text.encode(errors="ignore").decode())
