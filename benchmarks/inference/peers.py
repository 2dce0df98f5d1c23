"""Writing a thin bundle's model in the forms that the other runtimes read."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx.reference import ReferenceEvaluator
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

from export.graph import write_graph
from plugin.errors import InputError
from plugin.models.bundle import Bundle
from plugin.models.thin import RECIPE, adapter_file, recipe_file
from training.encoder import EncoderSpec, PooledEncoder
from training.pragtag.model import SentenceClassifier


def write_peers(bundle: Bundle, folder: Path, samples: Sequence[str], openvino: bool) -> None:
    if not (base := bundle.manifest.base):
        raise InputError(f"{bundle.folder} is not a thin bundle. Export it with --thin.")
    graph = bundle.folder / bundle.manifest.members[0]
    model = AutoModel.from_pretrained(base.name, revision=base.revision)
    weights, adapters = model.state_dict(), load_file(adapter_file(graph))
    for source in RECIPE.validate_json(recipe_file(graph).read_bytes()).values():
        if source.adapter:
            up, down = (adapters[f"{source.adapter}.{end}"].float() for end in ("up", "down"))
            weights[source.base.removeprefix(f"{model.base_model_prefix}.")] += (
                up @ down * source.scale
            )
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(base.name, revision=base.revision).save_pretrained(folder)  # type: ignore[no-untyped-call]
    answers = torch.tensor(_head_answers(graph, bundle.manifest.hidden_size))
    head = {"weight": (answers[1:] - answers[0]).T.contiguous(), "bias": answers[0].clone()}
    save_file(head, folder / "head.safetensors")
    spec = EncoderSpec(name=str(folder), revision=None, rank=0)
    member = SentenceClassifier(PooledEncoder(spec), len(head["bias"])).eval()
    member.head.load_state_dict(head)
    write_graph(member, folder / "plain.onnx")
    if openvino:
        text = spec.text_encoder(bundle.manifest.model.max_tokens)
        _write_openvino(folder, [text.pad([row]) for row in text.encode(samples)])


def _head_answers(graph: Path, width: int) -> NDArray[np.float32]:
    """Either head is affine, so its answers to zero and to each unit vector say all about it."""
    model = onnx.load(graph)
    nodes = list(model.graph.node)
    pooling = max(at for at, node in enumerate(nodes) if node.name == "/encoder/Div")
    pooled = onnx.helper.make_tensor_value_info(nodes[pooling].output[0], 1, None)
    own = [tensor for tensor in model.graph.initializer if tensor.raw_data]
    head = onnx.helper.make_graph(nodes[pooling + 1 :], "head", [pooled], model.graph.output, own)
    evaluator = ReferenceEvaluator(onnx.helper.make_model(head, opset_imports=model.opset_import))
    [logits] = evaluator.run(None, {pooled.name: np.eye(width + 1, width, -1, np.float32)})
    return np.reshape(logits, (width + 1, -1))


def _write_openvino(folder: Path, samples: list[dict[str, NDArray[np.int64]]]) -> None:
    import nncf
    import openvino

    model = openvino.Core().read_model(folder / "plain.onnx")
    kind, data = nncf.ModelType.TRANSFORMER, nncf.Dataset(samples)
    quantised = nncf.quantize(model, data, model_type=kind, subset_size=len(samples))
    openvino.save_model(quantised, folder / "openvino.xml", compress_to_fp16=False)
