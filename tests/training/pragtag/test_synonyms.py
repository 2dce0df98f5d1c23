import itertools
import os
import subprocess
import sys
import tarfile

import nltk
import pytest

from tests.support.rig import ROOT
from training.corpora.pragtag import LabelledReview
from training.pragtag import rewording
from training.pragtag.synonyms import balancing_copies, copies_needed

REVIEWS = [
    LabelledReview("a", "x", ("a", "b", "c", "rare"), (0, 0, 0, 1)),
    LabelledReview("b", "y", ("d", "e", "scarce"), (1, 1, 0)),
]


def test_each_domain_is_balanced_with_the_closest_rewordings():
    counter = itertools.count()
    copies = balancing_copies(
        REVIEWS,
        reword=lambda sentence: f"{sentence} {next(counter)}",
        similarity=lambda candidates, _: [float(c.split()[1]) for c in candidates],
        seed=0,
    )
    assert copies == [("rare 3", 1), ("rare 2", 1), ("scarce 5", 0)]
    assert copies_needed(REVIEWS) == 3


def test_a_sentence_without_synonyms_is_not_copied():
    assert balancing_copies(REVIEWS, str, lambda *_: pytest.fail("nothing to score"), 0) == []


def test_bert_score_ranks_the_closer_sentence_higher_and_takes_long_ones(encoder):
    original = "the proof is unclear"
    candidates = [original, "the method is unclear", "please add data " * 100]
    same, close, far = rewording.bert_score(str(encoder), 64)(candidates, [original] * 3)
    assert same == pytest.approx(1, abs=1e-4)
    assert same > close > far


def test_only_nouns_change_and_the_punctuation_stays(tmp_path, monkeypatch):
    archive = ROOT.parent / "shared/data/nltk_data.tar.xz"
    if not archive.is_file():
        pytest.skip("WordNet is not part of the repository")
    with tarfile.open(archive) as tar:
        tar.extractall(tmp_path, filter="data")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk_data")])
    start, end = "We don't like the very weak ", " (3.5, or 4)."
    review = LabelledReview("r", "", (f"{start}result{end}", *"abcd"), (0, 1, 1, 1, 1))

    def copies():
        return balancing_copies([review], rewording.noun_swapper(), lambda c, _: [0] * len(c), 0)

    nouns = {copy.sentence.removeprefix(start).removesuffix(end) for copy in copies()}
    synsets = nltk.corpus.wordnet.synsets("result", "n")
    synonyms = {name.replace("_", " ") for synset in synsets for name in synset.lemma_names()}
    assert len(nouns) == 3
    assert nouns <= synonyms - {"result"}
    assert copies() == copies()


def test_without_wordnet_the_error_gives_the_command_that_fetches_it():
    # In a process of its own, since NLTK keeps what it has once loaded.
    code = (
        "import nltk; nltk.data.path.clear(); nltk.download = None\n"
        "from training.pragtag.rewording import noun_swapper; noun_swapper()"
    )
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, env=environment)
    assert b"python -m nltk.downloader wordnet" in run.stderr.splitlines()[-1]
