"""The narrow rows that lists are made from. They change in one transaction with their sources."""

import hashlib
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from sqlalchemy import Connection, select

from plugin.attention.flags import Flag, Reason, Thresholds
from plugin.attention.papers import paper_checks
from plugin.attention.reviews import MakeUp, disagreement, review_flags
from plugin.records import TAGS
from server.store.loading import load_paper
from server.store.records import Listing, StoredPaper
from server.store.schema import flags, papers, pdf_texts, reviews
from server.store.twins import TWIN_REASONS

# Raise this when the same sources and thresholds should give other rows.
_VERSION = 1
_PROGRAM_CHAIRS = ("/Program_Chairs", "/Editors_In_Chief")


def edition_of(limits: Thresholds) -> str:
    values = [_VERSION, *(float(getattr(limits, name)) for name in Thresholds.model_fields)]
    return hashlib.sha256(repr(values).encode()).hexdigest()[:8]


def derive(connection: Connection, venue: str, paper: str, limits: Thresholds) -> None:
    key, stored = {"venue": venue, "paper": paper}, load_paper(connection, venue, paper)
    connection.execute(reviews.delete().filter_by(**key))
    connection.execute(flags.delete().filter_by(**key).where(flags.c.reason.not_in(TWIN_REASONS)))
    if (listing := stored.listing) is None:
        return
    faults = select(pdf_texts.c.problem, pdf_texts.c.hidden).filter_by(**key, path=listing.pdf)
    problem, hidden = connection.execute(faults).first() or (None, None)
    found, rows = list(_checks(listing, stored, problem, limits)), []
    if hidden:
        found.append(Flag(paper, Reason.HIDDEN_TEXT, f"A reader cannot see this, on {hidden}"))
    for review in stored.reviews:
        make_up = MakeUp.of(stored.sentences(review))
        found += review_flags(review.subject, make_up, review.rating, limits)
        rows.append(
            {
                **key,
                "subject": review.subject,
                "number": listing.number,
                "name": review.name,
                "usual_reader": _usual_reader(review.audience.readers),
                "paper_reader": _usual_reader(listing.audience.readers),
                "rating": review.rating and review.rating.value,
                **{tag.lower(): make_up.sentences[tag] for tag in TAGS},
            }
        )
    found += disagreement({review.subject: review.rating for review in stored.reviews}, limits)
    about = _paper_row(listing, stored) | _sums(listing, stored, rows)
    connection.execute(papers.update().filter_by(**key), about)
    flag_rows = [{**key, **vars(flag), "other_paper": paper} for flag in found]
    for table, new in ((reviews, rows), (flags, flag_rows)):
        if new:
            connection.execute(table.insert(), new)


def _paper_row(listing: Listing, stored: StoredPaper) -> dict[str, Any]:
    row = {
        "usual_reader": _usual_reader(listing.audience.readers),
        "searched": listing.title.casefold(),
    }
    scored: dict[str, Any] = dict.fromkeys(("model", "part", "score", "low", "high"))
    if scores := stored.annotations.get(listing.paper):
        result = scores.analysis.result
        overall = result["aspects"]["recommendation"]
        scored |= {"model": scores.analysis.model, "part": result.get("part")}
        if overall["validated"]:
            scored |= zip(
                ("score", "low", "high"), (overall["score"], *overall["interval"]), strict=True
            )
    return row | scored


def _sums(listing: Listing, stored: StoredPaper, rows: list[dict[str, Any]]) -> dict[str, Any]:
    ratings = sorted(row["rating"] for row in rows if row["rating"] is not None)
    readers = (review.audience.readers for review in stored.reviews)
    return {
        "whole_reader": _usual_reader(listing.audience.readers.intersection(*readers)),
        "reviews": len(rows),
        "rating": fmean(ratings) if ratings else None,
        "ratings": " ".join(map(str, ratings)),
        **{tag.lower(): sum(row[tag.lower()] for row in rows) for tag in TAGS},
    }


def _checks(
    listing: Listing, stored: StoredPaper, pdf_problem: str | None, limits: Thresholds
) -> Iterator[Flag]:
    if listing.abstract is not None:
        yield from paper_checks(listing.paper, listing.abstract, listing.pdf, pdf_problem, limits)
    scores = stored.annotations.get(listing.paper)
    if scores and (caution := scores.analysis.result.get("caution")):
        yield Flag(listing.paper, Reason.UNRANKED, f"For the scorer, the text is {caution}.")


def _usual_reader(readers: frozenset[str]) -> str | None:
    """Any reader would be right. Program chairs have the long lists, so theirs saves the most."""
    return min(readers, key=lambda g: (not g.endswith(_PROGRAM_CHAIRS), g), default=None)
