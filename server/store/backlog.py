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


def read_backlog(connection: Connection, *conditions: ColumnElement[bool]) -> Backlog:
    """`conditions` may name the columns of `jobs` and of `papers`."""
    own = (jobs.c.venue == papers.c.venue) & (jobs.c.paper == papers.c.paper)
    chosen = select().select_from(jobs.outerjoin(papers, own)).where(*conditions)
    counts = func.count(), func.count().filter(jobs.c.awaits_pdf), func.count(jobs.c.error)
    total, waiting, failed = connection.execute(chosen.add_columns(*counts)).one()
    listed = (
        chosen.add_columns(papers.c.number, jobs.c.kind, jobs.c.error, jobs.c.attempts)
        .where(jobs.c.error.is_not(None))
        .order_by(papers.c.number, jobs.c.kind)
        .limit(_FAILURES_LISTED)
    )
    failures = (
        Failure(r.number, Kind(r.kind), r.error, r.attempts) for r in connection.execute(listed)
    )
    return Backlog(total - waiting - failed, waiting, failed, tuple(failures))
