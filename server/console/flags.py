"""The lists of flagged reviews and of submissions that failed a check."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import FromClause, Select, and_, false, func, literal, null, or_, select, true

from plugin.attention.flags import OF_PAPERS, OF_REVIEWS, TITLES, Reason
from plugin.errors import InputError
from server.console.lists import Question, Row, Sheet, Status
from server.store.schema import flags, handled, papers, reviews
from server.store.sight import Condition
from server.store.view import View

_COLUMNS = {
    "number": "Paper",
    "title": "Title",
    "review": "Review",
    "flag": "Flag",
    "evidence": "Evidence",
    "beside": "Compared with",
    "handled_by": "Handled by",
}


def list_review_flags(
    view: View, question: Question, among: Collection[str] | None = None
) -> Sheet:
    """A flag that rests on a second review is shown only to those who can see both."""
    other = reviews.alias("other")
    query = (
        select(reviews.c.name.label("review"), other.c.name.label("other_review"))
        .join_from(flags, reviews, _same(reviews, "subject"))
        .outerjoin(other, _is_other(other) & (other.c.subject == flags.c.other))
        .where(view.sight.reviews(reviews), or_(flags.c.other == "", view.sight.reviews(other)))
    )
    return _sheet(view, question, query, other, OF_REVIEWS, among)


def list_checks(view: View, question: Question, among: Collection[str] | None = None) -> Sheet:
    other = papers.alias("other")
    query = (
        select(literal("").label("review"), null().label("other_review"))
        .outerjoin_from(flags, other, _is_other(other) & (flags.c.other != ""))
        .where(or_(flags.c.other == "", view.sight.papers(other)))
        .where(true() if view.roles.program_chair else false())
    )
    return _sheet(view, question, query, other, OF_PAPERS, among)


def in_words(name: str) -> str:
    """Turn `V/Submission1/Official_Review2` into `Official Review 2`."""
    return re.sub(r"_|(?<=\D)(?=\d+$)", " ", name.rpartition("/")[2])


def _sheet(
    view: View,
    question: Question,
    query: Select[Any, Any],
    other: FromClause,
    reasons: Mapping[Reason, str],
    among: Collection[str] | None,
) -> Sheet:
    if question.reason and question.reason not in reasons:
        raise InputError(f"There is no such flag here. Choose from {', '.join(reasons)}.")
    is_open = handled.c.chair.is_(None)
    query = (
        query.outerjoin(handled, _same(handled, "subject", "reason"))
        .where(flags.c.reason.in_(reasons))
        .where(true() if among is None else flags.c.paper.in_(among))
        .where({Status.OPEN: is_open, Status.HANDLED: ~is_open}.get(question.status, true()))
    )
    titled = query.join(papers, _same(papers)).where(question.matches(papers))
    if reasons is OF_PAPERS:
        query = titled = titled.where(view.sight.papers(papers))
    elif question.search:
        query = titled
    listed = titled.where(
        flags.c.reason == question.reason if question.reason else true()
    ).add_columns(
        *flags.c["subject", "reason", "evidence"],
        *papers.c["number", "title"],
        other.c.number.label("other_number"),
        handled.c.chair.label("handled_by"),
    )
    keys = {"number": papers.c.number, "title": papers.c.searched, "flag": flags.c.reason}
    ties = papers.c.number, query.selected_columns.review, *flags.c["subject", "reason", "other"]
    with view.read() as connection:
        by_reason = query.with_only_columns(flags.c.reason, func.count()).group_by(flags.c.reason)
        counts = Counter(dict(connection.execute(by_reason).all()))
        found = connection.execute(question.paged(listed, keys, *ties))
        rows = [_readable(row._asdict()) for row in found]
    columns = {k: v for k, v in _COLUMNS.items() if k != "review" or reasons is OF_REVIEWS}
    return Sheet(
        columns, rows, counts[question.reason] if question.reason else counts.total(), counts
    )


def _same(table: FromClause, *more: str) -> Condition:
    return and_(*(table.c[name] == flags.c[name] for name in ("venue", "paper", *more)))


def _is_other(other: FromClause) -> Condition:
    return (other.c.venue == flags.c.venue) & (other.c.paper == flags.c.other_paper)


def _readable(row: Row) -> Row:
    paper = (
        f"paper {row['other_number']}" if row["other_number"] not in (None, row["number"]) else ""
    )
    beside = " of ".join(filter(None, [in_words(row["other_review"] or ""), paper]))
    review = in_words(row["review"] or "")
    return row | {
        "anchor": row["review"] or None,
        "review": review,
        "flag": TITLES[row["reason"]],
        "beside": beside,
    }
