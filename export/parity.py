"""Checking a bundle, loaded the way it is served, against PyTorch."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from export.graph import Member
from plugin.errors import ModelError
from plugin.models.bundle import Bundle
from plugin.models.runtime import Ensemble
from plugin.models.tokens import TextEncoder
from training.encoder import as_batch

TOLERANCE = 1e-3
_SAMPLE = "We test the Method on 3 new tasks, but the paper's results are not clear."


def check_parity(
    bundle: Bundle, members: Sequence[Member], text: TextEncoder, cache: Path
) -> float:
    """Give the largest difference in logits, over single, padded and longest inputs."""
    served = Ensemble(bundle, "cpu", cache)
    longest = bundle.manifest.model.max_tokens
    chooser = random.Random(0)
    worst = 0.0
    for lengths in ([1], [longest], [5, 5], [2, 17, longest], range(1, 65, 4)):
        texts = [" ".join(chooser.choices(_SAMPLE.split(), k=length)) for length in lengths]
        with torch.no_grad():
            expected = [m(*as_batch(text, text.encode(texts), m)).numpy() for m in members]
        gap = float(np.abs(served.run(served.text.encode(texts)) - np.stack(expected)).max())
        if not gap <= TOLERANCE:
            raise ModelError(
                f"The ONNX graph and PyTorch disagree by {gap:.2g} on a batch of {len(texts)} "
                f"(allowed: {TOLERANCE:g}), so no bundle was written. "
                "Install the tested versions in constraints.txt and export again."
            )
        worst = max(worst, gap)
    return worst
