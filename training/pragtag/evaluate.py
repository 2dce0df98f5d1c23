"""The task's metric, and calibration."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plugin.models.manifest import Figure
from plugin.models.voting import softmax
from plugin.records import TAGS
from training.bootstrap import bootstrap_interval
from training.corpora.pragtag import LabelledReview


def f1_figure(reviews: Sequence[LabelledReview], predicted: NDArray[np.intp], data: str) -> Figure:
    """Measure macro-F1 within each domain, averaged over domains, resampling whole reviews."""
    domains = np.array([review.domain for review in reviews])
    confusions = _confusions(reviews, predicted)
    all_todo = _confusions(reviews, np.full_like(predicted, TAGS.index("Todo")))
    low, high = bootstrap_interval(lambda i: _mean_f1(confusions[i], domains[i]), len(reviews))
    return Figure(
        metric="macro-F1",
        count=len(reviews),
        data=data,
        value=_mean_f1(confusions, domains),
        low=low,
        high=high,
        baseline=_mean_f1(all_todo, domains),
        baseline_name="always answering Todo",
    )


def fit_temperature(logits: NDArray[np.float32], labels: Sequence[int]) -> float:
    """Choose the temperature under which the members' mean probabilities best fit `labels`."""

    def surprise(temperature: float) -> float:
        probabilities = softmax(logits / temperature).mean(axis=0)
        return float(-np.log(probabilities[np.arange(len(labels)), labels] + 1e-12).mean())

    return min(map(float, np.geomspace(0.25, 8, 101)), key=surprise)


def _confusions(
    reviews: Sequence[LabelledReview], predicted: NDArray[np.intp]
) -> NDArray[np.float64]:
    confusions = np.zeros((len(reviews), len(TAGS), len(TAGS)))
    owners = [index for index, review in enumerate(reviews) for _ in review.labels]
    truth = [label for review in reviews for label in review.labels]
    for cell in zip(owners, truth, predicted, strict=True):
        confusions[cell] += 1
    return confusions


def _mean_f1(confusions: NDArray[np.float64], domains: NDArray[np.str_]) -> float:
    scores = []
    for domain in np.unique(domains):
        confusion = confusions[domains == domain].sum(axis=0)
        true_and_predicted = confusion.sum(axis=0) + confusion.sum(axis=1)
        seen = true_and_predicted > 0
        scores.append((2 * confusion.diagonal()[seen] / true_and_predicted[seen]).mean())
    return float(np.mean(scores))
