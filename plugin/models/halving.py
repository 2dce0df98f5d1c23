"""Turning a fused graph's layers to fp16, for a GPU."""

import numpy as np
import onnx

from plugin.models.rewriting import Rewrite, fused_layers

_OF_A_LAYER = ("Attention", "MatMul", "Add", "SkipLayerNormalization", "BiasGelu")


def halve(model: onnx.ModelProto) -> None:
    """Embeddings and head keep 32 bits: Γ-Trans magnifies small differences between papers."""
    if not (layers := fused_layers(model)):
        return
    rewrite = Rewrite(model, "fp16")
    embedded, halved = rewrite.nodes[layers[0]].input[0], {}
    for at, node in enumerate(rewrite.nodes):
        if at == layers[0]:
            halved[embedded] = rewrite.add("Cast", embedded, to=onnx.TensorProto.FLOAT16)
        if at in layers and node.op_type in _OF_A_LAYER:
            for name in (rewrite.weights.keys() & node.input) - halved.keys():
                halved[name] = rewrite.constant(rewrite.value_of(name).astype(np.float16))
            node.input[:] = [halved.get(name, name) for name in node.input]
        rewrite.keep(node)
        if at == layers[-1]:
            output, node.output[0] = node.output[0], "fp16_states"
            rewrite.add("Cast", node.output[0], to=onnx.TensorProto.FLOAT, output=output)
    rewrite.finish()
