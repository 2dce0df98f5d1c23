"""Finding texts that are nearly the same, without comparing every pair."""

import hashlib
import re
import zlib

import numpy as np
from numpy.typing import NDArray

Phrases = NDArray[np.uint64]

_WORD = re.compile(r"\w+")
_PHRASE_WORDS = 4
_LEAST_WORDS = 20
# Texts that share 60% of their phrases meet in some band 97 times in 100.
_BANDS, _HASHES_A_BAND = 8, 2
_MIXERS = np.frombuffer(hashlib.shake_128(b"bands").digest(8 * _BANDS * _HASHES_A_BAND), "<u8") | 1
_STEP = np.uint64(0x9E37_79B9_7F4A_7C15)


def phrases_of(text: str) -> Phrases:
    """Give a number for each run of four words. A text of a line or two has none."""
    words = np.array([zlib.crc32(w.encode()) for w in _WORD.findall(text.casefold())], np.uint64)
    phrases = np.zeros(
        len(words) - _PHRASE_WORDS + 1 if len(words) >= _LEAST_WORDS else 0, np.uint64
    )
    for offset in range(_PHRASE_WORDS):
        phrases = (phrases + words[offset : offset + len(phrases)]) * _STEP
    return np.unique(phrases ^ (phrases >> np.uint64(32)))


def bands_of(phrases: Phrases) -> set[int]:
    """Give the keys to file a text under: MinHash values, two to a key."""
    if not len(phrases):
        return set()
    least = (phrases[:, None] * _MIXERS).min(axis=0).reshape(_BANDS, _HASHES_A_BAND)
    return set((least[:, 0] * _STEP + least[:, 1]).view(np.int64).tolist())


def shared(first: Phrases, second: Phrases) -> float:
    both = len(np.intersect1d(first, second, assume_unique=True))
    return both / max(1, len(first) + len(second) - both)
