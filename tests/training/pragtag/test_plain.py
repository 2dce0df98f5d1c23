import json
import shutil

import numpy as np
import pytest
import torch

from plugin.errors import InputError
from tests.support.commands import run_main
from tests.support.rig import ROOT
from training import loop
from training.checkpoint import read_checkpoint
from training.corpora.pragtag import LabelledReview, load_pragtag
from training.gamma.__main__ import main as gamma
from training.pragtag.__main__ import main as pragtag
from training.pragtag.evaluate import f1_figure


def test_f1_is_a_mean_over_tags_within_each_domain_and_then_over_domains():
    reviews = [
        LabelledReview("a", "x", ("",) * 3, (0, 0, 1)),
        LabelledReview("b", "y", ("",), (2,)),
    ]
    figure = f1_figure(reviews, np.array([0, 1, 1, 2]), "reviews")
    assert figure.value == pytest.approx((2 / 3 + 1) / 2)
    assert figure.baseline == pytest.approx((0 + 1) / 2)


def test_the_baseline_is_the_tasks_own():
    if not (ROOT.parent / "shared/data/pragtag").is_dir():
        pytest.skip("the PragTag corpus is not part of the repository")
    corpus = load_pragtag(ROOT.parent / "shared/data")
    guesses = np.zeros(sum(len(review.labels) for review in corpus.test), dtype=np.intp)
    assert f1_figure(corpus.test, guesses, "").baseline == pytest.approx(0.081, abs=0.0005)
    assert [len(part) for part in (corpus.train, corpus.validation, corpus.test)] == [100, 18, 106]


def test_training_learns_the_made_up_corpus(checkpoints):
    checkpoint = read_checkpoint(checkpoints["tagger"])
    assert (checkpoint.members, checkpoint.model.figures[0].value > 0.9) == (3, True)


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_SECONDS", 0)
    steps = []

    def train(name, stop_at=None):
        torch.manual_seed(0)
        model = torch.nn.Linear(4, 1)

        def loss_at(step):
            if step == stop_at:
                raise KeyboardInterrupt
            steps.append(step)
            return model(torch.randn(8, 4)).square().mean()

        loop.fit(model, loss_at, loop.Run("run", 10, 0.1, 0, tmp_path / name))
        return model.weight

    with pytest.raises(KeyboardInterrupt):
        train("broken", stop_at=6)
    resumed = train("broken")
    assert steps == list(range(10))
    assert torch.equal(resumed, train("unbroken"))


@pytest.mark.parametrize(("main", "source"), [(pragtag, "pragtag2023"), (gamma, "PeerRead")])
def test_without_data_the_command_says_where_to_get_it(capsys, main, source):
    assert run_main(main, "--data", "nowhere") == 1
    assert source in capsys.readouterr().err


def test_a_review_with_wrong_labels_is_named(corpora, tmp_path):
    data = shutil.copytree(corpora, tmp_path / "copy")
    review = {"id": "r9", "sentences": ["A."], "labels": ["Praise"]}
    (data / "pragtag/train_inputs_full.json").write_text(json.dumps([review]))
    with pytest.raises(InputError, match="review r9 needs one label per sentence"):
        load_pragtag(data)
