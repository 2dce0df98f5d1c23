"""The overview's counts."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, func, select

from plugin.records import TAGS
from server.store.schema import papers, reviews
from server.store.view import View

_MOST_BARS = 12
_SCORE_STEP = 0.25


@dataclass(frozen=True)
class Totals:
    """Each chart maps a bar's label to its count. `scores` has validated recommendations only."""

    papers: int
    reviews: int
    ratings: Mapping[str, int]
    scores: Mapping[str, int]
    make_up: Mapping[str, int]


def totals(view: View, scorer_version: str) -> Totals:
    sight, visible = view.sight, view.sight.papers(papers)
    summed = sight.every_review().label("summed")
    whole = select(papers.c.ratings, func.count(), func.sum(papers.c.reviews), *_tag_sums(papers))
    whole = whole.add_columns(summed).where(visible).group_by(summed, papers.c.ratings)
    rest = select(reviews.c.rating, func.count(), func.count(), *_tag_sums(reviews)).where(
        reviews.c.paper.in_(select(papers.c.paper).where(visible, ~sight.every_review())),
        sight.reviews(reviews),
    )
    by_score = (
        select(papers.c.score, func.count())
        .where(visible, papers.c.model == scorer_version, papers.c.score.is_not(None))
        .group_by(papers.c.score)
    )
    with view.read() as connection:
        every = connection.execute(whole).all()
        groups = [tuple(row) for row in every if row.summed]
        if len(groups) < len(every):
            groups += map(tuple, connection.execute(rest.group_by(reviews.c.rating)))
        scored = connection.execute(by_score).all() if view.roles.program_chair else []
    ratings: Counter[float] = Counter()
    for given, times, *_ in groups:
        for rating in () if given is None else str(given).split():
            ratings[float(rating)] += times
    step = 1.0 if all(rating.is_integer() for rating in ratings) else 0.5
    return Totals(
        papers=sum(row[1] for row in every),
        reviews=sum(row[2] for row in groups),
        ratings=_bars(ratings, step),
        scores=_bars(dict(scored), _SCORE_STEP),
        make_up={tag: sum(row[3 + at] for row in groups) for at, tag in enumerate(TAGS)},
    )


def _tag_sums(table: Table) -> list[ColumnElement[int]]:
    return [func.sum(table.c[tag.lower()]) for tag in TAGS]


def _bars(counts: Mapping[float, int], step: float) -> dict[str, int]:
    """A bar is labelled with the lowest value that it holds."""
    if not counts:
        return {}
    while max(counts) // step - min(counts) // step >= _MOST_BARS:
        step *= 2
    binned: Counter[int] = Counter()
    for value, count in counts.items():
        binned[int(value // step)] += count
    return {f"{at * step:g}": binned[at] for at in range(min(binned), max(binned) + 1)}
