"""The experiment's two pictures."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from training.bootstrap import summarised
from training.gamma.experiment.methods import SEMI_SUPERVISED, Method
from training.gamma.experiment.metrics import Values
from training.gamma.experiment.study import Study

# Each view's name, whether its labels are shuffled, and whether it chooses on the test fold.
VIEWS = (
    ("Held out", False, False),
    ("Best on test", False, True),
    ("Shuffled labels, held out", True, False),
    ("Shuffled labels, best on test", True, True),
)
_METRICS = ("F1", "AUC")
_MARKERS = "osD^"


def plot_methods(study: Study, path: Path) -> None:
    figure = Figure(figsize=(12, 4.5), layout="constrained")
    for axes, metric in zip(figure.subplots(1, 2), _METRICS, strict=True):
        for at, (name, shuffled, on_test) in enumerate(VIEWS):
            found = [study.measure(metric, m, study.with_labels(shuffled), on_test) for m in Method]
            _draw(axes, np.arange(len(Method)) + 0.15 * (at - 1.5), found, name, _MARKERS[at])
        axes.set_xticks(range(len(Method)), list(Method), fontsize=9)
        axes.set_ylabel(f"{metric}, mean over aspects")
    _save(figure, path)


def plot_sweep(study: Study, path: Path) -> None:
    figure, amounts = Figure(figsize=(12, 4.5), layout="constrained"), np.array(study.amounts)
    for axes, metric in zip(figure.subplots(1, 2), _METRICS, strict=True):
        for at, method in enumerate(SEMI_SUPERVISED):
            found = [
                study.measure(metric, method, study.tasks[:1], amount=n) for n in study.amounts
            ]
            _draw(axes, amounts + 0.012 * amounts[-1] * (at - 1), found, method, f"{_MARKERS[at]}-")
        axes.set_xlabel("Unlabelled papers")
        axes.set_ylabel(f"Held-out {metric}, {study.tasks[0].aspect}")
    _save(figure, path)


def _draw(axes: Axes, places: ArrayLike, found: Sequence[Values], name: str, style: str) -> None:
    value, low, high = np.array([summarised(values) for values in found]).T
    axes.errorbar(places, value, np.abs([value - low, high - value]), fmt=style, label=name)


def _save(figure: Figure, path: Path) -> None:
    legend = figure.axes[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside upper center", ncols=4, title="With 95% intervals")
    figure.savefig(path, dpi=110)
