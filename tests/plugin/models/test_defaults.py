"""The shipped models. Running them needs their base encoders, which `chairside prepare` fetches."""

import pytest

from plugin.models.bundle import DEFAULT_SCORER, DEFAULT_TAGGER, open_bundle
from plugin.models.manifest import SMALL_FOLDER
from plugin.models.scorer import Scorer
from plugin.models.tagger import Tagger
from plugin.records import ASPECTS, TAGS, Paper, Sentence
from tests.support.rig import ROOT

TAGGERS = [DEFAULT_TAGGER, DEFAULT_TAGGER / SMALL_FOLDER]


def test_the_defaults_are_whole_thin_and_pinned():
    for folder in (*TAGGERS, DEFAULT_SCORER):
        assert open_bundle(folder).manifest.base.revision
    assert sum(file.stat().st_size for file in DEFAULT_TAGGER.parent.rglob("*")) < 40e6


def test_the_default_tagger_tags_plain_cases_wherever_they_stand(base_encoders):
    """One test, because each test process has to prepare the models. The text is made up."""
    review = {
        "The authors propose a new method for machine translation.": ("Recap", None),
        "The paper is very well written and easy to follow.": ("Strength", "clarity"),
        "The idea is not novel.": ("Weakness", "originality"),
        "Please run the experiments on more datasets.": ("Todo", "substance"),
    }
    before = "Weaknesses:\n\nThe experiments are too small. The proof is wrong."
    after = "The claims are not supported. The figures are hard to read."
    compliments = [
        "That said, the ablation study is thorough and convincing.",
        "I like the idea.",
        "The writing is clear.",
        "The results on long documents are impressive.",
    ]
    for tagger in (Tagger(), Tagger(fast=True)):
        tagged = tagger.tag(list(map(Sentence, review)))
        assert {t.sentence.text: (t.tag, t.aspect) for t in tagged} == review
        for compliment in compliments:
            tags = [
                t.tag for t in tagger.tag_fields({"weaknesses": f"{before} {compliment} {after}"})
            ]
            assert tags == ["Structure", *["Weakness"] * 2, "Strength", *["Weakness"] * 2]


@pytest.mark.xfail(strict=True, reason="a known miss: the default tagger answers substance")
def test_a_request_to_compare_is_about_comparison(base_encoders):
    [tagged] = Tagger(fast=True).tag([Sentence("Please add a comparison with prior work.")])
    assert tagged.aspect == "comparison"


def test_the_default_scorer_scores_every_aspect(base_encoders):
    scores = Scorer().score(Paper("A made-up parser", "We parse text faster than before."))
    assert tuple(scores.aspects) == ASPECTS
    assert all(1 <= s.low < s.high <= 5 for s in scores.aspects.values())


@pytest.mark.parametrize(("corpus", "floor"), [(0, 0.80), (1, 0.72)])
def test_the_served_tagger_reaches_the_figure_that_its_notes_quote(base_encoders, corpus, floor):
    import numpy as np

    from training.pragtag.evaluate import Tally
    from training.tagger.corpora import load_corpora

    if not (ROOT.parent / "shared/data/pragtag").is_dir():
        pytest.skip("the corpora are not part of the repository")
    reviews, tagger = load_corpora(ROOT.parent / "shared/data", ())[corpus].splits.test, Tagger()
    tagged = [t for review in reviews for t in tagger.tag(list(map(Sentence, review.sentences)))]
    served = Tally.of(reviews, np.array([TAGS.index(t.tag) for t in tagged])).f1()
    assert served == pytest.approx(tagger.spec.figures[corpus].value, abs=0.002)
    assert served >= floor
