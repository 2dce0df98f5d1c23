"""Tagging and scoring from Python. What this module exports stays as it is in later releases."""

from collections.abc import Mapping
from pathlib import Path

from plugin.errors import ChairsideError
from plugin.files.inputs import read_pdf
from plugin.files.source import read_source
from plugin.models import scorer, tagger
from plugin.models.providers import Device
from plugin.records import AspectScore, Paper, PaperScores, Sentence, TaggedSentence

__all__ = [
    "AspectScore",
    "ChairsideError",
    "Paper",
    "PaperScores",
    "Scorer",
    "Sentence",
    "TaggedSentence",
    "Tagger",
    "paper_from_pdf",
]


class Tagger:
    """`model` is a bundle's folder. Loading takes seconds, so keep it; threads may share it."""

    def __init__(
        self, model: str | Path | None = None, *, device: Device = "auto", fast: bool = False
    ) -> None:
        self._tagger = tagger.Tagger(Path(model) if model else None, device, fast)
        self.version: str = self._tagger.version

    def tag(self, review: str | Mapping[str, str]) -> list[TaggedSentence]:
        """Give one whole review, as text or by field. Text alone is the field `text`."""
        return self._tagger.tag_fields({"text": review} if isinstance(review, str) else review)


class Scorer:
    """`model` is a bundle's folder. Loading takes seconds, so keep it; threads may share it."""

    def __init__(self, model: str | Path | None = None, *, device: Device = "auto") -> None:
        self._scorer = scorer.Scorer(Path(model) if model else None, device)
        self.version: str = self._scorer.version

    def score(self, paper: Paper) -> PaperScores:
        """Act only on aspects that are `validated`."""
        return self._scorer.score(paper)


def paper_from_pdf(path: str | Path) -> Paper:
    return read_pdf(read_source(Path(path)))
