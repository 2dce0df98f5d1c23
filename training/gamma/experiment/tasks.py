"""One aspect's papers in two equal classes, split into folds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold

from plugin.errors import InputError
from training.corpora.scored import ScoredPaper

_HIGH_MEAN = 4.0
_VALIDATION_PARTS = 5
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Fold:
    train: Rows
    validation: Rows
    test: Rows

    @property
    def held_out(self) -> Rows:
        return np.concatenate([self.validation, self.test])


@dataclass(frozen=True)
class Task:
    """`labels` and the folds go by a paper's place in the corpus. Papers in no fold are unused."""

    aspect: str
    shuffled: bool
    labels: NDArray[np.bool_]
    folds: Sequence[Fold]

    @property
    def class_size(self) -> int:
        return sum(len(fold.test) for fold in self.folds) // 2


def make_task(
    papers: Sequence[ScoredPaper], aspect: str, shuffled: bool, folds: int, seed: int
) -> Task:
    means = np.array([paper.scores.get(aspect, np.nan) for paper in papers])
    labels, generator = means >= _HIGH_MEAN, np.random.default_rng(seed)
    classes = np.flatnonzero(labels), np.flatnonzero(means < _HIGH_MEAN)
    size = min(map(len, classes))
    if size < 2 * folds:
        raise InputError(
            f"The smaller class of {aspect} has {size} papers, and {folds} folds need "
            f"{2 * folds}. Lower --folds, or leave it out with --aspect."
        )
    used = np.concatenate([generator.choice(rows, size, replace=False) for rows in classes])
    if shuffled:
        labels[used] = generator.permutation(labels[used])
    splits = StratifiedKFold(folds, shuffle=True, random_state=seed).split(used, labels[used])
    return Task(aspect, shuffled, labels, [_fold(used[a], used[b], labels) for a, b in splits])


def _fold(rest: Rows, test: Rows, labels: NDArray[np.bool_]) -> Fold:
    """`rest` is in random order within each class."""
    validation = np.concatenate(
        [rest[labels[rest] == label][::_VALIDATION_PARTS] for label in (False, True)]
    )
    return Fold(np.setdiff1d(rest, validation), validation, test)
