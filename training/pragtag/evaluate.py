"""The task's metric, and calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from plugin.models.manifest import Figure
from plugin.models.voting import softmax
from plugin.records import TAGS
from training.bootstrap import bootstrap_interval
from training.corpora.pragtag import LabelledReview, labels_of


@dataclass(frozen=True)
class Tally:
    """A confusion matrix for each review. A `sample` is indices of reviews, with repeats."""

    confusions: NDArray[np.float64]
    domains: NDArray[np.str_]

    @classmethod
    def of(cls, reviews: Sequence[LabelledReview], predicted: NDArray[np.intp]) -> Self:
        confusions = np.zeros((len(reviews), len(TAGS), len(TAGS)))
        owners = [index for index, review in enumerate(reviews) for _ in review.labels]
        for cell in zip(owners, labels_of(reviews), predicted, strict=True):
            confusions[cell] += 1
        return cls(confusions, np.array([review.domain for review in reviews]))

    @classmethod
    def of_all_todo(cls, reviews: Sequence[LabelledReview]) -> Self:
        return cls.of(reviews, np.full(len(labels_of(reviews)), TAGS.index("Todo")))

    def within(self, domain: str) -> "Tally":
        return Tally(self.confusions[self.domains == domain], self.domains[self.domains == domain])

    def f1(self, sample: NDArray[np.int64] | slice = slice(None)) -> float:
        """Give macro-F1 within each domain, averaged over domains."""
        confusions, domains = self.confusions[sample], self.domains[sample]
        scores = []
        for domain in np.unique(domains):
            confusion = confusions[domains == domain].sum(axis=0)
            true_and_predicted = confusion.sum(axis=0) + confusion.sum(axis=1)
            seen = true_and_predicted > 0
            scores.append((2 * confusion.diagonal()[seen] / true_and_predicted[seen]).mean())
        return float(np.mean(scores))

    def tag_f1(self, tag: int, sample: NDArray[np.int64]) -> float:
        confusion = self.confusions[sample].sum(axis=0)
        return float(2 * confusion[tag, tag] / max(1, (confusion[tag] + confusion[:, tag]).sum()))

    def gain(self, other: "Tally", sample: NDArray[np.int64]) -> float:
        return self.f1(sample) - other.f1(sample)


def f1_figure(reviews: Sequence[LabelledReview], predicted: NDArray[np.intp], data: str) -> Figure:
    tally = Tally.of(reviews, predicted)
    low, high = bootstrap_interval(tally.f1, len(reviews))
    return Figure(
        metric="macro-F1",
        count=len(reviews),
        data=data,
        value=tally.f1(),
        low=low,
        high=high,
        baseline=Tally.of_all_todo(reviews).f1(),
        baseline_name="always answering Todo",
    )


def fit_temperature(logits: NDArray[np.float32], labels: Sequence[int]) -> float:
    """Choose the temperature under which the members' mean probabilities best fit `labels`."""

    def surprise(temperature: float) -> float:
        probabilities = softmax(logits / temperature).mean(axis=0)
        return float(-np.log(probabilities[np.arange(len(labels)), labels] + 1e-12).mean())

    return min(map(float, np.geomspace(0.25, 8, 101)), key=surprise)
