"""Training a large tagger, teaching a small one with it, and joining the two in a cascade."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from plugin.models.manifest import Context
from plugin.models.tagging import Decision, Logits, cascade
from training.corpora.pragtag import LabelledReview, sentences_of
from training.pragtag.classifier import Recipe
from training.tagger.calibration import calibrate, choose_threshold, decide_all
from training.tagger.corpora import Corpus, balanced_training, joined, validation_weights
from training.tagger.learner import Hardened, Learner, from_labels, from_teacher


@dataclass(frozen=True)
class System:
    """A tagger as it is served. With `small`, that one decides from `sure_from` up."""

    learner: Learner
    temperature: float
    context: Context | None
    small: "System | None" = None
    sure_from: float | None = None

    def logits(self, reviews: Sequence[LabelledReview]) -> Logits:
        own = self.learner.logits(sentences_of(reviews))[None] / self.temperature
        if self.small is None or self.sure_from is None:
            return own
        return cascade(self.small.logits(reviews), self.sure_from, lambda some: own[:, some])

    def decide(self, reviews: Sequence[LabelledReview]) -> Decision:
        return decide_all(reviews, self.logits(reviews), self.context)


def train(
    large: Recipe, small: Recipe, corpora: Sequence[Corpus], pool: Sequence[str], out: Path
) -> dict[str, System]:
    """Give each stage by name. The last is the result."""
    labelled, balanced = joined(corpora), balanced_training(corpora)
    validation, weights = labelled.validation, validation_weights(corpora)

    def calibrated(learner: Learner) -> System:
        logits = learner.logits(sentences_of(validation))[None]
        return System(learner, *calibrate(balanced, validation, logits, weights))

    lessons = from_labels(labelled.train)
    plain = calibrated(Learner("large", large, lessons, out))
    teacher = calibrated(Hardened(plain.learner, from_labels(balanced), out))
    student = calibrated(Learner("small", small, lessons, out))
    stages = {
        "Large, each sentence alone": replace(plain, context=None),
        "Large, in context": plain,
        "Large, after an adversarial pass": teacher,
        "Small, in context": student,
    }
    if pool:
        taught = lessons + from_teacher(teacher.learner, pool)
        student = calibrated(Learner("small, distilled", small, taught, out))
        stages["Small, distilled, in context"] = student
    sure_from = choose_threshold(
        validation, student.logits(validation), teacher.logits(validation), teacher.context
    )
    return {**stages, "Cascade": replace(teacher, small=student, sure_from=sure_from)}
