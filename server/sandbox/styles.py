"""Kinds of venue, which differ in their names and their review forms."""

from collections.abc import Sequence
from dataclasses import dataclass

from server.sandbox.platform import Json


@dataclass(frozen=True)
class Style:
    """`form` is None before the review stage is set up."""

    form: Json | None
    rating: str = "rating"
    paper: str = "Submission"
    review: str = "Official_Review"
    program_chairs: str = "Program_Chairs"
    senior_area_chairs: str | None = "Senior_Area_Chairs"
    area_chairs: str = "Area_Chairs"
    reviewers: str = "Reviewers"
    authors: str = "Authors"
    journal: bool = False


def field(kind: str, **param: object) -> Json:
    return {"value": {"param": {"type": kind, "optional": True, **param}}}


def prose(*names: str) -> Json:
    text = {"input": "textarea", "markdown": True, "maxLength": 200_000}
    return {name: field("string", **text) for name in names}


def _numbers(kind: str, options: Sequence[float]) -> Json:
    return field(kind, enum=[{"value": value, "description": f"{value}"} for value in options])


def _worded(*options: str) -> Json:
    return field("string", input="select", enum=list(options))


_CONFIDENCE = {"confidence": _numbers("integer", range(1, 6))}
_TEN_POINTS = {"rating": _numbers("integer", range(1, 11)), **_CONFIDENCE}
_SECTIONS = prose("summary", "strengths", "weaknesses", "questions", "limitations")
_DEFAULT_FORM = {"title": field("string", maxLength=500), **prose("review"), **_TEN_POINTS}

STYLES = {
    "default": Style(_DEFAULT_FORM, senior_area_chairs=None),
    "neurips": Style({**_SECTIONS, "soundness": _numbers("integer", range(1, 5)), **_TEN_POINTS}),
    "iclr": Style(
        {
            **prose("summary", "strengths", "weaknesses", "questions"),
            "soundness": _worded("1 poor", "2 fair", "3 good", "4 excellent"),
            "rating": _worded(
                "1: strong reject",
                "3: reject",
                "5: marginally below",
                "6: marginally above",
                "8: accept",
                "10: strong accept",
            ),
        }
    ),
    "icml": Style(
        {
            **prose("summary", "strengths_and_weaknesses", "questions", "limitations"),
            "ethics_flag": _worded("Yes", "No"),
            **_TEN_POINTS,
        }
    ),
    "arr": Style(
        {
            **prose("paper_summary", "summary_of_strengths", "summary_of_weaknesses"),
            **prose("comments_suggestions_and_typos"),
            "overall_assessment": _numbers("float", [half / 2 for half in range(2, 11)]),
            "Knowledge_of_or_educated_guess_at_author_identity": _worded(
                "I have no idea who wrote this paper.", "I can guess who wrote this paper."
            ),
            **_CONFIDENCE,
        },
        rating="overall_assessment",
    ),
    "journal": Style(
        {
            **prose("summary_of_contributions", "strengths_and_weaknesses", "requested_changes"),
            "claims_and_evidence": _worded("Yes", "No"),
        },
        paper="Paper",
        review="Review",
        program_chairs="Editors_In_Chief",
        senior_area_chairs=None,
        area_chairs="Action_Editors",
        journal=True,
    ),
    "renamed": Style(
        _DEFAULT_FORM,
        paper="投稿",
        review="Assessment",
        program_chairs="Organisers",
        senior_area_chairs="Track_Leads",
        area_chairs="Shepherds",
        reviewers="Program_Committee",
        authors="Submitters",
    ),
    "no-reviews": Style(None),
}
