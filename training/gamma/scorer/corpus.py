"""Every venue's papers on one scale, each with the use that its title gives it."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from plugin.errors import InputError
from plugin.models.scoring import Column
from plugin.records import ASPECTS, Part
from plugin.text.paper import parts_of
from plugin.text.prepare import normalise
from training.corpora.scored import ScoredPaper

TYPICAL, HIGH = 3.0, 3.5
LEAST_PAPERS = 20
ENOUGH_PAPERS = 200
_SMALL_VENUE = 1000
_MOSTLY = 0.8
# Chosen by cross-validating the words' model on training and validation papers.
SIFTED_WEIGHT, _SIFTED_MEAN, _SIFTED_SPREAD = 0.4, 3.4, 0.6
Mask = NDArray[np.bool_]


class Role(IntEnum):
    """A crossed paper is a test for the last stage of its fold, and trains those of the others."""

    TRAIN = 0
    VALIDATION = 1
    CROSSED = 2
    TEST = 3
    UNLABELLED = 4
    UNUSED = 5


FITTED, TESTED = (Role.VALIDATION, Role.CROSSED), (Role.CROSSED, Role.TEST)


@dataclass(frozen=True)
class Corpus:
    """`values` has each aspect's reviewers' means on the common scale, with NaN for none.

    `sifted` marks the papers of venues that show few but accepted ones.
    """

    papers: Sequence[ScoredPaper]
    parts: Sequence[Mapping[Part, str]]
    venues: NDArray[np.str_]
    roles: NDArray[np.intp]
    folds: NDArray[np.intp]
    values: Mapping[str, Column]
    sifted: Mask

    def taught(self, aspect: str) -> Column:
        """Give the values to learn from: an average accepted paper is a good submission."""
        values = self.values[aspect]
        raised = _SIFTED_MEAN + _SIFTED_SPREAD * (values - TYPICAL)
        return np.where(self.sifted & (aspect == "recommendation"), raised, values)

    def like_submissions(self, papers: Mask) -> Mask:
        """Leave out sifted papers if enough others remain. Chairs screen whole venues."""
        others = papers & ~self.sifted
        return others if others.sum() >= ENOUGH_PAPERS else papers

    def playing(self, *roles: Role) -> Mask:
        return np.isin(self.roles, roles)

    def having(self, part: Part, aspect: str | None = None) -> Mask:
        found = np.array([part in parts for parts in self.parts])
        return found & ~np.isnan(self.values[aspect]) if aspect else found

    def texts(self, part: Part, papers: Mask) -> list[str]:
        return [parts[part] for parts in compress(self.parts, papers)]


def make_corpus(papers: Sequence[ScoredPaper], kept_out: Sequence[str], folds: int) -> Corpus:
    """Roles and folds depend on no seed and no score, so no run can choose them."""
    venues = np.array([paper.venue for paper in papers])
    keys = [_title_key(paper.paper.title or paper.paper.abstract) for paper in papers]
    digests = [hashlib.sha256(key.encode()).digest() for key in keys]
    draws = [int.from_bytes(digest[:4]) / 2**32 for digest in digests]
    sizes, barred = Counter(p.venue for p in papers if p.scores), {*map(_title_key, kept_out)}
    roles = [
        _role(draw, sizes[paper.venue] < _SMALL_VENUE, key in barred) if paper.scores else None
        for paper, draw, key in zip(papers, draws, keys, strict=True)
    ]
    corpus = Corpus(
        papers=papers,
        parts=[parts_of(paper.paper) for paper in papers],
        venues=venues,
        roles=np.array(_reconciled(keys, roles)),
        folds=np.array([int.from_bytes(digest[4:8]) % folds for digest in digests]),
        values={name: _on_one_scale(papers, venues, name) for name in ASPECTS},
        sifted=_sifted(papers, sizes),
    )
    rated = corpus.having("abstract", "recommendation")
    counts = [(rated & corpus.playing(*some)).sum() for some in ([Role.TRAIN], TESTED)]
    if counts[0] < 2 or counts[1] < LEAST_PAPERS:
        raise InputError(
            f"{rated.sum()} papers have a usable rating, which is too few to train and to test "
            "on. Give at least 50, with different titles and ratings, in a field named rating."
        )
    return corpus


def _sifted(papers: Sequence[ScoredPaper], sizes: Mapping[str, int]) -> Mask:
    """Without a large body of other papers to set them against, none is marked."""
    accepted = Counter(paper.venue for paper in papers if paper.scores and paper.accepted)
    venues = {venue for venue, count in accepted.items() if count > _MOSTLY * sizes[venue]}
    others = sum(size for venue, size in sizes.items() if venue not in venues)
    return np.array([paper.venue in venues and others >= _SMALL_VENUE for paper in papers])


def _title_key(title: str) -> str:
    return re.sub(r"[\W_]+", "", normalise(title).casefold())


def _role(draw: float, small: bool, barred: bool) -> Role:
    if barred or (not small and draw < 0.15):
        return Role.TEST
    if small and draw < 0.7:
        return Role.CROSSED
    return Role.VALIDATION if draw < (0.8 if small else 0.3) else Role.TRAIN


def _reconciled(keys: Sequence[str], roles: Sequence[Role | None]) -> list[Role]:
    """Copies of a paper take the most held-out role that any of them has, or are not used."""
    strictest: dict[str, Role] = {}
    for key, role in zip(keys, roles, strict=True):
        strictest[key] = max(strictest.get(key, Role.TRAIN), role or Role.TRAIN)
    return [
        (Role.UNLABELLED if role is None else role)
        if strictest[key] == (role or Role.TRAIN)
        else Role.UNUSED
        for key, role in zip(keys, roles, strict=True)
    ]


def _on_one_scale(papers: Sequence[ScoredPaper], venues: NDArray[np.str_], aspect: str) -> Column:
    """A venue's mean becomes 3, and its standard deviation 1."""
    means = np.array([paper.scores.get(aspect, np.nan) for paper in papers], float)
    values = np.full_like(means, np.nan)
    for venue in np.unique(venues):
        own = (venues == venue) & ~np.isnan(means)
        if own.any() and np.ptp(means[own]):
            values[own] = TYPICAL + (means[own] - means[own].mean()) / means[own].std()
    return values
