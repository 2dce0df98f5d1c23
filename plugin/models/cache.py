"""A bundle's ready-to-run form, built once and kept."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import platformdirs
from filelock import FileLock

from plugin.models.bundle import Bundle, Precision, checksum, mismatched_files

_CHECKSUMS_FILE = "checksums.json"
# Raise this when the same bundle should be built in another way.
_EDITION = 2


def cache_folder() -> Path:
    return Path(os.environ.get("CHAIRSIDE_CACHE") or platformdirs.user_cache_dir("chairside"))


def precision_of(bundle: Bundle, gpu: bool) -> Precision:
    return "fp16" if gpu else "int8" if bundle.manifest.int8 else "fp32"


def prepared_folder(bundle: Bundle, cache: Path | None, precision: Precision) -> Path:
    """Give the folder with the tokenizer and one graph per member, building it if needed."""
    cache, manifest = cache or cache_folder(), bundle.manifest
    key = hashlib.sha256(f"{_EDITION}{manifest.checksums}{manifest.base}".encode()).hexdigest()
    folder = cache / f"{manifest.model.kind}-{key[:16]}-{precision}"
    if not _is_whole(folder):
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not _is_whole(folder):
                _build(bundle, precision, folder)
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        return not mismatched_files(folder, json.loads((folder / _CHECKSUMS_FILE).read_bytes()))
    except (OSError, ValueError):
        return False


def _build(bundle: Bundle, precision: Precision, folder: Path) -> None:
    from plugin.models.building import build  # it takes a second, and only first use needs it

    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    build(bundle, precision, folder)
    # Written last: a folder without it is an interrupted build, and is made again.
    checksums = {path.name: checksum(path) for path in folder.iterdir()}
    (folder / _CHECKSUMS_FILE).write_text(json.dumps(checksums))
