"""Loading a published encoder. SciBERT and BioBERT are BERT models."""

import logging
from functools import partial
from pickle import UnpicklingError
from typing import Any

from transformers import AutoConfig, AutoModel, RobertaConfig, RobertaModel

from plugin.errors import InputError

ARCHITECTURES = ("bert", "roberta", "longformer")


def load_transformer(name: str, revision: str | None, attention: str) -> tuple[Any, int | None]:
    """Give the model, and how far a token may look if that is limited."""
    if AutoConfig.from_pretrained(name, revision=revision).model_type != "longformer":
        return _published(name, revision, attention), None
    longformer = _published(name, revision, "eager")
    settings = longformer.config.to_dict()
    windows = set(settings["attention_window"])
    if len(windows) > 1:
        raise InputError(f"{name} has attention windows of several sizes. Choose another encoder.")
    # Without global tokens, a Longformer is RoBERTa under a band mask, and exports as one.
    del settings["model_type"]
    config = RobertaConfig(**settings, attn_implementation=attention)  # type: ignore[no-untyped-call]
    roberta = RobertaModel(config, add_pooling_layer=False)  # type: ignore[no-untyped-call]
    weights = longformer.state_dict()
    roberta.load_state_dict({key: weights[key] for key in roberta.state_dict()})
    return roberta.eval(), windows.pop() // 2  # type: ignore[no-untyped-call]


def _published(name: str, revision: str | None, attention: str) -> Any:
    logging.getLogger("transformers").setLevel(logging.ERROR)  # it would warn of the unused pooler
    load = partial(
        AutoModel.from_pretrained,
        name,
        revision=revision,
        attn_implementation=attention,
        # Attention dropout doubles the cost of long inputs on a CPU.
        attention_probs_dropout_prob=0.0,
    )
    try:
        try:
            model = load(use_safetensors=True)
        except OSError:
            # Older encoders come only in torch's format. This loader takes tensors and no code.
            model = load(use_safetensors=False, weights_only=True)
    except (OSError, UnpicklingError) as error:
        raise InputError(
            f"The weights of {name} could not be loaded ({type(error).__name__}). Check the "
            "network, or give --encoder a folder with model.safetensors."
        ) from error
    model.pooler = None
    return model
