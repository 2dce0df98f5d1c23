"""What should be annotated and posted for one paper. Everything here is a pure function."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass

from plugin.notes.audience import paper_audience, score_audience, tag_audience
from plugin.notes.content import WORDING_VERSION
from plugin.venue.layout import Layout
from plugin.venue.records import Audience, Kind, NoteContent, OwnNote, Review, Submission, Thread
from plugin.venue.roles import enforceable
from server.settings import Settings
from server.store.records import Analysis, Annotation, Listing, StoredPaper


@dataclass(frozen=True)
class Rules:
    """`conflicts` are the papers that the account wrote. It could not see its notes on those."""

    layout: Layout
    settings: Settings
    conflicts: frozenset[int]
    versions: Mapping[Kind, str]
    retracted: bool


@dataclass(frozen=True)
class Item:
    """A paper to score or a review to tag. The fingerprint covers all that shapes the result."""

    source: Submission | Review
    invitation: str
    audience: Audience
    page_audience: Audience
    fingerprint: str

    @property
    def name(self) -> str:
        return self.source.name if isinstance(self.source, Review) else "Scores"

    def annotation(self, analysis: Analysis, note_id: str | None) -> Annotation:
        source = self.source
        rest = (self.page_audience, analysis, note_id)
        if isinstance(source, Review):
            return Annotation(source.id, Kind.TAGS, self.name, source.rating, *rest, source.prose)
        return Annotation(source.id, Kind.SCORES, self.name, None, *rest)

    def fingerprint_in(self, stored: StoredPaper) -> str:
        """Chairs' corrections shape the note too."""
        corrections = sorted(stored.corrections.get(self.source.id, {}).items())
        return _digest([self.fingerprint, corrections]) if corrections else self.fingerprint

    def is_shown_by(self, note: OwnNote, content: NoteContent) -> bool:
        return not note.deleted and (note.audience, note.content) == (self.audience, content)


@dataclass(frozen=True)
class Goal:
    """What should hold for one paper and one kind. No listing means nothing is kept."""

    listing: Listing | None
    items: tuple[Item, ...]
    post: bool


@dataclass(frozen=True)
class Plan:
    """`notes` has, by invitation, the note to keep for an item. `strays` are to be removed."""

    paper: str
    kind: Kind
    goal: Goal
    notes: Mapping[str, OwnNote]
    strays: tuple[OwnNote, ...]

    def is_met(self, stored: StoredPaper) -> bool:
        return (
            not self.strays
            and stored.listing == self.goal.listing
            and not self.unwanted(stored)
            and all(self.is_current(item, stored) for item in self.goal.items)
        )

    def unwanted(self, stored: StoredPaper) -> set[str]:
        """Give the subjects of stored annotations that no item calls for."""
        kept = {a.subject for a in stored.annotations.values() if a.kind is self.kind}
        return kept - {item.source.id for item in self.goal.items}

    def is_current(self, item: Item, stored: StoredPaper) -> bool:
        analysis, note = reusable_analysis(item, stored), self.notes.get(item.invitation)
        if analysis is None or (
            self.goal.post and not (note and item.is_shown_by(note, analysis.content))
        ):
            return False
        return stored.annotations[item.source.id] == item.annotation(
            analysis, note.id if note else None
        )


def reusable_analysis(item: Item, stored: StoredPaper) -> Analysis | None:
    known = stored.annotations.get(item.source.id)
    if known and known.analysis.fingerprint == item.fingerprint_in(stored):
        return None if known.analysis.provisional else known.analysis
    return None


def reason_to_skip(paper: Submission, settings: Settings, conflicts: frozenset[int]) -> str | None:
    allowed = {answer.casefold() for answer in settings.opt_out_unless}
    answers = {
        answer.strip().casefold() for answer in paper.choices.get(settings.opt_out_field, ())
    }
    reasons = {
        "withdrawn, desk-rejected or deleted": not paper.active,
        "excluded": paper.number in settings.exclude_papers,
        "opted out": bool(answers - allowed - {""}),
        "written by this account": paper.number in conflicts,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def make_plan(thread: Thread, kind: Kind, rules: Rules) -> Plan:
    goal = _goal(thread, kind, rules)
    wanted = {item.invitation for item in goal.items if goal.post}
    # A paper that is not kept loses both kinds at once, while the store still knows their ids.
    own = [note for note in thread.own_notes if note.kind is kind or goal.listing is None]
    notes: dict[str, OwnNote] = {}
    # Every server keeps the same note: the oldest live one, or failing that the oldest.
    for note in sorted(own, key=lambda note: note.deleted):
        if note.invitation in wanted:
            notes.setdefault(note.invitation, note)
    strays = (n for n in own if not n.deleted and notes.get(n.invitation) is not n)
    return Plan(thread.id, kind, goal, notes, tuple(strays))


def _goal(thread: Thread, kind: Kind, rules: Rules) -> Goal:
    paper, layout = thread.submission, rules.layout
    if paper is None or reason_to_skip(paper, rules.settings, rules.conflicts):
        return Goal(None, (), post=False)

    def item(source: Submission | Review, parent: str, audience: Audience, text: object) -> Item:
        return Item(
            source,
            invitation=f"{parent}/-/{kind.invitation_name}",
            audience=audience,
            page_audience=enforceable(audience, layout),
            fingerprint=_digest([text, rules.versions[kind], WORDING_VERSION]),
        )

    path = layout.paper_path(paper.number)
    if kind is Kind.SCORES:
        text = [paper.title, paper.abstract, paper.pdf]
        items = [item(paper, path, score_audience(paper, layout), text)]
    else:
        items = [
            item(review, f"{path}/{review.name}", audience, review.prose)
            for review in thread.reviews
            if review.prose and (audience := tag_audience(review, paper, layout))
        ]
    post = rules.settings.posts(kind) and not rules.retracted
    listed_to = enforceable(paper_audience(paper, layout), layout)
    pdf = paper.pdf or (None if "pdf" in layout.submission_fields else "")
    listing = Listing(paper.id, paper.number, paper.title, listed_to, paper.abstract, pdf)
    return Goal(listing, tuple(items), post)


def _digest(inputs: object) -> str:
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
