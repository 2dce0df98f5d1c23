"""Intervals for held-out figures."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 2000
# A value, and the ends of its 95% interval.
Summary = tuple[float, float, float]


def bootstrap_interval(
    statistic: Callable[[NDArray[np.int64]], float], count: int
) -> tuple[float, float]:
    """Give the 95% percentile interval of `statistic` over resampled indices of `count` items."""
    generator = np.random.default_rng(0)
    values = [statistic(generator.integers(count, size=count)) for _ in range(_RESAMPLES)]
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)


def resamples(count: int) -> NDArray[np.int64]:
    """Give rows of indices, for statistics that take them all at once. Row 0 is the sample."""
    drawn = np.random.default_rng(0).integers(count, size=(_RESAMPLES, count))
    return np.vstack([np.arange(count), drawn])


def summarised(values: NDArray[np.float64]) -> Summary:
    """`values` holds a statistic of each row of `resamples`."""
    low, high = np.nanquantile(values[1:], [0.025, 0.975])
    return float(values[0]), float(low), float(high)
