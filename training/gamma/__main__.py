"""`python -m training.gamma`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from plugin.command import run_function
from training import options
from training.corpora.peerread import load_peerread
from training.corpora.scisummnet import load_scisummnet
from training.encoder import DEFAULT_ENCODER, find_encoder
from training.gamma.train import GammaSettings, train_scorer


def main(
    data: options.Data = Path("data"),
    out: options.Out = Path("runs/scorer"),
    encoder: Annotated[str, options.ENCODER] = DEFAULT_ENCODER,
    folds: Annotated[int, Option(min=2, help="Cross-validation folds.")] = 5,
    rank: Annotated[int, options.RANK] = 8,
    epochs: Annotated[int, options.EPOCHS] = 3,
    learning_rate: Annotated[float, options.LEARNING_RATE] = 1e-3,
    max_tokens: Annotated[int, options.MAX_TOKENS] = 512,
    noise: Annotated[float, Option(min=0, help="Standard deviation of the corruption.")] = 0.3,
    denoising_weight: Annotated[float, Option(min=0, help="λ, the denoising cost's weight.")] = 1.0,
    seed: Annotated[int, options.SEED] = 0,
) -> None:
    """Train Γ-Trans on PeerRead and ScisummNet, cross-validate it and write a checkpoint."""
    labelled, unlabelled = load_peerread(data), load_scisummnet(data)
    settings = GammaSettings(
        find_encoder(encoder, rank),
        epochs,
        learning_rate,
        max_tokens,
        noise,
        denoising_weight,
        seed,
    )
    for aspect in train_scorer(labelled, unlabelled, settings, folds, out).aspects:
        print(f"{aspect.name}: {aspect.skill}{'' if aspect.validated else ' (not validated)'}")
    print(f"To serve it: python -m export {out} {out}-bundle")


if __name__ == "__main__":
    run_function(main, "python -m training.gamma")
