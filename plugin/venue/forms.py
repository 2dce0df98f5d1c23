"""Reading a review form's schema: which fields are prose, and on what scale it rates."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from plugin.venue.records import Rating

_USUAL_RATING_FIELDS = ("rating", "overall_assessment", "overall_recommendation", "recommendation")
_LEADING_NUMBER = re.compile(r"\s*(-?\d{1,6}(?:\.\d+)?)")


@dataclass(frozen=True)
class ReviewForm:
    name: str
    prose: tuple[str, ...]
    rating_field: str | None
    scale: tuple[float, float] | None
    scored: tuple[str, ...] = ()

    def scores(self, written: Mapping[str, object]) -> dict[str, float]:
        """Give the answers to fields that have a scale. The form's rating is named `rating`."""
        others = (name for name in self.scored if name != self.rating_field)
        fields = {name: name for name in others} | {"rating": self.rating_field or ""}
        numbers = {name: leading_number(written.get(field)) for name, field in fields.items()}
        return {name: number for name, number in numbers.items() if number is not None}

    def rating(self, written: object) -> Rating | None:
        value = leading_number(written)
        return None if value is None else Rating(value, *(self.scale or (None, None)))


def leading_number(written: object) -> float | None:
    """Read 6, 3.5 and "6: marginally above" alike."""
    match = _LEADING_NUMBER.match(written if isinstance(written, str) else repr(written))
    return float(match[1]) if match else None


def read_form(name: str, schema: Mapping[str, Any], rating_fields: Sequence[str]) -> ReviewForm:
    """`schema` is the `content` of the form's note template."""
    ordered = sorted(schema, key=lambda field: schema[field].get("order", 0))
    # Anything but a list leaves the readers to each review, which is checked when it is read.
    shared = (field for field in ordered if not isinstance(schema[field].get("readers"), list))
    params = {field: _param(schema[field]) for field in shared}
    rating = next((f for f in (*rating_fields, *_USUAL_RATING_FIELDS) if f in params), None)
    return ReviewForm(
        name=name,
        prose=tuple(field for field, param in params.items() if _is_prose(param)),
        rating_field=rating,
        scale=_scale(params[rating]) if rating else None,
        scored=tuple(field for field, param in params.items() if _scale(param)),
    )


def _param(field: Mapping[str, Any]) -> Mapping[str, Any]:
    value = field.get("value")
    return value.get("param", {}) if isinstance(value, dict) else {}


def _is_prose(param: Mapping[str, Any]) -> bool:
    is_choice = "enum" in param or "items" in param
    return param.get("type") == "string" and param.get("input") == "textarea" and not is_choice


def _scale(param: Mapping[str, Any]) -> tuple[float, float] | None:
    bounds = param.get("range") or [param.get("minimum"), param.get("maximum")]
    options = param.get("enum") or param.get("items") or bounds
    written = (option.get("value") if isinstance(option, dict) else option for option in options)
    numbers = {number for number in map(leading_number, written) if number is not None}
    return (min(numbers), max(numbers)) if len(numbers) > 1 else None
