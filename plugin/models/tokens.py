"""Token ids and padded batches, shared by training and serving."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

# No vocabulary has tokens this long on average, so text past it would be truncated anyway.
_CHARS_PER_TOKEN = 20


class TextEncoder:
    def __init__(self, tokenizer_json: str, max_tokens: int, pad_id: int) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(max_tokens)
        self._max_chars = max_tokens * _CHARS_PER_TOKEN
        self._pad_id = pad_id

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        heads = [text[: self._max_chars] for text in texts]
        return [encoding.ids for encoding in self._tokenizer.encode_batch_fast(heads)]

    def pad(self, rows: Sequence[Sequence[int]]) -> dict[str, NDArray[np.int64]]:
        ids = np.full((len(rows), max(map(len, rows))), self._pad_id, dtype=np.int64)
        mask = np.zeros_like(ids)
        for index, row in enumerate(rows):
            ids[index, : len(row)] = row
            mask[index, : len(row)] = 1
        return {"input_ids": ids, "attention_mask": mask}


def length_sorted_batches(rows: Sequence[Sequence[int]], max_tokens: int) -> Iterator[list[int]]:
    """Group row indices by length, so that a padded batch holds at most `max_tokens`."""
    batch: list[int] = []
    for index in sorted(range(len(rows)), key=lambda i: len(rows[i])):
        if batch and (len(batch) + 1) * len(rows[index]) > max_tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
