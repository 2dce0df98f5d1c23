"""The pieces of a run's Markdown report."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from training.bootstrap import Summary, bootstrap_interval, summarised

REPORT_FILE = "report.md"


def written(summary: Summary) -> str:
    return "{:.3f} ({:.3f} to {:.3f})".format(*summary)


def with_interval(statistic: Callable[[NDArray[np.int64]], float], count: int) -> str:
    return written((statistic(np.arange(count)), *bootstrap_interval(statistic, count)))


def cell(values: NDArray[np.float64]) -> str:
    """`values` holds a statistic of each row of `resamples`."""
    return "undefined" if np.isnan(values[0]) else written(summarised(values))


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
