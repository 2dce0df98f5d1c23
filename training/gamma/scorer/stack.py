"""Joining the stages, so that no paper is judged by anything that learned from its score."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from plugin.models.manifest import LastStage
from plugin.models.scoring import ENCODER, WORDS, Column, Estimate, estimate
from plugin.records import ASPECTS, PARTS, Part
from plugin.text.shape import shape_of
from training.gamma.scorer.corpus import ENOUGH_PAPERS, FITTED, LEAST_PAPERS, Corpus, Mask, Role
from training.gamma.scorer.last_stage import fit_last_stage
from training.gamma.scorer.lexical import WordModel
from training.gamma.scorer.passages import PassageModel


@dataclass(frozen=True)
class HeldOut:
    """`found` has a value for each paper of the corpus, of which `papers` were tested."""

    stage: LastStage
    papers: Mask
    found: Estimate


class Stack:
    """Only papers with one of `roles` are read."""

    def __init__(self, corpus: Corpus, encoder: PassageModel, roles: tuple[Role, ...]) -> None:
        self.corpus, self.encoder, self._read = corpus, encoder, corpus.playing(*roles)
        self._margins = {part: encoder.margins(part, self._read) for part in PARTS}
        self.words = {part: WordModel(corpus, part) for part in PARTS}
        self._shapes = {part: self._shape(part) for part in PARTS}

    def readings(self) -> Iterator[tuple[str, Part]]:
        for aspect in ASPECTS:
            least = min(ENOUGH_PAPERS, self.fitted(aspect, "abstract").sum() / 2)
            for part in PARTS:
                if self.fitted(aspect, part).sum() >= max(least, LEAST_PAPERS / 2):
                    yield aspect, part

    def fitted(self, aspect: str, part: Part) -> Mask:
        scored = self.corpus.having(part, aspect) & self.corpus.playing(*FITTED)
        return self.corpus.like_submissions(scored & self._read)

    def held_out(self, aspect: str, part: Part) -> HeldOut:
        corpus, final = self.corpus, self._fit(aspect, part, frozenset())
        scored = corpus.having(part, aspect)
        test, crossed = (scored & corpus.playing(role) for role in (Role.TEST, Role.CROSSED))
        found = estimate(final, self._inputs(aspect, part, frozenset()))
        for fold in np.unique(corpus.folds[crossed]).tolist():
            without, own = frozenset({fold}), crossed & (corpus.folds == fold)
            theirs = estimate(self._fit(aspect, part, without), self._inputs(aspect, part, without))
            for field in fields(found):
                getattr(found, field.name)[own] = getattr(theirs, field.name)[own]
        return HeldOut(final, test | crossed, found)

    def unseen_inputs(self, aspect: str, part: Part, without: frozenset[int]) -> dict[str, Column]:
        """Give inputs to fit on: each fold's words are scored by a model that did not see it."""
        inputs = self._inputs(aspect, part, without)
        for earlier in PARTS[: PARTS.index(part) + 1]:
            for fold in np.unique(self.corpus.folds).tolist():
                own = self.corpus.folds == fold
                scores = self.words[earlier].scores(aspect, without | {fold})
                inputs[f"{earlier}.{WORDS}"][own] = scores[own]
        return inputs

    def _fit(self, aspect: str, part: Part, without: frozenset[int]) -> LastStage:
        seen = self.fitted(aspect, part) & ~np.isin(self.corpus.folds, [*without])
        inputs = {k: v[seen] for k, v in self.unseen_inputs(aspect, part, without).items()}
        return fit_last_stage(aspect, part, inputs, self.corpus.values[aspect][seen])

    def _inputs(self, aspect: str, part: Part, without: frozenset[int]) -> dict[str, Column]:
        return {
            f"{earlier}.{name}": column
            for earlier in PARTS[: PARTS.index(part) + 1]
            for name, column in {
                ENCODER: self._margins[earlier][:, ASPECTS.index(aspect)],
                WORDS: self.words[earlier].scores(aspect, without),
                **self._shapes[earlier],
            }.items()
        }

    def _shape(self, part: Part) -> dict[str, Column]:
        texts = (parts.get(part, "") for parts in self.corpus.parts)
        shapes = [
            shape_of(text if read else "") for text, read in zip(texts, self._read, strict=True)
        ]
        return {name: np.array([shape[name] for shape in shapes]) for name in shapes[0]}
