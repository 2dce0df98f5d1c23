"""The papers that need another look. A job leaves only when done, so a kill loses none."""

import secrets
import time
from dataclasses import dataclass

from sqlalchemy import func, select

from plugin.venue.records import Kind
from server.store.backlog import Backlog, read_backlog
from server.store.database import Database
from server.store.schema import jobs, papers


@dataclass(frozen=True)
class Job:
    """A new change gives a job a new ticket, so work begun before it cannot close the job."""

    paper: str
    kind: Kind
    ticket: str
    attempts: int


class JobQueue:
    def __init__(self, database: Database, venue: str) -> None:
        self._database = database
        self._venue = venue

    def add(self, paper: str, kind: Kind, urgent: bool) -> None:
        """An urgent job goes first and ends any wait. Others keep their place and their wait."""
        key = {"venue": self._venue, "paper": paper, "kind": kind.value}
        ticket = {"ticket": secrets.token_hex(8)}
        now = {"urgent": urgent, "due_at": time.time(), "awaits_pdf": False}
        with self._database.write() as connection:
            renewal = jobs.update().filter_by(**key).values({**ticket, **(now if urgent else {})})
            if not connection.execute(renewal).rowcount:
                connection.execute(jobs.insert().values({**key, **ticket, **now, "attempts": 0}))

    def due(self, kind: Kind, limit: int, paper: str | None = None) -> list[Job]:
        query = (
            select(jobs)
            .filter_by(**self._scope(paper), kind=kind.value)
            .where(jobs.c.due_at <= time.time())
            .order_by(jobs.c.urgent.desc(), jobs.c.due_at)
        )
        with self._database.read() as connection:
            rows = connection.execute(query.limit(limit)).all()
        return [Job(row.paper, kind, row.ticket, row.attempts) for row in rows]

    def count_due(self, paper: str | None = None) -> int:
        query = select(func.count()).select_from(jobs).filter_by(**self._scope(paper))
        with self._database.read() as connection:
            return connection.scalar(query.where(jobs.c.due_at <= time.time())) or 0

    def backlog(self, number: int | None = None) -> Backlog:
        """Sum up every job, whoever asks. Pages use `View.backlog`."""
        one_paper = papers.c.number == number if number else None
        with self._database.read() as connection:
            return read_backlog(connection, self._venue, one_paper)

    def finish(self, job: Job) -> None:
        with self._database.write() as connection:
            connection.execute(jobs.delete().filter_by(**self._key(job)))

    def fail(self, job: Job, reason: str, retry_at: float) -> None:
        changes = {"error": reason, "attempts": job.attempts + 1, "awaits_pdf": False}
        self._change(self._key(job), due_at=retry_at, **changes)

    def await_pdf(self, job: Job, until: float) -> None:
        self._change(self._key(job), due_at=until, awaits_pdf=True, urgent=False, error=None)

    def postpone_pdfs(self, until: float) -> None:
        self._change({"venue": self._venue, "awaits_pdf": True}, due_at=until)

    def end_waits(self, paper: str | None = None) -> None:
        self._change(self._scope(paper), due_at=time.time())

    def _scope(self, paper: str | None) -> dict[str, object]:
        return {"venue": self._venue, **({"paper": paper} if paper else {})}

    def _key(self, job: Job) -> dict[str, object]:
        return {"venue": self._venue, "paper": job.paper, "ticket": job.ticket}

    def _change(self, key: dict[str, object], **values: object) -> None:
        with self._database.write() as connection:
            connection.execute(jobs.update().filter_by(**key).values(**values))
