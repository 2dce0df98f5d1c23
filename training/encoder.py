"""A pretrained encoder with low-rank adapters, pooled to one vector per text."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from plugin.errors import InputError
from plugin.models.manifest import Frozen
from plugin.models.tokens import TextEncoder

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_ARCHITECTURES = ("bert", "roberta")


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
        # RoBERTa's positions start after its padding id.
        limit = config.max_position_embeddings - (2 if config.model_type == "roberta" else 0)
        if max_tokens > limit:
            raise InputError(f"{self.name} reads at most {limit} tokens. Lower --max-tokens.")
        return TextEncoder(self.tokenizer_json(), max_tokens, config.pad_token_id)


def find_encoder(name: str, rank: int, frozen_layers: int | None = 0) -> EncoderSpec:
    """Pin a hub name to its current revision, or a folder to its absolute path.

    `frozen_layers` of None freezes the lower half.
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
    if config.model_type not in _ARCHITECTURES:
        raise InputError(f"{name} is a {config.model_type} model. Choose a BERT or RoBERTa one.")
    if frozen_layers is None:
        frozen_layers = config.num_hidden_layers // 2
    if frozen_layers >= config.num_hidden_layers:
        raise InputError(f"{name} has {config.num_hidden_layers} layers. Lower --frozen-layers.")
    revision = config._commit_hash
    return EncoderSpec(name=name, revision=revision, rank=rank, frozen_layers=frozen_layers)


class PooledEncoder(nn.Module):
    def __init__(self, spec: EncoderSpec, attention: str = "sdpa") -> None:
        super().__init__()
        # It would warn about the pooler, which is not used.
        logging.getLogger("transformers").setLevel(logging.ERROR)
        self.transformer = AutoModel.from_pretrained(
            spec.name,
            revision=spec.revision,
            use_safetensors=True,
            attn_implementation=attention,
            # Attention dropout doubles the cost of long inputs on a CPU.
            attention_probs_dropout_prob=0.0,
        )
        self.transformer.pooler = None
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

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        states: Tensor = self.transformer(input_ids=input_ids, attention_mask=attention_mask)[0]
        weights = attention_mask.unsqueeze(-1).to(states.dtype)
        return (states * weights).sum(dim=1) / weights.sum(dim=1)


def as_batch(text: TextEncoder, rows: Sequence[Sequence[int]], model: nn.Module) -> list[Tensor]:
    """Give the ids and the mask, on the model's device."""
    device = next(model.parameters()).device
    return [torch.from_numpy(array).to(device) for array in text.pad(rows).values()]
