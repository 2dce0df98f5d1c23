"""The reviews or the papers that a file holds."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from plugin.errors import InputError
from plugin.files.fields import review_prose
from plugin.files.records import Record, read_records
from plugin.files.source import Source
from plugin.limits import check_text_length
from plugin.records import Paper, Sentence
from plugin.text.pdf_process import extract_apart
from plugin.text.sentences import split_fields

_ABSTRACT = re.compile(r"(?im)^[#* ]{0,9}abstract[* ]{0,9}(?:$|[.:][* ]{0,9})")
_INTRODUCTION = re.compile(r"(?im)^[#* ]{0,9}(?:[1I]\.? )?introduction[*: ]{0,9}$")
_FRONT_CHARS = 6000


@dataclass(frozen=True)
class ReviewInput:
    """A review comes as fields of raw text, or as sentences that are already split."""

    id: str
    fields: Mapping[str, str]
    split: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_text_length(self.length, f"Review {self.id}")

    @property
    def length(self) -> int:
        return sum(map(len, (*self.fields.values(), *self.split)))

    def sentences(self) -> list[Sentence]:
        return [*map(Sentence, self.split), *split_fields(self.fields)]


@dataclass(frozen=True)
class PaperInput:
    id: str
    paper: Paper


def read_reviews(source: Source) -> list[ReviewInput]:
    if source.is_pdf:
        raise InputError(f"{source.name} is a PDF. Give reviews as text, Markdown, JSON or CSV.")
    records = read_records(source)
    if records is None:
        return [ReviewInput(source.stem, {"text": source.text()})]
    reviews = [
        review_from(review)
        for record in records
        for review in (record.reviews() if record.is_paper else [record])
    ]
    if not reviews:
        raise InputError(f"{source.name} holds papers and no reviews. Try `chairside score`.")
    return reviews


def review_from(record: Record) -> ReviewInput:
    if (split := record.fields.get("sentences")) is not None:
        if not isinstance(split, list) or not all(isinstance(text, str) for text in split):
            raise InputError(f"{record.where}: sentences must be a list of strings.")
        return ReviewInput(record.id, {}, tuple(split))
    if not (prose := review_prose(record.fields)):
        raise InputError(f"{record.where}: no review text. Put it in a field named review.")
    return ReviewInput(record.id, prose)


def read_papers(source: Source) -> list[PaperInput]:
    if source.is_pdf:
        return [PaperInput(source.stem, read_pdf(source))]
    records = read_records(source)
    if records is None:
        return [PaperInput(source.stem, _plain_paper(source))]
    return [paper_from(record) for record in records]


def _plain_paper(source: Source) -> Paper:
    """After the title comes the abstract, up to an introduction or for a paragraph of many."""
    check_text_length(len(text := source.text()), source.name)
    title, _, rest = "\n".join(text.strip().splitlines()).partition("\n")
    if heading := _ABSTRACT.search(rest, 0, _FRONT_CHARS):
        rest = rest[heading.end() :]
    rest = rest.strip()
    if section := _INTRODUCTION.search(rest, 0, _FRONT_CHARS):
        end = section.start()
    else:
        end = len(rest) if len(rest) < _FRONT_CHARS else max(0, rest.find("\n\n", 0, _FRONT_CHARS))
    return Paper(title.strip("#* "), rest[:end].strip(), rest[end:].strip())


def paper_from(record: Record) -> PaperInput:
    paper = Paper(record.text("title"), record.text("abstract"), record.text("text"))
    if not (paper.title + paper.abstract + paper.text).strip():
        raise InputError(f"{record.where}: a paper needs a title, an abstract or a text field.")
    return PaperInput(record.id, paper)


def read_pdf(source: Source) -> Paper:
    with naming(source.name):
        return extract_apart(source.data)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Say which input an error is about."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from error
