"""Training Γ-Trans on passages, each with its paper's scores, and pooling its answers."""

import random
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.stats import norm

from plugin.records import ASPECTS, PARTS, Part
from plugin.text.paper import passages_of
from training.encoder import EncoderSpec, as_batch
from training.gamma.model import GammaTrans
from training.gamma.scorer.corpus import SIFTED_WEIGHT, TYPICAL, Corpus, Mask, Role
from training.loop import Run, cached_array, fit, predict, state_file
from training.packed import PackedEncoder

_LABELLED, _UNLABELLED = 16, 4
_BODY_SHARE = 0.5
_SAVED_TOGETHER = 1000
# The running statistics forget all that came before this many steps.
_SETTLING_STEPS = 60


@dataclass(frozen=True)
class Settings:
    encoder: EncoderSpec
    epochs: int
    max_steps: int | None
    learning_rate: float
    max_tokens: int
    noise: float
    denoising_weight: float
    seed: int


class PassageModel:
    """It is trained when first needed, and does nothing twice."""

    def __init__(self, corpus: Corpus, settings: Settings, out: Path) -> None:
        self.settings, self._corpus, self._out = settings, corpus, out
        self._text = settings.encoder.text_encoder(settings.max_tokens)
        chooser = random.Random(settings.seed)
        train = np.flatnonzero(corpus.playing(Role.TRAIN)).tolist()
        pool = np.flatnonzero(corpus.playing(Role.UNLABELLED)).tolist()
        order = [
            paper
            for _ in range(settings.epochs)
            for paper in chooser.sample(train, len(train))
            if not corpus.sifted[paper] or chooser.random() < SIFTED_WEIGHT
        ]
        size = min(_LABELLED, len(train))
        self._batches = [
            order[at : at + size] + chooser.choices(pool, k=_UNLABELLED if pool else 0)
            for at in range(0, len(order) - size + 1, size)
        ][: settings.max_steps]
        self.steps = len(self._batches)
        self._passages = [[self._draw(i, chooser) for i in batch] for batch in self._batches]
        # The target is the share of the venue that a paper beats, so classes need no balancing.
        values = np.column_stack([corpus.taught(name) for name in ASPECTS])
        self._targets = torch.tensor(norm.cdf(values - TYPICAL), dtype=torch.float32)
        taught = [self._targets[batch].tolist() for batch in self._batches]
        self._state = state_file(out, settings, self._passages, taught)

    @cached_property
    def model(self) -> GammaTrans:
        settings, text = self.settings, self._text
        torch.manual_seed(settings.seed)
        model = GammaTrans(PackedEncoder(settings.encoder), len(ASPECTS), quiet=True)

        def loss_at(step: int) -> torch.Tensor:
            ids, mask = as_batch(text, text.encode(self._passages[step]), model)
            targets = self._targets[self._batches[step]].to(ids.device)
            if not settings.denoising_weight and step < self.steps - _SETTLING_STEPS:
                return model.supervised_only(ids, mask, targets, settings.noise)
            supervised, denoising = model.costs(ids, mask, targets, settings.noise)
            return supervised + settings.denoising_weight * denoising

        name = f"Γ-Trans, λ {settings.denoising_weight:g}"
        fit(
            model,
            loss_at,
            Run(name, self.steps, settings.learning_rate, settings.seed, self._state),
        )
        return model

    def margins(self, part: Part, papers: Mask) -> NDArray[np.float64]:
        """Give papers x aspects: the mean over the part's passages, or NaN where not asked."""
        margins = np.full((len(papers), len(ASPECTS)), np.nan)
        # Role by role, so that a run on validation alone leaves answers that a full run can use.
        for role in Role:
            chosen = papers & self._corpus.having(part) & self._corpus.playing(role)
            texts = self._corpus.texts(part, chosen)
            if groups := [passages_of(part, text, self.settings.max_tokens) for text in texts]:
                name = f"Reading each {role.name.lower()} paper's {part}"
                logits = self._logits([passage for group in groups for passage in group], name)
                by_paper = np.split(np.diff(logits)[..., 0], np.cumsum([*map(len, groups)])[:-1])
                margins[chosen] = [own.mean(axis=0) for own in by_paper]
        return margins

    def _logits(self, passages: list[str], name: str) -> NDArray[np.float32]:
        def read(some: list[str], label: str) -> NDArray[np.float32]:
            return predict(self.model, self._text, some, label)

        chunks = []
        for at in range(0, len(passages), _SAVED_TOGETHER):
            some = passages[at : at + _SAVED_TOGETHER]
            label = f"{name}, {at + len(some):,} of {len(passages):,} passages"
            path = state_file(self._out, self._state.name, some)
            chunks.append(cached_array(path, partial(read, some, label)))
        return np.concatenate(chunks)

    def _draw(self, paper: int, chooser: random.Random) -> str:
        parts = self._corpus.parts[paper]
        part = PARTS[len(parts) - 1] if chooser.random() < _BODY_SHARE else "abstract"
        return chooser.choice(passages_of(part, parts[part], self.settings.max_tokens))
