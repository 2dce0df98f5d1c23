"""Taking the base encoder's weights out of a graph, leaving a recipe that puts them back."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from export.adapters import Adapter
from plugin.models.bundle import checksum
from plugin.models.manifest import BASE_WEIGHTS_FILE, TOKENIZER_FILE, BaseEncoder
from plugin.models.thin import RECIPE, Source, adapter_file, locate, recipe_file
from training.encoder import EncoderSpec


def published_encoder(encoder: EncoderSpec) -> BaseEncoder:
    checksums = {
        name: checksum(locate(encoder.name, encoder.revision, name))
        for name in (BASE_WEIGHTS_FILE, TOKENIZER_FILE)
    }
    return BaseEncoder(name=encoder.name, revision=encoder.revision, checksums=checksums)


def strip_base_weights(graph: Path, base_weights: Path, adapters: Sequence[Adapter]) -> None:
    """The exporter renames and transposes weights, so they are recognised by their values."""
    base = {name: weight.astype(np.float32) for name, weight in load_file(base_weights).items()}
    base_names = {_identity(weight): name for name, weight in base.items()}
    sources: dict[bytes, Source] = {}
    for transposed in (True, False):
        for name, weight in base.items():
            sources[_identity(weight, transposed)] = Source(base=name, transposed=transposed)
        for adapter in adapters:
            sources[_identity(adapter.merged, transposed)] = Source(
                base=base_names[_identity(adapter.base)],
                transposed=transposed,
                adapter=adapter.name,
                scale=adapter.scale,
            )

    model, recipe = onnx.load(graph), {}
    for tensor in model.graph.initializer:
        if source := sources.get(_identity(onnx.numpy_helper.to_array(tensor))):
            recipe[tensor.name] = source
            tensor.ClearField("raw_data")
    onnx.save(model, graph)
    recipe_file(graph).write_bytes(RECIPE.dump_json(recipe, exclude_defaults=True))
    ups = {f"{adapter.name}.up": adapter.up for adapter in adapters}
    downs = {f"{adapter.name}.down": adapter.down for adapter in adapters}
    adapter_file(graph).write_bytes(save(ups | downs))


def _identity(weight: NDArray[Any], transposed: bool = False) -> bytes:
    laid_out = weight.T if transposed else weight
    return hashlib.sha256(str(laid_out.shape).encode() + laid_out.tobytes()).digest()
