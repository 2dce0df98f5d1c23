"""Predicting a paper's aspect scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from plugin.errors import InputError
from plugin.limits import check_text_length
from plugin.models.base import BaseScorer
from plugin.models.bundle import Bundle, open_scorer
from plugin.models.manifest import WORDS_FILE, AspectSpec
from plugin.models.providers import Device
from plugin.models.runtime import Ensemble
from plugin.models.scoring import ENCODER, WORDS, Column, caution_for, estimate
from plugin.models.words import Vocabulary, word_scores
from plugin.records import PARTS, AspectScore, Paper, PaperScores, Part
from plugin.text.paper import parts_of, passages_of, prepare_paper
from plugin.text.shape import shape_of

_Inputs = dict[str, dict[str, Column]]


class Scorer(BaseScorer):
    def __init__(
        self,
        folder: Path | Bundle | None = None,
        device: Device = "auto",
        cache: Path | None = None,
    ) -> None:
        bundle = folder if isinstance(folder, Bundle) else open_scorer(folder)
        super().__init__(bundle)
        self._lexicon = load_file(bundle.folder / WORDS_FILE) if self.spec.reads_parts else {}
        self._names = [aspect.name for aspect in self.spec.aspects]
        self._ensemble = Ensemble(bundle, device, cache)
        self.provider, self.precision = self._ensemble.provider, self._ensemble.precision

    def score(self, paper: Paper) -> PaperScores:
        check_text_length(paper.length, "The paper")
        parts = parts_of(paper)
        if not parts["abstract"]:
            raise InputError("The paper has no text to score. Give a title, abstract or text.")
        long_enough = len(parts.get("opening", "").split()) >= self.spec.shortest_body
        aspects = self.spec.given(list(parts)[-1] if long_enough else "abstract")
        if self.spec.reads_parts:
            read = max((aspect.part for aspect in aspects), key=PARTS.index)
            inputs = self._inputs({part: parts[part] for part in PARTS[: PARTS.index(read) + 1]})
        else:
            read = "opening" if "opening" in parts else "abstract"
            margins = self._margins([prepare_paper(paper)])
            inputs = {name: {f"abstract.{ENCODER}": np.array(margins[name])} for name in margins}
        start = f"{parts['abstract']} {parts.get('opening', '')}"
        caution = caution_for(start, self._is_unfamiliar(parts["abstract"]))
        scores = {a.name: _score(a, inputs[a.name], measured=caution is None) for a in aspects}
        return PaperScores(scores, read, caution)

    def _inputs(self, parts: Mapping[Part, str]) -> _Inputs:
        inputs: _Inputs = {name: {} for name in self._names}
        for part, text in parts.items():
            margins = self._margins(passages_of(part, text, self.spec.max_tokens))
            words, shape = word_scores(self._lexicon, part, text, self._names), shape_of(text)
            for name, found in inputs.items():
                own = {ENCODER: margins[name], WORDS: words.get(name, 0.0), **shape}
                found |= {f"{part}.{key}": np.array(value) for key, value in own.items()}
        return inputs

    def _margins(self, passages: Sequence[str]) -> dict[str, float]:
        logits = self._ensemble.logits(passages).mean(axis=(0, 1))
        return dict(zip(self._names, (logits[:, 1] - logits[:, 0]).tolist(), strict=True))

    def _is_unfamiliar(self, abstract: str) -> bool:
        limit = self.spec.unknown_words_limit
        if limit is None:
            return False
        return Vocabulary.of(self._lexicon, "abstract").unknown_share(abstract) > limit


def _score(aspect: AspectSpec, inputs: Mapping[str, Column], measured: bool) -> AspectScore:
    found, skill = estimate(aspect, inputs), aspect.skill
    return AspectScore(
        score=float(found.score),
        low=float(found.low),
        high=float(found.high),
        p_high=float(found.p_high),
        validated=measured and aspect.validated,
        skill=(skill.value, skill.low, skill.high),
    )
