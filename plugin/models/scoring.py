"""From a paper's inputs to its scores. Training measures with the code that serves."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plugin.models.manifest import LastStage
from plugin.records import Caution
from plugin.text.language import which_are_english

LOWEST, HIGHEST = 1.0, 5.0
# The two inputs that each part has for an aspect, beside those of `shape_of`.
ENCODER, WORDS = "encoder", "words"
LEAST_WORDS = 30
Column = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    score: Column
    low: Column
    high: Column
    p_high: Column


def estimate(stage: LastStage, inputs: Mapping[str, Column]) -> Estimate:
    """Inputs are named `<part>.<input>`, and have a value for each paper."""
    terms = [i.weight * np.clip(inputs[i.name], i.low, i.high) for i in stage.inputs]
    margin = np.sum(terms, axis=0) if terms else inputs[f"abstract.{ENCODER}"]
    centre = stage.score.intercept + stage.score.slope * margin
    score, low, high = (np.clip(centre + e, LOWEST, HIGHEST) for e in (0, *stage.error_range))
    log_odds = stage.log_odds.intercept + stage.log_odds.slope * margin
    return Estimate(score, low, high, (1 + np.tanh(log_odds / 2)) / 2)


def caution_for(text: str, unfamiliar: bool) -> Caution | None:
    """Say why no measured skill applies to a paper that starts with `text`."""
    if not which_are_english([text])[0]:
        return Caution.NOT_ENGLISH
    if len(text.split()) < LEAST_WORDS:
        return Caution.TOO_SHORT
    return Caution.UNFAMILIAR if unfamiliar else None
