"""Running a bundle's members on onnxruntime."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from plugin.errors import ModelError
from plugin.models.bundle import Bundle
from plugin.models.cache import prepared_folder
from plugin.models.manifest import TOKENIZER_FILE
from plugin.models.tokens import TextEncoder, length_sorted_batches

Device = Literal["auto", "cpu", "cuda"]

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_BATCH_TOKENS = {_CPU: 384, _CUDA: 16_384}
_log = logging.getLogger(__name__)


class Ensemble:
    def __init__(self, bundle: Bundle, device: Device, cache: Path | None = None) -> None:
        manifest, folder = bundle.manifest, prepared_folder(bundle, cache)
        tokenizer = (folder / TOKENIZER_FILE).read_text(encoding="utf-8")
        self.text = TextEncoder(tokenizer, manifest.model.max_tokens, manifest.pad_id)
        self._sessions = [_open_session(folder / member, device) for member in manifest.members]
        self.provider: str = self._sessions[0].get_providers()[0]

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Give members x texts x the graph's own output shape. `texts` must not be empty."""
        rows = self.text.encode(texts)
        batches = list(length_sorted_batches(rows, _BATCH_TOKENS[self.provider]))
        outputs = [self.run([rows[index] for index in batch]) for batch in batches]
        by_length: NDArray[np.float32] = np.concatenate(outputs, axis=1)
        return by_length[:, np.argsort(np.concatenate(batches))]

    def run(self, rows: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        """Run one batch of token ids through every member."""
        inputs = self.text.pad(rows)
        return np.stack([session.run(None, inputs)[0] for session in self._sessions])


def _open_session(graph: Path, device: Device) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    try_cuda = device != "cpu" and _CUDA in onnxruntime.get_available_providers()
    if try_cuda:
        onnxruntime.preload_dlls()
    options = onnxruntime.SessionOptions()
    # Idle inference threads would otherwise spin on the cores that the sync and the API need.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(graph, options, [_CUDA, _CPU] if try_cuda else [_CPU])
    # onnxruntime falls back to the CPU with only a log line, so ask what is really active.
    if session.get_providers()[0] != _CUDA:
        if device == "cuda":
            raise ModelError(
                "CUDA was asked for and is not active. Install onnxruntime-gpu in place of "
                "onnxruntime (`make gpu`) and check `nvidia-smi`, or set the device to cpu."
            )
        if try_cuda:
            _log.warning("onnxruntime-gpu is installed but CUDA did not start. Using the CPU.")
    return session
