"""The settings of a run: the paper's, and those that two CPU cores can afford."""

from dataclasses import dataclass, replace
from enum import StrEnum

from training.encoder import DEFAULT_ENCODER
from training.options import Preset


class Condition(StrEnum):
    PLAIN = "plain"
    FULL = "full"
    LOW = "low"
    ZERO = "zero"


class Labelling(StrEnum):
    MAJORITY = "majority"
    CONSENSUS = "consensus"


@dataclass(frozen=True)
class Settings:
    """`augmented_epochs` is for classifiers that also read copies, the pool or ARR."""

    encoder: str
    rank: int
    learning_rate: float
    batch_size: int
    epochs: int
    augmented_epochs: int
    frozen_layers: int | None = 0  # None is the lower half
    max_tokens: int = 128
    other_encoders: tuple[str, ...] = ()
    pool_size: int | None = None
    labelling: Labelling = Labelling.MAJORITY
    members: int = 1
    seed: int = 0


_PAPER = Settings(
    encoder="FacebookAI/roberta-base",
    rank=0,
    learning_rate=2e-5,
    batch_size=8,
    epochs=25,
    augmented_epochs=25,
    other_encoders=("allenai/scibert_scivocab_uncased", "dmis-lab/biobert-v1.1"),
    seed=42,
)
_CPU = Settings(
    encoder="FacebookAI/roberta-base",
    rank=8,
    learning_rate=5e-4,
    batch_size=8,
    epochs=3,
    augmented_epochs=2,
    other_encoders=("distilbert/distilroberta-base", "google-bert/bert-base-uncased"),
    pool_size=1500,
    seed=42,
)
_SMALL = Settings(
    encoder=DEFAULT_ENCODER,
    rank=8,
    learning_rate=2e-3,
    batch_size=16,
    epochs=6,
    augmented_epochs=6,
)


def preset_settings(condition: Condition, preset: Preset) -> Settings:
    if preset is Preset.PAPER:
        return _PAPER
    if condition is Condition.FULL:
        return replace(_CPU, pool_size=600)  # it has eleven classifiers
    return _SMALL if condition is Condition.PLAIN else _CPU
