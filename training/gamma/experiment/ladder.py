"""The ladder network of Rasmus et al. (2015), on vectors from a frozen encoder."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from training.gamma.parts import Denoiser, RunningNorm, normalise_batch, supervised_cost

# Appendix A.5 of the paper. Each layer has a λ, from the input up.
_WIDTHS = (100, 500, 250, 250, 250, 2)
LADDER = (1000, 10, 0.1, 0.1, 0.1, 0.1, 0.1)
GAMMA_MODEL = (0, 0, 0, 0, 0, 0, 1)


class Ladder(nn.Module):
    def __init__(self, width: int, weights: Sequence[float]) -> None:
        super().__init__()
        widths = (width, *_WIDTHS)
        self.weights = weights
        self.up = nn.ModuleList(nn.Linear(a, b, bias=False) for a, b in pairwise(widths))
        self.down = nn.ModuleList(nn.Linear(b, a, bias=False) for a, b in pairwise(widths))
        self.norms = nn.ModuleList(map(RunningNorm, _WIDTHS))
        self.betas = nn.ParameterList(map(torch.zeros, _WIDTHS))
        self.gamma = nn.Parameter(torch.ones(_WIDTHS[-1]))
        self.denoisers = nn.ModuleList(map(Denoiser, widths))

    def forward(self, vectors: Tensor) -> Tensor:
        return self._climb(vectors, None)[1]

    def costs(self, vectors: Tensor, targets: Tensor, noise: float) -> tuple[Tensor, Tensor]:
        """Give the supervised cost, and the layers' weighted denoising costs."""
        with torch.no_grad():
            clean, _ = self._climb(vectors, None)
        noisy, logits = self._climb(vectors, noise)
        lowest = next(layer for layer, weight in enumerate(self.weights) if weight)
        costs, from_above = [], logits.softmax(dim=-1)
        for layer in reversed(range(lowest, len(clean))):
            denoised = self.denoisers[layer](noisy[layer], normalise_batch(from_above))
            error = clean[layer] - (normalise_batch(denoised) if layer else denoised)
            costs.append(self.weights[layer] * error.square().mean())
            if layer > lowest:
                from_above = self.down[layer - 1](denoised)
        return supervised_cost(logits, targets), torch.stack(costs).sum()

    def _climb(self, vectors: Tensor, noise: float | None) -> tuple[list[Tensor], Tensor]:
        """Give each layer's z, and the logits. A noise of None takes the clean path."""

        def corrupt(z: Tensor) -> Tensor:
            return z + noise * torch.randn_like(z) if noise else z

        layers = [corrupt(vectors)]
        shifted = layers[0]
        for index, (up, norm, beta) in enumerate(zip(self.up, self.norms, self.betas, strict=True)):
            summed = up(shifted.relu() if index else shifted)
            layers.append(norm(summed) if noise is None else corrupt(normalise_batch(summed)))
            shifted = layers[-1] + beta
        return layers, self.gamma * shifted
