"""Ridge regression on each part's words, also without the folds that it is asked about."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from plugin.models.scoring import Column
from plugin.models.words import Terms, Vocabulary, terms_of
from plugin.records import Part
from training.gamma.scorer.corpus import FITTED, SIFTED_WEIGHT, TYPICAL, Corpus, Role

_MOST_TERMS = 100_000
_LEAST_TEXTS = 3
# The abstract's was chosen, with `once`, by cross-validating on training and validation papers.
_ABSTRACT_STRENGTH, _BODY_STRENGTH = 5.0, 2.0


class WordModel:
    def __init__(self, corpus: Corpus, part: Part) -> None:
        self._corpus, self._part = corpus, part
        # Authors type an abstract. In a body, marks and numbers depend on what read the PDF.
        abstract = part == "abstract"
        self._strength = _ABSTRACT_STRENGTH if abstract else _BODY_STRENGTH
        terms = [terms_of(parts.get(part, ""), as_written=abstract) for parts in corpus.parts]
        # Validation papers add no words, so that they show how many unknown ones are usual.
        known = corpus.having(part) & corpus.playing(Role.TRAIN, Role.CROSSED)
        commonest, idf = _commonest([terms[index] for index in np.flatnonzero(known)])
        self.vocabulary = Vocabulary(commonest, idf, as_written=abstract, once=abstract)
        places, values = zip(*map(self.vocabulary.vector, terms), strict=True)
        ends = np.cumsum([0, *map(len, places)])
        self._vectors = csr_array(
            (np.concatenate(values), np.concatenate(places).astype("int32"), ends.astype("int32")),
            shape=(len(terms), len(self.vocabulary.terms)),
        )
        self._weights: dict[tuple[str, frozenset[int]], NDArray[np.float16]] = {}

    def scores(self, aspect: str, without: frozenset[int]) -> Column:
        """Score every paper, having learned from no test paper and none of the folds `without`."""
        return np.asarray(self._vectors @ self._fitted(aspect, without).astype(float))

    def tensors(self, aspects: Sequence[str]) -> dict[str, NDArray[Any]]:
        own = {aspect: self._fitted(aspect, frozenset()) for aspect in aspects}
        return {
            f"{self._part}/{k}": np.atleast_1d(v) for k, v in (vars(self.vocabulary) | own).items()
        }

    def _fitted(self, aspect: str, without: frozenset[int]) -> NDArray[np.float16]:
        if (aspect, without) not in self._weights:
            corpus, weights = self._corpus, np.zeros(self._vectors.shape[1])
            others = corpus.playing(*FITTED) & ~np.isin(corpus.folds, [*without])
            seen = corpus.having(self._part, aspect) & (corpus.playing(Role.TRAIN) | others)
            if seen.any() and weights.size:
                ridge = Ridge(self._strength, fit_intercept=False, solver="sparse_cg", tol=1e-3)
                targets = corpus.taught(aspect)[seen] - TYPICAL
                shares = np.where(corpus.sifted[seen], SIFTED_WEIGHT, 1)
                weights = ridge.fit(self._vectors[seen], targets, shares).coef_
            self._weights[aspect, without] = weights.astype(np.float16)  # as they are shipped
        return self._weights[aspect, without]


def _commonest(texts: Sequence[Terms]) -> tuple[Terms, NDArray[np.float16]]:
    """Give them in order, with the inverse document frequency of each."""
    every = np.concatenate([np.empty(0, np.uint32), *map(np.unique, texts)])
    terms, counts = np.unique(every, return_counts=True)
    kept = np.sort(np.argsort(-counts, kind="stable")[:_MOST_TERMS])
    kept = kept[counts[kept] >= _LEAST_TEXTS]
    idf = 1 + np.log((1 + len(texts)) / (1 + counts[kept]))
    return terms[kept], idf.astype(np.float16)
