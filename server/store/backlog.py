"""A summary of the jobs that are left."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, func, select

from plugin.venue.records import Kind
from server.store.schema import jobs, papers

_FAILURES_LISTED = 100


@dataclass(frozen=True)
class Failure:
    """`number` is None for a paper that is no longer kept."""

    number: int | None
    kind: Kind
    reason: str
    attempts: int


@dataclass(frozen=True)
class Backlog:
    """Counts of jobs. A job is one paper's scores, or the tags of all its reviews."""

    pending: int
    awaiting_pdf: int
    failed: int
    failures: tuple[Failure, ...]


def read_backlog(connection: Connection, venue: str, among: ColumnElement[bool] | None) -> Backlog:
    """`among` is a condition on `papers`. Without one, papers that are no longer kept count too."""
    # Adding nothing makes SQLite read the jobs straight through, which is faster than their index.
    chosen = select().select_from(jobs).where(jobs.c.venue + "" == venue)
    if among is not None:
        some = select(papers.c.paper).where(papers.c.venue == venue, among).correlate(None)
        chosen = chosen.where(jobs.c.paper.in_(some))
    counts = func.count(), func.count().filter(jobs.c.awaits_pdf), func.count(jobs.c.error)
    total, waiting, failed = connection.execute(chosen.add_columns(*counts)).one()
    listed = (
        chosen.add_columns(papers.c.number, jobs.c.kind, jobs.c.error, jobs.c.attempts)
        .outerjoin(papers, (jobs.c.venue == papers.c.venue) & (jobs.c.paper == papers.c.paper))
        .where(jobs.c.error.is_not(None))
        .order_by(papers.c.number, jobs.c.kind)
        .limit(min(failed, _FAILURES_LISTED))
    )
    failures = (
        Failure(r.number, Kind(r.kind), r.error, r.attempts) for r in connection.execute(listed)
    )
    return Backlog(total - waiting - failed, waiting, failed, tuple(failures))
