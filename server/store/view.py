"""The store as one person may see it. Pages and the API read through this and nothing else."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, exists, func, select, true

from plugin.venue.roles import Roles
from server.store.backlog import Backlog, read_backlog
from server.store.catalog import load_paper
from server.store.database import Database
from server.store.records import Annotation
from server.store.schema import WHOLE_PAPER, audiences, papers


@dataclass(frozen=True)
class AnnotatedPaper:
    id: str
    number: int
    title: str
    scores: Annotation | None
    reviews: tuple[Annotation, ...]


class View:
    def __init__(self, database: Database, venue: str, roles: Roles) -> None:
        self._database = database
        self._roles = roles
        self._visible = and_(
            papers.c.venue == venue,
            self._in_audience(),
            papers.c.number.not_in(roles.authored),
            true() if roles.program_chair else papers.c.number.in_(roles.chaired),
        )

    def count_papers(self, number: int | None = None) -> int:
        with self._database.read() as connection:
            return connection.scalar(self._papers(number).with_only_columns(func.count())) or 0

    def papers(self, offset: int, limit: int, number: int | None = None) -> list[AnnotatedPaper]:
        page = self._papers(number).order_by(papers.c.number).offset(offset).limit(limit)
        with self._database.read() as connection:
            return [self._annotated(connection, row) for row in connection.execute(page).all()]

    def backlog(self) -> Backlog:
        with self._database.read() as connection:
            return read_backlog(connection, self._visible)

    def _papers(self, number: int | None) -> Select[Any]:
        return select(papers).where(self._visible, papers.c.number == number if number else true())

    def _annotated(self, connection: Connection, row: Row[Any]) -> AnnotatedPaper:
        stored = load_paper(connection, row.venue, row.paper).annotations
        readable = {key: a for key, a in stored.items() if a.audience.admits(self._roles.groups)}
        scores = readable.pop(row.paper, None)
        reviews = sorted(readable.values(), key=lambda review: (len(review.name), review.name))
        return AnnotatedPaper(row.paper, row.number, row.title, scores, tuple(reviews))

    def _in_audience(self) -> ColumnElement[bool]:
        """`Audience.admits` for a paper, in SQL, so that counts and paging obey it."""
        named = exists().where(
            audiences.c.venue == papers.c.venue,
            audiences.c.paper == papers.c.paper,
            audiences.c.subject == WHOLE_PAPER,
            audiences.c.group_id.in_(self._roles.groups),
        )
        return named.where(audiences.c.allowed) & ~named.where(~audiences.c.allowed)
