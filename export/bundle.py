"""Writing a bundle: all of it, checked, or none of it."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from export.adapters import merge_adapters
from export.card import model_card
from export.graph import Member, write_graph
from export.parity import check_parity
from export.thin import published_encoder, strip_base_weights
from plugin.errors import InputError
from plugin.models.bundle import checksum, open_bundle
from plugin.models.manifest import (
    BASE_WEIGHTS_FILE,
    CARD_FILE,
    MANIFEST_FILE,
    SMALL_FOLDER,
    TOKENIZER_FILE,
    WORDS_FILE,
    Manifest,
    ScorerSpec,
    TaggerSpec,
)
from plugin.models.thin import base_file
from training.checkpoint import Checkpoint, load_member, read_checkpoint
from training.encoder import PooledEncoder
from training.gamma.model import GammaTrans
from training.pragtag.model import SentenceClassifier


def export_bundle(source: Path, target: Path, thin: bool = False) -> float:
    """Give the largest difference between the bundle's logits and PyTorch's."""
    checkpoint = read_checkpoint(source)
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} already exists. Name a new folder, or delete that one.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        folder = Path(scratch) / "bundle"
        gap = _write_checked(checkpoint, source, folder, thin)
        folder.replace(target)
    return gap


def _write_checked(checkpoint: Checkpoint, source: Path, folder: Path, thin: bool) -> float:
    gap, small_version = 0.0, None
    folder.mkdir()
    if isinstance(checkpoint.model, TaggerSpec) and checkpoint.model.small_decides_from:
        small = source / SMALL_FOLDER
        gap = _write_checked(read_checkpoint(small), small, folder / SMALL_FOLDER, thin)
        small_version = open_bundle(folder / SMALL_FOLDER).manifest.version
    _write(checkpoint, source, folder, thin, small_version)
    # Loaded afresh, with adapters apart as in training, so that merging is checked too.
    members = [_member(checkpoint, source, index) for index in range(checkpoint.members)]
    text = checkpoint.encoder.text_encoder(checkpoint.model.max_tokens)
    return max(gap, check_parity(folder, members, text))


def _write(
    checkpoint: Checkpoint, source: Path, folder: Path, thin: bool, small_version: str | None
) -> None:
    base = published_encoder(checkpoint.encoder) if thin else None
    graphs = [folder / f"member-{index}.onnx" for index in range(checkpoint.members)]
    for index, graph in enumerate(graphs):
        member = _member(checkpoint, source, index)
        adapters = merge_adapters(member)
        write_graph(member, graph)
        if base:
            strip_base_weights(graph, base_file(base, BASE_WEIGHTS_FILE), adapters)
    if isinstance(checkpoint.model, ScorerSpec) and checkpoint.model.reads_parts:
        shutil.copyfile(source / WORDS_FILE, folder / WORDS_FILE)
    if not base:
        (folder / TOKENIZER_FILE).write_text(checkpoint.encoder.tokenizer_json(), encoding="utf-8")

    checksums = {path.name: checksum(path) for path in sorted(folder.iterdir()) if path.is_file()}
    digest = hashlib.sha256(
        f"{checksums}{small_version}{checkpoint.model.model_dump_json()}".encode()
    )
    version = f"{checkpoint.model.kind}-{digest.hexdigest()[:8]}"
    config = member.encoder.transformer.config
    manifest = Manifest(
        version=version,
        model=checkpoint.model,
        members=tuple(graph.name for graph in graphs),
        pad_id=config.pad_token_id,
        attention_heads=config.num_attention_heads,
        hidden_size=config.hidden_size,
        base=base,
        small_version=small_version,
        checksums=checksums,
    )
    (folder / CARD_FILE).write_text(model_card(checkpoint, version), encoding="utf-8")
    (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


def _member(checkpoint: Checkpoint, source: Path, index: int) -> Member:
    # onnxruntime's fusion recognises attention only when it is written out step by step.
    encoder = PooledEncoder(checkpoint.encoder, attention="eager")
    member = (
        SentenceClassifier(encoder, checkpoint.model.outputs)
        if isinstance(checkpoint.model, TaggerSpec)
        else GammaTrans(encoder, len(checkpoint.model.aspects))
    )
    load_member(source, index, member)
    return member
