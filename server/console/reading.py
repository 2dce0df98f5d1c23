"""A paper's reviews laid out for reading: in place, and as a digest by aspect."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from plugin.records import SENTENCE_ASPECTS, TaggedSentence

DIGEST_TAGS = ("Weakness", "Todo", "Strength")


@dataclass(frozen=True)
class Piece:
    """A sentence with the text that stands before it. A field's last piece has no sentence."""

    before: str
    tagged: TaggedSentence | None = None
    anchor: str = ""


@dataclass(frozen=True)
class Point:
    review: str
    tagged: TaggedSentence
    anchor: str


def in_place(
    name: str, prose: Mapping[str, str], sentences: Sequence[TaggedSentence]
) -> Iterator[tuple[str, list[Piece]]]:
    """Give each field's pieces, which together are its whole text."""
    for field, own in groupby(enumerate(sentences, 1), lambda entry: entry[1].sentence.field):
        text, done = prose.get(field or "", ""), 0
        pieces: list[Piece] = []
        for number, tagged in own:
            before = text[done : tagged.sentence.start] if text else " "
            pieces.append(Piece(before if pieces else before.lstrip(), tagged, f"{name}-{number}"))
            done = tagged.sentence.end or 0
        yield field or "", [*pieces, Piece(text[done:].rstrip())]


def digest(
    reviews: Mapping[str, Sequence[TaggedSentence]],
) -> dict[str | None, dict[str, list[Point]]]:
    """Group points by aspect and then by tag. `reviews` goes by name."""
    groups: dict[str | None, dict[str, list[Point]]] = {
        aspect: {tag: [] for tag in DIGEST_TAGS} for aspect in (*SENTENCE_ASPECTS, None)
    }
    for name, sentences in reviews.items():
        for number, tagged in enumerate(sentences, 1):
            if tagged.tag in DIGEST_TAGS:
                groups[tagged.aspect][tagged.tag].append(Point(name, tagged, f"{name}-{number}"))
    return groups
