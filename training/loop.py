"""A seeded training loop that resumes where it was killed, and batched prediction."""

import hashlib
import json
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from rich.console import Console
from rich.markup import escape
from rich.progress import track
from safetensors.torch import load_file, save
from torch import Tensor, nn

from plugin.models.tokens import TextEncoder, length_sorted_batches
from training.checkpoint import trained_tensors
from training.encoder import as_batch
from training.quick_linear import short_products

SAVE_SECONDS = 30.0
_WARM_UP_SHARE = 0.1
_PREDICTION_BATCH_TOKENS = 2048
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Run:
    """Without a state file it is a brief run, which saves nothing and shows no progress."""

    name: str
    steps: int
    learning_rate: float
    seed: int
    state_file: Path | None
    mixed_precision: bool = False


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def state_file(out: Path, *everything_that_shapes_the_run: object) -> Path:
    """Name a run's state after its settings and data, so that a changed run starts afresh."""
    digest = hashlib.sha256(json.dumps(everything_that_shapes_the_run, default=repr).encode())
    return out / "state" / f"{digest.hexdigest()[:16]}.safetensors"


def write_whole(path: Path, content: bytes) -> None:
    """A kill leaves the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(content)
    partial.replace(path)


def cached_array(path: Path, make: Callable[[], NDArray[np.float32]]) -> NDArray[np.float32]:
    if not path.exists():
        write_whole(path, save({"logits": torch.from_numpy(make()).contiguous()}))
    return load_file(path)["logits"].numpy()


def fit(
    model: nn.Module,
    loss_at: Callable[[int], Tensor],
    run: Run,
    after_step: Callable[[int], None] = lambda done: None,
) -> None:
    """Minimise `loss_at(step)` with AdamW, a linear warm-up and a linear decay."""
    model.to(device()).train()
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(parameters, lr=run.learning_rate, weight_decay=0.01)
    state = run.state_file
    done = _restore(model, optimiser, state) if state and state.exists() else 0
    warm_up = max(1, round(_WARM_UP_SHARE * run.steps))
    saved_at = time.monotonic()
    for step in shown(range(done, run.steps), run.name if state else ""):
        # Noise and dropout depend on the step alone, so a resumed run equals an unbroken one.
        torch.manual_seed(run.seed * 1_000_003 + step)
        factor = min((step + 1) / warm_up, (run.steps - step) / max(1, run.steps - warm_up))
        optimiser.param_groups[0]["lr"] = run.learning_rate * factor
        optimiser.zero_grad()
        with short_products():
            # A cached copy of a weight, if first made without a gradient, would never be trained.
            with torch.autocast(device(), torch.bfloat16, run.mixed_precision, cache_enabled=False):
                loss = loss_at(step)
            torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        after_step(step + 1)
        if step + 1 == run.steps:
            optimiser.state.clear()  # two thirds of the file, and of no further use
        if state and (step + 1 == run.steps or time.monotonic() - saved_at >= SAVE_SECONDS):
            _save(model, optimiser, step + 1, state)
            saved_at = time.monotonic()
            if not sys.stderr.isatty():  # a log file shows no moving bar
                say(f"{run.name}: step {step + 1} of {run.steps}")
    # Checkpoints store fp16. Rounding here makes every figure one of the weights as shipped.
    for tensor in trained_tensors(model).values():
        tensor.copy_(tensor.half())
    model.eval()


def predict(
    model: nn.Module, text: TextEncoder, texts: Sequence[str], name: str = "Predicting"
) -> NDArray[np.float32]:
    rows = text.encode(texts)
    logits: dict[int, NDArray[np.float32]] = {}
    with torch.no_grad():
        for batch in shown(list(length_sorted_batches(rows, _PREDICTION_BATCH_TOKENS)), name):
            output = model(*as_batch(text, [rows[index] for index in batch], model))
            logits.update(zip(batch, output.cpu().numpy(), strict=True))
    return np.stack([logits[index] for index in range(len(rows))])


def shown(items: Sequence[_Item], name: str) -> Iterable[_Item]:
    return track(items, escape(name), console=Console(stderr=True)) if items and name else items


def _save(model: nn.Module, optimiser: torch.optim.Optimizer, done: int, path: Path) -> None:
    tensors = {f"model/{name}": tensor for name, tensor in trained_tensors(model).items()}
    for index, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{index}/{name}": value for name, value in moments.items()}
    write_whole(path, save({**tensors, "done": torch.tensor(done)}))


def _restore(model: nn.Module, optimiser: torch.optim.Optimizer, path: Path) -> int:
    saved = load_file(path)
    for name, tensor in trained_tensors(model).items():
        tensor.copy_(saved[f"model/{name}"])
    state = optimiser.state_dict()
    for key, value in saved.items():
        if key.startswith("optimiser/"):
            _, index, name = key.split("/")
            state["state"].setdefault(int(index), {})[name] = value
    optimiser.load_state_dict(state)
    return int(saved["done"])
