"""The exact strings that the tagger is given. `plugin.text.paper` makes the scorer's."""

import re
import unicodedata

_LIST_MARKER = re.compile(r"^(?:[-*+•·–]|#{1,6}|>+)\s+")
_ITEM_NUMBER = re.compile(r"^\(?\d{1,2}[.)]\s+")


def out_of_its_list(sentence: str) -> str:
    return _ITEM_NUMBER.sub("", _without_list_marker(sentence))


def prepare_sentence(sentence: str) -> str:
    """Drop Markdown decoration, which the labelled corpora hardly have."""
    return " ".join(normalise(_without_list_marker(sentence).replace("**", "")).split())


def normalise(text: str) -> str:
    # JSON can carry half of a surrogate pair, which the tokenizer refuses.
    return unicodedata.normalize("NFKC", text.encode(errors="ignore").decode())


def _without_list_marker(sentence: str) -> str:
    return _LIST_MARKER.sub("", sentence.strip())
