"""What Chairside knows of a venue's notes. Nothing here names an author or a reviewer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

NoteContent = Mapping[str, str | float]


class Kind(StrEnum):
    TAGS = "tags"
    SCORES = "scores"

    @property
    def invitation_name(self) -> str:
        # OpenReview's console matches these by substring, so neither may start the other.
        return f"Chairside_{self.value.title()}"


@dataclass(frozen=True)
class Audience:
    """Members of a reader group who are in no nonreader group."""

    readers: frozenset[str]
    nonreaders: frozenset[str]

    @classmethod
    def of(cls, readers: Iterable[str] | None, nonreaders: Iterable[str] | None) -> "Audience":
        return cls(frozenset(readers or ()), frozenset(nonreaders or ()))

    def admits(self, groups: frozenset[str]) -> bool:
        return not self.readers.isdisjoint(groups) and self.nonreaders.isdisjoint(groups)


@dataclass(frozen=True)
class Rating:
    """`lowest` and `highest` are the ends of the form's scale, where it states them."""

    value: float
    lowest: float | None
    highest: float | None

    @property
    def share(self) -> float | None:
        if self.lowest is None or self.highest is None:
            return None
        return (self.value - self.lowest) / (self.highest - self.lowest)

    def __str__(self) -> str:
        return f"{self.value:g}" + ("" if self.highest is None else f" of {self.highest:g}")


@dataclass(frozen=True)
class Submission:
    """`pdf` is the file's path on OpenReview. `choices` holds the form's short answers."""

    id: str
    number: int
    title: str
    abstract: str
    pdf: str | None
    active: bool
    audience: Audience
    choices: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Review:
    """`name` is the form's name and the review's number, as in `Official_Review2`."""

    id: str
    name: str
    prose: Mapping[str, str]
    rating: Rating | None
    audience: Audience
    scores: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Draft:
    """A note as it should stand on the forum."""

    kind: Kind
    invitation: str
    forum: str
    replyto: str
    audience: Audience
    content: NoteContent


@dataclass(frozen=True)
class OwnNote:
    """A note that Chairside posted, as it stands now."""

    id: str
    kind: Kind
    invitation: str
    audience: Audience
    content: NoteContent
    deleted: bool


@dataclass(frozen=True)
class Thread:
    """One paper's forum. `submission` is None when this account cannot see it."""

    id: str
    submission: Submission | None
    reviews: tuple[Review, ...]
    own_notes: tuple[OwnNote, ...]
