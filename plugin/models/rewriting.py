"""Replacing the nodes of an ONNX graph, in order."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

FUSED_DOMAIN = "com.microsoft"


class Rewrite:
    """Go through `nodes`, `keep` or `add` what should stand in each one's place, and `finish`."""

    def __init__(self, model: onnx.ModelProto, prefix: str) -> None:
        self._graph = model.graph
        self.nodes = list(self._graph.node)
        self.weights = {tensor.name: tensor for tensor in self._graph.initializer}
        self._kept: list[onnx.NodeProto] = []
        self._names: Iterator[str] = (f"{prefix}_{number}" for number in count())

    def keep(self, node: onnx.NodeProto) -> None:
        self._kept.append(node)

    def add(
        self, kind: str, *inputs: str, output: str = "", fused: bool = False, **attributes: Any
    ) -> str:
        output, domain = output or next(self._names), FUSED_DOMAIN if fused else None
        self.keep(onnx.helper.make_node(kind, inputs, [output], domain=domain, **attributes))
        return output

    def constant(self, value: object) -> str:
        name = next(self._names)
        self._graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(value), name))
        return name

    def value_of(self, name: str) -> NDArray[Any]:
        return onnx.numpy_helper.to_array(self.weights[name])

    def finish(self) -> None:
        graph, used = self._graph, {name for node in self._kept for name in node.input}
        del graph.node[:]
        del graph.value_info[:]
        graph.node.extend(self._kept)
        for at in reversed(range(len(graph.initializer))):
            if graph.initializer[at].name not in used:
                del graph.initializer[at]


def last_layer_end(model: onnx.ModelProto) -> int:
    return max(at for at, node in enumerate(model.graph.node) if "LayerNorm" in node.op_type)


def fused_layers(model: onnx.ModelProto) -> range:
    """Give the places of the layers' nodes, or none if any attention was left unfused."""
    kinds = [node.op_type for node in model.graph.node]
    if "Attention" not in kinds or "Softmax" in kinds:
        return range(0)
    return range(kinds.index("Attention"), last_layer_end(model) + 1)
