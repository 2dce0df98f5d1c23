"""Rewriting a fused graph so that only attention works on padding."""

import numpy as np
import onnx

from plugin.models.rewriting import Rewrite, fused_layers


def pack(model: onnx.ModelProto) -> None:
    """Between the layers, tokens stand in one row. A graph that did not fuse is left alone."""
    if not (layers := fused_layers(model)):
        return
    rewrite = Rewrite(model, "packed")
    places, embedded = _Places(rewrite), rewrite.nodes[layers[0]].input[0]
    for at, node in enumerate(rewrite.nodes):
        if at == layers[0]:
            packed = places.packed(embedded)
        if at in layers:
            node.input[:] = [packed if name == embedded else name for name in node.input]
        if node.op_type == "Attention":
            _attend(rewrite, node, places)
        else:
            rewrite.keep(node)
        if at == layers[-1]:
            output, node.output[0] = node.output[0], "packed_states"
            places.padded(node.output[0], output)
    rewrite.finish()


class _Places:
    def __init__(self, rewrite: Rewrite) -> None:
        self._rewrite, add, constant = rewrite, rewrite.add, rewrite.constant
        self._first_axis = constant([0])
        self.mask = add("Cast", "attention_mask", to=onnx.TensorProto.INT32)
        flat = add("Reshape", "attention_mask", constant([-1]))
        self._real = add("NonZero", flat)
        # Padding repeats the token before it. The mask keeps it from counting.
        counted = add("Sub", add("CumSum", flat, constant(np.int64(0))), constant(np.int64(1)))
        self._tokens = add("Reshape", counted, add("Shape", "attention_mask"))

    def packed(self, padded: str, output: str = "") -> str:
        """From texts x length x width to 1 x tokens x width."""
        add = self._rewrite.add
        return add("Gather", add("Flatten", padded, axis=2), self._real, output=output)

    def padded(self, packed: str, output: str = "") -> str:
        add = self._rewrite.add
        return add("Gather", add("Squeeze", packed, self._first_axis), self._tokens, output=output)


def _attend(rewrite: Rewrite, node: onnx.NodeProto, places: _Places) -> None:
    states, weight, bias = node.input[:3]
    query, key, value = (
        places.padded(rewrite.add("MatMul", states, rewrite.constant(part)))
        for part in np.split(rewrite.value_of(weight), 3, axis=1)
    )
    heads = onnx.helper.get_node_attr_value(node, "num_heads")
    inputs = query, key, value, bias, places.mask
    mixed = rewrite.add("MultiHeadAttention", *inputs, fused=True, num_heads=heads)
    places.packed(mixed, node.output[0])
