"""Running a plan: train, measure, and write the checkpoint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plugin.models.manifest import TaggerSpec
from plugin.models.voting import majority_vote
from plugin.records import TAGS
from training.checkpoint import Checkpoint, save_checkpoint
from training.corpora.pragtag import LabelledReview, labels_of, sentences_of
from training.pragtag.classifier import logits_of
from training.pragtag.conditions import Plan
from training.pragtag.evaluate import f1_figure, fit_temperature
from training.pragtag.study import Stage


@dataclass(frozen=True)
class Trained:
    plan: Plan
    temperature: float

    def tags(self, stage: Stage, reviews: Sequence[LabelledReview]) -> NDArray[np.intp]:
        logits = logits_of(stage.members(), sentences_of(reviews))
        return majority_vote(logits, self.temperature)[0]


def train(plan: Plan) -> Trained:
    plan.study.train()
    validation = plan.study.validation
    last_held_out = [stage for stage in plan.stages if not stage.saw_validation][-1]
    logits = logits_of(last_held_out.members(), sentences_of(validation))
    return Trained(plan, fit_temperature(logits, labels_of(validation)))


def write_checkpoint(
    trained: Trained, tests: Mapping[str, Sequence[LabelledReview]], out: Path
) -> TaggerSpec:
    plan, result = trained.plan, trained.plan.stages[-1]
    recipe, members = plan.study.recipe, result.members()
    spec = TaggerSpec(
        tags=TAGS,
        max_tokens=recipe.max_tokens,
        temperature=trained.temperature,
        figures=tuple(
            f1_figure(reviews, trained.tags(result, reviews), name)
            for name, reviews in tests.items()
        ),
    )
    epochs = " or ".join(map(str, sorted({member.recipe.epochs for member in members})))
    method = (
        f"Trained for {epochs} epochs at learning rate {recipe.learning_rate:g} on {plan.data}. "
        f"Confidence is scaled to fit {len(plan.study.validation)} validation reviews of that "
        "corpus, and may run too high on other kinds of review. Each sentence is tagged alone, "
        "and only English was measured. The figure is macro-F1 within each domain, averaged "
        "over domains; its interval resamples whole reviews."
    )
    checkpoint = Checkpoint(encoder=recipe.encoder, model=spec, members=len(members), method=method)
    save_checkpoint(out, checkpoint, (member.model() for member in members))
    return spec
