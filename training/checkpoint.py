"""A finished training run on disk: a description, and the tensors that each member trained."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from plugin.errors import InputError, describe_invalid
from plugin.models.manifest import Frozen, ModelSpec
from training.encoder import EncoderSpec

_DESCRIPTION_FILE = "checkpoint.json"


class Checkpoint(Frozen):
    """`method` is the model card's account of the data and the training."""

    format: Literal[1, 2, 3, 4, 5] = 5
    encoder: EncoderSpec
    model: ModelSpec
    members: int
    method: str


def trained_tensors(model: nn.Module) -> dict[str, Tensor]:
    """Give views of the trainable weights and of batch normalisation's running statistics."""
    trainable = {name for name, value in model.named_parameters() if value.requires_grad}
    return {
        name: tensor
        for name, tensor in model.state_dict().items()
        if name in trainable or name.endswith(("running_mean", "running_var"))
    }


def withdraw_checkpoint(folder: Path) -> None:
    """The description goes first and comes last, so old figures never pair with new weights."""
    (folder / _DESCRIPTION_FILE).unlink(missing_ok=True)


def save_checkpoint(folder: Path, checkpoint: Checkpoint, members: Iterable[nn.Module]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    withdraw_checkpoint(folder)
    for index, member in enumerate(members):
        tensors = {name: tensor.half() for name, tensor in trained_tensors(member).items()}
        save_file(tensors, _member_file(folder, index))
    (folder / _DESCRIPTION_FILE).write_text(checkpoint.model_dump_json(indent=2), encoding="utf-8")


def read_checkpoint(folder: Path) -> Checkpoint:
    path = folder / _DESCRIPTION_FILE
    if not path.is_file():
        raise InputError(
            f"{folder} has no {_DESCRIPTION_FILE}. Name the --out folder of a finished "
            "`python -m training.pragtag`, `training.tagger` or `training.gamma` run."
        )
    try:
        return Checkpoint.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise InputError(
            f"{path} is damaged or from a newer Chairside ({describe_invalid(error)})."
        ) from error


def load_member(folder: Path, index: int, model: nn.Module) -> None:
    path = _member_file(folder, index)
    try:
        saved = load_file(path)
        for name, tensor in trained_tensors(model).items():
            tensor.copy_(saved[name])
    except (OSError, KeyError, SafetensorError) as error:
        raise InputError(f"{path} is missing or damaged. Run the training again.") from error
    model.eval()


def _member_file(folder: Path, index: int) -> Path:
    return folder / f"member-{index}.safetensors"
