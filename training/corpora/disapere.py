"""DISAPERE's ICLR reviews in the PragTag layout, with an aspect for each sentence."""

import math
import random
from dataclasses import dataclass
from pathlib import Path

from plugin.errors import InputError
from plugin.records import SENTENCE_ASPECTS
from training.corpora.folder import missing_corpus
from training.corpora.pragtag import LabelledReview, Splits, load_labelled, read_list

DISAPERE_TEST = "DISAPERE reviews (ICLR)"
_VALIDATION_SHARE = 0.15
_OUR_NAMES = {
    "clarity": "clarity",
    "originality": "originality",
    "motivation-impact": "impact",
    "meaningful-comparison": "comparison",
    "soundness-correctness": "soundness",
    "replicability": "soundness",
    "substance": "substance",
}


@dataclass(frozen=True)
class AspectReview(LabelledReview):
    """`aspects` index `SENTENCE_ASPECTS`, and one past its end means none."""

    paper: str
    aspects: tuple[int, ...]


def load_disapere(data: Path) -> Splits:
    """Validate on the reviews of a fixed share of the training papers. The dev set is the test."""
    reviews, test = _load(data, "train.json"), _load(data, "dev.json")
    papers = sorted({review.paper for review in reviews})
    if len(papers) < 2:
        raise InputError("disapere/train.json has reviews of only one paper. Get the whole corpus.")
    held_out = random.Random(0).sample(papers, math.ceil(_VALIDATION_SHARE * len(papers)))
    return Splits(
        [review for review in reviews if review.paper not in held_out],
        [review for review in reviews if review.paper in held_out],
        [*test],
    )


def _load(data: Path, name: str) -> list[AspectReview]:
    path = data / "disapere" / name
    if not path.is_file():
        raise missing_corpus(data, "disapere", f"disapere/{name}")
    reviews = []
    for review, record in zip(load_labelled(path), read_list(path), strict=True):
        try:
            aspects = tuple(map(_index, record["aspects"]))
        except (KeyError, TypeError):
            aspects = ()
        if len(aspects) != len(review.sentences):
            raise InputError(
                f"{path}: review {review.id} needs `aspects`, with one entry per sentence: null "
                f"or one of {', '.join(_OUR_NAMES)}."
            )
        paper = str(record.get("pid", review.id))
        reviews.append(AspectReview(**vars(review), paper=paper, aspects=aspects))
    return reviews


def _index(name: str | None) -> int:
    return len(SENTENCE_ASPECTS) if name is None else SENTENCE_ASPECTS.index(_OUR_NAMES[name])
