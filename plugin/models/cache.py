"""A bundle's ready-to-run form: weights joined and graphs fused, built once and kept."""

import json
import os
import shutil
from pathlib import Path

import platformdirs
from filelock import FileLock
from rich.console import Console
from rich.progress import track

from plugin.models.bundle import Bundle, checksum, mismatched_files
from plugin.models.manifest import BASE_WEIGHTS_FILE, MANIFEST_FILE, TOKENIZER_FILE

_CHECKSUMS_FILE = "checksums.json"


def cache_folder() -> Path:
    return Path(os.environ.get("CHAIRSIDE_CACHE") or platformdirs.user_cache_dir("chairside"))


def prepared_folder(bundle: Bundle, cache: Path | None = None) -> Path:
    """Give the folder with the tokenizer and one fused graph per member, building it if needed."""
    cache = cache or cache_folder()
    key = checksum(bundle.folder / MANIFEST_FILE)[:16]
    folder = cache / f"{bundle.manifest.model.kind}-{key}"
    if not _is_whole(folder):
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not _is_whole(folder):
                _build(bundle, folder)
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        return not mismatched_files(folder, json.loads((folder / _CHECKSUMS_FILE).read_bytes()))
    except (OSError, ValueError):
        return False


def _build(bundle: Bundle, folder: Path) -> None:
    # These take a second to import, and only first use needs them.
    import onnx

    from plugin.models.fusion import fuse
    from plugin.models.thin import base_file, join

    manifest, base = bundle.manifest, bundle.manifest.base
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    tokenizer = base_file(base, TOKENIZER_FILE) if base else bundle.folder / TOKENIZER_FILE
    weights = base_file(base, BASE_WEIGHTS_FILE) if base else None
    shutil.copyfile(tokenizer, folder / TOKENIZER_FILE)
    label = f"Preparing the {manifest.model.kind} for first use"
    for member in track(manifest.members, label, console=Console(stderr=True)):
        graph = bundle.folder / member
        model = join(graph, weights) if weights else onnx.load(graph)
        onnx.save(fuse(model, manifest.attention_heads, manifest.hidden_size), folder / member)
    # Written last: a folder without it is an interrupted build, and is made again.
    checksums = {path.name: checksum(path) for path in folder.iterdir()}
    (folder / _CHECKSUMS_FILE).write_text(json.dumps(checksums))
