"""The shipped models. Running them needs their base encoder, which `chairside prepare` fetches."""

import pytest
from huggingface_hub import try_to_load_from_cache

from plugin.models.bundle import DEFAULT_SCORER, DEFAULT_TAGGER, open_bundle
from plugin.models.scorer import Scorer
from plugin.models.tagger import Tagger
from plugin.records import ASPECTS, TAGS, Paper, Sentence
from tests.support.rig import ROOT


@pytest.fixture
def base_encoder():
    base = open_bundle(DEFAULT_TAGGER).manifest.base
    if not all(
        try_to_load_from_cache(base.name, f, revision=base.revision) for f in base.checksums
    ):
        pytest.skip("the base encoder is not downloaded; run `chairside prepare`")


def test_the_defaults_are_whole_thin_and_pinned():
    for folder in (DEFAULT_TAGGER, DEFAULT_SCORER):
        assert open_bundle(folder).manifest.base.revision
    assert sum(file.stat().st_size for file in DEFAULT_TAGGER.parent.glob("*/*")) < 40e6


def test_the_default_tagger_tags_plain_cases(base_encoder):
    review = {
        "Recap": "The authors propose a new method for machine translation.",
        "Strength": "The paper is very well written and easy to follow.",
        "Weakness": "The evaluation is not convincing and the claims are not supported.",
        "Todo": "Please add a comparison with a stronger baseline.",
    }
    assert [tagged.tag for tagged in Tagger().tag_fields(review)] == list(review)


def test_the_default_scorer_scores_every_aspect(base_encoder):
    scores = Scorer().score(Paper("A made-up parser", "We parse text faster than before."))
    assert tuple(scores.aspects) == ASPECTS
    assert all(1 <= s.low < s.high <= 5 for s in scores.aspects.values())


def test_the_served_tagger_reaches_the_figure_that_its_notes_quote(base_encoder):
    import numpy as np

    from training.corpora.pragtag import load_pragtag
    from training.pragtag.evaluate import f1_figure

    if not (ROOT.parent / "shared/data/pragtag").is_dir():
        pytest.skip("the PragTag corpus is not part of the repository")
    reviews, tagger = load_pragtag(ROOT.parent / "shared/data").test, Tagger()
    tagged = tagger.tag([Sentence(text) for review in reviews for text in review.sentences])
    served = f1_figure(reviews, np.array([TAGS.index(t.tag) for t in tagged]), "").value
    assert served == pytest.approx(tagger.spec.figures[0].value, abs=0.002)
    assert served >= 0.74
