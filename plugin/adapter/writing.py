"""Posting, updating and removing our notes, so that no repeat can make a second one."""

import time

from openreview.api import Note

from plugin.adapter.connection import Connection
from plugin.adapter.convert import own_note
from plugin.adapter.errors import NotFoundError, RefusedError
from plugin.adapter.invitation import invitation_for
from plugin.adapter.transport import Client
from plugin.notes.content import REPORT_FIELD, TITLE_FIELD
from plugin.venue.layout import Layout
from plugin.venue.records import Draft, NoteContent, OwnNote

_DELETE = {"delete": True}
_REMOVED = {TITLE_FIELD: "Removed", REPORT_FIELD: "Chairside removed this annotation."}


class VenueWriter:
    def __init__(self, connection: Connection, layout: Layout) -> None:
        self._connection = connection
        self._layout = layout
        self._venue = [layout.venue]

    def publish(self, draft: Draft, existing: OwnNote | None) -> str:
        """Make the forum show `draft`, in `existing` if there is one. Give the note's id."""
        self._post_invitation(draft, restore=False)
        try:
            return self._post_note(draft, existing)
        except NotFoundError:
            # A withdrawal deletes a paper's invitations, and undoing it may not bring ours back.
            self._post_invitation(draft, restore=True)
            return self._post_note(draft, existing)

    def remove(self, note: OwnNote) -> None:
        """Delete a note, and empty it first, since a deleted note can still be read in the trash.

        This goes through the venue's meta invitation, as the note's own may be gone.
        """
        nonreaders = sorted(note.audience.nonreaders)
        emptied = Note(
            id=note.id,
            ddate=int(time.time() * 1000),
            readers=self._venue,
            nonreaders=nonreaders,
            content=_content(_REMOVED, note),
        )
        self._connection.call(
            lambda client: client.post_note_edit(
                self._layout.meta_invitation,
                signatures=self._venue,
                readers=self._venue,
                writers=self._venue,
                nonreaders=nonreaders,
                note=emptied,
            )
        )

    def _post_invitation(self, draft: Draft, restore: bool) -> None:
        invitation = invitation_for(draft, self._layout.venue)
        invitation.ddate = _DELETE if restore else None
        # post_invitation_edit takes no nonreaders, and the edit shows that a review exists.
        edit = {
            "invitations": self._layout.meta_invitation,
            **dict.fromkeys(("signatures", "readers", "writers"), self._venue),
            "nonreaders": invitation.nonreaders,
            "invitation": invitation.to_json(),
            "replacement": True,
        }
        self._connection.call(
            lambda c: c.session.post(c.invitation_edits_url, json=edit, headers=c.headers)
        )

    def _post_note(self, draft: Draft, existing: OwnNote | None) -> str:
        sent = False

        def post(client: Client) -> str:
            nonlocal sent
            # After a lost reply the note may exist. Look, and do not lean on maxReplies alone.
            note = existing or (self._find(client, draft) if sent else None)
            sent = True
            try:
                return self._edit(client, draft, note)
            except RefusedError:
                # Another server may have created it since we read the thread.
                if note or not (note := self._find(client, draft)):
                    raise
                return self._edit(client, draft, note)

        return self._connection.call(post)

    def _find(self, client: Client, draft: Draft) -> OwnNote | None:
        found = client.get_notes(invitation=draft.invitation, trash=True)
        notes = filter(None, (own_note(note, self._layout) for note in found))
        return min(notes, key=lambda note: note.deleted, default=None)

    def _edit(self, client: Client, draft: Draft, existing: OwnNote | None) -> str:
        note = Note(
            id=existing.id if existing else None,
            ddate=_DELETE if existing and existing.deleted else None,
            content=_content(draft.content, existing),
        )
        edit = client.post_note_edit(draft.invitation, signatures=self._venue, note=note)
        return str(edit["note"]["id"])


def _content(wanted: NoteContent, existing: OwnNote | None) -> dict[str, object]:
    """Edits merge, so a field that is no longer wanted has to be deleted by name."""
    dropped = dict.fromkeys(existing.content if existing else (), _DELETE)
    return {name: {"value": value} for name, value in {**dropped, **wanted}.items()}
