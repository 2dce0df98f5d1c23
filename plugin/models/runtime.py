"""Running a bundle's members on onnxruntime."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plugin.errors import ModelError
from plugin.models.bundle import Bundle
from plugin.models.cache import precision_of, prepared_folder
from plugin.models.manifest import TOKENIZER_FILE
from plugin.models.providers import CPU, CUDA, Device, choose_provider, open_session
from plugin.models.tokens import TextEncoder, length_sorted_batches

_BATCH_TOKENS = {CPU: 1024, CUDA: 16_384}
_NO_MEMORY = re.compile(r"(?i)failed to allocate|out of memory|alloc_failed|bad_alloc")
_log = logging.getLogger(__name__)


class Ensemble:
    def __init__(self, bundle: Bundle, device: Device, cache: Path | None = None) -> None:
        self.provider = choose_provider(device)
        self.precision = precision_of(bundle, gpu=self.provider == CUDA)
        manifest, folder = bundle.manifest, prepared_folder(bundle, cache, self.precision)
        tokenizer = (folder / TOKENIZER_FILE).read_text(encoding="utf-8")
        self.text = TextEncoder(tokenizer, manifest.model.max_tokens, manifest.pad_id)
        self._sessions = [open_session(folder / name, self.provider) for name in manifest.members]
        self._batch_tokens = _BATCH_TOKENS[self.provider]

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Give members x texts x the graph's own output shape. `texts` must not be empty."""
        return self._in_batches(self.text.encode(texts))

    def run(self, rows: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        """Run one batch of token ids through every member."""
        inputs, outputs = self.text.pad(rows), []
        for session in self._sessions:
            binding = session.io_binding()
            for name, array in inputs.items():
                binding.bind_cpu_input(name, array)
            binding.bind_output("logits")
            session.run_with_iobinding(binding)
            outputs += binding.copy_outputs_to_cpu()
        return np.stack(outputs)

    def _in_batches(self, rows: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        batches = list(length_sorted_batches(rows, self._batch_tokens))
        outputs = [self._within_memory([rows[index] for index in batch]) for batch in batches]
        by_length: NDArray[np.float32] = np.concatenate(outputs, axis=1)
        return by_length[:, np.argsort(np.concatenate(batches))]

    def _within_memory(self, rows: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        try:
            return self.run(rows)
        except Exception as error:  # onnxruntime's errors share no narrower class
            if not _NO_MEMORY.search(str(error)):
                raise
            if len(rows) == 1:
                raise ModelError(
                    "There is not enough memory for one text. Free some, or use another device."
                ) from error
        self._batch_tokens = min(self._batch_tokens, len(rows) * max(map(len, rows)) // 2)
        _log.warning("Memory ran out, so batches now hold %d tokens.", self._batch_tokens)
        return self._in_batches(rows)
