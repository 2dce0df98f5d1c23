"""Setting a new scorer beside one that is already served, on the new one's held-out papers."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from plugin.errors import ModelError
from plugin.models.scorer import Scorer
from training.bootstrap import summarised
from training.gamma.scorer.corpus import ENOUGH_PAPERS, Corpus, Mask, Role
from training.gamma.scorer.figures import spearman
from training.gamma.scorer.stack import HeldOut
from training.loop import shown
from training.tables import cell

_MOST_PAPERS = 500
_ASPECT = "recommendation"


def fair_papers(corpus: Corpus, held_out: Mask) -> Mask:
    """Test papers, if there are enough: any earlier scorer of this corpus saw the crossed ones."""
    test = held_out & corpus.playing(Role.TEST)
    return test if test.sum() >= ENOUGH_PAPERS else held_out


def comparison(corpus: Corpus, results: Sequence[HeldOut], bundle: Path | None) -> str:
    other = str(bundle or "the default")
    try:
        scorer = Scorer(bundle)
    except ModelError as error:
        return f"The new scorer was not compared with {other}. {error} Then run this again."
    ours = np.full(len(corpus.papers), np.nan)
    for held in results:  # a longer part comes later, and stands
        if held.stage.name == _ASPECT:
            ours[held.papers] = held.found.score[held.papers]
    fair = np.flatnonzero(fair_papers(corpus, ~np.isnan(ours)))
    papers = np.random.default_rng(0).permutation(fair)[:_MOST_PAPERS]
    theirs = [
        scorer.score(corpus.papers[index].paper).aspects[_ASPECT].score
        for index in shown(papers.tolist(), f"Scoring with {other}")
    ]
    new, old = (
        spearman(np.array(a), corpus.values[_ASPECT][papers]) for a in (ours[papers], theirs)
    )
    _, low, high = summarised(new - old)
    verdict = "is better" if low > 0 else "is worse" if high < 0 else "cannot be told from it"
    return (
        f"Spearman with the mean rating on {len(papers)} held-out papers: {cell(new)} for the new "
        f"scorer, and {cell(old)} for {other}, which may have learned from public ones among them. "
        f"The difference is {cell(new - old)}, so the new one {verdict}."
    )
