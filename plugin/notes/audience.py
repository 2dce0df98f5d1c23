"""Who may read an annotation."""

from plugin.venue.layout import Layout
from plugin.venue.records import Audience, Review, Submission


def paper_audience(paper: Submission, layout: Layout) -> Audience:
    """Those who may see the paper listed: its chairs who can read it."""
    return Audience(_chairs_among(paper.audience, paper, layout), _excluded(paper, layout))


def score_audience(paper: Submission, layout: Layout) -> Audience:
    return Audience(frozenset({layout.program_chairs}), _excluded(paper, layout))


def tag_audience(review: Review, paper: Submission, layout: Layout) -> Audience | None:
    """Give None for a review that the program chairs cannot read.

    The venue's group can always read an annotation's edits, so such a review gets no annotation.
    """
    readers = _chairs_among(review.audience, paper, layout)
    if layout.program_chairs not in readers:
        return None
    return Audience(readers, review.audience.nonreaders | _excluded(paper, layout))


def _chairs_among(source: Audience, paper: Submission, layout: Layout) -> frozenset[str]:
    chairs = layout.paper_chairs(paper.number)
    if "everyone" in source.readers:
        return chairs
    readers = source.readers & (chairs | layout.role_groups)
    # The program chairs are members of the venue's own group.
    return readers | {layout.program_chairs} if layout.venue in source.readers else readers


def _excluded(paper: Submission, layout: Layout) -> frozenset[str]:
    return paper.audience.nonreaders | {layout.authors(paper.number)}
