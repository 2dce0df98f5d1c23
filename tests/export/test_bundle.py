import json

import onnx
import pytest

from export import bundle
from export.bundle import export_bundle
from plugin.errors import InputError, ModelError
from plugin.models.bundle import open_bundle
from tests.support.commands import run_main
from tests.support.tiny import make_encoder
from training.checkpoint import read_checkpoint
from training.pragtag.__main__ import main as pragtag


@pytest.mark.parametrize(
    ("architecture", "rank", "thin"),
    [("roberta", 4, True), ("bert", 0, False), ("longformer", 4, True)],
)
def test_other_encoders_and_full_fine_tuning_export_with_parity(
    corpora, tmp_path, architecture, rank, thin
):
    encoder = make_encoder(tmp_path / "encoder", architecture)
    flags = ["--data", corpora, "--encoder", encoder, "--max-tokens", 64, "--epochs", 1]
    assert run_main(pragtag, *flags, "--rank", rank, "--out", tmp_path / "run") == 0
    assert export_bundle(tmp_path / "run", tmp_path / "bundle", thin) < 1e-3


def test_a_graph_that_disagrees_with_pytorch_leaves_no_bundle(checkpoints, tmp_path, monkeypatch):
    write_graph = bundle.write_graph

    def slightly_off(member, path):
        member.beta.data += 0.01
        write_graph(member, path)

    monkeypatch.setattr(bundle, "write_graph", slightly_off)
    with pytest.raises(ModelError, match="disagree"):
        export_bundle(checkpoints["scorer"], tmp_path / "out/bundle")
    assert list((tmp_path / "out").iterdir()) == []


def test_a_thin_bundle_holds_only_trained_tensors(bundles):
    graph = onnx.load(bundles["tagger"] / "member-0.onnx").graph
    kept = {tensor.name for tensor in graph.initializer if tensor.raw_data}
    assert kept == {"head.weight", "head.bias"}


def test_a_bundle_has_a_card_with_its_version_and_figures(bundles):
    manifest = open_bundle(bundles["scorer"]).manifest
    card = (bundles["scorer"] / "MODEL_CARD.md").read_text(encoding="utf-8")
    assert manifest.version in card
    assert all(str(aspect.skill) in card for aspect in manifest.model.stages)


def test_a_checkpoint_of_format_1_is_read(checkpoints, tmp_path):
    old = json.loads((checkpoints["tagger"] / "checkpoint.json").read_text()) | {"format": 1}
    del old["encoder"]["frozen_layers"]
    for key in ("details", "aspects", "context", "small_decides_from"):
        del old["model"][key]
    (tmp_path / "checkpoint.json").write_text(json.dumps(old))
    expected = read_checkpoint(checkpoints["tagger"]).model_copy(update={"format": 1})
    assert read_checkpoint(tmp_path) == expected


def test_an_existing_folder_is_never_overwritten(checkpoints, bundles, tmp_path):
    with pytest.raises(InputError, match="already exists"):
        export_bundle(checkpoints["tagger"], bundles["scorer"])
    with pytest.raises(InputError, match="Name the --out folder"):
        export_bundle(tmp_path, tmp_path / "bundle")
