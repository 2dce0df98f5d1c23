"""Writing a bundle: all of it, checked, or none of it."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from export.adapters import merge_adapters
from export.card import model_card
from export.graph import Member, write_graph
from export.int8 import write_peaks
from export.parity import check_parity
from export.thin import published_encoder, strip_base_weights
from export.trials import ScorerTrial, TaggerTrial
from plugin.errors import InputError, ModelError
from plugin.models.bundle import Bundle, checksum, open_bundle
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
from training.loop import say
from training.pragtag.model import SentenceClassifier

Trial = TaggerTrial | ScorerTrial


class _LossError(ModelError):
    def __init__(self, outcome: str) -> None:
        super().__init__(f"{outcome} So no bundle was written. Export it without --int8.")
        self.outcome = outcome


def export_bundle(
    source: Path, target: Path, thin: bool = False, int8: Trial | None = None
) -> float:
    """Give the largest difference between PyTorch's logits and the bundle's, before any int8."""
    checkpoint = read_checkpoint(source)
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} already exists. Name a new folder, or delete that one.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        folder, cache = Path(scratch) / "bundle", Path(scratch) / "cache"
        gap = _write_checked(checkpoint, source, folder, thin, int8, cache)
        folder.replace(target)
    return gap


def _write_checked(
    checkpoint: Checkpoint, source: Path, folder: Path, thin: bool, int8: Trial | None, cache: Path
) -> float:
    gap, small_version = 0.0, None
    folder.mkdir()
    if isinstance(checkpoint.model, TaggerSpec) and checkpoint.model.small_decides_from:
        small, inner = source / SMALL_FOLDER, folder / SMALL_FOLDER
        its_own = read_checkpoint(small)
        try:
            gap = _write_checked(its_own, small, inner, thin, int8, cache)
        except _LossError as loss:  # it has the lesser part of a cascade's work
            say(f"{loss.outcome} So the small model stays fp32.")
            shutil.rmtree(inner)
            gap = _write_checked(its_own, small, inner, thin, None, cache)
        small_version = open_bundle(inner).manifest.version
    bundle = _write(checkpoint, source, folder, thin, small_version)
    # Loaded afresh, with adapters apart as in training, so that merging is checked too.
    members = [_member(checkpoint, source, index) for index in range(checkpoint.members)]
    text = checkpoint.encoder.text_encoder(checkpoint.model.max_tokens)
    gap = max(gap, check_parity(bundle, members, text, cache))
    if int8:
        _turn_to_int8(checkpoint, bundle, int8, cache)
    return gap


def _turn_to_int8(checkpoint: Checkpoint, bundle: Bundle, trial: Trial, cache: Path) -> None:
    exact = trial.validate(bundle.without_int8(), cache)
    text = checkpoint.encoder.text_encoder(checkpoint.model.max_tokens)
    write_peaks(bundle, text, trial.texts, cache)
    bundle = _seal(checkpoint, bundle.folder, bundle.manifest.model_copy(update={"int8": True}))
    # Only the change is told. A scorer's last stage has seen these papers, so its level runs high.
    change = trial.validate(bundle, cache) - exact
    outcome = f"On validation data, int8 changes {trial.metric} by {change:+.3f}."
    if not -change <= trial.allowed_loss:
        raise _LossError(f"{outcome} A loss of {trial.allowed_loss:g} is allowed.")
    say(outcome)
    method = f"{checkpoint.method}\n\nOn a CPU it runs as int8. {outcome}"
    changes = {"method": method, "model": trial.as_served(bundle, cache)}
    _seal(checkpoint.model_copy(update=changes), bundle.folder, bundle.manifest)


def _write(
    checkpoint: Checkpoint, source: Path, folder: Path, thin: bool, small_version: str | None
) -> Bundle:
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

    config = member.encoder.transformer.config
    draft = Manifest(
        version="",
        model=checkpoint.model,
        members=tuple(graph.name for graph in graphs),
        pad_id=config.pad_token_id,
        attention_heads=config.num_attention_heads,
        hidden_size=config.hidden_size,
        base=base,
        small_version=small_version,
        checksums={},
    )
    return _seal(checkpoint, folder, draft)


def _seal(checkpoint: Checkpoint, folder: Path, draft: Manifest) -> Bundle:
    """Write the card and the manifest, with the checksums and the version of what is there."""
    files = (p for p in sorted(folder.iterdir()) if p.name not in (CARD_FILE, MANIFEST_FILE))
    checksums = {path.name: checksum(path) for path in files if path.is_file()}
    digest = hashlib.sha256(
        f"{checksums}{draft.small_version}{checkpoint.model.model_dump_json()}".encode()
    )
    version = f"{checkpoint.model.kind}-{digest.hexdigest()[:8]}"
    changes = {"version": version, "model": checkpoint.model, "checksums": checksums}
    manifest = draft.model_copy(update=changes).model_dump_json(indent=2)
    (folder / CARD_FILE).write_text(model_card(checkpoint, version), encoding="utf-8")
    (folder / MANIFEST_FILE).write_text(manifest + "\n", encoding="utf-8")
    return open_bundle(folder)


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
