"""Predicting a paper's aspect scores."""

import math
from pathlib import Path

from plugin.errors import InputError, ModelError
from plugin.limits import check_text_length
from plugin.models.bundle import DEFAULT_SCORER, open_bundle
from plugin.models.manifest import AspectSpec, ScorerSpec
from plugin.models.runtime import Device, Ensemble
from plugin.records import AspectScore, Paper, PaperScores
from plugin.text.prepare import prepare_paper


class Scorer:
    def __init__(self, folder: Path | None = None, device: Device = "auto") -> None:
        bundle = open_bundle(folder or DEFAULT_SCORER)
        if not isinstance(bundle.manifest.model, ScorerSpec):
            raise ModelError(f"{bundle.folder} holds a tagger. Name a scorer bundle here.")
        self.spec = bundle.manifest.model
        self.version = bundle.manifest.version
        self._ensemble = Ensemble(bundle, device)
        self.provider = self._ensemble.provider

    def score(self, paper: Paper) -> PaperScores:
        check_text_length(paper.length, "The paper")
        text = prepare_paper(paper)
        if not text:
            raise InputError("The paper has no text to score. Give a title, abstract or text.")
        logits = self._ensemble.logits([text]).mean(axis=0)[0]
        aspects = {
            aspect.name: _calibrated(aspect, float(high - low))
            for aspect, (low, high) in zip(self.spec.aspects, logits, strict=True)
        }
        return PaperScores(aspects, "text" if paper.text.strip() else "abstract")


def _calibrated(aspect: AspectSpec, margin: float) -> AspectScore:
    centre = aspect.score.at(margin)
    score, low, high = (min(5.0, max(1.0, centre + error)) for error in (0, *aspect.error_range))
    p_high = (1 + math.tanh(aspect.log_odds.at(margin) / 2)) / 2
    return AspectScore(score, low, high, p_high, aspect.validated)
