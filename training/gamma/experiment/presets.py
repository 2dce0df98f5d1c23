"""The settings of the experiment: the paper's, and those that two CPU cores can afford."""

from dataclasses import dataclass

from training.encoder import DEFAULT_ENCODER
from training.options import Preset


@dataclass(frozen=True)
class Settings:
    """`sweep` holds the amounts of unlabelled papers to try, besides all of them."""

    encoder: str
    rank: int
    frozen_layers: int
    learning_rate: float
    plain_learning_rate: float
    steps: int
    ladder_steps: int
    checkpoints: int
    sweep: tuple[int, ...]
    mixed_precision: bool
    max_tokens: int = 512
    noise: float = 0.3
    denoising_weight: float = 1.0
    quiet_start: bool = False
    folds: int = 5
    seed: int = 0


PRESETS = {
    Preset.PAPER: Settings(
        encoder="google-bert/bert-base-uncased",
        rank=0,
        frozen_layers=0,
        learning_rate=1e-4,
        plain_learning_rate=1e-6,
        steps=500,
        ladder_steps=500,
        checkpoints=50,
        sweep=tuple(range(0, 1000, 100)),
        mixed_precision=True,
    ),
    Preset.CPU: Settings(
        encoder=DEFAULT_ENCODER,
        rank=8,
        frozen_layers=-1,
        learning_rate=2e-3,
        plain_learning_rate=2e-3,
        steps=20,
        ladder_steps=300,
        checkpoints=10,
        sweep=(0, 100, 400, 700),
        mixed_precision=False,
        denoising_weight=0.02,
        quiet_start=True,
    ),
}
