"""Timing the runtimes in turns, so that a noisy machine slows them alike."""

import json
import timeit
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import InferenceSession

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


def matrix_peak(int8: bool) -> float:
    """Give the best operations a second that onnxruntime reaches here in one large product."""
    rows = np.ones((2048, 2048), np.uint8 if int8 else np.float32)
    weight = onnx.numpy_helper.from_array(rows.astype(np.int8) if int8 else rows, "weight")
    node = onnx.helper.make_node("MatMulInteger" if int8 else "MatMul", ["in", "weight"], ["out"])
    kind = onnx.helper.np_dtype_to_tensor_dtype(rows.dtype)
    given = onnx.helper.make_tensor_value_info("in", kind, rows.shape)
    graph = onnx.helper.make_graph([node], "peak", [given], [onnx.ValueInfoProto(name="out")])
    graph.initializer.append(weight)
    model = onnx.helper.make_model_gen_version(
        graph, opset_imports=[onnx.helper.make_opsetid("", 17)]
    )
    session = InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    times = timeit.repeat(lambda: session.run(None, {"in": rows}), number=1, repeat=20)
    return 2 * len(rows) ** 3 / min(times)


def operations(bundle: Bundle, folder: Path, texts: Sequence[str]) -> int:
    """Count the products' operations that the texts need, without padding."""
    config = json.loads((folder / "config.json").read_bytes())
    tokenizer = (folder / "tokenizer.json").read_text(encoding="utf-8")
    rows = TextEncoder(tokenizer, bundle.manifest.model.max_tokens, 0).encode(texts)
    width, inner = config["hidden_size"], config["intermediate_size"]
    a_layer = sum(2 * len(row) * width * (4 * width + 2 * inner + 2 * len(row)) for row in rows)
    return int(a_layer * config["num_hidden_layers"])
