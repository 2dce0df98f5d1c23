"""Recognising a record's fields by name. A file has no form schema to go by."""

import re
from collections.abc import Mapping

_REVIEW_TEXT = """review text comments summary strengths weaknesses questions limitations
main_review strengths_and_weaknesses paper_summary summary_of_strengths summary_of_weaknesses
comments_suggestions_and_typos ethical_concerns summary_of_contributions requested_changes
broader_impact_concerns details_of_ethics_concerns"""
REVIEW_TEXT = frozenset(_REVIEW_TEXT.split())
_NOT_REVIEW_TEXT = """id forum pid paper_id number title abstract tldr tl_dr keywords authors
bibtex venue domain decision rating confidence soundness presentation contribution recommendation
code_of_conduct flag_for_ethics_review ethics_flag first_time_reviewer needs_ethics_review
knowledge_of_or_educated_guess_at_author_identity publication_ethics_policy_compliance
paper_matching_feedback"""
NOT_REVIEW_TEXT = frozenset(_NOT_REVIEW_TEXT.split())
_CHOICE = re.compile(r"\d+(?:\.\d+)?\s*[:=]|\d+ \w+$")
_MIN_WORDS = 6


def field_key(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def review_prose(fields: Mapping[str, object]) -> dict[str, str]:
    """Keep the usual review fields, and any other that reads as prose, not as a choice."""
    return {
        name: value
        for name, value in fields.items()
        if isinstance(value, str) and (name in REVIEW_TEXT or _reads_as_prose(name, value))
    }


def _reads_as_prose(name: str, value: str) -> bool:
    return (
        field_key(name) not in NOT_REVIEW_TEXT
        and not _CHOICE.match(value)
        and len(value.split(maxsplit=_MIN_WORDS)) >= _MIN_WORDS
    )


def standard_name(name: str) -> str:
    """Spell a known field our way, and leave any other as the user wrote it."""
    key = field_key(name)
    return key if key in REVIEW_TEXT | NOT_REVIEW_TEXT else name.strip()
