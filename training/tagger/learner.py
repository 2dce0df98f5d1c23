"""A classifier of tags and aspects, which learns from labels or from a teacher's probabilities."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy

from plugin.models.voting import softmax
from plugin.records import SENTENCE_ASPECTS, TAGS, TAGS_WITH_ASPECTS
from training.adversarial import with_adversary
from training.corpora.disapere import AspectReview
from training.corpora.pragtag import Example, LabelledReview, labels_of, sentences_of
from training.loop import state_file
from training.pragtag.classifier import Classifier, Recipe, TrainingSet
from training.pragtag.model import SentenceClassifier

_TAGS = len(TAGS)
_OUTPUTS = _TAGS + len(SENTENCE_ASPECTS) + 1
_ASPECT_WEIGHT = 0.5
_TEACHING_TEMPERATURE = 1.5
_HARDENING_RATE = 0.6


@dataclass(frozen=True)
class Lessons:
    """A row of `targets` is shares of the tags, then of the aspects. Zeros teach nothing."""

    sentences: Sequence[str]
    targets: NDArray[np.float32]

    def __add__(self, other: "Lessons") -> "Lessons":
        targets = np.concatenate([self.targets, other.targets])
        return Lessons([*self.sentences, *other.sentences], targets)


def from_labels(reviews: Sequence[LabelledReview]) -> Lessons:
    aspects = aspect_labels(reviews)
    targets = np.eye(_OUTPUTS if aspects else _TAGS, dtype=np.float32)[labels_of(reviews)]
    for row, aspect in aspects.items():
        targets[row, _TAGS + aspect] = 1
    return Lessons(sentences_of(reviews), targets)


def from_teacher(teacher: Classifier, sentences: Sequence[str]) -> Lessons:
    """An aspect is taught as far as the teacher gives the sentence a tag that has one."""
    logits = teacher.logits(sentences) / _TEACHING_TEMPERATURE
    tags = softmax(logits[:, :_TAGS])
    if teacher.outputs == _TAGS:
        return Lessons(sentences, tags)
    aspects = softmax(logits[:, _TAGS:]) * tags[:, : len(TAGS_WITH_ASPECTS)].sum(
        axis=1, keepdims=True
    )
    return Lessons(sentences, np.concatenate([tags, aspects], axis=1))


def aspect_labels(reviews: Sequence[LabelledReview]) -> dict[int, int]:
    """Give the labelled aspects of strengths, weaknesses and requests, by sentence number."""
    found, start = {}, 0
    for review in reviews:
        if isinstance(review, AspectReview):
            for at, (tag, aspect) in enumerate(zip(review.labels, review.aspects, strict=True)):
                if TAGS[tag] in TAGS_WITH_ASPECTS:
                    found[start + at] = aspect
        start += len(review.sentences)
    return found


class Learner(Classifier):
    def __init__(self, name: str, recipe: Recipe, lessons: Lessons, out: Path) -> None:
        tags = lessons.targets[:, :_TAGS].argmax(axis=1).tolist()
        examples = list(map(Example, lessons.sentences, tags))
        super().__init__(name, recipe, TrainingSet(len(examples), lambda: examples), out)
        self._targets, self.outputs = lessons.targets, lessons.targets.shape[1]

    @cached_property
    def state(self) -> Path:
        targets = hashlib.sha256(self._targets.tobytes()).hexdigest()
        return state_file(self._out, self.recipe, self.data.examples, targets)

    def schedule(self) -> str:
        return f"{self.recipe.epochs} epochs at learning rate {self.recipe.learning_rate:g}"

    def _loss(self, model: SentenceClassifier, inputs: list[Tensor], batch: list[int]) -> Tensor:
        logits = model(*inputs)
        targets = torch.from_numpy(self._targets[batch]).to(logits.device)
        loss = cross_entropy(logits[:, :_TAGS], targets[:, :_TAGS])
        if self.outputs == _TAGS:
            return loss
        return loss + _ASPECT_WEIGHT * cross_entropy(logits[:, _TAGS:], targets[:, _TAGS:])


class Hardened(Learner):
    """A trained learner after one more pass, an adversarial one."""

    def __init__(self, start: Learner, lessons: Lessons, out: Path) -> None:
        rate = _HARDENING_RATE * start.recipe.learning_rate
        recipe = replace(start.recipe, epochs=1, learning_rate=rate, seed=start.recipe.seed + 1)
        super().__init__(f"{start.name}, adversarial", recipe, lessons, out)
        self._start = start

    @cached_property
    def state(self) -> Path:
        return state_file(self._out, self._start.state.name, super().state.name)

    def schedule(self) -> str:
        return f"{self._start.schedule()}, and then one adversarial epoch,"

    def _starting_point(self) -> SentenceClassifier:
        return self._start.model()

    def _loss(self, model: SentenceClassifier, inputs: list[Tensor], batch: list[int]) -> Tensor:
        loss = partial(super()._loss, model, inputs, batch)
        return with_adversary(model.encoder.transformer.embeddings, loss)
