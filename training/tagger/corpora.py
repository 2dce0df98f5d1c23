"""The labelled corpora of the default tagger. Either can be left out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from plugin.errors import InputError
from training.corpora.disapere import DISAPERE_TEST, load_disapere
from training.corpora.pragtag import PRAGTAG_TEST, LabelledReview, Splits, labels_of, load_pragtag


class CorpusName(StrEnum):
    PRAGTAG = "pragtag"
    DISAPERE = "disapere"


@dataclass(frozen=True)
class Corpus:
    title: str
    test_name: str
    credit: str
    splits: Splits


def load_corpora(data: Path, without: Collection[CorpusName]) -> list[Corpus]:
    corpora = []
    if CorpusName.PRAGTAG not in without:
        credit = "F1000RD, labelled by the task's organisers, CC BY-SA 4.0"
        corpora.append(Corpus("PragTag-2023", PRAGTAG_TEST, credit, load_pragtag(data)))
    if CorpusName.DISAPERE not in without:
        credit = "labelled by its annotators and mapped by rule, CC BY-NC 4.0: non-commercial use"
        corpora.append(Corpus("DISAPERE", DISAPERE_TEST, credit, load_disapere(data)))
    if not corpora:
        raise InputError("That leaves no labelled corpus. Give --without only once.")
    return corpora


def joined(corpora: Sequence[Corpus]) -> Splits:
    def every(split: str) -> list[LabelledReview]:
        return [review for corpus in corpora for review in getattr(corpus.splits, split)]

    return Splits(every("train"), every("validation"), every("test"))


def balanced_training(corpora: Sequence[Corpus]) -> list[LabelledReview]:
    """Repeat the smaller corpus until it is about as large as the other."""
    sizes = [len(labels_of(corpus.splits.train)) for corpus in corpora]
    return [
        review
        for corpus, size in zip(corpora, sizes, strict=True)
        for review in corpus.splits.train * round(max(sizes) / size)
    ]


def validation_weights(corpora: Sequence[Corpus]) -> list[float]:
    """Weigh the joined validation sentences so that each corpus counts the same."""
    sizes = [len(labels_of(corpus.splits.validation)) for corpus in corpora]
    return [1 / size for size in sizes for _ in range(size)]
