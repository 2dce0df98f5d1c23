"""Reading a venue's papers and reviews."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from openreview.api import Note

from plugin.adapter.connection import Connection
from plugin.adapter.convert import thread_from
from plugin.adapter.errors import NotFoundError, PlatformError
from plugin.venue.layout import Layout
from plugin.venue.records import Thread

PAGE_SIZE = 200


@dataclass(frozen=True)
class Change:
    note: str
    forum: str
    modified: int


class VenueReader:
    def __init__(self, connection: Connection, layout: Layout) -> None:
        self._connection = connection
        self._layout = layout

    def threads(self, number: int | None = None) -> Iterator[Thread]:
        """Yield every paper's thread, or one paper's. Deleted replies may be left out."""
        invitation = self._layout.submission_invitation
        for note in self._all(invitation=invitation, number=number, details="replies"):
            if "replies" not in (note.details or {}):
                raise PlatformError("OpenReview listed a paper without its replies. Try again.")
            replies = map(Note.from_json, note.details["replies"])
            yield thread_from(note.id, [note, *replies], self._layout)

    def thread(self, forum: str) -> Thread:
        """Give one thread as it is now, with our deleted notes."""
        try:
            return thread_from(forum, self._all(forum=forum), self._layout)
        except NotFoundError:
            return Thread(forum, None, (), ())

    def hidden_thread(self, forum: str, note_ids: Iterable[str]) -> Thread:
        """Give the thread of a paper that cannot be listed, from the ids of our notes in it."""
        notes = []
        for note_id in note_ids:
            with suppress(NotFoundError):
                notes += self._page(id=note_id)
        return thread_from(forum, notes, self._layout)

    def feeds(self) -> list[str]:
        """Name the lists to watch: submissions first, then the reviews of each form."""
        reviews = (f"{self._layout.venue}/-/{form.name}" for form in self._layout.forms)
        return [self._layout.submission_invitation, *reviews]

    def latest_changes(self, feed: str, offset: int) -> list[Change]:
        key = "invitation" if feed == self._layout.submission_invitation else "parent_invitations"
        notes = self._page(**{key: feed}, sort="tmdate:desc", offset=offset or None)
        return [Change(note.id, note.forum, note.tmdate) for note in notes]

    def _all(self, **filters: object) -> Iterator[Note]:
        # get_all_notes would hold the whole venue in memory and start over after any fault.
        after = None
        while True:
            page = self._page(**filters, sort="id", after=after)
            if page and page[-1].id == after:
                raise PlatformError("OpenReview repeated a page of notes. Try again later.")
            yield from page
            if len(page) < PAGE_SIZE and (not page or "forum" in filters):
                return
            after = page[-1].id

    def _page(self, **query: object) -> list[Note]:
        return self._connection.call(
            lambda client: list(client.get_notes(**query, trash=True, limit=PAGE_SIZE))
        )
