"""`python -m training.tagger`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from plugin.command import run_function
from training import options
from training.corpora.pool import load_pool
from training.corpora.pragtag import sentences_of
from training.encoder import DEFAULT_ENCODER, find_encoder
from training.pragtag.classifier import Recipe
from training.tables import REPORT_FILE
from training.tagger.corpora import CorpusName, joined, load_corpora
from training.tagger.results import write_checkpoint, write_report
from training.tagger.train import train

_BATCH_SIZE = 16
_LARGE_RANK, _SMALL_RANK = 16, 32


def main(
    data: options.Data = Path("data"),
    out: options.Out = Path("runs/default"),
    without: Annotated[
        list[CorpusName] | None, Option(help="A corpus to leave out. Aspects need DISAPERE.")
    ] = None,
    pool: Annotated[
        list[Path] | None, Option(help="A file of unlabelled reviews to teach the small model on.")
    ] = None,
    pool_size: Annotated[int, Option(min=1, help="Sentences drawn from the pool.")] = 6000,
    encoder: Annotated[str, options.ENCODER] = "FacebookAI/roberta-base",
    small_encoder: Annotated[str, Option(help="The encoder that reads first.")] = DEFAULT_ENCODER,
    epochs: Annotated[int, options.EPOCHS] = 3,
    learning_rate: Annotated[
        float, Option(min=0, help="Peak learning rate. The small model takes twice that.")
    ] = 5e-4,
    max_tokens: Annotated[int, options.MAX_TOKENS] = 128,
    seed: Annotated[int, options.SEED] = 0,
) -> None:
    """Rebuild the default tagger, measure it, and write a checkpoint and a report."""

    def recipe(name: str, rank: int, rate: float) -> Recipe:
        spec = find_encoder(name, rank)
        spec.text_encoder(max_tokens)  # refuses too many tokens now, not after the other's training
        return Recipe(spec, epochs, rate, _BATCH_SIZE, max_tokens, seed)

    corpora = load_corpora(data, without or ())
    labelled = joined(corpora)
    held_out = sentences_of([*labelled.validation, *labelled.test])
    unlabelled = load_pool(pool, held_out, pool_size, seed) if pool else []
    large = recipe(encoder, _LARGE_RANK, learning_rate)
    small = recipe(small_encoder, _SMALL_RANK, 2 * learning_rate)

    stages = train(large, small, corpora, unlabelled, out)
    spec = write_checkpoint([*stages.values()][-1], corpora, out)
    write_report(stages, corpora, out)
    for figure in (*spec.figures, *spec.details):
        print(f"Test: {figure}")
    print(f"Validation figures, and each stage: {out / REPORT_FILE}")
    print(f"To serve it: python -m export {out} {out}-bundle")


if __name__ == "__main__":
    run_function(main, "python -m training.tagger")
