"""Giving tags to sentences that have none. Logits are classifiers x sentences x tags."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plugin.models.voting import majority_vote
from plugin.records import TAGS
from training.corpora.pragtag import Example, LabelledReview

_OTHER, _STRUCTURE = TAGS.index("Other"), TAGS.index("Structure")
_OFTEN_OTHER = (TAGS.index("Weakness"), TAGS.index("Recap"))
_SHARE_TURNED_TO_OTHER = 0.15
_MAX_HEADING_WORDS = 5


def by_majority(sentences: Sequence[str], logits: NDArray[np.float32]) -> list[Example]:
    return list(map(Example, sentences, majority_vote(logits, 1.0)[0].tolist()))


def by_consensus(sentences: Sequence[str], logits: NDArray[np.float32]) -> list[Example]:
    votes = logits.argmax(axis=-1).T.tolist()
    return [Example(s, v[0]) for s, v in zip(sentences, votes, strict=True) if len(set(v)) == 1]


def by_recall(
    sentences: Sequence[str],
    logits: NDArray[np.float32],
    validation_logits: NDArray[np.float32],
    validation_labels: Sequence[int],
) -> list[Example]:
    """Let the classifier that recalls a tag best claim its sentences, best-recalled tag first.

    Between equal recalls, the higher precision wins. What nobody claims is Other.
    """
    answers, truth = validation_logits.argmax(axis=-1), np.array(validation_labels)

    def merit(tag: int, classifier: int) -> tuple[float, float]:
        said, meant = answers[classifier] == tag, truth == tag
        hits = (said & meant).sum()
        return hits / max(1, meant.sum()), hits / max(1, said.sum())

    best = {
        tag: max(range(len(answers)), key=lambda classifier: merit(tag, classifier))
        for tag in range(len(TAGS))
        if tag != _OTHER
    }
    labels = np.full(len(sentences), _OTHER)
    for tag in sorted(best, key=lambda tag: merit(tag, best[tag]), reverse=True):
        labels[(labels == _OTHER) & (logits[best[tag]].argmax(axis=-1) == tag)] = tag
    examples = map(Example, sentences, labels.tolist())
    return [example for example in examples if len(example.sentence.split()) > 1]


def by_rules(reviews: Sequence[LabelledReview], seed: int) -> list[LabelledReview]:
    """Add the two tags that no form section gives."""
    labels = [
        [
            _STRUCTURE if _is_heading(sentence) else section
            for sentence, section in zip(review.sentences, review.labels, strict=True)
        ]
        for review in reviews
    ]
    places = [(row, at) for row in labels for at, tag in enumerate(row) if tag in _OFTEN_OTHER]
    for row, at in random.Random(seed).sample(places, round(_SHARE_TURNED_TO_OTHER * len(places))):
        row[at] = _OTHER
    return [replace(review, labels=tuple(row)) for review, row in zip(reviews, labels, strict=True)]


def _is_heading(sentence: str) -> bool:
    return sentence.endswith(":") or len(sentence.split()) <= _MAX_HEADING_WORDS
