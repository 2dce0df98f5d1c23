"""How well predictions agree with a venue's own ratings."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

LEAST_PAPERS = 10


@dataclass(frozen=True)
class Agreement:
    papers: int
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        verdict = "" if self.low > 0 else " So far that is no better than guessing."
        return (
            f"On this venue's {self.papers:,} rated papers, the Spearman correlation between the "
            f"prediction and the mean rating is {self.value:.2f} (95% interval {self.low:.2f} to "
            f"{self.high:.2f}), where guessing gets 0.{verdict}"
        )


def agreement(scores: NDArray[np.float64], ratings: NDArray[np.float64]) -> Agreement | None:
    """The interval is Fisher's, with Bonett and Wright's variance for ranks."""
    if len(scores) < LEAST_PAPERS:
        return None
    first, second = _ranks(scores), _ranks(ratings)
    value = float(np.corrcoef(first, second)[0, 1]) if first.std() and second.std() else 0.0
    centre = np.arctanh(np.clip(value, -0.999, 0.999))
    reach = 1.96 * np.sqrt((1 + value**2 / 2) / (len(scores) - 3))
    return Agreement(len(scores), value, *np.tanh([centre - reach, centre + reach]).tolist())


def _ranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2)[places])
