"""The parts that every step of a sync works with."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from plugin.venue.records import Kind
from server.models import Models
from server.store.catalog import Catalog
from server.store.database import Database
from server.store.jobs import JobQueue
from server.sync.link import VenueLink, check_opt_out_field
from server.sync.plan import Plan, Rules, make_plan
from server.sync.tally import Tally

T = TypeVar("T")


class Context:
    """With `heed_retraction` off, notes are posted even after `chairside retract`."""

    def __init__(
        self, link: VenueLink, database: Database, models: Models, heed_retraction: bool = True
    ) -> None:
        self.link = link
        self.settings = link.settings
        self.database = database
        self.models = models
        self.catalog = Catalog(database, link.settings.venue, link.settings)
        self.jobs = JobQueue(database, link.settings.venue)
        self.tally = Tally()
        self._heed_retraction = heed_retraction

    def rules(self) -> Rules:
        layout = self.link.layout
        check_opt_out_field(self.settings.opt_out_field, layout)
        retracted = self._heed_retraction and self.catalog.is_retracted()
        conflicts = self.link.account.authored
        return Rules(layout, self.settings, conflicts, self.models.versions, retracted)

    def fresh_plan(self, paper: str, kind: Kind) -> Plan:
        thread = self.link.reader.thread(paper)
        if thread.submission is None and not thread.own_notes:
            posted = (known.note_id for known in self.catalog.load(paper).annotations.values())
            thread = self.link.reader.hidden_thread(paper, filter(None, posted))
        return make_plan(thread, kind, self.rules())

    def for_each(self, work: Callable[[T], None], items: Sequence[T]) -> None:
        """Do as many at once as the settings allow. After a stop, no more are begun."""
        stop = self.link.connection.stop

        def unless_stopped(item: T) -> None:
            if not stop.is_set():
                work(item)

        if (at_once := self.settings.jobs_at_once) == 1:
            list(map(unless_stopped, items))
            return
        with ThreadPoolExecutor(at_once) as pool:
            try:
                list(pool.map(unless_stopped, items))  # the first error cancels those not yet begun
            except KeyboardInterrupt:
                stop.set()
                raise
