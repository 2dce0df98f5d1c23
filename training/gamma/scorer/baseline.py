"""The baseline to beat: TF-IDF and ridge regression, learned within one venue."""

from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge, RidgeCV

from plugin.models.scoring import Column
from plugin.records import Part
from training.gamma.scorer.corpus import FITTED, TESTED, Corpus, Mask, Role

_STRENGTHS = (0.3, 1.0, 3.0, 10.0)
_MOST_LEFT_OUT = 1000


class Baseline:
    """It reads the same text as the scorer, and has the same test papers and folds."""

    def __init__(self, corpus: Corpus, venue: str, part: Part) -> None:
        self._corpus, self._part = corpus, part
        self._papers = corpus.having(part) & (corpus.venues == venue)
        texts = [
            f"{parts['abstract']} {parts[part] if part != 'abstract' else ''}" if own else ""
            for parts, own in zip(corpus.parts, self._papers, strict=True)
        ]
        known = np.flatnonzero(self._papers & corpus.playing(Role.TRAIN, *FITTED))
        vectoriser = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_features=100_000)
        self._vectors = vectoriser.fit([texts[index] for index in known]).transform(texts)

    def scores(self, aspect: str) -> Column:
        corpus = self._corpus
        own, scores = self._papers & corpus.having(self._part, aspect), np.zeros(len(corpus.roles))
        seen = own & corpus.playing(Role.TRAIN, *FITTED)
        crossed = own & corpus.playing(Role.CROSSED)
        asked = [(own & corpus.playing(*TESTED) & ~crossed, seen)]
        for fold in np.unique(corpus.folds[crossed]):
            in_fold = (corpus.folds == fold) & corpus.playing(*FITTED)
            asked.append((crossed & in_fold, seen & ~in_fold))
        for test, train in asked:
            if test.any():
                ridge, values = self._fit(aspect, train), corpus.values[aspect][train]
                # Less each fold's own mean, which would run against the fold left out.
                scores[test] = ridge.predict(self._vectors[test]) - values.mean()
        return scores

    def _fit(self, aspect: str, papers: Mask) -> Any:
        vectors, values = self._vectors, self._corpus.values[aspect]
        if papers.sum() <= _MOST_LEFT_OUT:
            return RidgeCV(_STRENGTHS).fit(vectors[papers], values[papers])
        train = papers & self._corpus.playing(Role.TRAIN)
        rest = papers & ~train

        def merit(strength: float) -> float:
            fitted = Ridge(strength).fit(vectors[train], values[train])
            return float(fitted.score(vectors[rest], values[rest]))

        return Ridge(max(_STRENGTHS, key=merit)).fit(vectors[papers], values[papers])
