import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from plugin.records import ASPECTS
from tests.support.rig import REVIEW, ROOT, pdf


@pytest.fixture(autouse=True)
def tiny_models(bundles, monkeypatch):
    for name, folder in bundles.items():
        monkeypatch.setenv(f"CHAIRSIDE_{name.upper()}", str(folder))


def lines(outcome):
    assert outcome.code == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_tag_prints_one_object_a_line_in_input_order(chairside, monkeypatch):
    Path("b.md").write_text(REVIEW)
    Path("a.json").write_text(json.dumps([{"id": "z", "sentences": ["One. Two."]}]))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Please add a proof.")))
    text, split, piped = lines(chairside("tag", "b.md", "a.json", "-", "--json"))
    assert [result["id"] for result in (text, split, piped)] == ["b", "z", "stdin"]
    first = text["sentences"][0]
    assert 0.5 < first.pop("confidence") <= 1
    place = {"field": "text", "start": 0, "end": 24}
    marks = {"unsure": False, "aspect": None, "tagged": True}
    assert first == {"text": "The method is excellent.", "tag": "Strength", **marks, **place}
    assert [sentence["text"] for sentence in split["sentences"]] == ["One. Two."]


def test_score_gives_all_aspects_and_says_which_are_validated(chairside):
    Path("p.csv").write_text("id,title,abstract\np1,A paper,The method is excellent.")
    Path("p2.pdf").write_bytes(pdf())
    first, second = lines(chairside("score", "p.csv", "p2.pdf", "--json"))
    assert [(r["id"], r["read"]) for r in (first, second)] == [("p1", "abstract"), ("p2", "text")]
    assert tuple(first["aspects"]) == ASPECTS
    for aspect in first["aspects"].values():
        assert 1 <= aspect["interval"][0] <= aspect["interval"][1] <= 5
        assert 1 <= aspect["score"] <= 5
        assert 0 <= aspect["p_high"] <= 1
    doubtful = sum(not aspect["validated"] for aspect in first["aspects"].values())
    assert chairside("score", "p.csv").out.count("not validated") == doubtful > 0


def test_text_output_carries_the_accuracy_and_no_control_characters(chairside):
    Path("r.txt").write_text("The proof is \x1b[2Junclear.")
    out = chairside("tag", "r.txt").out
    assert ("macro-F1" in out, "\x1b" in out) == (True, False)


def test_a_terminal_without_unicode_gets_escapes_and_no_crash(chairside, monkeypatch):
    Path("r.txt").write_text("The naïve proof is unclear.", encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal := io.TextIOWrapper(io.BytesIO(), "ascii"))
        assert chairside("tag", "r.txt").code == 0
    assert rb"na\xefve" in terminal.buffer.getvalue()


def test_extract_prints_what_the_model_reads(chairside):
    Path("p.pdf").write_bytes(pdf())
    assert chairside("extract", "p.pdf").out.startswith("A paper An abstract. It is excellent.")
    assert lines(chairside("extract", "p.pdf", "--json"))[0]["title"] == "A paper"


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["tag", "good.txt", "missing.txt", "--json"], "missing.txt cannot be read"),
        (["extract", "good.txt"], "good.txt: The file is not a PDF"),
        (["tag", "good.txt", "--device", "tpu"], "'auto', 'cpu' or 'cuda'"),
        (["tag", "good.txt", "--model", "."], "not a model bundle"),
        (["sandbox", "--style", "x"], "Choose from: default, neurips"),
    ],
)
def test_bad_input_gives_one_message_and_no_output(chairside, arguments, says):
    Path("good.txt").write_text(REVIEW)
    outcome = chairside(*arguments)
    assert (outcome.code, outcome.out, says in outcome.err) == (1, "", True)


def test_prepare_fills_a_folder_that_works_without_the_encoder(chairside, encoder, monkeypatch):
    Path("r.txt").write_text(REVIEW)
    assert chairside("prepare", "carried").code == 0
    Path("carried").rename("arrived")
    monkeypatch.setenv("CHAIRSIDE_CACHE", "arrived")
    moved = encoder.rename(encoder.with_name("moved"))
    try:
        assert lines(chairside("tag", "r.txt", "--json"))[0]["id"] == "r"
    finally:
        moved.rename(encoder)


def test_first_use_and_the_demo_need_no_training_library(tmp_path, monkeypatch):
    monkeypatch.setenv("CHAIRSIDE_CACHE", str(tmp_path / "empty"))
    absent = "dict.fromkeys(['torch', 'transformers', 'optimum', 'scipy', 'sklearn', 'psutil'])"
    program = f"import sys; sys.modules |= {absent}; import server.__main__"
    demo = subprocess.run(
        [sys.executable, "-c", program, "demo", "--no-serve"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert demo.returncode == 0, demo.stderr
    assert "has 14 papers" in demo.stdout
    assert "Posted 0 notes, updated 0, removed 0." in demo.stdout
