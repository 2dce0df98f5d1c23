"""Which classifiers each condition trains, and on what. docs/pragtag.md gives our reading."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

from plugin.errors import InputError
from training.corpora.arr import load_arr
from training.corpora.pool import load_pool
from training.corpora.pragtag import LabelledReview, Splits, examples_of, load_low, sentences_of
from training.encoder import find_encoder
from training.pragtag.classifier import TrainingSet
from training.pragtag.labelling import by_rules
from training.pragtag.presets import Condition, Settings
from training.pragtag.study import Stage, Study, given, stage

_LABELLERS = 5
_LOW_VOTERS = 3
_ARR_VALIDATION_SHARE = 0.03
_PRAGTAG = "reviews of PragTag-2023 (F1000RD, labelled by the task's organisers, CC BY-SA 4.0)"


@dataclass(frozen=True)
class Plan:
    """The first stage is the one to beat, and the last is the result. `data` is for the card."""

    study: Study
    stages: Sequence[Stage]
    data: str


def make_plan(
    condition: Condition,
    settings: Settings,
    corpus: Splits,
    data: Path,
    pool_files: Sequence[Path],
    out: Path,
) -> Plan:
    if condition is Condition.ZERO:
        return _zero(settings, data, out)
    if condition is Condition.PLAIN:
        return _plain(Study(settings, corpus.validation, out), corpus)
    held_out = sentences_of([*corpus.validation, *corpus.test])
    pool = load_pool(pool_files, held_out, settings.pool_size, settings.seed)
    if condition is Condition.LOW:
        return _low(Study(settings, corpus.validation, out), load_low(data, corpus), pool)
    return _full(Study(settings, corpus.validation, out), corpus, pool)


def _plain(study: Study, corpus: Splits) -> Plan:
    members = [
        study.add(f"plain {n + 1}", given(corpus.train), study.settings.epochs)
        for n in range(study.settings.members)
    ]
    return Plan(study, [stage("Plain fine-tuning", *members)], _credit(corpus.train, corpus))


def _full(study: Study, corpus: Splits, pool: Sequence[str]) -> Plan:
    settings, labelled = study.settings, given(corpus.train)
    epochs = settings.augmented_epochs
    # The paper's 30 and 50 epochs, where the others have 25.
    short, long = round(1.2 * epochs), 2 * epochs

    five = [study.add(f"plain {n + 1}", labelled, settings.epochs) for n in range(_LABELLERS)]
    labellers = stage("Five plain classifiers", *five)
    voted = study.add(
        f"{settings.labelling}-labelled", labelled + study.voted(pool, labellers), epochs
    )
    reworded = study.add("synonym-trained", labelled + study.synonyms(corpus.train), epochs)
    recalled = labelled + study.recalled(pool, [*five, voted, reworded])
    recalled_without_synonyms = labelled + study.recalled(pool, [*five, voted])
    recall_members = [
        study.add("recall-labelled", recalled, short),
        study.add("recall-labelled, longer", recalled, long),
        study.add("recall-labelled without synonyms", recalled_without_synonyms, short),
    ]
    ensemble = [*recall_members, voted, reworded]
    everything = [*corpus.train, *corpus.validation]
    extra = study.add("training and validation data", given(everything), settings.epochs)
    stages = [
        stage("Plain fine-tuning", five[0]),
        labellers,
        stage(f"Phase 1: {voted.name}", voted),
        stage(f"Phase 2: {reworded.name}", reworded),
        *(stage(f"Phase 3: {member.name}", member) for member in recall_members),
        stage("Phase 4: the five of phases 1 to 3", *ensemble),
        stage("With a sixth, trained on validation too", *ensemble, extra, saw_validation=True),
    ]
    return Plan(study, stages, f"{_credit(everything, corpus)}, {_augmented(pool)}")


def _low(study: Study, corpus: Splits, pool: Sequence[str]) -> Plan:
    settings, labelled = study.settings, given(corpus.train)
    main = study.recipe.encoder
    others = cycle(
        [find_encoder(name, main.rank, main.frozen_layers) for name in settings.other_encoders]
    )
    # Table 3 of the paper, with its learning rates as multiples of 2e-5.
    mix = [(main, 0.5), (main, 1.0), (next(others), 1.5), (next(others), 0.5), (main, 1.5)]
    five = []
    for encoder, factor in mix:
        rate = factor * settings.learning_rate
        recipe = replace(study.recipe, encoder=encoder, learning_rate=rate)
        name = f"{Path(encoder.name).name} at {rate:g}"
        five.append(study.add(name, labelled, settings.epochs, recipe))
    epochs = settings.augmented_epochs
    reworded = study.add("synonym-trained", labelled + study.synonyms(corpus.train), epochs)
    voters = Stage(
        "Vote of the best three and the synonym-trained",
        lambda: [*study.best(_LOW_VOTERS, five), reworded],
    )
    final = study.add(
        f"{settings.labelling}-labelled", labelled + study.voted(pool, voters), epochs
    )
    stages = [
        stage("Plain fine-tuning", five[1]),
        stage("Synonym-trained", reworded),
        voters,
        stage("Trained on their labels", final),
    ]
    return Plan(study, stages, f"{len(corpus.train)} {_PRAGTAG}, {_augmented(pool)}")


def _zero(settings: Settings, data: Path, out: Path) -> Plan:
    """PragTag is not passed in: even confidence is fitted on ARR."""
    reviews = by_rules(load_arr(data), settings.seed)
    if len(reviews) < 2:
        raise InputError("The zero condition needs at least two ARR reviews. Get the whole corpus.")
    shuffler = random.Random(settings.seed)
    shuffler.shuffle(reviews)
    held_out = math.ceil(_ARR_VALIDATION_SHARE * len(reviews))
    examples = examples_of(reviews[held_out:])
    shuffler.shuffle(examples)
    # ARR stands in for both the labelled data and the pool.
    sample = examples[: 2 * settings.pool_size] if settings.pool_size else examples
    study = Study(settings, reviews[:held_out], out)
    sections = TrainingSet(len(sample), lambda: sample)
    member = study.add("ARR sections and rules", sections, settings.augmented_epochs)
    return Plan(
        study,
        [stage("ARR sections and rules", member)],
        f"{len(sample):,} sentences of ARR-22 (NLPeer, under its terms), labelled by their form "
        "section and by rule",
    )


def _credit(reviews: Sequence[LabelledReview], corpus: Splits) -> str:
    own = f" and sentences of {corpus.from_chairs} reviews as chairs corrected them"
    return f"{len(reviews) - corpus.from_chairs} {_PRAGTAG}{own if corpus.from_chairs else ''}"


def _augmented(pool: Sequence[str]) -> str:
    return f"copies of their sentences with synonyms, and {len(pool):,} model-labelled sentences"
