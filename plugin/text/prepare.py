"""The exact strings that the models are given."""

import re
import unicodedata

from plugin.records import Paper

_LIST_MARKER = re.compile(r"^(?:[-*+•·–]|#{1,6}|>+)\s+")
_LINE_NUMBER = re.compile(r"^[ \t\d]+$", re.MULTILINE)
_SENTENCE_GAP = re.compile(r"(?<=[.!?])\s+")
_LINK = re.compile(r"https?:|www\.|github|gitlab|huggingface\.co|4open\.science", re.IGNORECASE)


def without_list_marker(sentence: str) -> str:
    return _LIST_MARKER.sub("", sentence.strip())


def prepare_sentence(sentence: str) -> str:
    """Drop Markdown decoration, which the labelled corpora hardly have."""
    return _normalise(without_list_marker(sentence).replace("**", ""))


def prepare_paper(paper: Paper) -> str:
    """Join title, abstract and body, without margin numbers or sentences that hold a link.

    Code links are mostly added after acceptance, so a model would learn the outcome from them.
    """
    parts = (_without_links(paper.abstract), _without_links(_LINE_NUMBER.sub("", paper.text)))
    return " ".join(part for part in (_normalise(paper.title), *parts) if part)


def _without_links(text: str) -> str:
    sentences = _SENTENCE_GAP.split(_normalise(text))
    return " ".join(sentence for sentence in sentences if not _LINK.search(sentence))


def _normalise(text: str) -> str:
    # JSON can carry half of a surrogate pair, which the tokenizer refuses.
    whole = text.encode(errors="ignore").decode()
    return " ".join(unicodedata.normalize("NFKC", whole).split())
