"""OpenReview's notes as our records. Fields with readers of their own stop here."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from openreview.api import Note

from plugin.venue.forms import ReviewForm
from plugin.venue.layout import Layout
from plugin.venue.records import Audience, Kind, OwnNote, Review, Submission, Thread

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_NOT_CHOICES = ("title", "abstract", "pdf", "authors", "authorids")


def values(content: Mapping[str, Any] | None) -> dict[str, Any]:
    return {name: field.get("value") for name, field in _fields(content).items()}


def storable(text: str) -> str:
    """Replace, one for one, the characters that UTF-8 or PostgreSQL cannot hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def thread_from(forum: str, notes: Iterable[Note], layout: Layout) -> Thread:
    ordered = sorted(notes, key=lambda note: (note.tcdate or 0, note.number or 0, note.id))
    root = next((note for note in ordered if _is_submission(note, forum, layout)), None)
    own = tuple(filter(None, (own_note(note, layout) for note in ordered)))
    if root is None:
        return Thread(forum, None, (), own)
    forms = {f"{layout.paper_path(root.number)}/-/{form.name}": form for form in layout.forms}
    reviews = tuple(
        _review(note, form)
        for note in ordered
        if not note.ddate
        and note.replyto == forum
        and (form := next(filter(None, map(forms.get, note.invitations or ())), None))
    )
    return Thread(forum, _submission(root, layout), reviews, own)


def own_note(note: Note, layout: Layout) -> OwnNote | None:
    """A note is ours if the venue signed it and one of our invitations created it."""
    invitation = note.invitations[0] if note.invitations else ""
    if note.signatures != [layout.venue] or not invitation.startswith(f"{layout.venue}/"):
        return None
    for kind in Kind:
        if invitation.endswith(f"/-/{kind.invitation_name}"):
            content = values(note.content)
            return OwnNote(note.id, kind, invitation, _audience(note), content, bool(note.ddate))
    return None


def _is_submission(note: Note, forum: str, layout: Layout) -> bool:
    return note.id == forum and layout.submission_invitation in (note.invitations or ())


def _submission(note: Note, layout: Layout) -> Submission:
    every, text = values(note.content), _open_text(note)
    return Submission(
        id=note.id,
        number=note.number,
        title=text.get("title", ""),
        abstract=text.get("abstract", ""),
        pdf=text.get("pdf"),
        active=not note.ddate and str(every.get("venueid")) not in layout.ended_statuses,
        audience=_audience(note),
        # An opt-out must count even where the field has its own readers. It is never stored.
        choices={
            name: tuple(map(str, value if isinstance(value, list) else [value]))
            for name, value in every.items()
            if name not in _NOT_CHOICES and value is not None
        },
    )


def _review(note: Note, form: ReviewForm) -> Review:
    text = _open_text(note)
    return Review(
        id=note.id,
        name=f"{form.name}{note.number}",
        prose={name: text[name] for name in form.prose if text.get(name, "").strip()},
        rating=form.rating(_open_values(note).get(form.rating_field or "")),
        audience=_audience(note),
        scores=form.scores(_open_values(note)),
    )


def _audience(note: Note) -> Audience:
    return Audience.of(note.readers, note.nonreaders)


def _fields(content: Mapping[str, Any] | None) -> dict[str, dict[str, Any]]:
    return {name: field for name, field in (content or {}).items() if isinstance(field, dict)}


def _open_values(note: Note) -> dict[str, Any]:
    fields = _fields(note.content)
    return {name: field.get("value") for name, field in fields.items() if "readers" not in field}


def _open_text(note: Note) -> dict[str, str]:
    return {name: storable(v) for name, v in _open_values(note).items() if isinstance(v, str)}
