"""For any readers, nonreaders and person, an annotation shows no more than its source."""

from hypothesis import given, settings
from hypothesis import strategies as st

from plugin.notes.audience import score_audience, tag_audience
from plugin.venue.layout import read_layout
from plugin.venue.records import Audience, Review, Submission

NAMES = {"area_chairs_name": "ACs", "senior_area_chairs_name": "SACs"}
LAYOUT = read_layout("V", {"submission_id": "V/-/S", "submission_name": "S", **NAMES})
PC, AUTHORS = "V/Program_Chairs", "V/S7/Authors"
CHAIR_ROLES = {PC, "V/S7/ACs", "V/S7/SACs", "V/ACs", "V/SACs"}
OTHERS = ["V/S7/Reviewers", "V/S7/Reviewer_abcd", "V/S70/ACs", "V/Ethics", "uni.example", "~A1"]
groups = st.frozensets(st.sampled_from([*sorted(CHAIR_ROLES), "everyone", "V", AUTHORS, *OTHERS]))
few = st.frozensets(st.sampled_from([AUTHORS, "V/S7/ACs", *OTHERS]), max_size=2)
audiences = st.builds(Audience, groups, few)
papers = audiences.map(lambda audience: Submission("p", 7, "", "", None, True, audience, {}))
reviews = audiences.map(lambda audience: Review("r", "Review1", {}, None, audience))
people = groups.map(lambda own: own | {"everyone"} | ({"V"} if PC in own else set()))


def can_read(audience, person):
    return bool(audience.readers & person) and not audience.nonreaders & person


@settings(max_examples=1000)
@given(reviews, papers, people)
def test_whoever_reads_the_tags_is_a_chair_who_can_read_the_review(review, paper, person):
    if audience := tag_audience(review, paper, LAYOUT):
        assert audience.readers <= CHAIR_ROLES
        assert audience.nonreaders >= review.audience.nonreaders | {AUTHORS}
        if can_read(audience, person):
            assert can_read(review.audience, person)
            assert AUTHORS not in person


@given(reviews, papers, people)
def test_a_program_chair_who_can_read_the_edits_can_read_the_review(review, paper, person):
    audience = tag_audience(review, paper, LAYOUT)
    if audience and can_read(Audience(frozenset({"V"}), audience.nonreaders), person | {PC, "V"}):
        assert can_read(review.audience, person | {PC, "V"})


@given(reviews, papers)
def test_a_review_open_to_the_program_chairs_is_annotated(review, paper):
    is_open = bool(review.audience.readers & {PC, "V", "everyone"})
    assert (tag_audience(review, paper, LAYOUT) is not None) == is_open


@given(papers, people)
def test_scores_reach_only_program_chairs_without_a_conflict(paper, person):
    expected = PC in person and not person & {AUTHORS, *paper.audience.nonreaders}
    assert can_read(score_audience(paper, LAYOUT), person) == expected
