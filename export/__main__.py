"""`python -m export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from export.bundle import export_bundle
from plugin.command import run_function


def main(
    checkpoint: Annotated[Path, Argument(help="The --out folder of a training run.")],
    bundle: Annotated[Path, Argument(help="The folder to write.")],
    thin: Annotated[
        bool, Option("--thin", help="Leave out the base encoder, to be fetched at first use.")
    ] = False,
) -> None:
    """Convert a checkpoint to an ONNX bundle, and check it against PyTorch."""
    gap = export_bundle(checkpoint, bundle, thin)
    print(f"Wrote {bundle}. Its logits are within {gap:.1e} of PyTorch's.")


if __name__ == "__main__":
    run_function(main, "python -m export")
