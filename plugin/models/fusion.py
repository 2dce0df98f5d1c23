"""Fusing a transformer graph's attention, normalisation and activation into single nodes."""

import logging

import onnx
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.onnx_model_bert import BertOnnxModel

from plugin.models.rewriting import FUSED_DOMAIN

_log = logging.getLogger(__name__)


def fuse(model: onnx.ModelProto, attention_heads: int, hidden_size: int) -> onnx.ModelProto:
    """The result holds nothing specific to this processor, so it can be copied elsewhere."""
    graph = BertOnnxModel(model, attention_heads, hidden_size)
    options = FusionOptions("bert")
    options.enable_shape_inference = False  # it keeps several copies of the weights
    logging.getLogger("fusion_skiplayernorm").setLevel(logging.ERROR)  # it would warn of that
    graph.optimize(options)
    graph.topological_sort()
    fused: onnx.ModelProto = graph.model
    if all(opset.domain != FUSED_DOMAIN for opset in fused.opset_import):
        fused.opset_import.add(domain=FUSED_DOMAIN, version=1)  # ONNX's own tools insist on it
    # Fusion matches patterns, and says nothing when one does not match.
    if left := sum(node.op_type == "Softmax" for node in fused.graph.node):
        _log.warning("%d attention layers could not be fused, so this model runs slower.", left)
    return fused
