"""Papers and reviews to put on a sandbox venue: the made-up ones, or the user's files."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from plugin.files.fields import review_prose
from plugin.files.inputs import paper_from, read_pdf, review_from
from plugin.files.records import Record, read_records
from plugin.files.source import read_source
from plugin.records import Paper
from plugin.venue.forms import leading_number
from server.sandbox.platform import Json
from server.sandbox.styles import STYLES, Style, prose
from server.sandbox.typeset import typeset
from server.sandbox.venue import SandboxVenue


@dataclass
class Entry:
    """A review maps field names to text, and `rating` to a number."""

    paper: Paper
    pdf: bytes | None = None
    reviews: list[Json] = field(default_factory=list)


def made_up_entries() -> list[Entry]:
    samples = tomllib.loads(Path(__file__).with_name("samples.toml").read_text(encoding="utf-8"))
    entries = []
    for sample in samples["paper"]:
        text = f"1 Introduction\n{sample['introduction']}\nThis paper is made up, for a demo."
        paper = Paper(sample["title"], sample["abstract"], text, sample.get("hidden", ""))
        pdf = {"whole": typeset(paper), "cut short": typeset(paper)[:200], "missing": None}
        entries.append(Entry(paper, pdf[sample.get("pdf", "whole")], sample.get("review", [])))
    return entries


def entries_from_files(paths: Sequence[Path]) -> list[Entry]:
    """A review joins the paper that it is nested in or names. Others go under their file's name."""
    papers: list[tuple[str, Entry]] = []
    loose: list[tuple[str, Json]] = []
    for source in map(read_source, paths):
        if source.is_pdf:
            papers.append((source.stem, Entry(read_pdf(source), source.data)))
        elif (records := read_records(source)) is None:
            loose.append((source.stem, {"review": source.text()}))
        else:
            papers += [(record.id, _entry(record)) for record in records if record.is_paper]
            loose += [(_owner(r) or source.stem, _review(r)) for r in records if not r.is_paper]
    by_id = dict(papers)
    for owner, review in loose:
        if owner not in by_id:
            by_id[owner] = Entry(Paper(f"Reviews of {owner}", ""))
            papers.append((owner, by_id[owner]))
        by_id[owner].reviews.append(review)
    return [entry for _, entry in papers]


def style_for(entries: Sequence[Entry]) -> Style:
    """Give a style whose form has every field that these reviews use.

    Its scale runs from 1 to 5, or to 10 if a rating needs that.
    """
    names = (name for entry in entries for review in entry.reviews for name in review)
    given = [r["rating"] for entry in entries for r in entry.reviews if "rating" in r]
    highest = max([5, *given])
    scale = [min([1, *given]), 5 if highest == 5 else max(10, highest)]
    rating = {"rating": {"value": {"param": {"type": "float", "range": scale, "optional": True}}}}
    return replace(STYLES["neurips"], form=prose(*names) | rating)


def populate(venue: SandboxVenue, entries: Iterable[Entry]) -> None:
    """The area chair gets every other paper, and one of the program chairs writes the second."""
    for index, entry in enumerate(entries):
        authors = [venue.author_chair.profile] if index == 1 else []
        chairs = [venue.area_chair.profile] if index % 2 == 0 else []
        paper = venue.add_paper(entry.paper.title, entry.paper.abstract, entry.pdf, authors, chairs)
        if venue.style.form is not None:
            for review in entry.reviews:
                venue.add_review(paper, _fitted(review, venue.style.form, venue.style.rating))


def _fitted(review: Json, form: Mapping[str, Json], rating_field: str) -> Json:
    """Text for which the form has no field goes into its last prose field."""
    params = {name: spec["value"]["param"] for name, spec in form.items()}
    boxes = [name for name, param in params.items() if param.get("input") == "textarea"]
    content: Json = {}
    for name, text in review.items():
        if name != "rating":
            box = name if name in boxes else boxes[-1]
            content[box] = f"{content[box]}\n\n{text}" if box in content else text
    if "rating" in review and rating_field in params:
        content[rating_field] = _nearest(review["rating"], params[rating_field].get("enum"))
    return content


def _nearest(rating: float, options: Sequence[Json | str] | None) -> object:
    """Put a rating out of ten on the form's own scale."""
    if not options:
        return rating
    values = [option["value"] if isinstance(option, dict) else option for option in options]
    wanted = rating / 10 * (leading_number(values[-1]) or 10)
    return min(values, key=lambda value: abs((leading_number(value) or 0) - wanted))


def _entry(record: Record) -> Entry:
    paper = paper_from(record).paper
    # Corpora of scores nest reviews that have no text. Those are left out.
    written = [r for r in record.reviews() if review_prose(r.fields) or "sentences" in r.fields]
    return Entry(paper, typeset(paper) if paper.text else None, list(map(_review, written)))


def _review(record: Record) -> Json:
    review = review_from(record)
    content: Json = dict(review.fields) or {"review": "\n\n".join(review.split)}
    rating = leading_number(record.fields.get("rating"))
    return content if rating is None else {**content, "rating": rating}


def _owner(record: Record) -> str:
    return record.text("forum") or record.text("paper_id") or record.text("pid")
