"""The shortlist: the papers with the lowest predicted rating, and how far to trust it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import func, select

from plugin.models.manifest import INTERVAL_COVERAGE, Figure, ScorerSpec
from plugin.records import PARTS
from server.console.agreement import Agreement, agreement
from server.console.flags import list_checks
from server.console.lists import PAGE_SIZE, Question, Row, Sheet
from server.store.schema import handled, papers, reviews
from server.store.view import View

SHORTLIST = "shortlist"
DISCLOSURE = (
    "The chairs of this venue use Chairside, software that runs on their own machine, to decide "
    "which submissions and reviews to read first. It predicts scores from a submission's text and "
    "sorts review sentences by kind. No text goes to any outside service. The predictions are "
    "often wrong, are not shown to reviewers or authors, and decide nothing: every decision is "
    "made by people."
)
READ = {"abstract": "abstract", "opening": "opening", "main": "main text"}
_COLUMNS = {
    "rank": "Rank, lowest first",
    "number": "Paper",
    "title": "Title",
    "score": "Predicted score (machine-made, 1 to 5)",
    "low": f"{INTERVAL_COVERAGE:.0%} range from",
    "high": f"{INTERVAL_COVERAGE:.0%} range to",
    "percentile": "Percentile",
    "read": "Text read",
    "checks": "Checks",
    "handled_by": "Handled by",
}
_SORTS = ("rank", "number", "title")


@dataclass(frozen=True)
class Screening:
    """`expected` is the held-out figure for the shortest measured list of at least this size."""

    sheet: Sheet
    listed: int
    ranked: int
    papers: int
    can_rank: bool
    expected: Figure | None
    agreement: Agreement | None

    @property
    def caveat(self) -> str:
        if not self.can_rank:
            return (
                "No papers are ranked, because this scorer's recommendation did no better than "
                "guessing on held-out papers. A scorer trained on your past venues may do better."
            )
        if not self.listed:
            return "No paper has a validated score yet."
        said = "The share of weak papers on a list of this size was not measured for this scorer."
        if figure := self.expected:
            said = (
                f"On {figure.data}, the {figure.metric} was {figure.value:.0%} (95% interval "
                f"{figure.low:.0%} to {figure.high:.0%}). Chance gives {figure.baseline:.0%}."
            )
        size = f"These are the lowest {self.listed:,} of {self.ranked:,} ranked papers"
        return f"{size} ({self.listed / self.ranked:.1%}). {said}"


def screen(view: View, question: Question, spec: ScorerSpec, version: str) -> Screening:
    """Only for a program chair. Ranks leave out papers that this person cannot see."""
    visible = view.sight.papers(papers)
    ranked = (visible, papers.c.model == version, papers.c.score.is_not(None))
    mark = (handled.c.venue == papers.c.venue) & (handled.c.paper == papers.c.paper)
    shortlist = (
        select(*papers.c["paper", "number", "title", "score", "low", "high", "part"])
        .add_columns(handled.c.chair.label("handled_by"), question.matches(papers).label("found"))
        .outerjoin_from(papers, handled, mark & (handled.c.reason == SHORTLIST))
        .where(*ranked)
        .order_by(papers.c.score, papers.c.number)
    )
    mean = view.sight.summed("rating", func.avg(reviews.c.rating))
    with view.read() as connection:
        listed = connection.execute(shortlist.limit(question.count)).all()
        found = connection.execute(select(papers.c.score, mean).where(*ranked))
        scores, ratings = np.array(list(map(tuple, found)), float).reshape(-1, 2).T
    rated = ~np.isnan(ratings)
    rows = _rows(listed, question)
    shown = _completed(view, rows[question.window], np.sort(scores).tolist())
    stages = [stage for stage in spec.stages if stage.name == "recommendation"]
    return Screening(
        sheet=Sheet(_COLUMNS, shown, len(rows)),
        listed=len(listed),
        ranked=len(scores),
        papers=view.count_papers(),
        can_rank=any(stage.validated for stage in stages),
        expected=_expected(spec, listed, len(scores)),
        agreement=agreement(scores[rated], ratings[rated]),
    )


def _rows(listed: Sequence[Any], question: Question) -> list[Row]:
    key, descending = question.sorting(_SORTS)
    rows = [
        dict(zip((*row._fields, "rank"), (*row, rank), strict=True))
        for rank, row in enumerate(listed, start=1)
        if row.found and question.status.admits(row.handled_by is not None)
    ]
    return sorted(
        rows, key=lambda r: r[key].casefold() if key == "title" else r[key], reverse=descending
    )


def _completed(view: View, rows: Sequence[Row], scores: Sequence[float]) -> list[Row]:
    checks: dict[int, dict[str, None]] = defaultdict(dict)
    among = [row["paper"] for row in rows] if len(rows) <= PAGE_SIZE else None
    for check in list_checks(view, Question(), among).rows:
        checks[check["number"]][check["flag"]] = None
    for row in rows:
        below, up_to = bisect_left(scores, row["score"]), bisect_right(scores, row["score"])
        row["percentile"] = round(50 * (below + up_to) / len(scores), 1)
        row["read"], row["checks"] = READ.get(row["part"], ""), ", ".join(checks[row["number"]])
    return list(rows)


def _expected(spec: ScorerSpec, listed: Sequence[Any], ranked: int) -> Figure | None:
    """Go by how far most of the listed papers were read."""
    if not listed:
        return None
    part = max(PARTS, key=[row.part for row in listed].count)
    [measured] = (stage.shortlists for stage in spec.given(part) if stage.name == "recommendation")
    # A longer list holds a smaller share of weak papers, so a shorter one's figure would flatter.
    sizes = [size for size in measured if size >= round(100 * len(listed) / ranked)]
    return measured[min(sizes)] if sizes else None
