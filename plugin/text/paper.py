"""A paper as the scorer reads it: in parts, and each part in passages."""

import re

from plugin.records import Paper, Part
from plugin.text.giveaways import clean_abstract, clean_body
from plugin.text.prepare import normalise

_OPENING_WORDS = 600
_MOST_WORDS = 15_000
_STAND_IN_WORDS = 200
# With a shorter body, a paper does not have the part.
_LEAST_WORDS: dict[Part, int] = {"opening": 1, "main": 2000}
_MOST_PASSAGES: dict[Part, int] = {"abstract": 1, "opening": 2, "main": 12}
_WORDS_A_TOKEN = 0.65


def prepare_paper(paper: Paper) -> str:
    return " ".join(filter(None, _cleaned(paper)))


def parts_of(paper: Paper) -> dict[Part, str]:
    """`abstract` has the title too. `opening` is the start of the body, and `main` all of it."""
    title, abstract, body = _cleaned(paper)
    words = body.split()[:_MOST_WORDS]
    parts: dict[Part, str] = {
        "abstract": f"{title} {abstract or ' '.join(words[:_STAND_IN_WORDS])}".strip(),
        "opening": " ".join(words[:_OPENING_WORDS]),
        "main": " ".join(words),
    }
    return {part: text for part, text in parts.items() if len(words) >= _LEAST_WORDS.get(part, 0)}


def passages_of(part: Part, text: str, max_tokens: int) -> list[str]:
    """Give passages that about fill the encoder, spread evenly over the part."""
    if part == "abstract":
        return [text]
    words, size = text.split(), round(_WORDS_A_TOKEN * max_tokens)
    count = min(_MOST_PASSAGES[part], max(1, len(words) // size))
    starts = (at * len(words) // count for at in range(count))
    return [" ".join(words[start : start + size]) for start in starts]


def _cleaned(paper: Paper) -> tuple[str, str, str]:
    abstract, body = clean_abstract(normalise(paper.abstract)), clean_body(normalise(paper.text))
    if abstract:  # a text that starts at the top of the first page has it again
        body = re.sub(r"(?i)^abstract\W+", "", body).removeprefix(abstract).strip()
    return " ".join(normalise(paper.title).split()), abstract, body
