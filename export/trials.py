"""Running a bundle on held-out data, the way it is served."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
from scipy.stats import spearmanr

from plugin.models.bundle import Bundle
from plugin.models.manifest import ScorerSpec, TaggerSpec
from plugin.models.scorer import Scorer
from plugin.models.tagger import Tagger
from plugin.models.tagging import Decision
from training.corpora.pragtag import LabelledReview, sentences_of
from training.gamma.scorer.corpus import FITTED, make_corpus
from training.gamma.scorer.sources import Sources
from training.loop import shown
from training.pragtag.evaluate import Tally, f1_figure
from training.tagger.calibration import decide_all
from training.tagger.corpora import Corpus
from training.tagger.figures import details

_MOST_PAPERS = 500


@dataclass(frozen=True)
class TaggerTrial:
    corpora: Sequence[Corpus]
    metric: ClassVar = "macro-F1"
    allowed_loss: ClassVar = 0.005

    @property
    def texts(self) -> list[str]:
        return [text for corpus in self.corpora for text in sentences_of(corpus.splits.validation)]

    def validate(self, bundle: Bundle, cache: Path) -> float:
        tagger = Tagger(bundle, "cpu", cache=cache)
        every = (corpus.splits.validation for corpus in self.corpora)
        return float(np.mean([Tally.of(r, _decide(tagger, r).tags).f1() for r in every]))

    def as_served(self, bundle: Bundle, cache: Path) -> TaggerSpec:
        """Give the spec with its test figures measured again."""
        tagger = Tagger(bundle, "cpu", cache=cache)
        tested = [
            (c.splits.test, _decide(tagger, c.splits.test), c.test_name) for c in self.corpora
        ]
        figures = tuple(f1_figure(test, decision.tags, name) for test, decision, name in tested)
        more = tuple(figure for one in tested for figure in details(*one))
        return tagger.spec.model_copy(update={"figures": figures, "details": more})


class ScorerTrial:
    metric = "Spearman with the mean rating"
    allowed_loss = 0.01

    def __init__(self, sources: Sources) -> None:
        corpus = make_corpus(sources.papers, sources.kept_out, 2)
        rated = corpus.having("abstract", "recommendation") & corpus.playing(*FITTED)
        chosen = np.random.default_rng(0).permutation(rated.nonzero()[0])[:_MOST_PAPERS]
        self._papers = [corpus.papers[index].paper for index in chosen]
        self._ratings = corpus.values["recommendation"][chosen]
        self.texts = [text for index in chosen for text in corpus.parts[index].values()]

    def validate(self, bundle: Bundle, cache: Path) -> float:
        scorer, papers = Scorer(bundle, "cpu", cache), shown(self._papers, "Scoring")
        scores = [scorer.score(paper).aspects["recommendation"].score for paper in papers]
        return float(spearmanr(scores, self._ratings)[0]) if np.ptp(scores) else 0.0

    def as_served(self, bundle: Bundle, cache: Path) -> ScorerSpec:
        """Its figures are cross-validated, which one bundle cannot repeat, so they stand."""
        return Scorer(bundle, "cpu", cache).spec


def _decide(tagger: Tagger, reviews: Sequence[LabelledReview]) -> Decision:
    logits = [tagger.logits(review.sentences) for review in shown(reviews, "Tagging")]
    return decide_all(reviews, np.concatenate(logits, axis=1), tagger.spec.context)
