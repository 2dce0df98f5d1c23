"""The store as one person may see it. Pages and the API read through this and nothing else."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Select, func, select, true

from plugin.records import TaggedSentence
from plugin.venue.roles import Roles
from server.store.backlog import Backlog, read_backlog
from server.store.database import Database
from server.store.loading import load_paper
from server.store.records import Annotation
from server.store.schema import papers
from server.store.sight import Sight


@dataclass(frozen=True)
class AnnotatedPaper:
    """`sentences` has each review's, by its id, with the chairs' corrections."""

    id: str
    number: int
    title: str
    abstract: str
    scores: Annotation | None
    reviews: tuple[Annotation, ...]
    sentences: dict[str, list[TaggedSentence]]


class View:
    """A query of one's own must put `sight`'s condition on each table of papers or reviews."""

    def __init__(self, database: Database, venue: str, roles: Roles) -> None:
        self.read, self.roles, self.sight = database.read, roles, Sight(venue, roles)
        self._venue = venue

    def count_papers(self, number: int | None = None) -> int:
        with self.read() as connection:
            return connection.scalar(self._papers(number).with_only_columns(func.count())) or 0

    def papers(self, offset: int, limit: int, number: int | None = None) -> list[AnnotatedPaper]:
        page = self._papers(number).order_by(papers.c.number).offset(offset).limit(limit)
        with self.read() as connection:
            return [self._annotated(connection, row) for row in connection.execute(page).all()]

    def backlog(self) -> Backlog:
        with self.read() as connection:
            return read_backlog(connection, self._venue, self.sight.papers(papers))

    def _papers(self, number: int | None) -> Select[Any]:
        chosen = papers.c.number == number if number else true()
        return select(papers).where(self.sight.papers(papers), chosen)

    def _annotated(self, connection: Connection, row: Row[Any]) -> AnnotatedPaper:
        stored, groups = load_paper(connection, row.venue, row.paper), self.roles.groups
        scores = stored.annotations.get(row.paper)
        reviews = tuple(review for review in stored.reviews if review.audience.admits(groups))
        return AnnotatedPaper(
            id=row.paper,
            number=row.number,
            title=row.title,
            abstract=(stored.listing and stored.listing.abstract) or "",
            scores=scores if scores and scores.audience.admits(groups) else None,
            reviews=reviews,
            sentences={review.subject: stored.sentences(review) for review in reviews},
        )
