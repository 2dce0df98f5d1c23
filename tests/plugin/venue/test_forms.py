import pytest
from openreview.stages.arr_content import arr_official_review_content
from openreview.stages.default_content import review_v2

from plugin.errors import InputError
from plugin.venue.forms import read_form
from plugin.venue.layout import read_layout
from plugin.venue.records import Rating
from plugin.venue.roles import roles_of


def field(order=0, **param):
    return {"order": order, "value": {"param": param}}


def test_prose_is_told_from_choices_by_the_schema():
    box = {"type": "string", "input": "textarea"}
    schema = {
        "second": {**field(2, **box), "readers": {"delete": True}},
        "first": field(1, **box),
        "title": field(type="string"),
        "choice": field(**box, enum=["A long sentence that reads like prose."]),
        "confidential": {**field(**box), "readers": ["V"]},
        "constant": {"value": "Text"},
    }
    assert read_form("Review", schema, ()).prose == ("first", "second")


def test_the_forms_that_openreview_py_ships_are_understood():
    default, arr = (read_form("R", form, ()) for form in (review_v2, arr_official_review_content))
    assert (default.prose, default.scale) == (("review",), (1, 10))
    assert (arr.rating_field, arr.scale) == ("overall_assessment", (1, 5))
    assert arr.prose[:3] == ("paper_summary", "summary_of_strengths", "summary_of_weaknesses")
    assert len(arr.prose) == 7


@pytest.mark.parametrize(
    ("param", "written", "rating"),
    [
        ({"enum": [{"value": 1}, {"value": 10}]}, 6, Rating(6, 1, 10)),
        ({"range": [1, 5]}, 3.5, Rating(3.5, 1, 5)),
        ({"enum": ["10: top", "1: no", "6: so"]}, "6: marginally above", Rating(6, 1, 10)),
        ({"minimum": -3, "maximum": 3}, "-2: reject", Rating(-2, -3, 3)),
        ({}, "4 excellent", Rating(4, None, None)),
        ({"enum": ["Accept", "Reject"]}, "Accept", None),
        ({"range": [1, 5]}, None, None),
    ],
)
def test_ratings_are_read_on_the_forms_own_scale(param, written, rating):
    assert read_form("Review", {"mark": field(**param)}, ["mark"]).rating(written) == rating


def test_a_group_that_is_no_venue_is_refused():
    with pytest.raises(InputError, match="not a venue"):
        read_layout("V/Reviewers", {})


def test_roles_keep_no_pseudonym_and_nothing_of_other_venues():
    names = {"submission_id": "V/-/S", "submission_name": "S", "area_chairs_name": "ACs"}
    groups = ["V/S1/ACs", "V/S12/Authors", "V/S3/Reviewer_abcd", "V2/Program_Chairs", "V2/S4/ACs"]
    roles = roles_of("~A1", groups, read_layout("V", names))
    assert (roles.program_chair, roles.chaired, roles.authored) == (False, {1}, {12})
    assert roles.groups == {"~A1", "V/S1/ACs", "V/S12/Authors"}
