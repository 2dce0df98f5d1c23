"""Opening a bundle folder, and refusing one that is damaged or too new."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from plugin.errors import ModelError, describe_invalid
from plugin.models.manifest import FORMAT, MANIFEST_FILE, SMALL_FOLDER, Manifest

_DEFAULTS = Path(__file__).parents[1] / "defaults"
DEFAULT_TAGGER = _DEFAULTS / "tagger"
DEFAULT_SCORER = _DEFAULTS / "scorer"

Precision = Literal["fp32", "fp16", "int8"]


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest
    small: "Bundle | None" = None

    def without_int8(self) -> "Bundle":
        manifest = self.manifest.model_copy(update={"int8": False})
        return replace(self, manifest=manifest, small=self.small and self.small.without_int8())


def open_bundle(folder: Path) -> Bundle:
    manifest = _read_manifest(folder)
    if damaged := mismatched_files(folder, manifest.checksums):
        raise ModelError(
            f"The bundle {folder} is damaged: {', '.join(damaged)} is missing or has the wrong "
            "checksum. Copy or export it again."
        )
    small = open_bundle(folder / SMALL_FOLDER) if manifest.small_version else None
    if small and small.manifest.version != manifest.small_version:
        raise ModelError(
            f"The bundle {folder} is damaged: {SMALL_FOLDER}/ holds another model than it was "
            "measured with. Copy or export it again."
        )
    return Bundle(folder, manifest, small)


def open_tagger(folder: Path | None, fast: bool) -> Bundle:
    """`fast` takes a cascade's small model alone. Any other tagger has only one speed."""
    bundle = open_bundle(folder or DEFAULT_TAGGER)
    return bundle.small if fast and bundle.small else bundle


def open_scorer(folder: Path | None) -> Bundle:
    return open_bundle(folder or DEFAULT_SCORER)


def peaks_file(graph: Path) -> Path:
    return graph.with_suffix(".peaks.safetensors")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def mismatched_files(folder: Path, checksums: Mapping[str, str]) -> list[str]:
    return [
        name
        for name, expected in checksums.items()
        if not (folder / name).is_file() or checksum(folder / name) != expected
    ]


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    if not path.is_file():
        raise ModelError(
            f"{folder} is not a model bundle: it has no {MANIFEST_FILE}. "
            "Make one with `python -m export CHECKPOINT BUNDLE`."
        )
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > FORMAT:
            raise ModelError(
                f"{folder} has bundle format {content['format']}, and this Chairside reads up to "
                f"{FORMAT}. Upgrade Chairside."
            )
        return Manifest.model_validate(content)
    except (ValueError, KeyError, TypeError) as error:
        reason = describe_invalid(error) if isinstance(error, ValidationError) else repr(error)
        raise ModelError(f"{path} is damaged ({reason}). Copy or export it again.") from error
