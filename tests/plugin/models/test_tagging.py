from itertools import pairwise, product

import numpy as np
import pytest

from plugin.models.manifest import Context
from plugin.models.tagging import cascade, decide, in_context, places
from plugin.models.voting import softmax


def test_context_gives_the_shares_found_by_summing_over_every_sequence():
    generator = np.random.default_rng(0)
    logits, follows, at_place = (generator.normal(size=(rows, 6)) for rows in (4, 6, 2))
    expected = np.zeros((4, 6))
    for tags in product(range(6), repeat=4):
        own = sum(logits[at, tag] + at_place[at // 2, tag] for at, tag in enumerate(tags))
        expected[range(4), tags] += np.exp(own + sum(follows[pair] for pair in pairwise(tags)))
    context = Context(follows=follows.tolist(), places=at_place.tolist())
    found = softmax(in_context(logits[None], context))[0]
    assert found == pytest.approx(expected / expected.sum(axis=1, keepdims=True), abs=1e-6)


def test_a_long_review_does_not_overflow():
    context = Context(follows=(3 * np.eye(6)).tolist(), places=[[0] * 6])
    decision = decide(np.tile(np.float32([0, 50, 0, 0, 0, 0]), (1, 3000, 1)), context)
    assert set(decision.tags) == {1}
    assert decision.confidences == pytest.approx(1)


def test_a_lone_sentence_stands_in_the_middle():
    assert places(1, 7).tolist() == [3]
    assert places(14, 7).tolist() == sorted([*range(7)] * 2)


def test_the_large_model_is_asked_only_about_doubtful_sentences():
    small, asked = np.zeros((1, 3, 8), np.float32), []
    small[0, [0, 2], 0] = 9
    small[0, :, 6] = 20  # sureness of an aspect does not count

    def ask(rows):
        asked.append(rows.tolist())
        return np.float32([[[0, 0, 9, 0, 0, 0, 0, 1]]])

    decision = decide(cascade(small, 0.9, ask), None)
    assert (decision.tags.tolist(), decision.aspects.tolist()) == ([0, 2, 0], [0, 1, 0])
    cascade(small, 0.1, ask)
    assert asked == [[1]]
