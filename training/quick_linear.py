"""A faster way for a CPU through a frozen linear layer and its adapter.

PyTorch lays a weight out afresh for every product, and peft passes over the output three times.
Here a weight is laid out once, for oneDNN, and the adapter's share is added in place.
"""

from functools import cached_property
from typing import Any

import torch
from peft.tuners.lora import Linear as AdaptedLinear
from torch import Tensor, nn

_USUAL_ROWS = 256


def speed_up_linears(model: nn.Module) -> None:
    """Afterwards the frozen weights must not change, and inputs must be plain matrices."""
    if hasattr(torch.ops.mkldnn, "_reorder_linear_weight") and not torch.cuda.is_available():
        for layer in model.modules():
            if type(layer) is AdaptedLinear:
                layer.__class__ = _QuickAdapted
            elif type(layer) is nn.Linear and not layer.weight.requires_grad:
                layer.__class__ = _QuickFrozen


class _QuickFrozen(nn.Linear):
    """It has no gradient of its own, so it serves under an adapter or below all trained layers."""

    @cached_property
    def _laid_out(self) -> Tensor:
        return _lay_out(self.weight)

    @cached_property
    def _laid_out_backward(self) -> Tensor:
        return _lay_out(self.weight.T.contiguous())

    def forward(self, input: Tensor) -> Tensor:
        return _multiply(input, self._laid_out, self.bias)

    def backward(self, gradient: Tensor) -> Tensor:
        return _multiply(gradient, self._laid_out_backward, None)


class _QuickAdapted(AdaptedLinear):
    def forward(self, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        down, up = self.lora_A["default"].weight, self.lora_B["default"].weight
        scaled = (up * self.scaling["default"]).T.contiguous()
        output: Tensor = _Adapted.apply(x, down, scaled, self.base_layer)  # type: ignore[no-untyped-call]
        return output


class _Adapted(torch.autograd.Function):
    """`base(rows) + rows @ down.T @ up`. Each product is written the way round that is fastest."""

    @staticmethod
    def forward(context: Any, rows: Tensor, down: Tensor, up: Tensor, base: _QuickFrozen) -> Tensor:
        narrow = rows @ down.T
        context.base = base
        context.save_for_backward(rows, narrow, down, up)
        return base.forward(rows).addmm_(narrow, up)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor, Tensor, None]:
        rows, narrow, down, up = context.saved_tensors
        gradient = gradients[0].contiguous()
        at_narrow, at_rows = gradient @ up.T, None
        if context.needs_input_grad[0]:
            at_rows = context.base.backward(gradient).addmm_(at_narrow, down)
        return at_rows, at_narrow.T @ rows, narrow.T @ gradient, None


def _lay_out(weight: Tensor) -> Tensor:
    laid_out: Tensor = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)
    return laid_out


def _multiply(rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    product: Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return product
