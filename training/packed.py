"""The encoder of `PooledEncoder`, without work on padding or repeated work in frozen layers."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from training.encoder import EncoderSpec, PooledEncoder
from training.quick_linear import speed_up_linears

_MAX_KEPT_BYTES = 4_000_000_000
# Fresh noise in the frozen layers would mean running them at every step.
_NOISY_DRAWS = 3
_Key = tuple[tuple[int, ...], float, int]  # token ids, noise, draw


@dataclass
class _Kept:
    """What the frozen layers gave for each text, until the room is used up."""

    states: dict[_Key, Tensor] = field(default_factory=dict)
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

    def forward(self, input_ids: Tensor, attention_mask: Tensor, noise: float = 0.0) -> Tensor:
        def corrupt(rows: Tensor) -> Tensor:
            return rows + noise * torch.randn_like(rows) if noise else rows

        mask, frozen = attention_mask.bool(), self._spec.frozen_layers
        if frozen:
            states = self._frozen_states(input_ids, mask, noise)
        else:
            states = corrupt(self._embed(input_ids, mask))
        states = self._through(self.transformer.encoder.layer[frozen:], states, mask, corrupt)
        return _padded(states, mask).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    def _embed(self, input_ids: Tensor, mask: Tensor) -> Tensor:
        embedded: Tensor = self.transformer.embeddings(input_ids=input_ids)
        return embedded[mask]

    def _frozen_states(self, input_ids: Tensor, mask: Tensor, noise: float) -> Tensor:
        kept = _kept(self._spec)
        draws = torch.randint(_NOISY_DRAWS, (len(mask),)).tolist() if noise else [0] * len(mask)
        keys = [
            (tuple(ids[real].tolist()), noise, draw)
            for ids, real, draw in zip(input_ids, mask, draws, strict=True)
        ]
        found = {key: kept.states[key] for key in keys if key in kept.states}
        if new := [index for index, key in enumerate(keys) if key not in found]:
            layers = self.transformer.encoder.layer[: self._spec.frozen_layers].eval()
            self.transformer.embeddings.eval()  # what is kept must hold no dropout
            corrupt = _repeatable_noise([keys[index] for index in new], noise)
            states = corrupt(self._embed(input_ids[new], mask[new]))
            states = self._through(layers, states, mask[new], corrupt)
            rows = states.split([len(keys[index][0]) for index in new])  # type: ignore[no-untyped-call]
            found |= {keys[index]: row for index, row in zip(new, rows, strict=True)}
            if kept.size < _MAX_KEPT_BYTES:
                kept.states |= found
                kept.size += states.nbytes
        return torch.cat([found[key] for key in keys])

    def _through(
        self,
        layers: Iterable[Any],
        states: Tensor,
        mask: Tensor,
        corrupt: Callable[[Tensor], Tensor],
    ) -> Tensor:
        """`states` has a row for each true place of `mask`. Only attention needs them by text."""
        visible = self._visible(mask)[:, None]
        for layer in layers:
            attention = layer.attention.self
            query, key, value = (
                _padded(projection(states), mask)
                .unflatten(-1, (attention.num_attention_heads, -1))  # type: ignore[no-untyped-call]
                .transpose(1, 2)
                for projection in (attention.query, attention.key, attention.value)
            )
            mixed = scaled_dot_product_attention(query, key, value, visible)
            mixed = mixed.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, _places(mask))
            states = layer.attention.output(mixed, states)
            states = corrupt(layer.output(layer.intermediate(states), states))
        return states


def _repeatable_noise(keys: list[_Key], noise: float) -> Callable[[Tensor], Tensor]:
    """A text's noise depends on its key alone, so a resumed run draws the same again."""
    if not noise:
        return lambda rows: rows
    sources = [
        (len(key[0]), torch.Generator().manual_seed(zlib.crc32(repr(key).encode()))) for key in keys
    ]

    def corrupt(rows: Tensor) -> Tensor:
        drawn = [torch.randn(count, rows.shape[1], generator=source) for count, source in sources]
        return rows + noise * torch.cat(drawn).to(rows)

    return corrupt


def _padded(rows: Tensor, mask: Tensor) -> Tensor:
    blank = rows.new_zeros(mask.numel(), rows.shape[-1])
    return blank.index_copy_(0, _places(mask), rows).view(*mask.shape, -1)


def _places(mask: Tensor) -> Tensor:
    return mask.flatten().nonzero().squeeze(1)
