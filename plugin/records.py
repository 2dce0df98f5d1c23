"""What the models read and what they answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, Self

TAGS = ("Strength", "Weakness", "Todo", "Recap", "Structure", "Other")
ASPECTS = (
    "recommendation",
    "clarity",
    "originality",
    "impact",
    "comparison",
    "soundness",
    "substance",
)
# A sentence with one of these tags may be about any aspect but the overall recommendation.
TAGS_WITH_ASPECTS = TAGS[:3]
SENTENCE_ASPECTS = ASPECTS[1:]
_UNSURE_BELOW = 0.6

# How far a paper is read. Each part is read together with those before it.
Part = Literal["abstract", "opening", "main"]
PARTS: tuple[Part, ...] = ("abstract", "opening", "main")


def is_unsure(confidence: float) -> bool:
    """It goes by the confidence as it is shown."""
    return round(confidence, 3) < _UNSURE_BELOW


class Caution(StrEnum):
    """Why none of the scorer's measured skill applies to a paper."""

    TOO_SHORT = "too short"
    NOT_ENGLISH = "not English"
    UNFAMILIAR = "far from the training fields"


@dataclass(frozen=True)
class Sentence:
    """When it was split from a field, `text == field_text[start:end]`."""

    text: str
    field: str | None = None
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True)
class TaggedSentence:
    sentence: Sentence
    tag: str
    confidence: float
    aspect: str | None = None
    tagged: bool = True
    corrected: bool = False

    @classmethod
    def not_english(cls, sentence: Sentence) -> Self:
        """It still has one of the six tags, since programs that read them expect no other."""
        return cls(sentence, "Other", 0.0, tagged=False)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        sentence = Sentence(stored["text"], *map(stored.get, ("field", "start", "end")))
        aspect, tagged = stored.get("aspect"), stored.get("tagged", True)
        return cls(sentence, stored["tag"], stored["confidence"], aspect, tagged)

    @property
    def unsure(self) -> bool:
        return is_unsure(self.confidence)

    def to_json(self) -> dict[str, object]:
        source = self.sentence
        place = {"field": source.field, "start": source.start, "end": source.end}
        return {
            "text": source.text,
            "tag": self.tag,
            "confidence": round(self.confidence, 3),
            "unsure": self.unsure,
            "aspect": self.aspect,
            "tagged": self.tagged,
            **(place if source.field is not None else {}),
            **({"corrected": True} if self.corrected else {}),
        }


@dataclass(frozen=True)
class Paper:
    """`hidden` quotes text of its PDF that a reader cannot see. No model reads that."""

    title: str
    abstract: str
    text: str = ""
    hidden: str = ""

    @property
    def length(self) -> int:
        return len(self.title) + len(self.abstract) + len(self.text)


@dataclass(frozen=True)
class AspectScore:
    """A predicted reviewers' mean from 1 to 5, with the range that held 80% of true means.

    `skill` is the held-out Spearman correlation, and the ends of its 95% interval.
    """

    score: float
    low: float
    high: float
    p_high: float
    validated: bool
    skill: tuple[float, float, float]

    def to_json(self) -> dict[str, object]:
        return {
            "score": round(self.score, 2),
            "interval": [round(self.low, 2), round(self.high, 2)],
            "p_high": round(self.p_high, 3),
            "validated": self.validated,
            "skill": round(self.skill[0], 3),
            "skill_interval": [round(end, 3) for end in self.skill[1:]],
        }


@dataclass(frozen=True)
class PaperScores:
    aspects: Mapping[str, AspectScore]
    part: Part
    caution: Caution | None = None

    def to_json(self) -> dict[str, object]:
        return {
            "aspects": {name: score.to_json() for name, score in self.aspects.items()},
            "read": "abstract" if self.part == "abstract" else "text",
            "part": self.part,
            "caution": self.caution and self.caution.value,
        }
