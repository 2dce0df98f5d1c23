"""Measuring what int8 needs to know about a member: how large its channels get."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import save

from plugin.models.bundle import Bundle, peaks_file
from plugin.models.cache import prepared_folder
from plugin.models.providers import CPU, open_session
from plugin.models.quantising import smoothed_inputs
from plugin.models.tokens import TextEncoder

_TEXTS = 64


def write_peaks(bundle: Bundle, text: TextEncoder, texts: Sequence[str], cache: Path) -> None:
    rows = text.encode(texts[:: max(1, len(texts) // _TEXTS)])
    for member in bundle.manifest.members:
        graph = prepared_folder(bundle, cache, "fp32") / member
        model = onnx.load(graph, load_external_data=False)
        names = smoothed_inputs(model)
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
        onnx.save(model, opened_up := graph.with_suffix(".opened"))
        session = open_session(opened_up, CPU)
        seen = [np.abs(session.run(names, text.pad([row]))).max(axis=(1, 2)) for row in rows]
        peaks_file(bundle.folder / member).write_bytes(save({"peaks": np.max(seen, axis=0)}))
