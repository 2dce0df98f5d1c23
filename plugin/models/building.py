"""Writing a bundle's graphs in the form that they run in."""

import shutil
from pathlib import Path

import onnx
from rich.console import Console
from rich.progress import track
from safetensors.numpy import load_file

from plugin.models.bundle import Bundle, Precision, peaks_file
from plugin.models.fusion import fuse
from plugin.models.halving import halve
from plugin.models.manifest import BASE_WEIGHTS_FILE, TOKENIZER_FILE
from plugin.models.packing import pack
from plugin.models.quantising import quantise
from plugin.models.thin import base_file, join


def build(bundle: Bundle, precision: Precision, folder: Path) -> None:
    manifest, base = bundle.manifest, bundle.manifest.base
    tokenizer = base_file(base, TOKENIZER_FILE) if base else bundle.folder / TOKENIZER_FILE
    weights = base_file(base, BASE_WEIGHTS_FILE) if base else None
    shutil.copyfile(tokenizer, folder / TOKENIZER_FILE)
    label = f"Preparing the {manifest.model.kind} for first use"
    for member in track(manifest.members, label, console=Console(stderr=True)):
        graph = bundle.folder / member
        model = join(graph, weights) if weights else onnx.load(graph)
        model = fuse(model, manifest.attention_heads, manifest.hidden_size)
        (halve if precision == "fp16" else pack)(model)
        if precision == "int8":
            quantise(model, load_file(peaks_file(graph))["peaks"])
        # Weights in a file of their own are mapped into memory, so unused words cost none.
        onnx.save(model, folder / member, save_as_external_data=True, location=f"{member}.data")
