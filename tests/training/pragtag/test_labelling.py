from collections import Counter

import numpy as np

from plugin.records import TAGS
from training.corpora.pragtag import LabelledReview
from training.pragtag.labelling import by_consensus, by_majority, by_recall, by_rules

STRENGTH, WEAKNESS, TODO, RECAP, STRUCTURE, OTHER = range(6)


def answers(*rows):
    return np.eye(len(TAGS), dtype=np.float32)[np.array(rows)]


def test_a_majority_labels_everything_and_a_consensus_only_what_all_agree_on():
    logits = answers([TODO, RECAP], [TODO, OTHER], [TODO, OTHER])
    assert by_majority(["a", "b"], logits) == [("a", TODO), ("b", OTHER)]
    assert by_consensus(["a", "b"], logits) == [("a", TODO)]


def test_the_best_recalled_tag_claims_first_and_the_rest_is_other():
    truth = [TODO, TODO, WEAKNESS, WEAKNESS, OTHER]
    # The first recalls all of Todo. The second recalls half of Weakness, and all of Other.
    validation = answers([TODO, TODO, TODO, TODO, TODO], [TODO, OTHER, WEAKNESS, OTHER, OTHER])
    pool = {
        "both claim": (TODO, WEAKNESS),
        "second claims": (OTHER, WEAKNESS),
        "not their tags": (WEAKNESS, TODO),
        "Other claims nothing": (TODO, OTHER),
        "Typos:": (TODO, TODO),
    }
    logits = answers(*zip(*pool.values(), strict=True))
    assert dict(by_recall(list(pool), logits, validation, truth)) == {
        "both claim": TODO,
        "second claims": WEAKNESS,
        "not their tags": OTHER,
        "Other claims nothing": TODO,
    }


def test_between_equal_recalls_the_more_precise_classifier_labels():
    validation = answers([TODO, TODO], [TODO, OTHER])
    labelled = by_recall(["a b"], answers([TODO], [OTHER]), validation, [TODO, OTHER])
    assert labelled == [("a b", OTHER)]


def test_short_sentences_and_lead_ins_are_structure():
    sentences = ("One two three four five.", "One two three four five six.", "a b c d e f g:")
    [review] = by_rules([LabelledReview("r", "", sentences, (TODO,) * 3)], seed=0)
    assert review.labels == (STRUCTURE, TODO, STRUCTURE)


def test_fifteen_in_a_hundred_weaknesses_and_recaps_become_other():
    sections = (STRENGTH, WEAKNESS, TODO, RECAP)
    reviews = [LabelledReview(str(n), "", ("a b c d e f",) * 4, sections) for n in range(100)]
    counts = Counter(label for review in by_rules(reviews, seed=0) for label in review.labels)
    assert [counts[tag] for tag in (STRENGTH, TODO, OTHER)] == [100, 100, 30]
    assert max(counts[WEAKNESS], counts[RECAP]) < 100
    assert by_rules(reviews, seed=0) == by_rules(reviews, seed=0) != by_rules(reviews, seed=1)
