"""What is fitted after training: temperature, context and the cascade's threshold."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from plugin.models.manifest import Context
from plugin.models.tagging import Decision, Logits, cascade, decide, in_context, places
from plugin.models.voting import softmax
from plugin.records import TAGS
from training.corpora.pragtag import LabelledReview, labels_of

_PARTS = 7
_PRIOR_COUNT = 3.0
_MAX_DISAGREEMENT = 0.01
# Past 1, the large model reads everything.
_THRESHOLDS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.925, 0.95, 0.975, 0.99, 1.01)


def by_review(reviews: Sequence[LabelledReview], logits: Logits) -> list[Logits]:
    return np.split(logits, np.cumsum([len(review.labels) for review in reviews])[:-1], axis=1)


def decide_all(
    reviews: Sequence[LabelledReview], logits: Logits, context: Context | None
) -> Decision:
    decisions = [decide(part, context) for part in by_review(reviews, logits)]
    aspects = [decision.aspects for decision in decisions if decision.aspects is not None]
    return Decision(
        np.concatenate([decision.tags for decision in decisions]),
        np.concatenate([decision.confidences for decision in decisions]),
        np.concatenate(aspects) if aspects else None,
    )


def calibrate(
    train: Sequence[LabelledReview],
    validation: Sequence[LabelledReview],
    logits: Logits,
    weights: Sequence[float] | None = None,
) -> tuple[float, Context]:
    """Count context on the training labels, and weigh it, with the temperature, on validation.

    The encoder has seen the training sentences, so context learned beside its answers to them
    would seem useless.
    """
    follows, at_place = _counted(train)
    parts, labels = by_review(validation, logits[..., : len(TAGS)]), labels_of(validation)

    def weighed(follows_weight: float, places_weight: float) -> Context:
        return Context(
            follows=(follows_weight * follows).round(4).tolist(),
            places=(places_weight * at_place).round(4).tolist(),
        )

    def surprise(values: NDArray[np.float64]) -> float:
        context = weighed(*values[1:])
        shifted = np.concatenate([in_context(part / values[0], context) for part in parts], axis=1)
        shares = softmax(shifted).mean(axis=0)[np.arange(len(labels)), labels]
        return float(np.average(-np.log(shares + 1e-12), weights=weights))

    bounds = [(0.25, 8), (0, 1), (0, 1)]
    best = minimize(surprise, [1.0, 0.5, 0.5], method="Nelder-Mead", bounds=bounds).x
    return round(float(best[0]), 4), weighed(*best[1:])


def choose_threshold(
    validation: Sequence[LabelledReview], small: Logits, large: Logits, context: Context | None
) -> float:
    """Give the lowest at which the cascade changes at most 1% of the large model's tags.

    Agreement is steadier than F1 on so few reviews.
    """

    def tags(threshold: float) -> NDArray[np.intp]:
        logits = cascade(small, threshold, lambda doubtful: large[:, doubtful])
        return decide_all(validation, logits, context).tags

    wanted = decide_all(validation, large, context).tags
    return next(t for t in _THRESHOLDS if (tags(t) != wanted).mean() <= _MAX_DISAGREEMENT)


def _counted(reviews: Sequence[LabelledReview]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    follows, at_place = np.zeros((len(TAGS), len(TAGS))), np.zeros((_PARTS, len(TAGS)))
    for review in reviews:
        for pair in pairwise(review.labels):
            follows[pair] += 1
        for cell in zip(places(len(review.labels), _PARTS), review.labels, strict=True):
            at_place[cell] += 1
    return _affinity(follows), _affinity(at_place)


def _affinity(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Give the log of how much commoner each cell is than chance, drawn to 0 where it is rare."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(1, counts.sum())
    ratios: NDArray[np.float64] = (counts + _PRIOR_COUNT) / (expected + _PRIOR_COUNT)
    return np.log(ratios)
