import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr

from export.bundle import export_bundle
from plugin.models.scorer import Scorer
from plugin.models.scoring import estimate
from plugin.records import Caution, Paper
from tests.support.commands import run_main
from tests.support.tiny import FILLER
from training.checkpoint import read_checkpoint
from training.corpora.scored import ScoredPaper, load_scored
from training.encoder import find_encoder
from training.gamma.__main__ import main
from training.gamma.scorer import corpus as corpus_module
from training.gamma.scorer import passages, results
from training.gamma.scorer.compare import fair_papers
from training.gamma.scorer.corpus import FITTED, TESTED, Role, make_corpus
from training.gamma.scorer.figures import spearman
from training.gamma.scorer.last_stage import fit_last_stage
from training.gamma.scorer.passages import PassageModel, Settings
from training.gamma.scorer.stack import Stack


def made_up_papers(count, body_words):
    """The abstract hints at the rating. The body tells it, but only past its opening."""
    chooser = random.Random(0)

    def text(words, rating, cues):
        chosen = chooser.choices(["excellent", "unclear"], [rating, 9 - rating], k=cues)
        return " ".join([*chooser.choices(FILLER, k=words), *chosen])

    for n in range(count):
        rating = chooser.randint(1, 8)
        paper = Paper(
            f"A paper {n}", text(30, rating, 4), text(body_words, rating, 400) * bool(body_words)
        )
        yield ScoredPaper("made up", paper, {"recommendation": rating})


def test_training_validates_the_learnable_aspect_and_not_the_random_ones(checkpoints):
    aspects = read_checkpoint(checkpoints["scorer"]).model.given("opening")
    assert aspects[0].skill.low > 0.5
    assert sum(aspect.validated for aspect in aspects[1:]) <= 1


def test_a_venues_own_papers_train_a_scorer_that_serves_what_was_measured(
    encoder, bundles, capsys, monkeypatch
):
    monkeypatch.setattr(corpus_module, "_SMALL_VENUE", 100)
    monkeypatch.setattr(results, "_PAPERS_FOR_A_LIMIT", 10)
    records = [
        vars(p.paper) | {"rating": p.scores["recommendation"]} for p in made_up_papers(200, 1700)
    ]
    Path("own.json").write_text(json.dumps([*records, {"title": "Unreviewed", "abstract": "data"}]))
    flags = ["--corpus", "own.json", "--encoder", encoder, "--max-tokens", 64, "--out", "run"]
    flags += [
        "--frozen-layers",
        1,
        "--learning-rate",
        0.01,
        "--folds",
        2,
        "--control",
        "--epochs",
        2,
    ]
    assert run_main(main, *flags, "--validate") == 0
    assert "| recommendation | main |" in capsys.readouterr().out
    assert not Path("run/checkpoint.json").exists()
    assert run_main(main, *flags, "--compare-with", bundles["scorer"]) == 0
    said, report = capsys.readouterr().out, Path("run/report.md").read_text(encoding="utf-8")
    assert "so the new one is better" in said
    assert "python -m export run run-bundle" in said
    assert "| own | recommendation | main |" in report
    assert "| λ = 0.02 | λ = 0 |" in report

    export_bundle(Path("run"), Path("bundle"))
    scorer, corpus = Scorer(Path("bundle")), make_corpus(load_scored([Path("own.json")]), [], 2)
    test = [corpus.papers[index] for index in np.flatnonzero(corpus.playing(Role.TEST))]
    ratings, skills = [paper.scores["recommendation"] for paper in test], {}
    for part, words in {"abstract": 0, "opening": 600, "main": None}.items():
        cut = (replace(p.paper, text=" ".join(p.paper.text.split()[:words])) for p in test)
        served = [scorer.score(paper) for paper in cut]
        assert {scores.part for scores in served} == {part}
        found = [scores.aspects["recommendation"] for scores in served]
        skills[part] = found[0].skill[0]
        assert spearmanr([f.score for f in found], ratings)[0] == pytest.approx(
            skills[part], abs=0.01
        )
    assert skills["main"] > max(0.9, skills["abstract"] + 0.1)
    scrap = replace(test[0].paper, text="The method is excellent.")
    assert scorer.score(scrap) == scorer.score(replace(scrap, text=""))
    clarity = served[0].aspects["clarity"]
    assert (clarity.validated, clarity.low, clarity.high) == (False, 1, 5)

    others = {
        Caution.TOO_SHORT: "The method is excellent.",
        Caution.NOT_ENGLISH: "Die Methode ist sehr gut und wird nicht mit der anderen verglichen.",
        Caution.UNFAMILIAR: "The glaciers of the valley retreated in the warm decades. " * 5,
    }
    assert (served[0].caution, found[0].validated) == (None, True)
    for caution, abstract in others.items():
        scores = scorer.score(Paper("", abstract))
        assert (scores.caution, scores.aspects["recommendation"].validated) == (caution, False)


