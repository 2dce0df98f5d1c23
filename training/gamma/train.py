"""Cross-validate Γ-Trans, then train the model that is kept on all labelled papers."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.model_selection import KFold

from plugin.errors import InputError
from plugin.models.manifest import ScorerSpec
from plugin.models.tokens import TextEncoder
from plugin.records import ASPECTS, Paper
from plugin.text.prepare import prepare_paper
from training.checkpoint import Checkpoint, save_checkpoint
from training.corpora.peerread import ScoredPaper
from training.encoder import EncoderSpec, PooledEncoder, as_batch
from training.gamma.evaluate import HIGH_SCORE, check_final_fit, measure_aspect
from training.gamma.model import NO_LABEL, GammaTrans
from training.loop import Run, fit, predict, state_file

# As in the paper, each step takes this many labelled papers and as many unlabelled ones.
_BATCH_SIZE = 8


@dataclass(frozen=True)
class GammaSettings:
    encoder: EncoderSpec
    epochs: int
    learning_rate: float
    max_tokens: int
    noise: float
    denoising_weight: float
    seed: int


def train_scorer(
    labelled: Sequence[ScoredPaper],
    unlabelled: Sequence[Paper],
    settings: GammaSettings,
    folds: int,
    out: Path,
) -> ScorerSpec:
    """Write a checkpoint. Every run takes a fixed number of steps, so no fold chooses anything."""
    means = np.array([[paper.scores.get(name, np.nan) for name in ASPECTS] for paper in labelled])
    scored = ~np.isnan(means)
    if scored.sum(axis=0).min() < 2 * folds:
        raise InputError(f"{folds} folds need at least {2 * folds} scored papers for each aspect.")
    targets = torch.tensor(np.where(scored, means >= HIGH_SCORE, NO_LABEL))
    texts = [prepare_paper(paper.paper) for paper in labelled]
    text = settings.encoder.text_encoder(settings.max_tokens)
    rows, pool = text.encode(texts), text.encode([prepare_paper(paper) for paper in unlabelled])

    margins = np.zeros_like(means)
    splits = KFold(folds, shuffle=True, random_state=settings.seed).split(texts)
    for fold, (seen, unseen) in enumerate(splits, start=1):
        name = f"Fold {fold} of {folds}"
        model = _train(name, [rows[i] for i in seen], targets[seen], pool, text, settings, out)
        margins[unseen] = _margins(model, text, [texts[i] for i in unseen])

    data = "PeerRead papers (ACL 2017, CoNLL 2016), cross-validated"
    aspects = tuple(
        measure_aspect(name, margins[scored[:, i], i], means[scored[:, i], i], data)
        for i, name in enumerate(ASPECTS)
    )
    spec = ScorerSpec(aspects=aspects, max_tokens=settings.max_tokens)
    method = (
        f"Γ-Trans, trained for {settings.epochs} epochs (learning rate "
        f"{settings.learning_rate:g}, noise {settings.noise:g}, λ {settings.denoising_weight:g}) "
        f"on {len(labelled)} PeerRead papers with their reviewers' scores, and {len(unlabelled)} "
        "unlabelled ScisummNet papers (both CC BY 4.0). High means a reviewers' mean of "
        f"{HIGH_SCORE:g} or more. Skill, calibration and score ranges come from {folds}-fold "
        "cross-validation; the model itself was then trained on all the papers. The papers are "
        "NLP submissions of 2016 and 2017. Other fields, later years, and scores from an "
        "abstract alone were not measured."
    )
    final = _train("Final model", rows, targets, pool, text, settings, out)
    fitted = _margins(final, text, texts)
    for i, aspect in enumerate(aspects):
        check_final_fit(aspect, fitted[scored[:, i], i], means[scored[:, i], i])
    checkpoint = Checkpoint(encoder=settings.encoder, model=spec, members=1, method=method)
    save_checkpoint(out, checkpoint, [final])
    return spec


def _margins(model: GammaTrans, text: TextEncoder, texts: Sequence[str]) -> NDArray[np.float64]:
    logits = predict(model, text, texts).astype(np.float64)
    return logits[..., 1] - logits[..., 0]


def _train(
    name: str,
    rows: list[list[int]],
    targets: torch.Tensor,
    pool: list[list[int]],
    text: TextEncoder,
    settings: GammaSettings,
    out: Path,
) -> GammaTrans:
    torch.manual_seed(settings.seed)
    model = GammaTrans(PooledEncoder(settings.encoder), len(ASPECTS))
    shuffler = random.Random(settings.seed)
    order = [
        i for _ in range(settings.epochs) for i in shuffler.sample(range(len(rows)), len(rows))
    ]
    batches = [
        (order[at : at + _BATCH_SIZE], shuffler.choices(pool, k=_BATCH_SIZE))
        for at in range(0, len(order), _BATCH_SIZE)
    ]

    def loss_at(step: int) -> torch.Tensor:
        chosen, extra = batches[step]
        ids, mask = as_batch(text, [*(rows[i] for i in chosen), *extra], model)
        labels = torch.cat([targets[chosen], torch.full((len(extra), len(ASPECTS)), NO_LABEL)])
        supervised, denoising = model.costs(ids, mask, labels.to(ids.device), settings.noise)
        return supervised + settings.denoising_weight * denoising

    state = state_file(out, settings, rows, targets.tolist(), pool)
    fit(model, loss_at, Run(name, len(batches), settings.learning_rate, settings.seed, state))
    return model
