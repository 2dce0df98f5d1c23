"""One sync from start to end, as `chairside sync` runs it."""

from plugin.errors import InputError
from plugin.venue.records import Kind, Thread
from server.sync.context import Context
from server.sync.link import VenueLink
from server.sync.scan import full_pass, queue_if_stale
from server.sync.worker import Worker


class Observer:
    """Told how far a sync has come. This one shows nothing."""

    def paper_listed(self) -> None: ...

    def jobs_queued(self, count: int) -> None: ...

    def job_ended(self) -> None: ...


def sync_once(
    context: Context, number: int | None = None, observer: Observer | None = None
) -> None:
    observer, paper = observer or Observer(), None
    if number is None:
        context.catalog.set_retracted(False)
        full_pass(context, observer.paper_listed)
    else:
        thread = numbered_thread(context.link, number)
        queue_if_stale(context, thread, context.rules())
        paper = thread.id
    context.jobs.end_waits(paper)
    observer.jobs_queued(context.jobs.count_due(paper))
    # Tags come first, so that no review waits for a PDF.
    for kind in (Kind.TAGS, Kind.SCORES):
        worker = Worker(context, kind, observer.job_ended)
        while worker.step(paper):
            pass


def numbered_thread(link: VenueLink, number: int) -> Thread:
    for thread in link.reader.threads(number):
        return thread
    raise InputError(
        f"{link.settings.venue} shows this account no paper {number}. Check the number."
    )
