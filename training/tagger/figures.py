"""What the card says beside F1: calibration, sure and unsure tags, and aspects."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from plugin.models.manifest import Figure
from plugin.models.tagging import Decision
from plugin.records import TAGS, is_unsure
from training.bootstrap import bootstrap_interval
from training.corpora.pragtag import LabelledReview, labels_of
from training.tagger.learner import aspect_labels

_BINS = 10
_Rows = NDArray[np.intp]


def calibration_error(confidences: NDArray[np.float32], right: NDArray[np.bool_]) -> float:
    """Give the mean gap between confidence and accuracy, over ten equal ranges of confidence."""
    bins = np.minimum((confidences * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, weights=confidences - right)).sum() / len(right))


def details(reviews: Sequence[LabelledReview], decision: Decision, data: str) -> Iterator[Figure]:
    labels, figure = np.array(labels_of(reviews)), partial(_figure, reviews, data)
    right, confidences = decision.tags == labels, decision.confidences
    yield figure(
        "calibration error",
        lambda rows: calibration_error(confidences[rows], right[rows]),
        ("claiming certainty", 1 - right.mean()),
    )
    unsure = np.array([is_unsure(confidence) for confidence in confidences.tolist()])
    for name, among in (("sure", ~unsure), ("unsure", unsure)):
        if among.any():
            yield figure(
                f"accuracy of the {among.mean():.0%} of tags that are {name}",
                partial(_share, right, among),
                ("always answering Todo", (labels[among] == TAGS.index("Todo")).mean()),
            )
    if decision.aspects is not None and (known := aspect_labels(reviews)):
        truth = np.array([known.get(row, -1) for row in range(len(labels))])
        commonest = Counter(known.values()).most_common(1)[0][1]
        yield figure(
            "accuracy of aspects on true strengths, weaknesses and requests",
            partial(_share, decision.aspects == truth, truth >= 0),
            ("always giving the commonest", commonest / len(known)),
        )


def _share(right: NDArray[np.bool_], among: NDArray[np.bool_], rows: _Rows) -> float:
    return float((right & among)[rows].sum() / max(1, among[rows].sum()))


def _figure(
    reviews: Sequence[LabelledReview],
    data: str,
    metric: str,
    statistic: Callable[[_Rows], float],
    baseline: tuple[str, float],
) -> Figure:
    ends = np.cumsum([len(review.labels) for review in reviews])
    rows = np.split(np.arange(ends[-1]), ends[:-1])
    low, high = bootstrap_interval(
        lambda sample: statistic(np.concatenate([rows[index] for index in sample])), len(reviews)
    )
    return Figure(
        metric=metric,
        count=len(reviews),
        data=data,
        value=statistic(np.arange(ends[-1])),
        low=low,
        high=high,
        baseline=baseline[1],
        baseline_name=baseline[0],
    )
