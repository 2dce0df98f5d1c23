"""Opening onnxruntime sessions, and knowing for sure what they run on."""

import logging
from importlib.metadata import distributions
from pathlib import Path
from typing import Literal

import onnxruntime
from onnxruntime.datasets import get_example

from plugin.errors import ModelError

Device = Literal["auto", "cpu", "cuda"]

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_FIX = (
    "Run `make gpu`, or `pip uninstall onnxruntime onnxruntime-gpu` and then `pip install "
    '"onnxruntime-gpu[cuda,cudnn]"`.'
)
_log = logging.getLogger(__name__)


def choose_provider(device: Device) -> str:
    if device == "cpu" or (problem := _cuda_problem()) is None:
        return CPU if device == "cpu" else CUDA
    if device == "cuda":
        raise ModelError(
            f"CUDA was asked for and is not active: {problem} Or set the device to cpu."
        )
    if CUDA in onnxruntime.get_available_providers() or _both_wheels():
        _log.warning("Using the CPU, because %s", problem)
    return CPU


def open_session(graph: Path | str, provider: str) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Idle inference threads would otherwise spin on the cores that the sync and the API need.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    providers = list(dict.fromkeys([provider, CPU]))
    undone = ["SkipLayerNormFusion"]  # see plugin.models.packing
    session = onnxruntime.InferenceSession(graph, options, providers, disabled_optimizers=undone)
    # onnxruntime falls back to the CPU with only a log line, at the start and after any error.
    session.disable_fallback()
    if session.get_providers()[0] != provider:
        raise ModelError("CUDA did not start. Check the driver and the memory with `nvidia-smi`.")
    return session


def _cuda_problem() -> str | None:
    if _both_wheels():
        return f"onnxruntime and onnxruntime-gpu are both installed, over each other. {_FIX}"
    if CUDA not in onnxruntime.get_available_providers():
        return f"onnxruntime-gpu is not installed. {_FIX}"
    onnxruntime.preload_dlls()
    try:
        open_session(get_example("sigmoid.onnx"), CUDA)
    except ModelError as error:
        return str(error)
    return None


def _both_wheels() -> bool:
    return all(any(distributions(name=name)) for name in ("onnxruntime", "onnxruntime-gpu"))
