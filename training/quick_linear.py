"""A faster way for a CPU through a frozen linear layer and its adapter.

PyTorch lays a weight out afresh for every product, and peft passes over the output three times.
Here a weight is laid out once, for oneDNN, and the adapter's share is added in place.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Any

import torch
from peft.tuners.lora import Linear as AdaptedLinear
from torch import Tensor, nn

_USUAL_ROWS = 256
_TRAINING_TYPE = ContextVar("training type", default=torch.float32)


@contextmanager
def short_products() -> Iterator[None]:
    """Within it, layers in training multiply by frozen weights in bfloat16, if the CPU has that.

    Such a CPU is twice as fast at it, and any other is much slower.
    """
    native = torch.cpu._is_avx512_bf16_supported()
    before = _TRAINING_TYPE.set(torch.bfloat16 if native else torch.float32)
    try:
        yield
    finally:
        _TRAINING_TYPE.reset(before)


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
    def _laid_out(self) -> dict[tuple[torch.dtype, bool], Tensor]:
        return {}

    def forward(self, input: Tensor) -> Tensor:
        return self._multiply(input, backward=False)

    def backward(self, gradient: Tensor) -> Tensor:
        return self._multiply(gradient, backward=True)

    def _multiply(self, rows: Tensor, backward: bool) -> Tensor:
        dtype = _TRAINING_TYPE.get() if self.training else torch.float32
        if (dtype, backward) not in self._laid_out:
            weight = (self.weight.T if backward else self.weight).to(dtype).contiguous()
            laid_out = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)
            self._laid_out[dtype, backward] = laid_out
        weight = self._laid_out[dtype, backward]
        bias = None if backward else self.bias
        product = torch.ops.mkldnn._linear_pointwise(rows.to(dtype), weight, bias, "none", [], "")
        return torch.as_tensor(product, dtype=torch.float32)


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
