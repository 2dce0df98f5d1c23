import numpy as np
import pytest

from training.corpora.pragtag import LabelledReview, labels_of
from training.tagger.calibration import calibrate, choose_threshold, decide_all
from training.tagger.figures import calibration_error


def reviews_of(rows):
    return [LabelledReview("", "", ("",) * len(row), tuple(row)) for row in rows]


def noisy_logits(reviews, generator):
    """With this signal and noise, the logits are the true log-likelihoods."""
    signal = 4 * np.eye(6)[labels_of(reviews)]
    return (signal + generator.normal(scale=2, size=signal.shape))[None].astype(np.float32)


def test_calibration_error_is_the_gap_in_each_range_weighed_by_its_size():
    confidences, right = np.float32([1, 0.9, 0.55, 0.55, 0.55]), np.bool_([1, 0, 1, 1, 0])
    assert calibration_error(confidences, right) == pytest.approx((0.9 + 0.35) / 5)


def test_an_overconfident_model_is_cooled_and_idle_context_changes_nothing():
    generator = np.random.default_rng(0)
    train, validation = (reviews_of(generator.integers(6, size=(n, 10))) for n in (400, 60))
    temperature, context = calibrate(train, validation, 3 * noisy_logits(validation, generator))
    assert temperature == pytest.approx(3, abs=0.4)
    assert np.abs([*context.follows, *context.places]).max() < 0.4


def test_context_helps_where_tags_come_in_runs():
    generator = np.random.default_rng(0)
    train, validation, test = (
        reviews_of(generator.integers(6, size=(30, 2)).repeat(5, axis=1)) for _ in range(3)
    )
    temperature, context = calibrate(train, validation, noisy_logits(validation, generator))
    logits = noisy_logits(test, generator) / temperature
    alone, helped = (
        (decide_all(test, logits, given).tags == labels_of(test)).mean()
        for given in (None, context)
    )
    assert helped > alone + 0.1


@pytest.mark.parametrize(("wrong_at", "threshold"), [(0.65, 0.7), (0.995, 1.01)])
def test_the_cascade_starts_above_the_small_models_surest_disagreement(wrong_at, threshold):
    large = np.tile(np.log(np.float32([0.95, *[0.01] * 5])), (1, 10, 1))
    small = large.copy()
    small[0, 0] = np.log([*[(1 - wrong_at) / 5] * 5, wrong_at])
    assert choose_threshold(reviews_of([[0] * 10]), small, large, None) == threshold
