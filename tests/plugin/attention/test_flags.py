import random

import pytest

from plugin.attention.flags import Reason, Thresholds
from plugin.attention.likeness import bands_of, phrases_of, shared
from plugin.attention.papers import paper_checks
from plugin.attention.reviews import MakeUp, disagreement, review_flags
from plugin.records import Sentence, TaggedSentence
from plugin.venue.records import Rating

LIMITS = Thresholds()
SENTENCE = Sentence("word " * 40)


def reasons(rating, limits=LIMITS, **counts):
    sentences = [TaggedSentence(SENTENCE, tag, 1) for tag, n in counts.items() for _ in range(n)]
    return {flag.reason for flag in review_flags("r", MakeUp.of(sentences), rating, limits)}


@pytest.mark.parametrize(
    ("rating", "counts", "expected"),
    [
        (5, {"Recap": 2, "Strength": 2, "Weakness": 3, "Todo": 2}, set()),
        (5, {"Weakness": 1}, {Reason.SHORT}),
        (5, {"Recap": 8, "Todo": 1}, {Reason.RECAP}),
        (3, {"Strength": 1, "Todo": 4}, {Reason.UNEXPLAINED}),
        (7, {"Strength": 5}, {Reason.INERT}),
        (3, {"Strength": 9, "Weakness": 1}, {Reason.AT_ODDS}),
        (9, {"Weakness": 9}, {Reason.AT_ODDS}),
        (2, {"Weakness": 9}, set()),
    ],
)
def test_each_flag_fires_alone(rating, counts, expected):
    assert reasons(Rating(rating, 1, 10), **counts) == expected


def test_ratings_count_by_their_own_scale_and_not_without_one():
    ratings = [Rating(2, 1, 5), Rating(3, 1, 5), Rating(1, None, None), None]
    assert [bool(reasons(rating, Todo=5)) for rating in ratings] == [True, False, False, False]
    [flag] = disagreement(dict(zip("abcde", [*ratings, Rating(5, 1, 5)], strict=True)), LIMITS)
    assert (flag.subject, flag.other, flag.evidence) == ("a", "e", "Rated 2 of 5, against 5 of 5.")
    assert not list(disagreement({"a": ratings[0], "b": ratings[1]}, LIMITS))


def test_thresholds_are_heeded_and_untagged_text_earns_no_flag_from_tags():
    assert reasons(None, Thresholds(short_review_words=0), Weakness=1) == set()
    foreign = MakeUp.of([TaggedSentence.not_english(Sentence("方法" * 400))])
    assert not list(review_flags("r", foreign, Rating(1, 1, 10), LIMITS))


@pytest.mark.parametrize(
    ("abstract", "pdf", "problem", "expected"),
    [
        ("We fill a placeholder token with a word. " * 5, "/pdf/1", None, []),
        ("Lorem ipsum " * 40, "", None, [Reason.PLACEHOLDER]),
        ("TBD", None, None, [Reason.PLACEHOLDER, Reason.NO_PDF]),
        ("word " * 40, "/pdf/1", "It is encrypted.", [Reason.BAD_PDF]),
    ],
)
def test_plain_checks(abstract, pdf, problem, expected):
    assert [flag.reason for flag in paper_checks("p", abstract, pdf, problem, LIMITS)] == expected


def test_near_copies_meet_in_a_band_and_strangers_do_not():
    chooser, met = random.Random(0), []
    for _ in range(50):
        words, others = ([f"w{chooser.randrange(500)}" for _ in range(200)] for _ in range(2))
        texts = (words, words[:180] + others[:20], others)
        first, copy, stranger = (phrases_of(" ".join(text)) for text in texts)
        assert shared(first, copy) == pytest.approx(177 / 217, abs=0.02)
        met.append([bool(bands_of(first) & bands_of(other)) for other in (copy, stranger)])
    assert met == [[True, False]] * 50
    assert bands_of(phrases_of("Good paper.")) == set()
