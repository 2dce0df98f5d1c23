"""The kinds of flag, and the settings that decide them. docs/console.md has the rules."""

from dataclasses import dataclass
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field


class Reason(StrEnum):
    SHORT = "short"
    RECAP = "recap"
    UNEXPLAINED = "unexplained"
    INERT = "inert"
    AT_ODDS = "at_odds"
    SAME_TEXT = "same_text"
    FAR_APART = "far_apart"
    PLACEHOLDER = "placeholder"
    NO_PDF = "no_pdf"
    BAD_PDF = "bad_pdf"
    HIDDEN_TEXT = "hidden_text"
    DUPLICATE = "duplicate"
    UNRANKED = "unranked"


OF_REVIEWS = {
    Reason.SHORT: "Very short",
    Reason.RECAP: "Mostly recap",
    Reason.UNEXPLAINED: "Low rating, no weakness",
    Reason.INERT: "Nothing actionable",
    Reason.AT_ODDS: "Rating at odds with the text",
    Reason.SAME_TEXT: "Nearly the same text",
    Reason.FAR_APART: "Co-reviewers far apart",
}
OF_PAPERS = {
    Reason.PLACEHOLDER: "Placeholder abstract",
    Reason.NO_PDF: "Missing PDF",
    Reason.BAD_PDF: "Unreadable PDF",
    Reason.HIDDEN_TEXT: "Hidden text",
    Reason.DUPLICATE: "Near-duplicate",
    Reason.UNRANKED: "Not ranked",
}
TITLES = OF_REVIEWS | OF_PAPERS


@dataclass(frozen=True)
class Flag:
    """`other` is the id of a second note that the flag rests on. The evidence never names it."""

    subject: str
    reason: Reason
    evidence: str
    other: str = ""


class Thresholds(BaseModel):
    """Ratings are shares of the form's scale: 0 is its lowest, and 1 its highest."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    short_review_words: int = Field(default=150, ge=0)
    short_abstract_words: int = Field(default=25, ge=0)
    recap_share: float = Field(default=0.6, gt=0)
    low_rating: float = Field(default=0.35, le=1)
    high_rating: float = Field(default=0.65, ge=0)
    least_actionable: int = Field(default=1, ge=0)
    at_odds_ratio: float = Field(default=4, gt=1)
    same_text_share: float = Field(default=0.6, ge=0.5)
    far_apart_share: float = Field(default=0.4, gt=0)
