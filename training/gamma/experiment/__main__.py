"""`python -m training.gamma.experiment`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from plugin.command import run_function
from plugin.errors import InputError
from plugin.records import ASPECTS
from plugin.text.paper import prepare_paper
from training import options
from training.corpora.peerread import ACL_2017, load_peerread
from training.corpora.scisummnet import load_scisummnet
from training.gamma.experiment.methods import Bench
from training.gamma.experiment.presets import PRESETS
from training.gamma.experiment.report import overview, write_report
from training.gamma.experiment.study import Study
from training.gamma.experiment.tasks import make_task
from training.options import Preset
from training.tables import REPORT_FILE


def main(
    data: options.Data = Path("data"),
    out: options.Out = Path("runs/experiment"),
    preset: Annotated[Preset, Option(help="Gives every flag its default.")] = Preset.CPU,
    aspect: Annotated[
        list[str] | None, Option(help="Only these aspects. The sweep is on the first.")
    ] = None,
    sweep: Annotated[
        list[int] | None, Option(min=0, help="An amount of unlabelled papers to try.")
    ] = None,
    encoder: Annotated[str | None, options.ENCODER] = None,
    rank: Annotated[int | None, options.RANK] = None,
    frozen_layers: Annotated[int | None, options.FROZEN_LAYERS] = None,
    steps: Annotated[int | None, Option(min=1, help="Training steps of every network.")] = None,
    learning_rate: Annotated[float | None, options.LEARNING_RATE] = None,
    max_tokens: Annotated[int | None, options.MAX_TOKENS] = None,
    noise: Annotated[float | None, options.NOISE] = None,
    denoising_weight: Annotated[float | None, options.DENOISING_WEIGHT] = None,
    folds: Annotated[int | None, options.FOLDS] = None,
    seed: Annotated[int | None, options.SEED] = None,
) -> None:
    """Compare Γ-Trans with its baselines on ACL 2017, and write a report."""
    flags: dict[str, Any] = {
        "encoder": encoder,
        "rank": rank,
        "frozen_layers": frozen_layers,
        "steps": steps,
        "ladder_steps": steps,
        "learning_rate": learning_rate,
        "max_tokens": max_tokens,
        "noise": noise,
        "denoising_weight": denoising_weight,
        "folds": folds,
        "seed": seed,
        "sweep": tuple(sweep) if sweep else None,
    }
    settings = replace(PRESETS[preset], **{k: v for k, v in flags.items() if v is not None})
    if unknown := [name for name in aspect or () if name not in ASPECTS]:
        raise InputError(f"{unknown[0]} is not an aspect. Choose from {', '.join(ASPECTS)}.")
    papers = [paper for paper in load_peerread(data) if paper.venue == ACL_2017]
    tasks = [
        make_task(papers, name, shuffled, settings.folds, settings.seed)
        for shuffled in (False, True)
        for name in dict.fromkeys(aspect or ASPECTS)
    ]
    labelled = [prepare_paper(paper.paper) for paper in papers]
    unlabelled = [prepare_paper(paper) for paper in load_scisummnet(data)]
    study = Study(Bench(settings, labelled, unlabelled), tasks, out)
    if study.run():
        write_report(study, out)
        print(f"Held out:\n{overview(study)}\nControls, aspects and plots: {out / REPORT_FILE}")


if __name__ == "__main__":
    run_function(main, "python -m training.gamma.experiment")
