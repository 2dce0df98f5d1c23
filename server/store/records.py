"""What the store keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from plugin.corrections import Corrections, corrected
from plugin.records import TaggedSentence
from plugin.venue.records import Audience, Kind, NoteContent, Rating


@dataclass(frozen=True)
class Listing:
    """A paper as the pages list it. `pdf` is empty if the form asks for none, and None if missing.

    `abstract` is None in a database from before abstracts were kept, until the next sync.
    """

    paper: str
    number: int
    title: str
    audience: Audience
    abstract: str | None = None
    pdf: str | None = ""


@dataclass(frozen=True)
class Analysis:
    """A model's answer, as data and as a note. A provisional one still lacks the paper's PDF.

    The note has the chairs' corrections, and the data does not.
    """

    fingerprint: str
    model: str
    provisional: bool
    result: Mapping[str, Any]
    content: NoteContent


@dataclass(frozen=True)
class Annotation:
    """`subject` is the id of the annotated note. `note_id` is None unless it is posted."""

    subject: str
    kind: Kind
    name: str
    rating: Rating | None
    audience: Audience
    analysis: Analysis
    note_id: str | None
    prose: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class StoredPaper:
    listing: Listing | None
    annotations: Mapping[str, Annotation]
    corrections: Mapping[str, Corrections] = field(default_factory=dict)

    @property
    def reviews(self) -> list[Annotation]:
        found = (known for known in self.annotations.values() if known.kind is Kind.TAGS)
        return sorted(found, key=lambda review: (len(review.name), review.name))

    def sentences(self, review: Annotation) -> list[TaggedSentence]:
        tagged = map(TaggedSentence.from_json, review.analysis.result["sentences"])
        return corrected(tagged, self.corrections.get(review.subject, {}))


@dataclass(frozen=True)
class PdfText:
    """`problem` says why this file has no text. Only a new file can change that."""

    path: str
    text: str
    problem: str | None
    hidden: str = ""
