"""`python -m training.gamma`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from plugin.command import run_function
from training import options
from training.encoder import DEFAULT_ENCODER, find_encoder
from training.gamma.scorer.corpus import make_corpus
from training.gamma.scorer.passages import PassageModel, Settings
from training.gamma.scorer.sources import load_own, load_public
from training.gamma.scorer.train import train_scorer, validate_scorer


def main(
    data: options.Data = Path("data"),
    corpus: Annotated[
        list[Path] | None, Option(help="Your own papers and scores, in place of --data.")
    ] = None,
    out: options.Out = Path("runs/scorer"),
    encoder: Annotated[str, options.ENCODER] = DEFAULT_ENCODER,
    folds: Annotated[int, options.FOLDS] = 5,
    rank: Annotated[int, options.RANK] = 8,
    frozen_layers: Annotated[int, options.FROZEN_LAYERS] = 0,
    epochs: Annotated[int, options.EPOCHS] = 2,
    max_steps: Annotated[int | None, Option(min=1, help="Stop after this many batches.")] = None,
    learning_rate: Annotated[float, options.LEARNING_RATE] = 5e-4,
    max_tokens: Annotated[int, options.MAX_TOKENS] = 256,
    noise: Annotated[float, options.NOISE] = 0.05,
    denoising_weight: Annotated[float, options.DENOISING_WEIGHT] = 0.02,
    seed: Annotated[int, options.SEED] = 0,
    control: Annotated[
        bool, Option("--control", help="Also train with λ = 0, and report the difference.")
    ] = False,
    validate: Annotated[
        bool, Option("--validate", help="Only print validation figures, to choose flags by.")
    ] = False,
    compare_with: Annotated[
        Path | None, Option(help="A scorer bundle to compare with, in place of the default.")
    ] = None,
) -> None:
    """Train a Γ-Trans scorer, measure it on held-out papers and write a checkpoint.

    The paper's own experiment is `python -m training.gamma.experiment`.
    """
    sources = load_own(corpus) if corpus else load_public(data)
    spec = find_encoder(encoder, rank, frozen_layers)
    settings = Settings(
        spec, epochs, max_steps, learning_rate, max_tokens, noise, denoising_weight, seed
    )
    papers = make_corpus(sources.papers, sources.kept_out, folds)
    model = PassageModel(papers, settings, out)
    other = PassageModel(papers, replace(settings, denoising_weight=0.0), out) if control else None
    if validate:
        print(validate_scorer(papers, model, other))
    else:
        print(train_scorer(papers, model, other, sources.credit, compare_with, out))


if __name__ == "__main__":
    run_function(main, "python -m training.gamma")
