"""Turning a graph's weight products to int8, with a scale for each token.

Plain dynamic int8 has one scale for a whole batch, so a text's result would depend on the others.
"""

from dataclasses import dataclass

import numpy as np
import onnx
from numpy.typing import NDArray

from plugin.models.rewriting import Rewrite, last_layer_end

# Without VNNI, the processor adds two products in 16 bits. Larger weights could saturate that.
_LARGEST_WEIGHT = 64
_LEAST_GELU = 0.17
_GELU_ZERO = 16
_SMOOTHING = 0.5
_TINY = 1e-12


@dataclass(frozen=True)
class _Rows:
    """`(bytes - zero) * step * sizes` gives the input back."""

    bytes: str
    step: str
    zero: str
    sizes: str


def smoothed_inputs(model: onnx.ModelProto) -> list[str]:
    """Of a layer's four inputs to products, the first and the third come from a normalisation."""
    return list(_products(model))[::2]


def quantise(model: onnx.ModelProto, seen: NDArray[np.float32]) -> None:
    """`seen` has, for each of the smoothed inputs, the largest size of each channel.

    A few channels are far larger than the rest, and would leave those hardly any of the 8 bits.
    So they are shrunk, and their weights grown to match (SmoothQuant, Xiao et al. 2023).
    """
    rewrite, groups = Rewrite(model, "int8"), _products(model)
    peaks = dict(zip(smoothed_inputs(model), seen, strict=True))
    after_gelu = {node.output[0] for node in rewrite.nodes if node.op_type.endswith("Gelu")}
    replaced = {node.output[0] for group in groups.values() for node in group}
    for node in rewrite.nodes:
        if node.output[0] not in replaced:
            rewrite.keep(node)
        elif group := groups.pop(source := node.input[0], None):
            weights = [rewrite.value_of(product.input[1]) for product in group]
            if source in peaks:
                shrink = np.maximum(peaks[source] / np.median(peaks[source]), 1) ** _SMOOTHING
                weights = [weight * shrink[:, None] for weight in weights]
                source = rewrite.add("Mul", source, rewrite.constant(1 / shrink))
            rows = _by_row(rewrite, source, source in after_gelu)
            for product, weight in zip(group, weights, strict=True):
                small, steps = (rewrite.constant(part) for part in _by_column(weight))
                inputs = rows.bytes, small, rows.step, steps, rows.zero
                unscaled = rewrite.add("MatMulIntegerToFloat", *inputs, fused=True)
                rewrite.add("Mul", unscaled, rows.sizes, output=product.output[0])
    rewrite.finish()


def _products(model: onnx.ModelProto) -> dict[str, list[onnx.NodeProto]]:
    """Give the layers' products by their input. The head comes after them, and stays as it is."""
    nodes, weights = model.graph.node, {tensor.name for tensor in model.graph.initializer}
    found: dict[str, list[onnx.NodeProto]] = {}
    for node in nodes[: last_layer_end(model)]:
        if node.op_type == "MatMul" and node.input[1] in weights:
            found.setdefault(node.input[0], []).append(node)
    return found


def _by_row(rewrite: Rewrite, source: str, after_gelu: bool) -> _Rows:
    """GELU is never far below zero, so nearly all the range can go to the other side."""
    add, constant = rewrite.add, rewrite.constant
    zero = _GELU_ZERO if after_gelu else 128
    if after_gelu:
        below = [constant(np.float32(_LEAST_GELU * (255 - zero) / zero))]
    else:
        below = [add("Neg", add("ReduceMin", source, axes=[-1])), constant(np.float32(_TINY))]
    sizes = add("Max", add("ReduceMax", source, axes=[-1]), *below)
    scaled = add("Mul", source, add("Reciprocal", sizes))
    step, zero_name = constant(np.float32(1 / (255 - zero))), constant(np.uint8(zero))
    return _Rows(add("QuantizeLinear", scaled, step, zero_name), step, zero_name, sizes)


def _by_column(weight: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    steps = np.maximum(np.abs(weight).max(axis=0), _TINY) / _LARGEST_WEIGHT
    return np.rint(weight / steps).astype(np.int8), steps
