"""From a review's logits to its tags. Training measures with the code that serves.

Logits are members x sentences x outputs, and already divided by their model's temperature.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plugin.models.manifest import Context
from plugin.models.voting import majority_vote, softmax
from plugin.records import TAGS

Logits = NDArray[np.float32]


@dataclass(frozen=True)
class Decision:
    """`aspects` is None for a model that has none."""

    tags: NDArray[np.intp]
    confidences: NDArray[np.float32]
    aspects: NDArray[np.intp] | None


def decide(logits: Logits, context: Context | None) -> Decision:
    aspects = logits[..., len(TAGS) :].mean(axis=0)
    tags, confidences = majority_vote(in_context(logits[..., : len(TAGS)], context), 1.0)
    return Decision(tags, confidences, aspects.argmax(axis=-1) if aspects.size else None)


def cascade(small: Logits, sure_from: float, ask: Callable[[NDArray[np.intp]], Logits]) -> Logits:
    """Ask the large model about the sentences that leave the small one in doubt."""
    logits: Logits = small.mean(axis=0, keepdims=True)
    doubtful = np.flatnonzero(softmax(logits[0, :, : len(TAGS)]).max(axis=-1) < sure_from)
    if len(doubtful):
        logits[0, doubtful] = ask(doubtful).mean(axis=0)
    return logits


def in_context(logits: Logits, context: Context | None) -> Logits:
    """Add what place and neighbours say about each tag: a chain's forward and backward passes."""
    if context is None:
        return logits
    count = logits.shape[1]
    place = np.array(context.places)[places(count, len(context.places))]
    own = softmax(logits).mean(axis=0) * np.exp(place)
    follows = np.exp(context.follows)
    before, after = np.ones_like(own), np.ones_like(own)
    for at in range(1, count):
        before[at] = _shares((before[at - 1] * own[at - 1]) @ follows)
        after[-at - 1] = _shares(follows @ (after[-at] * own[-at]))
    shifted: Logits = logits + (place + np.log(before * after)).astype(np.float32)
    return shifted


def places(count: int, parts: int) -> NDArray[np.intp]:
    """Say in which equal part of a review each sentence stands. A lone one is in the middle."""
    return (2 * np.arange(count) + 1) * parts // (2 * count)


def _shares(weights: NDArray[np.float64]) -> NDArray[np.float64]:
    return weights / float(weights.sum())
