"""A pretrained encoder with low-rank adapters, pooled to one vector per text."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from transformers import AutoConfig, AutoTokenizer

from plugin.errors import InputError
from plugin.models.manifest import Frozen
from plugin.models.tokens import TextEncoder
from training.pretrained import ARCHITECTURES, load_transformer

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class EncoderSpec(Frozen):
    """`rank` is that of the adapters; 0 fine-tunes every weight above the frozen layers."""

    name: str
    revision: str | None
    rank: int
    frozen_layers: int = 0

    def tokenizer_json(self) -> str:
        tokenizer = AutoTokenizer.from_pretrained(self.name, revision=self.revision)  # type: ignore[no-untyped-call]
        return str(tokenizer.backend_tokenizer.to_str())

    def text_encoder(self, max_tokens: int) -> TextEncoder:
        config = AutoConfig.from_pretrained(self.name, revision=self.revision)
        # RoBERTa's and Longformer's positions start after the padding id.
        limit = config.max_position_embeddings - (0 if config.model_type == "bert" else 2)
        if max_tokens > limit:
            raise InputError(f"{self.name} reads at most {limit} tokens. Lower --max-tokens.")
        return TextEncoder(self.tokenizer_json(), max_tokens, config.pad_token_id)


def find_encoder(name: str, rank: int, frozen_layers: int | None = 0) -> EncoderSpec:
    """Pin a hub name to its current revision, or a folder to its absolute path.

    `frozen_layers` of None freezes the lower half, and -1 all but the top layer.
    """
    if Path(name).is_dir():
        name = str(Path(name).resolve())
    try:
        config = AutoConfig.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise InputError(
            f"The encoder {name} could not be loaded. Give --encoder a name on the Hugging Face "
            f"hub or a folder with config.json and model.safetensors. ({error})"
        ) from error
    if config.model_type not in ARCHITECTURES:
        raise InputError(
            f"{name} is a {config.model_type} model. Choose a BERT, RoBERTa or Longformer one."
        )
    if frozen_layers is None:
        frozen_layers = config.num_hidden_layers // 2
    elif frozen_layers < 0:
        frozen_layers += config.num_hidden_layers
    if frozen_layers >= config.num_hidden_layers:
        raise InputError(f"{name} has {config.num_hidden_layers} layers. Lower --frozen-layers.")
    revision = config._commit_hash
    return EncoderSpec(name=name, revision=revision, rank=rank, frozen_layers=frozen_layers)


class PooledEncoder(nn.Module):
    def __init__(self, spec: EncoderSpec, attention: str = "sdpa") -> None:
        super().__init__()
        self.transformer, self.reach = load_transformer(spec.name, spec.revision, attention)
        self.width: int = self.transformer.config.hidden_size
        layers = self.transformer.encoder.layer
        if spec.frozen_layers:
            self.transformer.embeddings.requires_grad_(False)
            layers[: spec.frozen_layers].requires_grad_(False)
        if spec.rank:
            trained = "|".join(map(str, range(spec.frozen_layers, len(layers))))
            linears = rf"encoder\.layer\.({trained})\..*\.(query|key|value|dense)"
            adapters = LoraConfig(r=spec.rank, lora_alpha=2 * spec.rank, target_modules=linears)
            inject_adapter_in_model(adapters, self.transformer)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, noise: float = 0.0) -> Tensor:
        """`noise` is the deviation of Gaussian noise on the embeddings and after each layer."""

        def corrupt(_module: nn.Module, _inputs: object, output: Tensor | tuple[Tensor]) -> object:
            if isinstance(output, tuple):
                return (output[0] + noise * torch.randn_like(output[0]), *output[1:])
            return output + noise * torch.randn_like(output)

        transformer = self.transformer
        visible = self._visible(attention_mask) if self.reach else attention_mask
        with ExitStack() as hooks:
            for module in (transformer.embeddings, *transformer.encoder.layer) if noise else ():
                hooks.enter_context(module.register_forward_hook(corrupt))
            states: Tensor = transformer(input_ids=input_ids, attention_mask=visible)[0]
        weights = attention_mask.unsqueeze(-1).to(states.dtype)
        return (states * weights).sum(dim=1) / weights.sum(dim=1)

    def _visible(self, mask: Tensor) -> Tensor:
        """Give texts x looking tokens x tokens looked at. Without a reach, all look alike."""
        if not self.reach:
            return mask[:, None, :]
        places = torch.arange(mask.shape[1], device=mask.device)
        return mask[:, None, :] * ((places[:, None] - places).abs() <= self.reach)


def as_batch(text: TextEncoder, rows: Sequence[Sequence[int]], model: nn.Module) -> list[Tensor]:
    """Give the ids and the mask, on the model's device."""
    device = next(model.parameters()).device
    return [torch.from_numpy(array).to(device) for array in text.pad(rows).values()]
