"""Choosing the texts, and setting out the results."""

import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Option

from benchmarks.inference import runtimes
from benchmarks.inference.peers import write_peers
from benchmarks.inference.race import matrix_peak, operations, race
from benchmarks.inference.runtimes import Logits, Opener
from plugin.models.bundle import DEFAULT_SCORER, DEFAULT_TAGGER, Bundle, open_bundle
from plugin.models.providers import CUDA, choose_provider
from plugin.records import TAGS
from plugin.text.paper import parts_of, passages_of
from training import options
from training.corpora.pragtag import labels_of, sentences_of
from training.corpora.scored import load_scored
from training.gamma.scorer.figures import share
from training.loop import say
from training.tables import table, written
from training.tagger.corpora import joined, load_corpora

_PIPELINE, _OPENVINO = "transformers pipeline, batch 8", "OpenVINO int8"
_CALIBRATION_TEXTS = 64
_HEADER = ["Runtime", "Texts a second", "Times the pipeline (range of rounds)", "Of its peak"]


def main(
    data: options.Data = Path("data"),
    reviews: Annotated[int, Option(min=0, help="Test reviews to tag.")] = 24,
    papers: Annotated[int, Option(min=0, help="Papers of papers/iclr_2022 to read.")] = 8,
) -> None:
    """Run the default models' weights through each runtime, on real reviews and papers."""
    os.environ |= {"CI": "true", "NNCF_CI": "1"}  # OpenVINO's tools send telemetry otherwise
    openers: dict[str, Opener] = {
        _PIPELINE: runtimes.pipeline,
        "PyTorch, sorted batches of 16": runtimes.pytorch,
        "Plain ONNX, the same": runtimes.plain_onnx,
        _OPENVINO: runtimes.openvino_int8,
        "Ours": runtimes.ours,
    }
    if not find_spec("nncf"):
        say('OpenVINO is left out. To have it: pip install ".[bench]"')
        del openers[_OPENVINO]
    if choose_provider("auto") == CUDA:
        openers["Ours, CUDA"] = runtimes.ours_on_cuda
    if reviews:
        _tagger(data, reviews, openers)
    if papers:
        bundle = open_bundle(DEFAULT_SCORER)
        scored = load_scored(sorted(data.glob("papers/iclr_2022*")))[: papers + 4]
        limit = bundle.manifest.model.max_tokens
        parts = (parts_of(entry.paper).items() for entry in scored)
        items = [[x for part in own for x in passages_of(*part, limit)] for own in parts]
        print(_compared(openers, bundle, items[4:], [*chain(*items[:4])], {}))


def _tagger(data: Path, count: int, openers: Mapping[str, Opener]) -> None:
    splits = joined(load_corpora(data, ()))
    test = splits.test[:: max(1, len(splits.test) // count)][:count]
    more: dict[str, Opener] = {
        "Ours, fp32": runtimes.ours_exact,
        "Five pipelines, as in the paper's tagger": runtimes.five_pipelines,
        "Default tagger": runtimes.cascade,
        "Fast tagger": runtimes.small_alone,
    }

    def accuracy(logits: Logits) -> str:
        return written(share(logits[:, : len(TAGS)].argmax(axis=1) == labels_of(test)))

    items, samples = [review.sentences for review in test], sentences_of(splits.validation)
    bundle = open_bundle(DEFAULT_TAGGER)
    print(_compared({**openers, **more}, bundle, items, samples, {"Accuracy": accuracy}))
    print(
        f"The commonest tag is {np.bincount(labels_of(test)).max() / len(labels_of(test)):.3f}.\n"
    )


def _compared(
    openers: Mapping[str, Opener],
    bundle: Bundle,
    items: Sequence[Sequence[str]],
    samples: Sequence[str],
    figures: Mapping[str, Callable[[Logits], str]],
) -> str:
    texts = [*chain(*items)]
    with tempfile.TemporaryDirectory() as scratch:
        folder, some = Path(scratch), samples[:: max(1, len(samples) // _CALIBRATION_TEXTS)]
        write_peers(bundle, folder, some, _OPENVINO in openers)
        results = race(openers, bundle, folder, items)
        work, peaks = operations(bundle, folder, texts), [matrix_peak(False), matrix_peak(True)]
    baseline, rows = results[_PIPELINE], []
    for name, result in results.items():
        seconds, logits = sum(result.rounds), np.concatenate(result.logits)
        ratios, same = np.divide(baseline.rounds, result.rounds), not name.endswith("tagger")
        gap = np.sqrt(np.square(logits - np.concatenate(baseline.logits)).mean())
        peak = peaks[name == _OPENVINO or (name == "Ours" and bundle.manifest.int8)]
        rows.append(
            [
                name,
                f"{len(texts) / seconds:.1f}",
                f"{sum(baseline.rounds) / seconds:.1f} ({ratios.min():.1f} to {ratios.max():.1f})",
                f"{work / seconds / peak:.0%}" * same,
                f"{np.median(result.latencies):.2f} s",
                f"{result.start_up:.1f} s",
                f"{result.megabytes:,} MB",
                f"{gap:.3f}" * same,
                *(figure(logits) for figure in figures.values()),
            ]
        )
    header = [*_HEADER, "One item", "Start-up", "Memory", "RMS gap in logits", *figures]
    reached = "{:.0f} in fp32 and {:.0f} in int8".format(*np.divide(peaks, 1e9))
    title = f"{bundle.manifest.version}: {len(texts)} texts. Peak billions a second: {reached}."
    return f"{title}\n\n{table(header, rows)}\n"
