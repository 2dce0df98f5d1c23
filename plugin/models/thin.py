"""Joining a thin bundle's graph to the published weights of its base encoder."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from pydantic import TypeAdapter
from safetensors import safe_open
from safetensors.numpy import load_file

from plugin.errors import ModelError
from plugin.models.bundle import checksum
from plugin.models.manifest import BaseEncoder, Frozen


class Source(Frozen):
    """A graph weight is `base + adapter.up @ adapter.down * scale`, transposed if so marked."""

    base: str
    transposed: bool
    adapter: str | None = None
    scale: float = 1.0


RECIPE = TypeAdapter(dict[str, Source])


def recipe_file(graph: Path) -> Path:
    return graph.with_suffix(".recipe.json")


def adapter_file(graph: Path) -> Path:
    return graph.with_suffix(".safetensors")


def locate(name: str, revision: str | None, filename: str) -> Path:
    """Find an encoder's file in its folder or the hub's local cache, or download it."""
    if Path(name).is_absolute():
        if not (Path(name) / filename).is_file():
            raise ModelError(f"The encoder folder {name} has no {filename}. Put it back.")
        return Path(name) / filename
    try:
        return Path(hf_hub_download(name, filename, revision=revision))
    except (OSError, ValueError) as error:
        raise ModelError(
            f"{filename} of {name} could not be downloaded from huggingface.co "
            f"({type(error).__name__}). Without a network, run `chairside prepare FOLDER` on a "
            "connected machine, copy FOLDER here, and set CHAIRSIDE_CACHE to it."
        ) from error


def base_file(base: BaseEncoder, filename: str) -> Path:
    path = locate(base.name, base.revision, filename)
    if checksum(path) != base.checksums[filename]:
        raise ModelError(
            f"{path} is not the file that this model was trained on: its checksum differs. "
            "Delete it and try again."
        )
    return path


def join(graph: Path, base_weights: Path) -> onnx.ModelProto:
    model = onnx.load(graph)
    recipe = RECIPE.validate_json(recipe_file(graph).read_bytes())
    adapters = load_file(adapter_file(graph))
    with safe_open(base_weights, "numpy") as base:
        for tensor in model.graph.initializer:
            if source := recipe.get(tensor.name):
                tensor.raw_data = _weight(source, base.get_tensor(source.base), adapters).tobytes()
    return model


def _weight(
    source: Source,
    base: NDArray[np.float32],
    adapters: Mapping[str, NDArray[np.float16]],
) -> NDArray[np.float32]:
    weight = base.astype(np.float32)
    if source.adapter:
        up, down = (
            adapters[f"{source.adapter}.{end}"].astype(np.float32) for end in ("up", "down")
        )
        weight += up @ down * source.scale
    return weight.T if source.transposed else weight
