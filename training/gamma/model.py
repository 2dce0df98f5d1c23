"""Γ-Trans: an encoder run twice, clean and corrupted, with a denoising cost on its top layer.

Equation numbers are those of the paper. docs/gamma.md gives our reading where it is unclear.
"""

import torch
from torch import Tensor, nn

from training.encoder import PooledEncoder
from training.gamma.parts import Denoiser, RunningNorm, normalise_batch, supervised_cost

_CLASSES = 2
_QUIET_GAIN, _QUIET_WEIGHT = 0.2, 0.1


class GammaTrans(nn.Module):
    """All aspects share the encoder; each has a low and a high class.

    Scores are mostly noise, so a head that starts loud spends a short run on growing `quiet`.
    """

    def __init__(self, encoder: PooledEncoder, aspects: int, quiet: bool = False) -> None:
        super().__init__()
        width = aspects * _CLASSES
        self.aspects = aspects
        self.encoder = encoder
        self.project = nn.Linear(encoder.width, width, bias=False)
        self.norm = RunningNorm(width)
        self.beta = nn.Parameter(torch.zeros(width))
        self.gamma = nn.Parameter(torch.ones(width))
        self.denoiser = Denoiser(width)
        if quiet:
            self.gamma.data *= _QUIET_GAIN
            self.project.weight.data *= _QUIET_WEIGHT
        for module in encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0  # it would corrupt the clean path

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """Give the clean path's logits, papers x aspects x classes. This is what is exported."""
        return self._logits(self.clean_z(input_ids, attention_mask))

    def clean_z(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """Equation 1. Only this path moves the running statistics that inference uses."""
        z: Tensor = self.norm(self._projected(self.encoder(input_ids, attention_mask)))
        return z

    def corrupted_z(self, input_ids: Tensor, attention_mask: Tensor, noise: float) -> Tensor:
        """Equation 2."""
        z = normalise_batch(self._projected(self.encoder(input_ids, attention_mask, noise)))
        return z + noise * torch.randn_like(z)

    def costs(
        self, input_ids: Tensor, attention_mask: Tensor, targets: Tensor, noise: float
    ) -> tuple[Tensor, Tensor]:
        """Give C_s and C_d / λ (equations 3 to 5). Unlabelled papers have NaN for each target."""
        with torch.no_grad():
            z = self.clean_z(input_ids, attention_mask)
        noisy_z = self.corrupted_z(input_ids, attention_mask, noise)
        logits = self._logits(noisy_z)
        u = normalise_batch(logits.softmax(dim=-1).flatten(1))
        denoised = normalise_batch(self.denoiser(noisy_z, u))
        return supervised_cost(logits, targets), (z - denoised).square().mean()

    def supervised_only(
        self, input_ids: Tensor, attention_mask: Tensor, targets: Tensor, noise: float
    ) -> Tensor:
        """Give C_s without the clean path, so the running statistics stay as they are."""
        noisy_z = self.corrupted_z(input_ids, attention_mask, noise)
        return supervised_cost(self._logits(noisy_z), targets)

    def _projected(self, pooled: Tensor) -> Tensor:
        # Papers differ little here and N_B magnifies it, so 16 bits would not do.
        with torch.autocast(pooled.device.type, enabled=False):
            projected: Tensor = self.project(pooled.float())
        return projected

    def _logits(self, z: Tensor) -> Tensor:
        return (self.gamma * (z + self.beta)).reshape(-1, self.aspects, _CLASSES)
