"""`python -m training.tagger`, from made-up corpora to a served bundle."""

import json
import shutil

import numpy as np
import pytest

from export.bundle import export_bundle
from export.trials import TaggerTrial
from plugin.errors import InputError, ModelError
from plugin.models.bundle import open_bundle
from plugin.models.tagger import Tagger
from plugin.records import TAGS, Sentence
from tests.support.commands import run_main
from training.checkpoint import read_checkpoint
from training.corpora.disapere import load_disapere
from training.pragtag.evaluate import Tally
from training.tagger.__main__ import main
from training.tagger.corpora import load_corpora


@pytest.fixture(scope="module")
def data(tmp_path_factory, corpora):
    """DISAPERE's made-up stand-in: a strength is about clarity, a weakness about replicability."""
    data = shutil.copytree(corpora, tmp_path_factory.mktemp("with-disapere") / "data")
    (data / "disapere").mkdir()
    for name, source in (("train", "train_inputs_full"), ("dev", "test_inputs")):
        reviews = json.loads((data / f"pragtag/{source}.json").read_text())
        for n, review in enumerate(reviews):
            aspects = map(
                {"Strength": "clarity", "Weakness": "replicability"}.get, review["labels"]
            )
            review.update(pid=n // 2, domain="iclr", aspects=list(aspects))
        (data / f"disapere/{name}.json").write_text(json.dumps(reviews))
    return data


def rebuild(data, encoder, out, *flags):
    encoders = ["--encoder", encoder, "--small-encoder", encoder, "--max-tokens", 64]
    return run_main(main, "--data", data, "--out", out, *encoders, "--learning-rate", 0.005, *flags)


@pytest.fixture(scope="module")
def run(tmp_path_factory, data, encoder):
    run = tmp_path_factory.mktemp("default")
    assert rebuild(data, encoder, run, "--epochs", 4, "--pool", data / "pool.json") == 0
    export_bundle(run, run / "bundle", thin=True)
    return run


@pytest.mark.parametrize("fast", [False, True])
def test_it_is_served_as_it_was_measured(run, data, fast):
    tagger, reviews = Tagger(run / "bundle", fast=fast), load_disapere(data).test
    tagged = [t for review in reviews for t in tagger.tag(list(map(Sentence, review.sentences)))]
    served = Tally.of(reviews, np.array([TAGS.index(t.tag) for t in tagged])).f1()
    assert served == pytest.approx(tagger.spec.figures[1].value)
    assert served > 0.9
    assert {(t.tag, t.aspect) for t in tagged if t.aspect} == {
        ("Strength", "clarity"),
        ("Weakness", "soundness"),
    }
    assert (tagger.spec.small_decides_from is None) == fast


def test_a_small_model_that_int8_harms_stays_fp32(run, data, tmp_path, capsys):
    class Harmful(TaggerTrial):
        def validate(self, bundle, cache):
            return 0.5 if bundle.manifest.int8 and not bundle.small else 0.9

    export_bundle(run, tmp_path / "mixed", True, Harmful(load_corpora(data, ())))
    assert "So the small model stays fp32" in capsys.readouterr().err
    served = (Tagger(tmp_path / "mixed", "cpu", fast) for fast in (False, True))
    assert [tagger.precision for tagger in served] == ["int8", "fp32"]


def test_the_cards_and_the_report_name_data_terms_figures_and_stages(run):
    card = (run / "bundle/MODEL_CARD.md").read_text()
    for part in ("CC BY-SA", "non-commercial", "calibration error", "accuracy of aspects"):
        assert part in card
    assert "model-labelled" in (run / "bundle/small/MODEL_CARD.md").read_text()
    assert (run / "report.md").read_text().count("| Small, distilled") == 4


def test_other_languages_are_marked_as_not_tagged(run, chairside, tmp_path):
    (tmp_path / "review.txt").write_text("The proof is unclear. Доказательство совсем непонятно.")
    flags = ["tag", "review.txt", "--model", run / "bundle"]
    english, other = json.loads(chairside(*flags, "--json").out)["sentences"]
    assert (english["tag"], english["tagged"]) == ("Weakness", True)
    assert [other[key] for key in ("tagged", "confidence", "aspect")] == [False, 0, None]
    small = open_bundle(run / "bundle/small").manifest.version
    assert all(part in chairside(*flags, "--fast").out for part in ("not English", small))
    assert [t.tagged for t in Tagger(run / "bundle").tag([Sentence(other["text"])])] == [False]


def test_a_swapped_small_model_is_refused(run, bundles, tmp_path):
    bundle = shutil.copytree(run / "bundle", tmp_path / "bundle")
    shutil.copytree(bundles["tagger"], bundle / "small", dirs_exist_ok=True)
    with pytest.raises(ModelError, match="another model"):
        Tagger(bundle)


@pytest.mark.parametrize(("corpus", "name"), [("disapere", "DISAPERE"), ("pragtag", "PragTag")])
def test_a_corpus_that_is_left_out_need_not_be_there(data, encoder, tmp_path, corpus, name):
    copy = shutil.copytree(data, tmp_path / "copy", ignore=shutil.ignore_patterns(corpus))
    flags = ["--epochs", 1, "--without", corpus, "--pool", data / "pool.json"]
    assert rebuild(copy, encoder, tmp_path / "run", *flags) == 0
    checkpoint = read_checkpoint(tmp_path / "run")
    assert name not in checkpoint.model_dump_json()
    assert bool(checkpoint.model.aspects) == (corpus != "disapere")


def test_missing_data_is_explained(corpora, encoder, capsys):
    assert rebuild(corpora, encoder, "run") == 1
    assert "nnkennard/DISAPERE" in capsys.readouterr().err
    assert rebuild(corpora, encoder, "run", "--without", "pragtag", "--without", "disapere") == 1
    assert "no labelled corpus" in capsys.readouterr().err


def test_no_paper_is_in_both_training_and_validation(data):
    corpus = load_disapere(data)
    train, held_out = ({r.paper for r in part} for part in (corpus.train, corpus.validation))
    assert (len(train), len(held_out), train & held_out) == (17, 3, set())


def test_a_review_with_unknown_aspects_is_named(data, tmp_path):
    copy = shutil.copytree(data, tmp_path / "copy")
    review = {"id": "r9", "sentences": ["A."], "labels": ["Todo"], "aspects": ["taste"]}
    (copy / "disapere/train.json").write_text(json.dumps([review]))
    with pytest.raises(InputError, match="review r9 needs `aspects`"):
        load_disapere(copy)
