"""What is measured on held-out papers."""

import numpy as np
from scipy.stats import binomtest, rankdata

from plugin.models.manifest import INTERVAL_COVERAGE, AspectSpec, Figure
from plugin.models.scoring import HIGHEST, LOWEST, Column
from training.bootstrap import Summary, resamples, summarised
from training.gamma.scorer.corpus import HIGH, LEAST_PAPERS, Corpus, Mask
from training.gamma.scorer.stack import HeldOut

_SHORTLIST_PERCENTS = (5, 10, 20, 30)
_WEAK_SHARE = 0.25


def spearman(first: Column, second: Column) -> Column:
    """Give the correlation for each row of `resamples`. A constant answer scores 0."""
    rows = resamples(len(first))
    a, b = (rankdata(column[rows], axis=1) - (len(first) + 1) / 2 for column in (first, second))
    spread = np.sqrt(np.square(a).sum(axis=1) * np.square(b).sum(axis=1))
    return np.asarray((a * b).sum(axis=1) / np.maximum(spread, 1e-9))


def share(hits: Mask) -> Summary:
    """The interval is Wilson's. A bootstrap would be certain whenever every case is a hit."""
    low, high = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    return float(hits.mean()), float(low), float(high)


def measured(corpus: Corpus, held: HeldOut) -> AspectSpec:
    papers, found, name = corpus.like_submissions(held.papers), held.found, held.stage.name
    values, count = corpus.values[name][papers], int(papers.sum())
    data = f"held-out papers of {', '.join(np.unique(corpus.venues[papers]))}"

    def figure(metric: str, of: Summary, baseline: float, trivial: str, n: int = count) -> Figure:
        value, low, high = of
        ends = {"value": value, "low": low, "high": high, "baseline": baseline}
        return Figure(metric=metric, count=n, data=data, baseline_name=trivial, **ends)

    shown, is_high = values.clip(LOWEST, HIGHEST), values >= HIGH
    inside = (found.low[papers] <= shown) & (shown <= found.high[papers])
    brier = summarised(np.square(found.p_high[papers] - is_high)[resamples(count)].mean(axis=1))
    shortlists = {}
    for percent in _SHORTLIST_PERCENTS if name == "recommendation" else ():
        weak, chance = weak_in_shortlist(corpus, held, papers, percent)
        if len(weak) >= LEAST_PAPERS / 2:
            metric = f"share of the bottom {percent}% that is truly in the bottom quarter"
            shortlists[percent] = figure(metric, share(weak), chance, "chance", len(weak))
    return AspectSpec(
        **dict(held.stage),
        skill=figure("Spearman", summarised(spearman(found.score[papers], values)), 0, "guessing"),
        details=(
            figure("coverage of the range", share(inside), INTERVAL_COVERAGE, "an exact range"),
            figure("Brier score of p_high", brier, float(is_high.var()), "the base rate"),
        ),
        shortlists=shortlists,
    )


def weak_in_shortlist(
    corpus: Corpus, held: HeldOut, papers: Mask, percent: int
) -> tuple[Mask, float]:
    """Say which of each venue's lowest-scored papers are truly weak, and what share of all is."""
    values, listed, every = corpus.values[held.stage.name], [], []
    for venue in np.unique(corpus.venues[papers]):
        own = papers & (corpus.venues == venue)
        weak = values[own] <= np.quantile(values[own], _WEAK_SHARE)
        lowest = np.argsort(held.found.score[own], kind="stable")[: len(weak) * percent // 100]
        listed.append(weak[lowest])
        every.append(weak)
    return np.concatenate(listed), float(np.concatenate(every).mean())
