"""A PyTorch member as an ONNX graph, through optimum."""

import warnings
from pathlib import Path

from optimum.exporters.onnx.config import TextEncoderOnnxConfig
from optimum.exporters.onnx.convert import export_pytorch
from optimum.utils import NormalizedTextConfig
from torch.jit._trace import TracerWarning

from training.gamma.model import GammaTrans
from training.pragtag.model import SentenceClassifier

Member = SentenceClassifier | GammaTrans
_OPSET = 17


class _MemberConfig(TextEncoderOnnxConfig):  # type: ignore[misc]
    NORMALIZED_CONFIG_CLASS = NormalizedTextConfig

    @property
    def inputs(self) -> dict[str, dict[int, str]]:
        axes = {0: "batch_size", 1: "sequence_length"}
        return {"input_ids": axes, "attention_mask": axes}

    @property
    def outputs(self) -> dict[str, dict[int, str]]:
        return {"logits": {0: "batch_size"}}


def write_graph(member: Member, path: Path) -> None:
    config = member.encoder.transformer.config
    member.config = config  # optimum expects a transformers model
    with warnings.catch_warnings():
        # The parity check is what shows that the trace holds for other shapes.
        warnings.simplefilter("ignore", TracerWarning)
        export_pytorch(member, _MemberConfig(config, task="text-classification"), _OPSET, path)
