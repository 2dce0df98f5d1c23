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
        if at == layers[-1]:
            output, node.output[0] = node.output[0], "packed_states"
        if node.op_type == "Attention":
            _attend(rewrite, node, places)
        elif node.op_type == "SkipLayerNormalization":
            _normalise(rewrite, node)
        else:
            rewrite.keep(node)
        if at == layers[-1]:
            places.padded(node.output[0], output)
    rewrite.finish()


class _Places:
    def __init__(self, rewrite: Rewrite) -> None:
        self._rewrite, add, constant = rewrite, rewrite.add, rewrite.constant
        self._first_axis = constant([0])
        real = add("Cast", "attention_mask", to=onnx.TensorProto.BOOL)
        penalties = add("Where", real, constant(np.float32(0)), constant(np.float32(-1e30)))
        self.penalties = add("Unsqueeze", penalties, constant([1, 2]))
        flat = add("Reshape", "attention_mask", constant([-1]))
        self._real = add("NonZero", flat)
        # Padding repeats the token before it. Its penalty keeps it from counting.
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
    """On a CPU these plain steps are quicker than onnxruntime's attention with a mask."""
    add, constant, states = rewrite.add, rewrite.constant, node.input[0]
    weights, biases = (np.split(rewrite.value_of(name), 3, axis=-1) for name in node.input[1:3])
    heads = onnx.helper.get_node_attr_value(node, "num_heads")
    scale = (len(biases[0]) / heads) ** -0.5

    def by_head(packed: str, order: list[int]) -> str:
        split = add("Reshape", places.padded(packed), constant([0, 0, heads, -1]))
        return add("Transpose", split, perm=order)

    query, key, value = (
        add("MatMul", states, constant(weight)) for weight in (weights[0] * scale, *weights[1:])
    )
    # The keys' bias would add the same to all of a token's scores, which changes nothing.
    query = by_head(add("Add", query, constant(biases[0] * scale)), [0, 2, 1, 3])
    value = by_head(add("Add", value, constant(biases[2])), [0, 2, 1, 3])
    scores = add("Add", add("MatMul", query, by_head(key, [0, 2, 3, 1])), places.penalties)
    mixed = add("Transpose", add("MatMul", add("Softmax", scores), value), perm=[0, 2, 1, 3])
    places.packed(mixed, node.output[0])


def _normalise(rewrite: Rewrite, node: onnx.NodeProto) -> None:
    """On a CPU the fused node takes five times as long as its parts."""
    states, skipped, gain, shift, *bias = node.input
    for term in (*bias, skipped):
        states = rewrite.add("Add", states, term)
    epsilon = onnx.helper.get_node_attr_value(node, "epsilon")
    rewrite.add("LayerNormalization", states, gain, shift, output=node.output[0], epsilon=epsilon)
