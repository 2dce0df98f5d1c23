"""How the members of a tagger ensemble agree on an answer."""

import numpy as np
from numpy.typing import NDArray


def softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    weights: NDArray[np.float32] = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: NDArray[np.float32] = weights / weights.sum(axis=-1, keepdims=True)
    return probabilities


def majority_vote(
    logits: NDArray[np.float32], temperature: float
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Give each row's winning class and the members' mean probability for it.

    `logits` is members x rows x classes. A tie goes to the tied class with the highest mean
    probability.
    """
    probabilities = softmax(logits / temperature).mean(axis=0)
    votes = np.eye(logits.shape[-1])[logits.argmax(axis=-1)].sum(axis=0)
    winners = (votes + probabilities / 2).argmax(axis=-1)
    return winners, probabilities[np.arange(len(winners)), winners]
