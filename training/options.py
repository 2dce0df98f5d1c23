"""Command-line options that the training commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

Data = Annotated[Path, Option(help="Folder that holds the corpora; see docs/training.md.")]
Out = Annotated[Path, Option(help="Checkpoint folder. The same command again resumes the run.")]

# Some defaults come from a preset, so each command gives these their type.
ENCODER = Option(help="A BERT, RoBERTa or Longformer encoder: a hub name or a folder.")
RANK = Option(min=0, help="Rank of the adapters; 0 fine-tunes every weight.")
FROZEN_LAYERS = Option(min=0, help="Lower layers that are not trained, and are run only once.")
EPOCHS = Option(min=1, help="Passes over the labelled data.")
LEARNING_RATE = Option(min=0, help="Peak learning rate.")
MAX_TOKENS = Option(min=8, help="Tokens read from each text.")
SEED = Option(min=0, help="Seed of every random choice.")
NOISE = Option(min=0, help="Standard deviation of the corruption.")
DENOISING_WEIGHT = Option(min=0, help="λ, the denoising cost's weight.")
FOLDS = Option(min=2, help="Cross-validation folds.")


class Preset(StrEnum):
    CPU = "cpu"
    PAPER = "paper"
