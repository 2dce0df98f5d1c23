"""A sentence classifier that is trained when first needed, and does nothing twice."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy

from plugin.records import TAGS
from training.corpora.pragtag import Example
from training.encoder import EncoderSpec, as_batch
from training.loop import Run, cached_array, fit, predict, state_file
from training.packed import PackedEncoder
from training.pragtag.model import SentenceClassifier

_SORTED_TOGETHER = 128


@dataclass(frozen=True)
class Recipe:
    encoder: EncoderSpec
    epochs: int
    learning_rate: float
    batch_size: int
    max_tokens: int
    seed: int


@dataclass(frozen=True)
class TrainingSet:
    """`size` is known before `make` is called, which may take other classifiers. It can be high."""

    size: int
    make: Callable[[], Sequence[Example]]

    @cached_property
    def examples(self) -> Sequence[Example]:
        return self.make()

    def __add__(self, other: "TrainingSet") -> "TrainingSet":
        return TrainingSet(self.size + other.size, lambda: [*self.examples, *other.examples])


class Classifier:
    outputs = len(TAGS)

    def __init__(self, name: str, recipe: Recipe, data: TrainingSet, out: Path) -> None:
        self.name, self.recipe, self.data, self._out = name, recipe, data, out
        self._text = recipe.encoder.text_encoder(recipe.max_tokens)

    @cached_property
    def state(self) -> Path:
        return state_file(self._out, self.recipe, self.data.examples)

    def model(self) -> SentenceClassifier:
        """Train, resume or just load. Nothing is kept in memory: a run has up to twelve."""
        recipe, examples = self.recipe, self.data.examples
        model = self._starting_point()
        rows = self._text.encode([example.sentence for example in examples])
        shuffler = random.Random(recipe.seed)
        batches = [b for _ in range(recipe.epochs) for b in _epoch(rows, recipe, shuffler)]

        def loss_at(step: int) -> Tensor:
            inputs = as_batch(self._text, [rows[i] for i in batches[step]], model)
            return self._loss(model, inputs, batches[step])

        run = Run(self.name, len(batches), recipe.learning_rate, recipe.seed, self.state)
        fit(model, loss_at, run)
        return model

    def logits(self, sentences: Sequence[str]) -> NDArray[np.float32]:
        return cached_array(
            state_file(self._out, self.state.name, sentences),
            lambda: predict(self.model(), self._text, sentences, f"{self.name}: tagging"),
        )

    def _starting_point(self) -> SentenceClassifier:
        torch.manual_seed(self.recipe.seed)
        return SentenceClassifier(PackedEncoder(self.recipe.encoder), self.outputs)

    def _loss(self, model: SentenceClassifier, inputs: list[Tensor], batch: list[int]) -> Tensor:
        logits = model(*inputs)
        labels = [self.data.examples[index].label for index in batch]
        return cross_entropy(logits, torch.tensor(labels, device=logits.device))


def logits_of(classifiers: Sequence[Classifier], sentences: Sequence[str]) -> NDArray[np.float32]:
    return np.stack([classifier.logits(sentences) for classifier in classifiers])


def _epoch(
    rows: Sequence[Sequence[int]], recipe: Recipe, shuffler: random.Random
) -> list[list[int]]:
    """Shuffle into batches of similar length, which halves the padding."""
    order, size = shuffler.sample(range(len(rows)), len(rows)), recipe.batch_size
    batches = []
    for start in range(0, len(order), _SORTED_TOGETHER):
        near = sorted(order[start : start + _SORTED_TOGETHER], key=lambda index: len(rows[index]))
        batches += [near[at : at + size] for at in range(0, len(near), size)]
    shuffler.shuffle(batches)
    return batches
