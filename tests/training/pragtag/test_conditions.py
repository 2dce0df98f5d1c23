import json
import random
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from export.__main__ import main as export
from plugin.errors import InputError
from plugin.models.tagger import Tagger
from plugin.records import Sentence
from tests.support.commands import run_main
from tests.support.tiny import FILLER, make_encoder
from training.checkpoint import read_checkpoint
from training.corpora.arr import load_arr
from training.corpora.pool import load_pool
from training.corpora.pragtag import load_pragtag, sentences_of
from training.options import Preset
from training.pragtag import classifier, rewording
from training.pragtag.__main__ import main
from training.pragtag.conditions import make_plan
from training.pragtag.presets import Condition, preset_settings


def read(path):
    return json.loads(Path(path).read_text())


@pytest.fixture(autouse=True)
def no_wordnet(monkeypatch):
    monkeypatch.setattr(
        rewording, "noun_swapper", lambda: lambda text: f"{random.choice(FILLER)} {text}"
    )


@pytest.fixture
def data(corpora, tmp_path):
    """The made-up corpora, with fewer strengths than other tags."""
    data = shutil.copytree(corpora, tmp_path / "corpora")
    for name in ("train_inputs_full.json", "train_inputs_low.json"):
        reviews = read(data / "pragtag" / name)
        for review in reviews[::3]:
            at = review["labels"].index("Strength")
            del review["labels"][at], review["sentences"][at]
        (data / "pragtag" / name).write_text(json.dumps(reviews))
    return data


@pytest.fixture
def run(data, encoder):
    def run(condition, *flags, out="run"):
        tiny = ["--encoder", encoder, "--max-tokens", 64, "--learning-rate", 0.01, "--epochs", 3]
        return run_main(main, "--data", data, "--out", out, "--condition", condition, *tiny, *flags)

    return run


@pytest.fixture
def plan(data, encoder, tmp_path):
    def plan(condition, preset=Preset.CPU, **changes):
        tiny = {"encoder": str(encoder), "other_encoders": (str(encoder),), "max_tokens": 64}
        settings = replace(preset_settings(condition, preset), **tiny, **changes)
        corpus, pool = load_pragtag(data), [data / "pool.json"]
        return make_plan(condition, settings, corpus, data, pool, tmp_path / "run")

    return plan


def test_the_full_condition_survives_a_kill_reports_and_is_served(run, data, monkeypatch, capsys):
    steps, loss = [], classifier.cross_entropy

    def counted(*arguments):
        steps.append(1)
        if len(steps) == 700:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(classifier, "cross_entropy", counted)
    flags = ["--pool", data / "pool.json", "--pool-size", 40]
    assert run("full", *flags) != 0
    assert re.search(r"Classifier 2 of 11: .* About \d+ min of training", capsys.readouterr().err)
    assert run("full", *flags) == 0
    assert "Rewording" not in capsys.readouterr().err
    report = Path("run/report.md").read_text()

    monkeypatch.setattr(classifier, "cross_entropy", None)
    monkeypatch.setattr(classifier, "predict", None)
    assert run("full", *flags) == 0
    assert Path("run/report.md").read_text() == report

    checkpoint = read_checkpoint(Path("run"))
    figure = checkpoint.model.figures[0]
    assert checkpoint.members == 6
    assert figure.value > 0.8
    assert f"validation too | not held out | {figure.value:.3f} ({figure.low:.3f} to" in report
    assert all(f"| {row}" in report for row in ("Phase 3", "domain1", "Weakness"))
    assert Path("run/confusion.png").read_bytes().startswith(b"\x89PNG")

    assert run_main(export, "run", "bundle") == 0
    tagger = Tagger(Path("bundle"))
    assert read("run/predicted.json") == [
        {"id": r["id"], "labels": [t.tag for t in tagger.tag([*map(Sentence, r["sentences"])])]}
        for r in read(data / "pragtag/test_inputs.json")
    ]


