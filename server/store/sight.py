"""`Audience.admits` in SQL, so that counts, ranks, charts and paging obey it."""

from typing import Any

from sqlalchemy import ColumnElement, FromClause, and_, case, exists, func, or_, select, true

from plugin.venue.roles import Roles
from server.store.schema import WHOLE_PAPER, audiences, papers, reviews

Condition = ColumnElement[bool]


class Sight:
    def __init__(self, venue: str, roles: Roles) -> None:
        self._venue, self._roles = venue, roles

    def papers(self, table: FromClause) -> Condition:
        """`table` is `papers`, or an alias of it."""
        return self._paper(table, table.c.usual_reader)

    def reviews(self, table: FromClause) -> Condition:
        """`table` is `reviews`, or an alias of it."""
        return and_(
            self._paper(table, table.c.paper_reader),
            self._reads(table, table.c.subject, table.c.usual_reader),
            table.c.subject.not_in(select(audiences.c.subject).where(self._barred())),
        )

    def every_review(self) -> Condition:
        """Say of a row of `papers` that its sums surely hold no review that is out of sight."""
        barred = select(audiences.c.paper).where(self._barred())
        reader = func.coalesce(papers.c.whole_reader, "")
        return reader.in_(self._roles.groups) & papers.c.paper.not_in(barred)

    def summed(self, column: str, otherwise: ColumnElement[Any]) -> ColumnElement[Any]:
        """Give a sum of `papers`, or where that will not do, the same of the reviews in sight."""
        own = (reviews.c.venue == papers.c.venue) & (reviews.c.paper == papers.c.paper)
        afresh = select(otherwise).where(own, self.reviews(reviews)).correlate(papers)
        return case((self.every_review(), papers.c[column]), else_=afresh.scalar_subquery())

    def _paper(self, table: FromClause, usual_reader: ColumnElement[str]) -> Condition:
        roles, whole = self._roles, audiences.c.subject == WHOLE_PAPER
        return and_(
            table.c.venue == self._venue,
            table.c.number.not_in(roles.authored) if roles.authored else true(),
            true() if roles.program_chair else table.c.number.in_(roles.chaired),
            self._reads(table, WHOLE_PAPER, usual_reader),
            table.c.paper.not_in(select(audiences.c.paper).where(self._barred(), whole)),
        )

    def _reads(
        self, table: FromClause, subject: ColumnElement[str] | str, usual: ColumnElement[str]
    ) -> Condition:
        """A row carries one of its readers, which spares most people a look at the others."""
        groups = self._roles.groups
        named = exists().where(
            audiences.c.venue == table.c.venue,
            audiences.c.paper == table.c.paper,
            audiences.c.subject == subject,
            audiences.c.allowed,
            # Adding nothing keeps SQLite from looking up each of a busy chair's groups in turn.
            (audiences.c.group_id + "").in_(groups),
        )
        return or_(usual.in_(groups), named)

    def _barred(self) -> Condition:
        """Note ids are unique across venues."""
        return audiences.c.group_id.in_(self._roles.groups) & ~audiences.c.allowed
