"""Intervals for held-out figures."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 2000


def bootstrap_interval(
    statistic: Callable[[NDArray[np.int64]], float], count: int
) -> tuple[float, float]:
    """Give the 95% percentile interval of `statistic` over resampled indices of `count` items."""
    generator = np.random.default_rng(0)
    values = [statistic(generator.integers(count, size=count)) for _ in range(_RESAMPLES)]
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)