def test_the_papers_ensemble_is_mixed_as_in_its_figure(plan):
    members = plan(Condition.FULL, Preset.PAPER).stages[-1].members()
    assert [(member.name, member.recipe.epochs) for member in members] == [
        ("recall-labelled", 30),
        ("recall-labelled, longer", 50),
        ("recall-labelled without synonyms", 30),
        ("majority-labelled", 25),
        ("synonym-trained", 25),
        ("training and validation data", 25),
    ]
    assert len({member.recipe.seed for member in members}) == 6


def test_the_low_condition_mixes_architectures_and_learns(run, data, tmp_path):
    other = make_encoder(tmp_path / "other", "roberta")
    flags = ["--pool", data / "pool.json", "--other-encoder", other, "--labelling", "consensus"]
    assert run("low", *flags, "--epochs", 8) == 0
    checkpoint = read_checkpoint(Path("run"))
    assert checkpoint.members == 1
    assert checkpoint.model.figures[0].value > 0.8


def test_the_low_condition_reads_no_other_labelled_review(plan, data):
    low, corpus = plan(Condition.LOW, epochs=1, augmented_epochs=1), load_pragtag(data)
    allowed = {s for r in read(data / "pragtag/train_inputs_low.json") for s in r["sentences"]}
    allowed -= set(sentences_of(corpus.validation))
    pool = {s for review in read(data / "pool.json") for s in review["sentences"]}
    [final] = low.stages[-1].members()
    seen = {example.sentence for example in final.data.examples}
    assert allowed < seen <= allowed | pool
    assert len(low.stages[-2].members()) == 4


def test_the_best_classifiers_are_chosen_on_validation(plan):
    study = (made := plan(Condition.PLAIN, epochs=8, learning_rate=0.01)).study
    [trained] = made.stages[0].members()
    idle = study.add("idle", trained.data, 1, replace(study.recipe, learning_rate=0))
    assert study.best(1, [idle, trained]) == [trained]


def test_the_zero_condition_sees_no_pragtag_label(run, data):
    assert run("zero", out="first") == 0
    for name in ("train_inputs_full.json", "test_labels.json"):
        reviews = [{**r, "labels": r["labels"][::-1]} for r in read(data / "pragtag" / name)]
        (data / "pragtag" / name).write_text(json.dumps(reviews))
    assert run("zero", out="second") == 0
    for name in ("member-0.safetensors", "predicted.json"):
        assert Path("first", name).read_bytes() == Path("second", name).read_bytes()
    first, second = (read_checkpoint(Path(name)).model for name in ("first", "second"))
    assert first.temperature == second.temperature
    assert first.figures[0].value > second.figures[0].value


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["full"], "Name a file of them with --pool"),
        (["full", "--pool", "nowhere.json"], "nowhere.json cannot be read"),
        (["plain", "--pool", "reviews.json"], "--pool needs --condition full or low"),
        (["zero", "--members", 3], "--members needs --condition plain"),
        (["low", "--pool", "corpora/pool.json", "--other-encoder", "."], "could not be loaded"),
    ],
)
def test_a_wrong_command_is_refused_before_any_training(run, capsys, arguments, says):
    assert run(*arguments) == 1
    assert says in capsys.readouterr().err
    assert not Path("run").exists()


def test_the_pool_holds_distinct_sentences_and_none_that_is_held_out():
    Path("a.md").write_text("It is new. It is new.\n\n- Add a baseline.\n- It is held out.")
    files = [Path("a.md")]
    assert sorted(load_pool(files, ["It is held out."], None, 0)) == [
        "Add a baseline.",
        "It is new.",
    ]
    assert len(load_pool(files, [], 1, 0)) == 1


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("[{", "must hold a JSON list"),
        ('[{"id": "r", "sentences": ["A."], "labels": []}]', "must hold a JSON list"),
        ('[{"id": "r", "sentences": ["A."], "labels": ["Praise"]}]', "review r needs one label"),
    ],
)
def test_a_damaged_arr_file_is_named(data, content, says):
    (data / "reviews/arr_2022.json").write_text(content)
    with pytest.raises(InputError, match=says):
        load_arr(data)
