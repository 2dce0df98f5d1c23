"""What the store keeps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from plugin.venue.records import Audience, Kind, NoteContent, Rating


@dataclass(frozen=True)
class Listing:
    """A paper as the pages list it."""

    paper: str
    number: int
    title: str
    audience: Audience


@dataclass(frozen=True)
class Analysis:
    """A model's answer, as data and as a note. A provisional one still lacks the paper's PDF."""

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


@dataclass(frozen=True)
class StoredPaper:
    listing: Listing | None
    annotations: Mapping[str, Annotation]


@dataclass(frozen=True)
class PdfText:
    """`problem` says why this file has no text. Only a new file can change that."""

    path: str
    text: str
    problem: str | None
