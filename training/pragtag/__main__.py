"""`python -m training.pragtag`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from plugin.command import run_function
from training import options
from training.corpora.pragtag import load_labelled, load_pragtag
from training.encoder import DEFAULT_ENCODER, find_encoder
from training.pragtag.train import TaggerSettings, train_tagger


def main(
    data: options.Data = Path("data"),
    out: options.Out = Path("runs/tagger"),
    encoder: options.Encoder = DEFAULT_ENCODER,
    members: Annotated[int, Option(min=1, help="Classifiers in the ensemble.")] = 1,
    rank: options.Rank = 8,
    epochs: options.Epochs = 6,
    learning_rate: options.LearningRate = 2e-3,
    max_tokens: options.MaxTokens = 128,
    seed: options.Seed = 0,
) -> None:
    """Fine-tune sentence taggers on PragTag-2023, measure them and write a checkpoint.

    Where the data folder has disapere/dev.json, the taggers are also tested on it.
    """
    corpus = load_pragtag(data)
    disapere = data / "disapere" / "dev.json"
    other_tests = {"DISAPERE reviews (ICLR)": load_labelled(disapere)} if disapere.is_file() else {}
    settings = TaggerSettings(find_encoder(encoder, rank), epochs, learning_rate, max_tokens)
    seeds = range(seed, seed + members)
    validation, spec = train_tagger(corpus, other_tests, settings, seeds, out)
    print(f"Validation: {validation}")
    for figure in spec.figures:
        print(f"Test: {figure}")
    print(f"To serve it: python -m export {out} {out}-bundle")


if __name__ == "__main__":
    run_function(main, "python -m training.pragtag")
