"""Weighing a paper's inputs, and calibrating the result, by leaving one paper out at a time."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from plugin.models.manifest import INTERVAL_COVERAGE, Input, LastStage, Line
from plugin.models.scoring import ENCODER, HIGHEST, LOWEST, WORDS, Column
from plugin.records import Part
from training.gamma.scorer.corpus import HIGH

SHAPE = "shape"
# The encoder is always read. The others are added where they lower the error.
CHOICES = ((ENCODER,), (ENCODER, WORDS), (ENCODER, SHAPE), (ENCODER, WORDS, SHAPE))
_STRENGTHS = np.logspace(0, 4, 9)
# There are many counts and each says little, so they are held back more.
_SHAPE_SCALE = 0.4
_TAIL = 0.005


@dataclass(frozen=True)
class Weighing:
    """`left_out` has each paper's margin from a fit to the others."""

    inputs: tuple[Input, ...]
    left_out: Column
    error: float


def kind_of(name: str) -> str:
    kind = name.partition(".")[2]
    return kind if kind in (ENCODER, WORDS) else SHAPE


def fit_last_stage(
    name: str, part: Part, inputs: Mapping[str, Column], values: Column
) -> LastStage:
    """A model without skill gets flat lines: it answers the mean and the base rate."""
    best = min((weigh(inputs, values, kinds) for kinds in CHOICES), key=lambda found: found.error)
    score = _score_line(best.left_out, values)
    errors = np.clip(values, LOWEST, HIGHEST) - (score.intercept + score.slope * best.left_out)
    tail = (1 - INTERVAL_COVERAGE) / 2
    return LastStage(
        name=name,
        part=part,
        inputs=best.inputs,
        score=score,
        log_odds=_log_odds_line(best.left_out, values >= HIGH),
        error_range=(float(np.quantile(errors, tail)), float(np.quantile(errors, 1 - tail))),
    )


def weigh(inputs: Mapping[str, Column], values: Column, kinds: tuple[str, ...]) -> Weighing:
    """Ridge regression. An input is held to the range that it was seen in."""
    names = [name for name in inputs if kind_of(name) in kinds]
    raw = np.column_stack([inputs[name] for name in names])
    lows, highs = np.quantile(raw, [_TAIL, 1 - _TAIL], axis=0)
    clipped, targets = raw.clip(lows, highs), values - values.mean()
    spread = clipped.std(axis=0)
    scales = np.array([_SHAPE_SCALE if kind_of(name) == SHAPE else 1 for name in names])
    scales = scales / np.where(spread > 1e-9, spread, np.inf)
    rows = (clipped - clipped.mean(axis=0)) * scales

    def with_strength(strength: float) -> Weighing:
        solver = np.linalg.solve(rows.T @ rows + strength * np.eye(len(names)), rows.T)
        weights, leverage = solver @ targets, (rows * solver.T).sum(axis=1)
        errors = (targets - rows @ weights) / (1 - leverage)
        weights *= scales
        found = zip(names, weights, lows, highs, strict=True)
        return Weighing(
            tuple(Input(name=n, weight=w, low=low, high=high) for n, w, low, high in found),
            targets - errors + clipped.mean(axis=0) @ weights,
            float(np.square(errors).mean()),
        )

    return min(map(with_strength, _STRENGTHS), key=lambda found: found.error)


def _score_line(margins: Column, values: Column) -> Line:
    slope = max(0.0, float(np.polyfit(margins, values, 1)[0])) if margins.std() > 1e-9 else 0.0
    return Line(intercept=float(values.mean() - slope * margins.mean()), slope=slope)


def _log_odds_line(margins: Column, is_high: NDArray[np.bool_]) -> Line:
    if is_high.any() and not is_high.all() and margins.std() > 1e-9:
        centre, spread = margins.mean(), margins.std()
        fitted = LogisticRegression().fit((margins[:, None] - centre) / spread, is_high)
        if (slope := fitted.coef_.item() / spread) > 0:
            return Line(intercept=fitted.intercept_.item() - slope * centre, slope=slope)
    return Line(intercept=float(np.log((is_high.sum() + 1) / ((~is_high).sum() + 1))), slope=0.0)
