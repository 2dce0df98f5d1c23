"""Reviews with a tag for each sentence, in the layout of the PragTag-2023 task."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from plugin.errors import InputError
from plugin.records import TAGS
from plugin.text.prepare import prepare_sentence
from training.corpora.folder import missing_corpus

PRAGTAG_TEST = "PragTag-2023 test reviews (F1000Research)"
_VALIDATION_SHARE = 0.15


class Example(NamedTuple):
    sentence: str
    label: int


@dataclass(frozen=True)
class LabelledReview:
    id: str
    domain: str
    sentences: tuple[str, ...]
    labels: tuple[int, ...]


@dataclass(frozen=True)
class Splits:
    """`from_chairs` counts the training reviews that are corrections from a console."""

    train: list[LabelledReview]
    validation: list[LabelledReview]
    test: list[LabelledReview]
    from_chairs: int = 0


def sentences_of(reviews: Sequence[LabelledReview]) -> list[str]:
    return [sentence for review in reviews for sentence in review.sentences]


def labels_of(reviews: Sequence[LabelledReview]) -> list[int]:
    return [label for review in reviews for label in review.labels]


def examples_of(reviews: Sequence[LabelledReview]) -> list[Example]:
    return list(map(Example, sentences_of(reviews), labels_of(reviews)))


def load_pragtag(data: Path) -> Splits:
    """Validate on the reviews named in `val_ids.json`, or on a fixed sample without that file."""
    folder = data / "pragtag"
    for name in ("train_inputs_full.json", "test_inputs.json", "test_labels.json"):
        if not (folder / name).is_file():
            raise missing_corpus(data, "pragtag", f"pragtag/{name}")
    reviews = load_labelled(folder / "train_inputs_full.json")
    if (folder / "val_ids.json").is_file():
        held_out = set(read_list(folder / "val_ids.json"))
    else:
        count = max(1, round(_VALIDATION_SHARE * len(reviews)))
        held_out = {review.id for review in random.Random(0).sample(reviews, count)}
    train = [review for review in reviews if review.id not in held_out]
    validation = [review for review in reviews if review.id in held_out]
    if not train or not validation:
        raise InputError(f"{folder}: val_ids.json must name some, not all, training reviews.")
    test = load_labelled(folder / "test_inputs.json", folder / "test_labels.json")
    return Splits(train, validation, test)


def load_low(data: Path, corpus: Splits) -> Splits:
    """Keep only the training reviews of the task's low condition."""
    path = data / "pragtag" / "train_inputs_low.json"
    if not path.is_file():
        raise missing_corpus(data, "pragtag", f"pragtag/{path.name}")
    held_out = {review.id for review in corpus.validation}
    train = [review for review in load_labelled(path) if review.id not in held_out]
    if not train:
        raise InputError(f"{path} has only validation reviews. Name others in val_ids.json.")
    return replace(corpus, train=train)


def load_labelled(inputs: Path, labels: Path | None = None) -> list[LabelledReview]:
    try:
        tags = {record["id"]: record["labels"] for record in read_list(labels or inputs)}
        return [labelled_review(record, tags[record["id"]], inputs) for record in read_list(inputs)]
    except (KeyError, TypeError) as error:
        raise InputError(
            f"{inputs}: every review needs an id, sentences and labels ({error})."
        ) from error


def labelled_review(record: dict[str, Any], tags: list[str], path: Path) -> LabelledReview:
    if len(tags) != len(record["sentences"]) or not set(tags) <= set(TAGS):
        raise InputError(
            f"{path}: review {record['id']} needs one label per sentence, from {', '.join(TAGS)}."
        )
    return LabelledReview(
        id=record["id"],
        domain=record.get("domain", ""),
        sentences=tuple(map(prepare_sentence, record["sentences"])),
        labels=tuple(map(TAGS.index, tags)),
    )


def read_list(path: Path) -> list[Any]:
    try:
        records = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as JSON: {error}") from error
    if not isinstance(records, list) or not records:
        raise InputError(f"{path} must hold a JSON list with at least one entry.")
    return records