def test_no_crossed_paper_is_scored_by_anything_that_saw_its_rating(encoder, tmp_path):
    corpus = make_corpus(list(made_up_papers(80, 0)), [], 3)
    settings = Settings(find_encoder(str(encoder), 2), 1, 2, 0.01, 64, 0.1, 1, 0)
    fold = corpus.playing(Role.CROSSED) & (corpus.folds == 0)

    def scores():
        stack = Stack(corpus, PassageModel(corpus, settings, tmp_path), FITTED)
        return stack.held_out("recommendation", "abstract").found.score

    before = scores()
    corpus.values["recommendation"][fold] += np.arange(fold.sum()) % 2
    changed = ~np.isclose(scores(), before)
    assert (changed[fold].any(), changed[corpus.playing(Role.CROSSED) & ~fold].any()) == (
        False,
        True,
    )


def test_skipping_the_clean_path_without_a_denoising_cost_changes_no_answer(
    encoder, tmp_path, monkeypatch
):
    corpus = make_corpus(list(made_up_papers(80, 0)), [], 3)
    settings = Settings(find_encoder(str(encoder), 2), 200, 90, 0.001, 64, 0.1, 0, 0)

    def margins(folder):
        model, asked = PassageModel(corpus, settings, folder), corpus.playing(Role.CROSSED)
        assert model.steps == 90
        return model.margins("abstract", asked)[asked, 0]

    quick = margins(tmp_path / "quick")
    monkeypatch.setattr(passages, "_SETTLING_STEPS", 90)
    assert quick == pytest.approx(margins(tmp_path / "whole"), abs=0.02 * quick.std())


@pytest.mark.parametrize(("large", "roles"), [(1600, {Role.TEST}), (1000, set(TESTED))])
def test_scorers_are_compared_on_crossed_papers_only_for_want_of_test_papers(large, roles):
    papers = list(made_up_papers(large + 80, 0))
    corpus = make_corpus([*papers[80:], *(replace(p, venue="small") for p in papers[:80])], [], 3)
    assert set(corpus.roles[fair_papers(corpus, corpus.playing(*TESTED))]) == roles


def test_ranges_and_probabilities_hold_on_fresh_papers():
    generator = np.random.default_rng(0)
    signal, noise, other = generator.normal(size=(3, 6000))
    values = 3 + 0.5 * signal + 0.7 * noise
    inputs = {"abstract.encoder": 7 + signal / 100, "abstract.length": other}
    seen = {name: column[:2000] for name, column in inputs.items()}
    found = estimate(fit_last_stage("a", "abstract", seen, values[:2000]), inputs)
    assert ((found.low <= values) & (values <= found.high))[2000:].mean() == pytest.approx(
        0.8, abs=0.03
    )
    likely = (found.p_high > 0.4) & (np.arange(6000) >= 2000)
    assert (values[likely] >= 3.5).mean() == pytest.approx(found.p_high[likely].mean(), abs=0.04)


def test_inputs_that_say_nothing_give_every_paper_about_the_mean():
    values, inputs = np.linspace(2, 5, 50), {"abstract.encoder": np.ones(50)}
    found = estimate(fit_last_stage("a", "abstract", inputs, values), inputs)
    assert found.score == pytest.approx(3.5)
    assert spearman(found.score, values).tolist() == [0] * 2001


def test_with_no_arguments_it_says_where_to_get_the_data(capsys):
    assert run_main(main) == 1
    assert "`python -m training.download data`" in capsys.readouterr().err
