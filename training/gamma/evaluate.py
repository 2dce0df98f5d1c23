"""An aspect's skill and calibration, from predictions for papers that the model never saw."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression

from plugin.errors import ModelError
from plugin.models.manifest import INTERVAL_COVERAGE, AspectSpec, Figure, Line
from training.bootstrap import bootstrap_interval

HIGH_SCORE = 4.0


def spearman(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return 0.0
    return float(np.corrcoef(rankdata(first), rankdata(second))[0, 1])


def measure_aspect(
    name: str, margins: NDArray[np.float64], means: NDArray[np.float64], data: str
) -> AspectSpec:
    """A model without skill gets flat lines: it answers the corpus's mean and base rate."""
    low, high = bootstrap_interval(lambda i: spearman(margins[i], means[i]), len(means))
    score = _score_line(margins, means)
    errors = means - (score.intercept + score.slope * margins)
    tail = (1 - INTERVAL_COVERAGE) / 2
    return AspectSpec(
        name=name,
        score=score,
        log_odds=_log_odds_line(margins, means >= HIGH_SCORE),
        error_range=(float(np.quantile(errors, tail)), float(np.quantile(errors, 1 - tail))),
        skill=Figure(
            metric="Spearman",
            count=len(means),
            data=data,
            value=spearman(margins, means),
            low=low,
            high=high,
            baseline=0.0,
            baseline_name="guessing",
        ),
    )


def check_final_fit(
    aspect: AspectSpec, margins: NDArray[np.float64], means: NDArray[np.float64]
) -> None:
    """The figures come from the folds' models. The final one can collapse where they did not."""
    fit = spearman(margins, means)
    if aspect.validated and fit < aspect.skill.low:
        raise ModelError(
            f"The final model reaches only Spearman {fit:.2f} for {aspect.name} on its own "
            f"training papers, where the folds reached {aspect.skill.value:.2f} on unseen ones. "
            "It did not train as they did, so no checkpoint was written. Lower --learning-rate."
        )


def _score_line(margins: NDArray[np.float64], means: NDArray[np.float64]) -> Line:
    slope = max(0.0, float(np.polyfit(margins, means, 1)[0])) if np.ptp(margins) else 0.0
    return Line(intercept=float(means.mean() - slope * margins.mean()), slope=slope)


def _log_odds_line(margins: NDArray[np.float64], is_high: NDArray[np.bool_]) -> Line:
    if is_high.any() and not is_high.all():
        fitted = LogisticRegression().fit(margins[:, None], is_high)
        if fitted.coef_.item() > 0:
            return Line(intercept=fitted.intercept_.item(), slope=fitted.coef_.item())
    return Line(intercept=float(np.log((is_high.sum() + 1) / ((~is_high).sum() + 1))), slope=0.0)
