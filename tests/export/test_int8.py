from collections import Counter

import numpy as np
import onnx
import pytest

from export.__main__ import main
from plugin.models import quantising
from plugin.models.bundle import open_bundle
from plugin.models.cache import prepared_folder
from plugin.models.runtime import Ensemble
from tests.support.commands import run_main

TEXTS = ["the proof " * (n * 7 % 40) + "is unclear." for n in range(40)]


@pytest.mark.parametrize("name", ["tagger", "scorer"])
def test_an_int8_bundle_is_close_and_no_text_depends_on_its_batch(
    checkpoints, bundles, corpora, tmp_path, name
):
    assert run_main(main, checkpoints[name], tmp_path / "int8", "--int8", "--data", corpora) == 0
    bundle, plain = open_bundle(tmp_path / "int8"), open_bundle(bundles[name])
    assert "int8 changes" in (tmp_path / "int8/MODEL_CARD.md").read_text(encoding="utf-8")
    graph = onnx.load(prepared_folder(bundle, None, "int8") / "member-0.onnx").graph
    assert Counter(node.op_type for node in graph.node)["MatMulIntegerToFloat"] == 2 * 6
    served, exact = Ensemble(bundle, "cpu"), Ensemble(plain, "cpu").logits(TEXTS)
    together = served.logits(TEXTS)
    assert 0 < np.abs(together - exact).mean() < 0.05 * np.abs(exact).mean()
    alone = np.concatenate([served.logits([text]) for text in TEXTS], axis=1)
    np.testing.assert_allclose(together, alone, atol=1e-4)


def test_int8_that_loses_too_much_leaves_no_bundle(
    checkpoints, corpora, tmp_path, monkeypatch, capsys
):
    def garbled(weight, real=quantising._by_column):
        return real(100 * weight[::-1])

    monkeypatch.setattr(quantising, "_by_column", garbled)
    flags = ["--int8", "--data", corpora]
    assert run_main(main, checkpoints["tagger"], tmp_path / "out/int8", *flags) == 1
    assert "A loss of 0.005 is allowed" in capsys.readouterr().err
    assert list((tmp_path / "out").iterdir()) == []
