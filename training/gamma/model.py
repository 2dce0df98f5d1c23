"""Γ-Trans: an encoder run twice, clean and corrupted, with a denoising cost on its top layer.

Equation numbers are those of the paper. docs/training.md gives our reading where it is unclear.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch import Tensor, nn
from torch.nn.functional import batch_norm, cross_entropy

from training.encoder import PooledEncoder

NO_LABEL = -100
_CLASSES = 2


def normalise_batch(values: Tensor) -> Tensor:
    """N_B by this batch's statistics, leaving the running ones alone."""
    return batch_norm(values, None, None, training=True)


class Denoiser(nn.Module):
    """The function g of Rasmus et al. (2015): (z̃ - μ(u)) v(u) + μ(u), unit by unit."""

    def __init__(self, width: int) -> None:
        super().__init__()
        # g starts as the identity. Starting at zero, as Rasmus does, leaves N_B(ẑ) undefined.
        self.mean = nn.Parameter(torch.tensor([[0.0], [1.0], [0.0], [0.0], [0.0]]).repeat(1, width))
        self.gain = nn.Parameter(torch.tensor([[0.0], [1.0], [0.0], [0.0], [1.0]]).repeat(1, width))

    def forward(self, noisy_z: Tensor, u: Tensor) -> Tensor:
        mean, gain = (
            a[0] * torch.sigmoid(a[1] * u + a[2]) + a[3] * u + a[4] for a in (self.mean, self.gain)
        )
        return (noisy_z - mean) * gain + mean


class GammaTrans(nn.Module):
    """All aspects share the encoder; each has a low and a high class."""

    def __init__(self, encoder: PooledEncoder, aspects: int) -> None:
        super().__init__()
        width = aspects * _CLASSES
        self.aspects = aspects
        self.encoder = encoder
        self.project = nn.Linear(encoder.width, width, bias=False)
        self.norm = nn.BatchNorm1d(width, affine=False)
        self.beta = nn.Parameter(torch.zeros(width))
        self.gamma = nn.Parameter(torch.ones(width))
        self.denoiser = Denoiser(width)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """Give the clean path's logits, papers x aspects x classes. This is what is exported."""
        return self._logits(self.clean_z(input_ids, attention_mask))

    def clean_z(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """Equation 1. Only this path moves the running statistics that inference uses."""
        z: Tensor = self.norm(self.project(self.encoder(input_ids, attention_mask)))
        return z

    def corrupted_z(self, input_ids: Tensor, attention_mask: Tensor, noise: float) -> Tensor:
        """Equation 2."""
        with self._noisy_layers(noise):
            z = normalise_batch(self.project(self.encoder(input_ids, attention_mask)))
        return z + noise * torch.randn_like(z)

    def costs(
        self, input_ids: Tensor, attention_mask: Tensor, targets: Tensor, noise: float
    ) -> tuple[Tensor, Tensor]:
        """Give C_s and C_d / λ (equations 3 to 5). Unlabelled papers have NO_LABEL throughout."""
        with torch.no_grad():
            z = self.clean_z(input_ids, attention_mask)
        noisy_z = self.corrupted_z(input_ids, attention_mask, noise)
        logits = self._logits(noisy_z)
        surprise = cross_entropy(
            logits.flatten(0, 1), targets.flatten(), ignore_index=NO_LABEL, reduction="sum"
        )
        supervised = surprise / (targets != NO_LABEL).sum().clamp(min=1)
        u = normalise_batch(logits.softmax(dim=-1).flatten(1))
        denoised = normalise_batch(self.denoiser(noisy_z, u))
        return supervised, (z - denoised).square().mean()

    def _logits(self, z: Tensor) -> Tensor:
        return (self.gamma * (z + self.beta)).reshape(-1, self.aspects, _CLASSES)

    @contextmanager
    def _noisy_layers(self, noise: float) -> Iterator[None]:
        def corrupt(_module: nn.Module, _inputs: object, output: Tensor | tuple[Tensor]) -> object:
            if isinstance(output, tuple):
                return (output[0] + noise * torch.randn_like(output[0]), *output[1:])
            return output + noise * torch.randn_like(output)

        transformer = self.encoder.transformer
        with ExitStack() as hooks:
            for module in (transformer.embeddings, *transformer.encoder.layer):
                hooks.enter_context(module.register_forward_hook(corrupt))
            yield
