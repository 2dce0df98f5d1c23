"""`python -m training.pragtag`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from plugin.command import run_function
from plugin.errors import InputError
from training import options
from training.corpora.disapere import DISAPERE_TEST
from training.corpora.pragtag import PRAGTAG_TEST, load_labelled, load_pragtag
from training.options import Preset
from training.pragtag.conditions import make_plan
from training.pragtag.presets import Condition, Labelling, preset_settings
from training.pragtag.report import write_report
from training.pragtag.train import train, write_checkpoint
from training.tables import REPORT_FILE

_USED_ONLY_BY = {
    "--members": [Condition.PLAIN],
    "--pool": [Condition.FULL, Condition.LOW],
    "--pool-size": [Condition.FULL, Condition.LOW, Condition.ZERO],
    "--labelling": [Condition.FULL, Condition.LOW],
    "--other-encoder": [Condition.LOW],
    "--corrections": [Condition.PLAIN, Condition.FULL],
}


def main(
    data: options.Data = Path("data"),
    out: options.Out = Path("runs/tagger"),
    condition: Annotated[
        Condition, Option(help="Plain fine-tuning, or a condition of the MILAB paper.")
    ] = Condition.PLAIN,
    preset: Annotated[
        Preset, Option(help="Gives the options below their values. The paper's needs a GPU.")
    ] = Preset.CPU,
    pool: Annotated[
        list[Path] | None, Option(help="A file of unlabelled reviews. Repeat for more.")
    ] = None,
    corrections: Annotated[
        list[Path] | None, Option(help="Chairs' corrections from the console, to learn from too.")
    ] = None,
    pool_size: Annotated[int | None, Option(min=1, help="Sentences drawn from the pool.")] = None,
    labelling: Annotated[Labelling | None, Option(help="How a vote labels the pool.")] = None,
    encoder: Annotated[str | None, options.ENCODER] = None,
    other_encoder: Annotated[
        list[str] | None, Option(help="An encoder that the low condition mixes in. Give up to two.")
    ] = None,
    members: Annotated[int | None, Option(min=1, help="Classifiers in a plain ensemble.")] = None,
    rank: Annotated[int | None, options.RANK] = None,
    frozen_layers: Annotated[int | None, options.FROZEN_LAYERS] = None,
    epochs: Annotated[int | None, options.EPOCHS] = None,
    learning_rate: Annotated[float | None, options.LEARNING_RATE] = None,
    max_tokens: Annotated[int | None, options.MAX_TOKENS] = None,
    seed: Annotated[int | None, options.SEED] = None,
) -> None:
    """Train sentence taggers, measure them on PragTag-2023, and write a checkpoint and a report.

    Where the data folder has disapere/dev.json, the taggers are also tested on it.
    """
    given = (members, pool, pool_size, labelling, other_encoder, corrections)
    for (flag, users), value in zip(_USED_ONLY_BY.items(), given, strict=True):
        if value and condition not in users:
            raise InputError(f"{flag} needs --condition {' or '.join(users)}.")
    if len(other_encoder or ()) > 2:
        raise InputError("The low condition mixes in two encoders. Give --other-encoder twice.")
    changes: dict[str, Any] = {
        "pool_size": pool_size,
        "labelling": labelling,
        "encoder": encoder,
        "other_encoders": tuple(other_encoder) if other_encoder else None,
        "members": members,
        "rank": rank,
        "frozen_layers": frozen_layers,
        "epochs": epochs,
        "augmented_epochs": epochs,
        "learning_rate": learning_rate,
        "max_tokens": max_tokens,
        "seed": seed,
    }
    changes = {name: value for name, value in changes.items() if value is not None}
    settings = replace(preset_settings(condition, preset), **changes)

    corpus = load_pragtag(data)
    own = [review for file in corrections or () for review in load_labelled(file)]
    corpus = replace(corpus, train=[*corpus.train, *own], from_chairs=len(own))
    tests = {PRAGTAG_TEST: corpus.test}
    if (disapere := data / "disapere" / "dev.json").is_file():
        tests[DISAPERE_TEST] = load_labelled(disapere)
    trained = train(make_plan(condition, settings, corpus, data, pool or (), out))
    spec = write_checkpoint(trained, tests, out)
    write_report(trained, corpus.test, f"PragTag-2023: {condition} condition", out)
    for figure in spec.figures:
        print(f"Test: {figure}")
    print(f"Validation figures, and each stage, domain and tag: {out / REPORT_FILE}")
    print(f"To serve it: python -m export {out} {out}-bundle")


if __name__ == "__main__":
    run_function(main, "python -m training.pragtag")
