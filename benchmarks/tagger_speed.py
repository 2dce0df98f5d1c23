"""The default tagger beside five roberta-base members in the transformers pipeline, in one run."""

import os
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnxruntime.quantization import quantize_dynamic
from transformers import pipeline

from plugin.command import run_function
from plugin.models.bundle import Bundle, checksum, open_tagger
from plugin.models.cache import prepared_folder
from plugin.models.manifest import MANIFEST_FILE, SMALL_FOLDER, TOKENIZER_FILE
from plugin.models.tagger import Tagger
from plugin.records import Sentence
from training import options
from training.corpora.pragtag import sentences_of
from training.tagger.corpora import joined, load_corpora

_MEMBERS = 5
_PIPELINE_READS_EVERY = 10


def main(data: options.Data = Path("data")) -> None:
    """Tag every fourth test review of both corpora, one review at a time."""
    reviews = joined(load_corpora(data, ())).test[::4]
    sentences = sentences_of(reviews)
    baseline = _pipeline_speed(sentences[::_PIPELINE_READS_EVERY])
    print(f"{len(sentences):,} sentences. Five members in the pipeline: {baseline:.1f} a second")
    with tempfile.TemporaryDirectory() as scratch:
        int8 = Path(scratch) / "int8"
        os.environ["CHAIRSIDE_CACHE"] = scratch
        _quantise(open_tagger(None, fast=False), int8)
        for name, fast in (("Default", False), ("Fast", True)):
            answers = []
            for precision, folder in (("fp32", None), ("int8", int8)):
                tagger, start = Tagger(folder, "cpu", fast), time.perf_counter()
                split = (list(map(Sentence, review.sentences)) for review in reviews)
                answers.append(np.array([t.tag for review in split for t in tagger.tag(review)]))
                speed = len(sentences) / (time.perf_counter() - start)
                print(
                    f"{name}, {precision}: {speed:.0f} a second, {speed / baseline:.0f} times the "
                    f"pipeline, {(answers[-1] != answers[0]).mean():.1%} of tags changed",
                    flush=True,
                )


def _pipeline_speed(sentences: Sequence[str]) -> float:
    """One untrained head stands in for all members: their weights do not change the time."""
    classify = pipeline("text-classification", "FacebookAI/roberta-base", device="cpu")
    classify(list(sentences[:8]), batch_size=8)
    start = time.perf_counter()
    for _ in range(_MEMBERS):
        classify(list(sentences), batch_size=8, truncation=True, max_length=128)
    return len(sentences) / (time.perf_counter() - start)


def _quantise(bundle: Bundle, target: Path) -> None:
    """Write a copy of the bundle with onnxruntime's dynamic int8."""
    prepared = prepared_folder(bundle)
    target.mkdir()
    shutil.copy(prepared / TOKENIZER_FILE, target)
    for member in bundle.manifest.members:
        quantize_dynamic(
            prepared / member,
            target / member,
            op_types_to_quantize=["MatMul", "Attention"],
            per_channel=True,
            reduce_range=True,  # without VNNI, full-range products saturate
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    checksums = {path.name: checksum(path) for path in target.iterdir()}
    manifest = bundle.manifest.model_copy(update={"base": None, "checksums": checksums})
    (target / MANIFEST_FILE).write_text(manifest.model_dump_json())
    if bundle.small:
        _quantise(bundle.small, target / SMALL_FOLDER)


if __name__ == "__main__":
    run_function(main, "python -m benchmarks.tagger_speed")
