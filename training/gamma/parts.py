"""What Γ-Trans shares with the ladder networks that it is compared with."""

import torch
from torch import Tensor, nn
from torch.nn.functional import batch_norm, binary_cross_entropy_with_logits

_MOMENTUM = 0.1


def normalise_batch(values: Tensor) -> Tensor:
    """N_B by this batch's statistics, leaving the running ones alone."""
    return batch_norm(values, None, None, training=True)


class RunningNorm(nn.BatchNorm1d):
    """N_B of the clean path, which keeps the statistics that inference uses."""

    def __init__(self, width: int) -> None:
        super().__init__(width, affine=False)

    def forward(self, input: Tensor) -> Tensor:
        # The true variance is far below the initial 1, which would outlast a short run.
        if self.training and self.running_var is not None:
            self.momentum = 1.0 if bool((self.running_var == 1).all()) else _MOMENTUM
        return super().forward(input)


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


def supervised_cost(logits: Tensor, targets: Tensor) -> Tensor:
    """Equation 3. A target is the share of the high class, or NaN where there is no label."""
    known = ~targets.isnan()
    margins = (logits[..., 1] - logits[..., 0])[known].float()
    total = binary_cross_entropy_with_logits(margins, targets[known], reduction="sum")
    return total / known.sum().clamp(min=1)
