"""The encoder of `PooledEncoder`, without work on padding or repeated work in frozen layers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from training.encoder import EncoderSpec, PooledEncoder
from training.quick_linear import speed_up_linears

_MAX_KEPT_BYTES = 2_000_000_000


@dataclass
class _Kept:
    """What the frozen layers gave for each text, until the room is used up."""

    states: dict[tuple[int, ...], Tensor] = field(default_factory=dict)
    size: int = 0


@lru_cache(maxsize=1)
def _kept(spec: EncoderSpec) -> _Kept:
    """The classifiers of a run have the same frozen layers, so they share these."""
    return _Kept()


class PackedEncoder(PooledEncoder):
    def __init__(self, spec: EncoderSpec) -> None:
        super().__init__(spec)
        self._spec = spec
        speed_up_linears(self)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        mask, frozen = attention_mask.bool(), self._spec.frozen_layers
        states = self._frozen_states(input_ids, mask) if frozen else self._embed(input_ids, mask)
        states = _through(self.transformer.encoder.layer[frozen:], states, mask)
        return _padded(states, mask).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    def _embed(self, input_ids: Tensor, mask: Tensor) -> Tensor:
        embedded: Tensor = self.transformer.embeddings(input_ids=input_ids)
        return embedded[mask]

    def _frozen_states(self, input_ids: Tensor, mask: Tensor) -> Tensor:
        kept = _kept(self._spec)
        keys = [tuple(ids[real].tolist()) for ids, real in zip(input_ids, mask, strict=True)]
        found = {key: kept.states[key] for key in keys if key in kept.states}
        if new := [index for index, key in enumerate(keys) if key not in found]:
            layers = self.transformer.encoder.layer[: self._spec.frozen_layers].eval()
            self.transformer.embeddings.eval()  # what is kept must hold no dropout
            states = _through(layers, self._embed(input_ids[new], mask[new]), mask[new])
            rows = states.split([len(keys[index]) for index in new])  # type: ignore[no-untyped-call]
            found |= {keys[index]: row for index, row in zip(new, rows, strict=True)}
            if kept.size < _MAX_KEPT_BYTES:
                kept.states |= found
                kept.size += states.nbytes
        return torch.cat([found[key] for key in keys])


def _through(layers: Iterable[Any], states: Tensor, mask: Tensor) -> Tensor:
    """`states` has a row for each true place of `mask`. Only attention needs them by text."""
    for layer in layers:
        attention = layer.attention.self
        query, key, value = (
            _padded(projection(states), mask)
            .unflatten(-1, (attention.num_attention_heads, -1))  # type: ignore[no-untyped-call]
            .transpose(1, 2)
            for projection in (attention.query, attention.key, attention.value)
        )
        mixed = scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
        mixed = mixed.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, _places(mask))
        states = layer.attention.output(mixed, states)
        states = layer.output(layer.intermediate(states), states)
    return states


def _padded(rows: Tensor, mask: Tensor) -> Tensor:
    blank = rows.new_zeros(mask.numel(), rows.shape[-1])
    return blank.index_copy_(0, _places(mask), rows).view(*mask.shape, -1)


def _places(mask: Tensor) -> Tensor:
    return mask.flatten().nonzero().squeeze(1)
