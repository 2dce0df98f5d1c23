"""Unlabelled review sentences, from any file that `chairside tag` reads."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from plugin.errors import InputError
from plugin.files.inputs import read_reviews
from plugin.files.source import read_source
from plugin.text.prepare import prepare_sentence


def load_pool(
    files: Sequence[Path], held_out: Iterable[str], size: int | None, seed: int
) -> list[str]:
    """Sample `size` distinct sentences, none of them held out. Without a size, take all."""
    if not files:
        raise InputError(
            "This condition labels other reviews to learn from. Name a file of them with --pool."
        )
    found = {
        prepare_sentence(sentence.text)
        for file in files
        for review in read_reviews(read_source(file))
        for sentence in review.sentences()
    }
    sentences = sorted(found - {"", *held_out})
    if not sentences:
        raise InputError("The pool has only validation and test sentences. Name other reviews.")
    random.Random(seed).shuffle(sentences)
    return sentences[:size]
