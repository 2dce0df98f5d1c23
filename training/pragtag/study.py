"""What the conditions are built from: training sets, and classifiers in their order of training."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from training.corpora.pragtag import Example, LabelledReview, examples_of, labels_of, sentences_of
from training.encoder import find_encoder
from training.loop import say, state_file
from training.pragtag import rewording
from training.pragtag.classifier import Classifier, Recipe, TrainingSet, logits_of
from training.pragtag.evaluate import Tally
from training.pragtag.labelling import by_consensus, by_majority, by_recall
from training.pragtag.presets import Labelling, Settings
from training.pragtag.synonyms import balancing_copies, cached_copies, copies_needed


@dataclass(frozen=True)
class Stage:
    """Classifiers that are measured by their vote. They may be known only once all are trained."""

    name: str
    members: Callable[[], Sequence[Classifier]]
    saw_validation: bool = False


def stage(name: str, *members: Classifier, saw_validation: bool = False) -> Stage:
    return Stage(name, lambda: members, saw_validation)


def given(reviews: Sequence[LabelledReview]) -> TrainingSet:
    examples = examples_of(reviews)
    return TrainingSet(len(examples), lambda: examples)


class Study:
    """Declaring things is quick and checks their inputs. The work starts with `train`."""

    def __init__(self, settings: Settings, validation: Sequence[LabelledReview], out: Path) -> None:
        self.settings, self.validation, self._out = settings, validation, out
        self.recipe = Recipe(
            encoder=find_encoder(settings.encoder, settings.rank, settings.frozen_layers),
            epochs=settings.epochs,
            learning_rate=settings.learning_rate,
            batch_size=settings.batch_size,
            max_tokens=settings.max_tokens,
            seed=settings.seed,
        )
        self._classifiers: list[Classifier] = []

    def add(
        self, name: str, data: TrainingSet, epochs: int, recipe: Recipe | None = None
    ) -> Classifier:
        """Each classifier gets a seed of its own: 42, 142, 242 and so on in the paper."""
        seed = self.settings.seed + 100 * len(self._classifiers)
        recipe = replace(recipe or self.recipe, epochs=epochs, seed=seed)
        self._classifiers.append(Classifier(name, recipe, data, self._out))
        return self._classifiers[-1]

    def synonyms(self, reviews: Sequence[LabelledReview]) -> TrainingSet:
        recipe, reword = self.recipe, rewording.noun_swapper()
        path = state_file(self._out, recipe.encoder, recipe.max_tokens, recipe.seed, reviews)

        def make() -> list[Example]:
            say("Rewording sentences with synonyms")
            similarity = rewording.bert_score(recipe.encoder.name, recipe.max_tokens)
            return balancing_copies(reviews, reword, similarity, recipe.seed)

        return TrainingSet(
            copies_needed(reviews), lambda: cached_copies(path.with_suffix(".json"), make)
        )

    def voted(self, pool: Sequence[str], voters: Stage) -> TrainingSet:
        label = by_consensus if self.settings.labelling is Labelling.CONSENSUS else by_majority
        return TrainingSet(len(pool), lambda: label(pool, logits_of(voters.members(), pool)))

    def recalled(self, pool: Sequence[str], candidates: Sequence[Classifier]) -> TrainingSet:
        def make() -> list[Example]:
            answers = logits_of(candidates, sentences_of(self.validation))
            return by_recall(pool, logits_of(candidates, pool), answers, labels_of(self.validation))

        return TrainingSet(len(pool), make)

    def best(self, count: int, candidates: Sequence[Classifier]) -> list[Classifier]:
        def merit(candidate: Classifier) -> float:
            logits = candidate.logits(sentences_of(self.validation))
            return Tally.of(self.validation, logits.argmax(axis=-1)).f1()

        return sorted(candidates, key=merit, reverse=True)[:count]

    def train(self) -> None:
        """Estimate the time left from the sentences read so far by classifiers started afresh."""
        costs = [
            classifier.data.size * classifier.recipe.epochs for classifier in self._classifiers
        ]
        seconds, read = 0.0, 0
        for index, classifier in enumerate(self._classifiers):
            minutes = seconds / max(1, read) * sum(costs[index:]) / 60
            left = f". About {minutes:.0f} min of training left." if read else ""
            say(f"Classifier {index + 1} of {len(costs)}: {classifier.name}{left}")
            fresh, start = not classifier.state.exists(), time.monotonic()
            classifier.model()
            if fresh:
                seconds, read = seconds + time.monotonic() - start, read + costs[index]
