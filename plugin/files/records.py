"""Records from JSON, JSON Lines and CSV. OpenReview notes are flattened to the same shape."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from plugin.errors import InputError
from plugin.files.fields import REVIEW_TEXT, standard_name
from plugin.files.source import Source
from plugin.files.table import find_header, table_rows
from plugin.limits import check_nesting

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_SPACE = re.compile(r"\s*")
_REVIEW_INVITATION = re.compile(r"/-/(?!Meta_|Ethics_)(?:\w+_)?Review$")


@dataclass(frozen=True)
class Record:
    where: str
    id: str
    fields: Mapping[str, object]

    @property
    def is_paper(self) -> bool:
        """A table of reviews may repeat its paper's abstract on each row."""
        has_review_text = bool((REVIEW_TEXT - {"text"}) & self.fields.keys())
        nests_reviews = isinstance(self.fields.get("reviews"), list)
        return nests_reviews or ("abstract" in self.fields and not has_review_text)

    def text(self, name: str) -> str:
        value = self.fields.get(name)
        if not isinstance(value, str | int | float | None):
            raise InputError(f"{self.where}: {name} must be text.")
        return "" if value is None else str(value)

    def reviews(self) -> list["Record"]:
        """Give the reviews nested in a paper's record."""
        nested = self.fields.get("reviews")
        return [
            to_record(f"{self.where}, review {number}", f"{self.id}-{number}", review)
            for number, review in enumerate(nested if isinstance(nested, list) else [], start=1)
        ]


def read_records(source: Source) -> list[Record] | None:
    """Give None for plain text or Markdown."""
    text = source.text()
    if not text.strip():
        raise InputError(f"{source.name} is empty.")
    entries: Iterator[tuple[str, object]]
    if source.suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        entries = _json_entries(source.name, text)
    elif source.suffix in (".csv", ".tsv") or (not source.suffix and find_header(text)[0] > 1):
        entries = table_rows(source.name, text)
    else:
        return None
    records = [
        to_record(where, f"{source.stem}-{number}", entry)
        for number, (where, entry) in enumerate(entries, start=1)
    ]
    if not records:
        raise InputError(f"{source.name} holds no records.")
    return records


def _json_entries(name: str, text: str) -> Iterator[tuple[str, object]]:
    decoder, position, line, counted = json.JSONDecoder(), 0, 1, 0
    while (gap := _SPACE.match(text, position)) and gap.end() < len(text):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name}, line {error.lineno}: not valid JSON ({error.msg}). Correct that line."
            ) from error
        except (RecursionError, ValueError) as error:
            raise InputError(f"{name}, line {line}: nested too deeply or too long.") from error
        if isinstance(value, dict) and isinstance(value.get("notes"), list):
            value = value["notes"]
        if isinstance(value, list):
            yield from ((f"{name}, record {n}", entry) for n, entry in enumerate(value, start=1))
        else:
            yield f"{name}, line {line}", value


def to_record(where: str, fallback_id: str, entry: object) -> Record:
    if not isinstance(entry, dict):
        raise InputError(f"{where}: expected an object with named fields.")
    check_nesting(entry, where)
    if isinstance(entry.get("content"), dict):
        entry = _flattened_note(entry)
    fields = {standard_name(name): value for name, value in entry.items()}
    unnamed = Record(where, "", fields)
    given_id = unnamed.text("id").strip()
    if not given_id and unnamed.is_paper:  # OpenReview's console exports the forum's address
        given_id = unnamed.text("forum").rpartition("forum?id=")[2].strip()
    return Record(where, given_id or fallback_id, fields)


def _flattened_note(note: dict[str, object]) -> dict[str, object]:
    content, details = note["content"], note.get("details")
    fields: dict[str, object] = {
        name: field.get("value") if isinstance(field, dict) else field
        for name, field in (content.items() if isinstance(content, dict) else [])
        if not (isinstance(field, dict) and "readers" in field)
    }
    details = details if isinstance(details, dict) else {}
    if isinstance(replies := details.get("replies", details.get("directReplies")), list):
        fields["reviews"] = [reply for reply in replies if _is_review(reply)]
    return {**fields, "id": note.get("id"), "forum": note.get("forum")}


def _is_review(note: object) -> bool:
    invitations = note.get("invitations") if isinstance(note, dict) else None
    return isinstance(invitations, list) and any(
        _REVIEW_INVITATION.search(str(invitation)) for invitation in invitations
    )
