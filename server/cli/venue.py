"""`chairside sync`, `serve`, `retract` and `purge`."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager

from rich.progress import Progress

from plugin.adapter.credentials import Credentials
from plugin.counting import counted
from plugin.errors import ChairsideError
from plugin.venue.records import Kind
from server.cli.terminal import progress_bars, show
from server.logs import configure_logging
from server.models import Models
from server.settings import Settings
from server.store.catalog import Catalog
from server.store.database import Database
from server.sync.context import Context
from server.sync.link import VenueLink, connect
from server.sync.once import Observer, numbered_thread, sync_once
from server.sync.plan import reason_to_skip
from server.sync.retract import retract
from server.sync.service import SyncService
from server.sync.tally import Event, Tally
from server.web.host import listen, serve

_JOBS_A_LINE = 100
_log = logging.getLogger(__name__)


def open_link(settings: Settings, credentials: Credentials | None = None) -> VenueLink:
    return VenueLink(settings, connect(settings, credentials or Credentials.from_environment()))


@contextmanager
def open_context(link: VenueLink, heed_retraction: bool = True) -> Iterator[Context]:
    with closing(open_database(link.settings)) as database:
        models = Models.load(link.settings, link.connection.stop)
        context = Context(link, database, models, heed_retraction)
        context.rules()  # raises if the settings do not fit the venue
        yield context


def open_database(settings: Settings) -> Database:
    return Database(settings.database_url, settings.data_dir)


def run_sync(settings: Settings, paper: int | None) -> None:
    link = open_link(settings)
    say_if_skipped(link, paper)
    # Asking for one paper overrides a retraction for that paper, and leaves it for the others.
    with open_context(link, heed_retraction=paper is None) as context:
        raise_if_failed(sync_and_report(context, paper))


def say_if_skipped(link: VenueLink, number: int | None) -> None:
    paper = numbered_thread(link, number).submission if number else None
    if paper and (reason := reason_to_skip(paper, link.settings, link.account.authored)):
        show(f"Paper {number} gets no annotations: it is {reason}.")


def sync_and_report(context: Context, paper: int | None = None) -> int:
    """Give the number of jobs that failed."""
    tally = context.tally = Tally()
    with progress_bars() as progress:
        sync_once(context, paper, _Bars(progress))
    show(
        f"Analysed {counted(tally.count(Event.ANALYSED, Kind.TAGS), 'review')} and "
        f"{counted(tally.count(Event.ANALYSED, Kind.SCORES), 'paper')}. "
        f"Posted {counted(tally.count(Event.POSTED), 'note')}, "
        f"updated {tally.count(Event.UPDATED):,}, removed {tally.count(Event.REMOVED):,}."
    )
    for kind in Kind:
        if not context.settings.posts(kind):
            show(f"The {kind} are not posted, because post_{kind} is off.")
    backlog = context.jobs.backlog(paper)
    if waiting := backlog.awaiting_pdf:
        show(
            f"{counted(waiting, 'paper')} scored from the abstract alone, because of OpenReview's "
            "download limit. A later sync upgrades them."
        )
    for failure in backlog.failures:
        which = f"paper {failure.number}" if failure.number else "a paper that is no longer covered"
        show(f"Failed: {which}, {failure.kind}. {failure.reason}")
    return backlog.failed


def raise_if_failed(jobs: int) -> None:
    if jobs:
        raise ChairsideError(f"{counted(jobs, 'job')} failed. The next sync tries again.")


class _Bars(Observer):
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._task = progress.add_task("Listing papers", total=None)

    def paper_listed(self) -> None:
        self._progress.advance(self._task)

    def jobs_queued(self, count: int) -> None:
        self._progress.remove_task(self._task)
        self._task = self._progress.add_task("Annotating", total=count, visible=count > 0)

    def job_ended(self) -> None:
        progress = self._progress
        progress.advance(self._task)
        # In a log file the bar is drawn only at the end.
        [task] = progress.tasks
        if not progress.console.is_terminal and task.completed % _JOBS_A_LINE == 0:
            progress.console.print(progress.get_renderable())


def run_server(settings: Settings) -> None:
    configure_logging(structured=True)
    with (
        listen(settings.host, settings.port) as listener,
        open_context(open_link(settings)) as context,
    ):
        if context.catalog.is_retracted():
            _log.warning("The notes were retracted. Nothing is posted until `chairside sync` runs.")
        serve(SyncService(context), listener)


def run_retract(settings: Settings) -> None:
    link = open_link(settings)
    with closing(open_database(settings)) as database, progress_bars() as progress:
        task = progress.add_task("Removing notes", total=None)
        removed = retract(link, Catalog(database, settings.venue), lambda: progress.advance(task))
    show(f"Removed {counted(removed, 'note')}. Nothing is posted until `chairside sync` runs.")
    show("OpenReview keeps the notes' edits and invitations, which only the venue's group reads.")
    if own := sorted(link.account.authored):
        show(f"This account wrote papers {own} and cannot see notes there. Retract with another.")


def run_purge(settings: Settings) -> None:
    with closing(open_database(settings)) as database:
        catalog = Catalog(database, settings.venue)
        count = len(catalog.paper_ids())
        catalog.purge()
    show(f"Removed {counted(count, 'paper')} of {settings.venue} from {database.name}.")
    show("A running `chairside serve` would fetch them again, so stop it too.")
