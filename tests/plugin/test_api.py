import json
import re
from pathlib import Path

import pytest

from plugin import api
from tests.support.rig import REVIEW, ROOT, pdf


def test_the_library_answers_as_the_command_does(bundles, chairside):
    Path("review.md").write_text(REVIEW)
    Path("paper.pdf").write_bytes(pdf())
    tagged = json.loads(chairside("tag", "review.md", "--json", "--model", bundles["tagger"]).out)
    scored = json.loads(chairside("score", "paper.pdf", "--json", "--model", bundles["scorer"]).out)
    tagger, scorer = api.Tagger(str(bundles["tagger"])), api.Scorer(bundles["scorer"])
    assert [sentence.to_json() for sentence in tagger.tag(REVIEW)] == tagged["sentences"]
    assert scorer.score(api.paper_from_pdf("paper.pdf")).to_json()["aspects"] == scored["aspects"]
    assert (tagger.version, scorer.version) == (tagged["model"], scored["model"])
    with pytest.raises(api.ChairsideError, match="not a PDF"):
        api.paper_from_pdf("review.md")


def test_a_very_long_sentence_is_still_tagged(bundles):
    text = "the proof is unclear and " * 8000 + "so on"
    [tagged] = api.Tagger(bundles["tagger"]).tag({"weaknesses": text})
    assert (tagged.tagged, tagged.sentence.field, tagged.sentence.text) == (
        True,
        "weaknesses",
        text,
    )


def test_the_example_in_the_manual_runs(bundles, monkeypatch, capsys):
    monkeypatch.setattr("plugin.models.bundle.DEFAULT_TAGGER", bundles["tagger"])
    monkeypatch.setattr("plugin.models.bundle.DEFAULT_SCORER", bundles["scorer"])
    Path("paper.pdf").write_bytes(pdf())
    exec(re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/reference.md").read_text())[1], {})
    assert "Please add a baseline." in capsys.readouterr().out
