"""Each way to run a model. It gets a process of its own, so its imports count as its start-up."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plugin.models.bundle import Bundle
from plugin.models.tokens import TextEncoder

Logits = NDArray[np.float32]
Runner = Callable[[Sequence[str]], Logits]
Opener = Callable[[Bundle, Path], Runner]

_SORTED_BATCH = 16
_opened: list[Runner] = []


def pipeline(bundle: Bundle, folder: Path) -> Runner:
    import transformers

    model, pooled = _torch_model(folder)
    model.forward = lambda **inputs: transformers.modeling_outputs.SequenceClassifierOutput(
        logits=pooled(inputs["input_ids"], inputs["attention_mask"])
    )
    model.config.id2label = {at: str(at) for at in range(64)}
    transformers.logging.set_verbosity(logging.CRITICAL)  # the class is unknown to it
    classify = transformers.pipeline("text-classification", model, tokenizer=str(folder), device=-1)
    options: dict[str, Any] = {"top_k": None, "function_to_apply": "none", "truncation": True}

    def run(texts: Sequence[str]) -> Logits:
        limit = bundle.manifest.model.max_tokens
        rows: Any = classify(list(texts), batch_size=8, max_length=limit, **options)
        return np.array(
            [[x["score"] for x in sorted(r, key=lambda x: int(x["label"]))] for r in rows]
        )

    return run


def five_pipelines(bundle: Bundle, folder: Path) -> Runner:
    """The members have the same weights, so this has an ensemble's cost and none of its gain."""
    members = [pipeline(bundle, folder) for _ in range(5)]
    return lambda texts: np.mean([member(texts) for member in members], axis=0)


def pytorch(bundle: Bundle, folder: Path) -> Runner:
    import torch

    _, pooled = _torch_model(folder)
    run = torch.inference_mode()(lambda batch: pooled(*map(torch.from_numpy, batch.values())))
    return _in_sorted_batches(bundle, folder, run)


def plain_onnx(bundle: Bundle, folder: Path) -> Runner:
    import onnxruntime

    session = onnxruntime.InferenceSession(
        folder / "plain.onnx", providers=["CPUExecutionProvider"]
    )
    return _in_sorted_batches(bundle, folder, lambda batch: session.run(None, batch)[0])


def openvino_int8(bundle: Bundle, folder: Path) -> Runner:
    import openvino

    model = openvino.Core().compile_model(folder / "openvino.xml", "CPU")
    return _in_sorted_batches(bundle, folder, lambda batch: model(batch)[0])


def ours(bundle: Bundle, folder: Path, device: Any = "cpu") -> Runner:
    from plugin.models.runtime import Ensemble

    ensemble = Ensemble(bundle, device)
    return lambda texts: ensemble.logits(texts)[0].reshape(len(texts), -1)


def ours_exact(bundle: Bundle, folder: Path) -> Runner:
    return ours(bundle.without_int8(), folder)


def cascade(bundle: Bundle, folder: Path, fast: bool = False) -> Runner:
    from plugin.models.tagger import Tagger

    tagger = Tagger(bundle.small if fast else bundle, "cpu")
    return lambda texts: tagger.logits(texts)[0] * tagger.spec.temperature


ours_on_cuda, small_alone = partial(ours, device="cuda"), partial(cascade, fast=True)


def start(opener: Opener, bundle: Bundle, folder: Path) -> float:
    began = time.perf_counter()
    _opened.append(opener(bundle, folder))
    _opened[0](["The first answer is part of the start."])
    return time.perf_counter() - began


def timed(texts: Sequence[str]) -> tuple[float, Logits]:
    began = time.perf_counter()
    logits = _opened[0](texts)
    return time.perf_counter() - began, logits


def peak_megabytes() -> int:
    """Linux only. `getrusage` would count the process that this one was started from."""
    status = Path("/proc/self/status").read_text().split()
    return int(status[status.index("VmHWM:") + 1]) // 1024


def _torch_model(folder: Path) -> tuple[Any, Callable[[Any, Any], Any]]:
    from safetensors.torch import load_file
    from transformers import AutoModel

    model, head = AutoModel.from_pretrained(folder).eval(), load_file(folder / "head.safetensors")
    forward = model.forward

    def pooled(ids: Any, mask: Any) -> Any:
        states = forward(ids, attention_mask=mask)[0] * mask[..., None]
        return (states.sum(dim=1) / mask.sum(dim=1, keepdim=True)) @ head["weight"].T + head["bias"]

    return model, pooled


def _in_sorted_batches(bundle: Bundle, folder: Path, run: Callable[[Any], Any]) -> Runner:
    manifest, tokenizer = bundle.manifest, (folder / "tokenizer.json").read_text(encoding="utf-8")
    text = TextEncoder(tokenizer, manifest.model.max_tokens, manifest.pad_id)

    def logits(texts: Sequence[str]) -> Logits:
        rows = text.encode(texts)
        order = np.argsort([len(row) for row in rows])
        batches = (order[at : at + _SORTED_BATCH] for at in range(0, len(rows), _SORTED_BATCH))
        found = [np.array(run(text.pad([rows[at] for at in batch]))) for batch in batches]
        in_order: Logits = np.concatenate(found)[np.argsort(order)]
        return in_order

    return logits
