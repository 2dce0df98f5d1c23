"""The pieces of a run's Markdown report."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from training.bootstrap import bootstrap_interval

REPORT_FILE = "report.md"


def with_interval(statistic: Callable[[NDArray[np.int64]], float], count: int) -> str:
    low, high = bootstrap_interval(statistic, count)
    return f"{statistic(np.arange(count)):.3f} ({low:.3f} to {high:.3f})"


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
