"""Folding a member's adapters into its weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from peft.tuners.lora import LoraLayer
from torch import nn


@dataclass(frozen=True)
class Adapter:
    """`merged == base + up @ down * scale`"""

    name: str
    base: NDArray[np.float32]
    merged: NDArray[np.float32]
    up: NDArray[np.float16]
    down: NDArray[np.float16]
    scale: float


def merge_adapters(model: nn.Module) -> list[Adapter]:
    adapters = []
    for name, layer in model.named_modules():
        if isinstance(layer, LoraLayer):
            base = layer.weight.detach().numpy().copy()
            layer.merge()
            up, down = (
                end["default"].get_parameter("weight").detach().half().numpy()
                for end in (layer.lora_B, layer.lora_A)
            )
            merged = layer.weight.detach().numpy()
            adapters.append(Adapter(name, base, merged, up, down, layer.scaling["default"]))
    return adapters
