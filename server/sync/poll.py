"""The poll: look at the most recently changed notes, and queue their papers."""

from collections.abc import Mapping
from itertools import count

from plugin.adapter.reading import PAGE_SIZE, Change
from plugin.venue.records import Kind
from server.sync.context import Context


class Poller:
    """Remembers each feed's top page, not a time, so neither clocks nor equal times matter.

    The first poll of a feed only takes that page. Follow it with a full pass.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._tops: dict[str, Mapping[str, int]] = {}

    def poll(self) -> None:
        submissions, *_ = feeds = self._context.link.reader.feeds()
        for feed in feeds:
            top = self._context.link.reader.latest_changes(feed, offset=0)
            if feed in self._tops:
                for paper in self._changed_papers(feed, top):
                    for kind in Kind if feed == submissions else [Kind.TAGS]:
                        self._context.jobs.add(paper, kind, urgent=True)
            self._tops[feed] = {change.note: change.modified for change in top}

    def _changed_papers(self, feed: str, page: list[Change]) -> set[str]:
        seen, papers = self._tops[feed], set()
        floor = min(seen.values()) if len(seen) >= PAGE_SIZE else -1
        for offset in count(PAGE_SIZE, PAGE_SIZE):
            papers |= {c.forum for c in page if floor < c.modified != seen.get(c.note)}
            if len(page) < PAGE_SIZE or page[-1].modified <= floor:
                break
            page = self._context.link.reader.latest_changes(feed, offset)
        return papers
