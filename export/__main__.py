"""`python -m export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from export.bundle import Trial, export_bundle
from export.trials import ScorerTrial, TaggerTrial
from plugin.command import run_function
from plugin.models.manifest import ScorerSpec
from training import options
from training.checkpoint import read_checkpoint
from training.corpora.disapere import DISAPERE_TEST
from training.corpora.pragtag import PRAGTAG_TEST
from training.gamma.scorer.sources import load_own, load_public
from training.tagger.corpora import CorpusName, load_corpora


def main(
    checkpoint: Annotated[Path, Argument(help="The --out folder of a training run.")],
    bundle: Annotated[Path, Argument(help="The folder to write.")],
    thin: Annotated[
        bool, Option("--thin", help="Leave out the base encoder, to be fetched at first use.")
    ] = False,
    int8: Annotated[
        bool, Option("--int8", help="Run as int8 on a CPU, if validation shows it loses little.")
    ] = False,
    data: options.Data = Path("data"),
    corpus: Annotated[
        list[Path] | None, Option(help="For --int8: a scorer's own papers, in place of --data.")
    ] = None,
) -> None:
    """Convert a checkpoint to an ONNX bundle, and check it against PyTorch."""
    gap = export_bundle(
        checkpoint, bundle, thin, _trial(checkpoint, data, corpus) if int8 else None
    )
    print(f"Wrote {bundle}. Its fp32 logits are within {gap:.1e} of PyTorch's.")


def _trial(checkpoint: Path, data: Path, corpus: list[Path] | None) -> Trial:
    model = read_checkpoint(checkpoint).model
    if isinstance(model, ScorerSpec):
        return ScorerTrial(load_own(corpus) if corpus else load_public(data))
    tests = {CorpusName.PRAGTAG: PRAGTAG_TEST, CorpusName.DISAPERE: DISAPERE_TEST}
    measured = {figure.data for figure in model.figures}
    return TaggerTrial(load_corpora(data, [name for name in tests if tests[name] not in measured]))


if __name__ == "__main__":
    run_function(main, "python -m export")
