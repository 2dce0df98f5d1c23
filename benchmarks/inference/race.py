"""Timing the runtimes in turns, so that a noisy machine slows them alike."""

import json
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.inference import runtimes
from benchmarks.inference.runtimes import Logits, Opener
from plugin.models.bundle import Bundle
from plugin.models.tokens import TextEncoder

_ROUNDS = 4


@dataclass
class Result:
    start_up: float
    rounds: list[float] = field(default_factory=list)
    latencies: list[float] = field(default_factory=list)
    logits: list[Logits] = field(default_factory=list)
    megabytes: int = 0


def race(
    openers: Mapping[str, Opener], bundle: Bundle, folder: Path, items: Sequence[Sequence[str]]
) -> dict[str, Result]:
    """An item is a review or a paper. Each round times a share of them at once, and one alone."""
    with ExitStack() as stack:
        spawn, results = get_context("spawn"), {}
        pools = {name: stack.enter_context(ProcessPoolExecutor(1, spawn)) for name in openers}
        for name, pool in pools.items():
            with ProcessPoolExecutor(1, spawn) as first_use:  # fills every cache
                first_use.submit(runtimes.start, openers[name], bundle, folder).result()
            results[name] = Result(
                pool.submit(runtimes.start, openers[name], bundle, folder).result()
            )
        for share in np.array_split(range(len(items)), min(_ROUNDS, len(items))):
            texts = list(chain.from_iterable(items[at] for at in share))
            for name, pool in pools.items():
                seconds, logits = pool.submit(runtimes.timed, texts).result()
                results[name].rounds.append(seconds)
                results[name].logits.append(logits)
                results[name].latencies.append(
                    pool.submit(runtimes.timed, items[share[0]]).result()[0]
                )
        for name, pool in pools.items():
            results[name].megabytes = pool.submit(runtimes.peak_megabytes).result()
    return results


def matrix_peak() -> float:
    """Give the best fp32 operations a second that this machine reaches in a large product."""
    matrix, times = np.ones((2048, 2048), np.float32), []
    for _ in range(8):
        began = time.perf_counter()
        np.matmul(matrix, matrix)
        times.append(time.perf_counter() - began)
    return 2 * len(matrix) ** 3 / min(times)


def operations(bundle: Bundle, folder: Path, texts: Sequence[str]) -> int:
    """Count the products' operations that the texts need, without padding."""
    config = json.loads((folder / "config.json").read_bytes())
    tokenizer = (folder / "tokenizer.json").read_text(encoding="utf-8")
    rows = TextEncoder(tokenizer, bundle.manifest.model.max_tokens, 0).encode(texts)
    width, inner = config["hidden_size"], config["intermediate_size"]
    a_layer = sum(2 * len(row) * width * (4 * width + 2 * inner + 2 * len(row)) for row in rows)
    return int(a_layer * config["num_hidden_layers"])
