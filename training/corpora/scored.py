"""Papers with their reviewers' scores, from JSON, JSON Lines or CSV. See docs/scorer.md."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from plugin.errors import InputError
from plugin.files.fields import field_key
from plugin.files.inputs import paper_from
from plugin.files.records import Record, read_records
from plugin.files.source import read_source
from plugin.limits import check_text_length
from plugin.records import ASPECTS, Paper

_ASPECT_OF = {
    **{name: name for name in ASPECTS},
    "rating": "recommendation",
    "overall_assessment": "recommendation",
    "overall_recommendation": "recommendation",
    "correctness": "soundness",
    "presentation": "clarity",
    "technical_novelty": "originality",
    "technical_novelty_and_significance": "originality",
    "contribution": "impact",
    "significance": "impact",
}
_NO_SCORE = re.compile(r"(?i)-?|n/?a|nan|none|null|not applicable")
_NUMBER = r"-?\d{1,6}(?:[.,]\d{1,20})?(?:[eE][+-]?\d{1,2})?"
_CHOICE = re.compile(rf"({_NUMBER})(?:\s*[:=(-]\s*|\s+)[^\W\d].*", re.DOTALL)
_ACCEPTED = re.compile(r"(?i)accept|poster|spotlight|oral")
_SUMMING_UP = re.compile(r"(?i)(?:(?:grand |sub)?totals?|sum|average|mean):?")
_BETWEEN = re.compile(r"\s*[;|]\s*|,?\s+")


@dataclass(frozen=True)
class ScoredPaper:
    """`scores` holds the reviewers' mean for each aspect that any of them scored."""

    venue: str
    paper: Paper
    scores: Mapping[str, float]
    accepted: bool = False


def load_scored(files: Sequence[Path]) -> list[ScoredPaper]:
    """Rows that repeat a paper, as in a table with a row for each review, are joined."""
    found: dict[tuple[str, Paper], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    accepted: set[tuple[str, Paper]] = set()
    for file in files:
        source = read_source(file)
        records = None if source.is_pdf else read_records(source)
        if records is None:
            raise InputError(f"{file} holds no records. Give papers as JSON, JSON Lines or CSV.")
        for record in records:
            paper = paper_from(record).paper
            check_text_length(paper.length, record.where)
            if _SUMMING_UP.fullmatch(paper.title.strip()) and not (paper.abstract or paper.text):
                raise InputError(f"{record.where} sums up the table, and is no paper. Delete it.")
            key = record.text("venue").strip() or source.stem, paper
            if _ACCEPTED.match(str(record.fields.get("decision")).strip()):
                accepted.add(key)
            scores = found[key]
            for review in (record, *record.reviews()):
                for aspect, value in _scores(review):
                    scores[aspect].append(value)
    return [
        ScoredPaper(*key, {name: mean(values) for name, values in scores.items()}, key in accepted)
        for key, scores in found.items()
    ]


def _scores(record: Record) -> Iterator[tuple[str, float]]:
    for field, value in record.fields.items():
        if aspect := _ASPECT_OF.get(field_key(field).removeprefix("average_")):
            for written in value if isinstance(value, list) else [value]:
                for number in _numbers(str(written).strip(), f"{record.where}: {field}"):
                    yield aspect, number


def _numbers(written: str, where: str) -> list[float]:
    if _NO_SCORE.fullmatch(written):
        return []
    choice = _CHOICE.fullmatch(written)
    pieces = [choice[1]] if choice else _BETWEEN.split(written)
    if not all(re.fullmatch(_NUMBER, piece) for piece in pieces):
        raise InputError(
            f"{where} is not a score. Write a number, or several with semicolons between them. "
            "Leave it empty for a paper without reviews."
        )
    return [float(piece.replace(",", ".")) for piece in pieces]
