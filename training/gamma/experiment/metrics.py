"""Choosing a checkpoint in each fold, and scoring the folds' test papers together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from training.bootstrap import resamples
from training.gamma.experiment.methods import Margins
from training.gamma.experiment.tasks import Rows, Task

# A figure for the papers as they are, and then for each resample of them.
Values = NDArray[np.float64]


@dataclass(frozen=True)
class Answers:
    """`weights` is resamples x papers: how often each was drawn."""

    labels: NDArray[np.bool_]
    margins: Margins
    folds: Rows
    weights: NDArray[np.float64]

    def accuracy(self) -> Values:
        return self._ratio((self.margins > 0) == self.labels, np.ones_like(self.labels))

    def f1(self) -> Values:
        high = self.margins > 0
        return self._ratio(2 * (high & self.labels), high.astype(int) + self.labels)

    def precision_of_negatives(self) -> Values:
        return self._ratio((self.margins <= 0) & ~self.labels, self.margins <= 0)

    def auc(self) -> Values:
        """Only papers of one fold are paired, since each fold's model has its own scale."""
        pairs = self.labels[:, None] & ~self.labels & (self.folds[:, None] == self.folds)
        in_order = pairs * (np.sign(self.margins[:, None] - self.margins) + 1) / 2
        return _divided(*((self.weights @ m * self.weights).sum(axis=1) for m in (in_order, pairs)))

    def _ratio(self, part: NDArray[np.generic], whole: NDArray[np.generic]) -> Values:
        return _divided(self.weights @ part.astype(float), self.weights @ whole.astype(float))


METRICS: dict[str, Callable[[Answers], Values]] = {
    "Accuracy": Answers.accuracy,
    "F1": Answers.f1,
    "AUC": Answers.auc,
    "Precision of negatives": Answers.precision_of_negatives,
}


def answers(task: Task, margins: Sequence[Margins], best_on_test: bool) -> Answers:
    """The checkpoint has the lowest validation cost or, as in the paper, the highest test F1."""
    chosen = []
    for fold, checkpoints in zip(task.folds, margins, strict=True):
        validation, test = np.split(checkpoints, [len(fold.validation)], axis=1)
        if best_on_test:
            high, labels = test > 0, task.labels[fold.test]
            merit = (high & labels).sum(axis=1) / (high.sum(axis=1) + labels.sum())
        else:
            wrong_way = np.where(task.labels[fold.validation], -validation, validation)
            merit = -np.logaddexp(0, wrong_way).mean(axis=1)
        chosen.append(test[merit.argmax()])
    papers = np.concatenate([fold.test for fold in task.folds])
    folds = np.repeat(np.arange(len(chosen)), list(map(len, chosen)))
    weights = _weights(len(task.labels))[:, papers]
    return Answers(task.labels[papers], np.concatenate(chosen), folds, weights)


@cache
def _weights(papers: int) -> NDArray[np.float64]:
    """Aspects and methods share their papers, so they share the resamples too."""
    return np.array([np.bincount(row, minlength=papers) for row in resamples(papers)], float)


def _divided(part: Values, whole: Values) -> Values:
    return np.where(whole > 0, part / np.maximum(whole, 1e-9), np.nan)
