import numpy as np
import pytest
import torch

from plugin.errors import ModelError
from training.checkpoint import read_checkpoint
from training.encoder import PooledEncoder, find_encoder
from training.gamma.evaluate import check_final_fit, measure_aspect
from training.gamma.model import NO_LABEL, Denoiser, GammaTrans

IDS = torch.randint(4, 20, (6, 9), generator=torch.Generator().manual_seed(0))
MASK = torch.ones_like(IDS)


@pytest.fixture
def model(encoder):
    torch.manual_seed(0)
    model = GammaTrans(PooledEncoder(find_encoder(str(encoder), rank=2)), aspects=1)
    model.encoder.eval()  # no dropout, so that only the corruption is random
    return model


def test_the_paths_are_equal_without_noise_and_the_noise_is_gone_afterwards(model):
    clean = model.clean_z(IDS, MASK)
    assert not torch.allclose(model.corrupted_z(IDS, MASK, 0.3), clean, atol=0.1)
    torch.testing.assert_close(model.corrupted_z(IDS, MASK, 0.0), clean)


def test_only_the_clean_path_moves_the_statistics_used_for_inference(model):
    model.corrupted_z(IDS, MASK, 0.3)
    assert not model.norm.running_mean.any()
    model.clean_z(IDS, MASK)
    assert model.norm.running_mean.all()


def test_the_denoiser_matches_a_value_worked_by_hand():
    denoiser = Denoiser(1)
    denoiser.mean.data = torch.tensor([[2.0], [1.0], [-1.0], [3.0], [0.5]])
    denoiser.gain.data = torch.tensor([[1.0], [2.0], [-2.0], [0.25], [1.0]])
    # At u = 1 both sigmoids are 0.5: the mean is 1 + 3 + 0.5, and the gain 0.5 + 0.25 + 1.
    assert denoiser(torch.tensor([[6.5]]), torch.tensor([[1.0]])).item() == (6.5 - 4.5) * 1.75 + 4.5


def test_the_supervised_cost_counts_labelled_papers_only(model):
    targets = torch.tensor([[1], [0], *[[NO_LABEL]] * 4])
    supervised, denoising = model.costs(IDS, MASK, targets, noise=0.0)
    p = model(IDS, MASK).softmax(-1).detach().numpy()
    assert supervised.item() == pytest.approx(-np.log(p[0, 0, 1] * p[1, 0, 0]) / 2, abs=1e-5)
    assert denoising.item() == pytest.approx(0, abs=1e-2)


def test_unlabelled_papers_train_the_encoder_through_the_denoising_cost(model):
    supervised, denoising = model.costs(IDS, MASK, torch.full((6, 1), NO_LABEL), noise=0.3)
    denoising.backward()
    assert supervised.item() == 0
    assert any(p.grad is not None and p.grad.any() for p in model.encoder.parameters())


def test_a_backwards_model_gets_the_corpus_mean_and_is_not_validated():
    means = np.linspace(2, 5, 50)
    good, backwards = (measure_aspect("a", sign * means, means, "papers") for sign in (1, -1))
    assert (good.validated, good.score.at(3.0)) == (True, pytest.approx(3.0))
    assert (backwards.validated, backwards.score.at(-2.0), backwards.log_odds.slope) == (
        False,
        3.5,
        0,
    )


def test_a_final_model_that_collapsed_cannot_carry_the_folds_figures():
    means = np.linspace(2, 5, 50)
    aspect = measure_aspect("clarity", means + np.sin(np.arange(50)), means, "papers")
    check_final_fit(aspect, means, means)
    with pytest.raises(ModelError, match=r"only Spearman 0\.00 for clarity"):
        check_final_fit(aspect, np.ones(50), means)


def test_training_validates_the_learnable_aspect_and_not_the_random_ones(checkpoints):
    aspects = read_checkpoint(checkpoints["scorer"]).model.aspects
    assert aspects[0].skill.low > 0.5
    assert sum(aspect.validated for aspect in aspects[1:]) <= 1
