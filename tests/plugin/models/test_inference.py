import json
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest

from plugin.errors import ModelError
from plugin.models.bundle import open_bundle
from plugin.models.cache import prepared_folder
from plugin.models.manifest import FORMAT
from plugin.models.runtime import Ensemble
from plugin.models.scorer import Scorer
from plugin.models.tagger import Tagger
from plugin.models.tokens import length_sorted_batches
from plugin.models.voting import majority_vote
from plugin.records import TAGS, Sentence

TEXTS = ["the proof " * (n * 7 % 40) + "is unclear." for n in range(40)]


def test_the_majority_beats_one_sure_member_and_a_tie_goes_to_the_likelier():
    outvoted = [[0.51, 0.48, 0.01], [0.51, 0.48, 0.01], [0.01, 0.98, 0.01]]
    tied = [[0.4, 0.3, 0.3], [0.3, 0.4, 0.3], [0.1, 0.1, 0.8]]
    winners, confidences = majority_vote(np.log(np.stack([outvoted, tied], axis=1)), 1.0)
    assert winners.tolist() == [0, 2]
    assert confidences == pytest.approx([1.03 / 3, 1.4 / 3])


def test_batches_hold_similar_lengths_within_the_budget():
    rows = [[0] * length for length in (9, 2, 30, 3, 8, 2)]
    assert list(length_sorted_batches(rows, 20)) == [[1, 5, 3], [4, 0], [2]]


def test_batching_keeps_the_order_and_changes_no_result(bundles):
    ensemble = Ensemble(open_bundle(bundles["tagger"]), "cpu")
    alone = np.concatenate([ensemble.logits([text]) for text in TEXTS], axis=1)
    assert alone.shape == (3, 40, 6)
    np.testing.assert_allclose(ensemble.logits(TEXTS), alone, atol=1e-4)


@pytest.mark.parametrize("name", ["tagger", "scorer"])
def test_every_attention_layer_is_fused(bundles, name):
    def nodes_of(precision):
        folder = prepared_folder(open_bundle(bundles[name]), None, precision)
        return Counter(node.op_type for node in onnx.load(folder / "member-0.onnx").graph.node)

    # Packing writes attention out again, so only the GPU's graph shows a layer that was missed.
    fused, packed = nodes_of("fp16"), nodes_of("fp32")
    assert (fused["Attention"], fused["Softmax"]) == (2, 0)
    assert (packed["Softmax"], packed["BiasGelu"], packed["NonZero"]) == (2, 2, 1)


def change_manifest(folder, **changes):
    file = folder / "manifest.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        (lambda folder: (folder / "member-1.safetensors").write_bytes(b"x"), "wrong checksum"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "is damaged"),
        (lambda folder: change_manifest(folder, format=FORMAT + 1), "Upgrade Chairside"),
        (lambda folder: change_manifest(folder, members=["../x.onnx"]), "is damaged"),
    ],
)
def test_a_damaged_or_newer_bundle_is_refused(bundles, tmp_path, damage, says):
    folder = shutil.copytree(bundles["tagger"], tmp_path / "bundle")
    damage(folder)
    with pytest.raises(ModelError, match=says):
        Tagger(folder)


def test_a_tagger_of_format_1_tags_as_before(bundles, tmp_path):
    folder = shutil.copytree(bundles["tagger"], tmp_path / "bundle")
    old = json.loads((folder / "manifest.json").read_text())
    keys = ("kind", "tags", "max_tokens", "temperature", "figures")
    old |= {"format": 1, "model": {key: old["model"][key] for key in keys}}
    del old["small_version"]
    (folder / "manifest.json").write_text(json.dumps(old))
    logits = Ensemble(open_bundle(folder), "cpu").logits(TEXTS)
    winners, confidences = majority_vote(logits, old["model"]["temperature"])
    tagged = Tagger(folder, fast=True).tag(list(map(Sentence, TEXTS)))
    assert [(t.tag, t.aspect) for t in tagged] == [(TAGS[winner], None) for winner in winners]
    assert [t.confidence for t in tagged] == pytest.approx(confidences)


def test_a_bundle_of_the_other_kind_is_refused(bundles):
    with pytest.raises(ModelError, match="holds a tagger"):
        Scorer(bundles["tagger"])


def test_a_changed_or_unreachable_base_encoder_is_refused(bundles, tmp_path):
    folder = shutil.copytree(bundles["tagger"], tmp_path / "bundle")
    base = open_bundle(folder).manifest.base.model_dump()
    change_manifest(folder, base={**base, "checksums": dict.fromkeys(base["checksums"], "0")})
    with pytest.raises(ModelError, match="checksum differs"):
        Tagger(folder)
    change_manifest(folder, base={**base, "name": "made-up/encoder"})
    with pytest.raises(ModelError, match="chairside prepare"):
        Tagger(folder)


def test_a_broken_cache_is_built_again(bundles, tmp_path):
    bundle = open_bundle(bundles["scorer"])
    graph = prepared_folder(bundle, tmp_path, "fp32") / "member-0.onnx"
    graph.write_bytes(graph.read_bytes()[:100])
    assert Ensemble(bundle, "cpu", tmp_path).logits(["a paper"]).shape == (1, 1, 7, 2)


def test_first_uses_at_once_and_after_an_interrupted_one_build_the_cache_once(
    bundles, tmp_path, monkeypatch
):
    bundle, saved, save = open_bundle(bundles["tagger"]), [], onnx.save

    def interrupted_once(model, path, **options):
        saved.append(path)
        save(model, path, **options)
        if len(saved) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(onnx, "save", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        prepared_folder(bundle, tmp_path, "fp32")
    with ThreadPoolExecutor(3) as pool:
        ensembles = list(pool.map(lambda _: Ensemble(bundle, "cpu", tmp_path), range(3)))
    assert [ensemble.logits(TEXTS[:1]).shape for ensemble in ensembles] == [(3, 1, 6)] * 3
    assert len(saved) == 2 + len(bundle.manifest.members)
