"""Fine-tune an ensemble of sentence classifiers and measure it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy

from plugin.models.manifest import Figure, TaggerSpec
from plugin.models.tokens import TextEncoder
from plugin.models.voting import majority_vote
from plugin.records import TAGS
from training.checkpoint import Checkpoint, save_checkpoint
from training.corpora.pragtag import LabelledReview, PragTag
from training.encoder import EncoderSpec, PooledEncoder, as_batch
from training.loop import Run, fit, predict, state_file
from training.pragtag.evaluate import f1_figure, fit_temperature
from training.pragtag.model import SentenceClassifier

_BATCH_SIZE = 16
_BATCHES_SORTED_TOGETHER = 8


@dataclass(frozen=True)
class TaggerSettings:
    encoder: EncoderSpec
    epochs: int
    learning_rate: float
    max_tokens: int


def train_tagger(
    corpus: PragTag,
    other_tests: Mapping[str, Sequence[LabelledReview]],
    settings: TaggerSettings,
    seeds: Sequence[int],
    out: Path,
) -> tuple[Figure, TaggerSpec]:
    """Write a checkpoint with one member per seed. Give its validation figure and its spec."""
    text = settings.encoder.text_encoder(settings.max_tokens)
    members = [_train_member(corpus.train, text, settings, seed, out) for seed in seeds]

    def logits(reviews: Sequence[LabelledReview]) -> NDArray[np.float32]:
        return np.stack([predict(member, text, _sentences(reviews)) for member in members])

    temperature = fit_temperature(logits(corpus.validation), _labels(corpus.validation))

    def measure(reviews: Sequence[LabelledReview], name: str) -> Figure:
        return f1_figure(reviews, majority_vote(logits(reviews), temperature)[0], name)

    tests = {"PragTag-2023 test reviews (F1000Research)": corpus.test, **other_tests}
    spec = TaggerSpec(
        tags=TAGS,
        max_tokens=settings.max_tokens,
        temperature=temperature,
        figures=tuple(measure(reviews, name) for name, reviews in tests.items()),
    )
    method = (
        f"Trained for {settings.epochs} epochs at learning rate {settings.learning_rate:g} on "
        f"{len(corpus.train)} reviews of PragTag-2023 (F1000RD, labelled by the task's "
        f"organisers, CC BY-SA 4.0). Confidence is scaled to fit {len(corpus.validation)} other "
        "reviews of that corpus, and may run too high on other kinds of review. Each sentence "
        "is tagged alone, and only English was measured. The figure is macro-F1 within each "
        "domain, averaged over domains; its interval resamples whole reviews."
    )
    checkpoint = Checkpoint(encoder=settings.encoder, model=spec, members=len(seeds), method=method)
    save_checkpoint(out, checkpoint, members)
    return measure(corpus.validation, "validation reviews"), spec


def _train_member(
    reviews: Sequence[LabelledReview],
    text: TextEncoder,
    settings: TaggerSettings,
    seed: int,
    out: Path,
) -> SentenceClassifier:
    torch.manual_seed(seed)
    model = SentenceClassifier(PooledEncoder(settings.encoder))
    rows, labels = text.encode(_sentences(reviews)), _labels(reviews)
    shuffler = random.Random(seed)
    batches = [batch for _ in range(settings.epochs) for batch in _epoch(rows, shuffler)]

    def loss_at(step: int) -> torch.Tensor:
        logits = model(*as_batch(text, [rows[index] for index in batches[step]], model))
        targets = torch.tensor([labels[index] for index in batches[step]], device=logits.device)
        return cross_entropy(logits, targets)

    state = state_file(out, settings, seed, rows, labels)
    fit(
        model,
        loss_at,
        Run(f"Tagger, seed {seed}", len(batches), settings.learning_rate, seed, state),
    )
    return model


def _epoch(rows: Sequence[Sequence[int]], shuffler: random.Random) -> list[list[int]]:
    """Shuffle into batches of similar length, which halves the padding."""
    order = shuffler.sample(range(len(rows)), len(rows))
    window = _BATCH_SIZE * _BATCHES_SORTED_TOGETHER
    batches = []
    for start in range(0, len(order), window):
        near = sorted(order[start : start + window], key=lambda index: len(rows[index]))
        batches += [near[at : at + _BATCH_SIZE] for at in range(0, len(near), _BATCH_SIZE)]
    shuffler.shuffle(batches)
    return batches


def _sentences(reviews: Sequence[LabelledReview]) -> list[str]:
    return [sentence for review in reviews for sentence in review.sentences]


def _labels(reviews: Sequence[LabelledReview]) -> list[int]:
    return [label for review in reviews for label in review.labels]
