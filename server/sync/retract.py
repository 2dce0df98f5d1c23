"""Deleting every note that Chairside posted on a venue."""

from collections.abc import Callable

from plugin.adapter.errors import PlatformError, RefusedError
from server.store.catalog import Catalog
from server.sync.link import VenueLink

_ROUNDS = 5


def retract(
    link: VenueLink, catalog: Catalog, on_removed: Callable[[], None] = lambda: None
) -> int:
    """Give the number removed. A server that shares the store stops posting."""
    catalog.set_retracted(True)
    removed, refusals = 0, list[str]()
    # A server may be in the middle of a post, so only a round that finds nothing ends this.
    for _ in range(_ROUNDS):
        before, refusals = removed, []
        for thread in link.reader.threads():
            for note in (note for note in thread.own_notes if not note.deleted):
                try:
                    link.writer.remove(note)
                except RefusedError as error:
                    refusals.append(f"note {note.id} of forum {thread.id} ({error})")
                else:
                    removed += 1
                    on_removed()
        if removed == before:
            break
    else:
        raise PlatformError("Notes keep coming back. Stop the other Chairside server, and retry.")
    if refusals:
        raise PlatformError(
            f"Removed {removed} notes. OpenReview refused to remove {len(refusals)}, such as "
            f"{refusals[0]}. Delete those on the forum page."
        )
    catalog.mark_unposted()
    return removed
