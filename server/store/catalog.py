"""One venue's papers, annotations and PDF texts, as the sync reads and writes them."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, RowMapping, Table, select, union

from plugin.venue.records import Audience, Kind, Rating
from server.store import schema
from server.store.database import Database
from server.store.records import Analysis, Annotation, Listing, PdfText, StoredPaper

_OF_A_PAPER = (schema.papers, schema.annotations, schema.audiences, schema.pdf_texts)


class Catalog:
    def __init__(self, database: Database, venue: str) -> None:
        self._database = database
        self._venue = venue

    def paper_ids(self) -> set[str]:
        ids = (select(table.c.paper).filter_by(venue=self._venue) for table in _OF_A_PAPER)
        with self._database.read() as connection:
            return set(connection.scalars(union(*ids)))

    def load(self, paper: str) -> StoredPaper:
        with self._database.read() as connection:
            return load_paper(connection, self._venue, paper)

    def save_listing(self, listing: Listing) -> None:
        key = {"paper": listing.paper}
        with self._database.write() as connection:
            row = {"number": listing.number, "title": listing.title}
            self._replace(connection, schema.papers, key, [row])
            self._set_audience(connection, {**key, "subject": schema.WHOLE_PAPER}, listing.audience)

    def save_annotation(self, paper: str, annotation: Annotation) -> None:
        key = {"paper": paper, "subject": annotation.subject}
        row = {
            "kind": annotation.kind.value,
            "name": annotation.name,
            "rating": annotation.rating and asdict(annotation.rating),
            "note_id": annotation.note_id,
            **vars(annotation.analysis),
        }
        with self._database.write() as connection:
            self._replace(connection, schema.annotations, key, [row])
            self._set_audience(connection, key, annotation.audience)

    def mark_posted(self, paper: str, subject: str, note_id: str) -> None:
        key = {"venue": self._venue, "paper": paper, "subject": subject}
        with self._database.write() as connection:
            connection.execute(schema.annotations.update().filter_by(**key).values(note_id=note_id))

    def drop_annotation(self, paper: str, subject: str) -> None:
        with self._database.write() as connection:
            for table in (schema.annotations, schema.audiences):
                self._replace(connection, table, {"paper": paper, "subject": subject}, [])

    def forget(self, paper: str) -> None:
        with self._database.write() as connection:
            for table in _OF_A_PAPER:
                self._replace(connection, table, {"paper": paper}, [])

    def pdf_text(self, paper: str, path: str) -> PdfText | None:
        query = select(schema.pdf_texts).filter_by(venue=self._venue, paper=paper, path=path)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return PdfText(row.path, row.text, row.problem) if row else None

    def save_pdf_text(self, paper: str, text: PdfText) -> None:
        with self._database.write() as connection:
            self._replace(connection, schema.pdf_texts, {"paper": paper}, [asdict(text)])

    def is_retracted(self) -> bool:
        query = select(schema.venues.c.retracted).filter_by(venue=self._venue)
        with self._database.read() as connection:
            return bool(connection.scalar(query))

    def set_retracted(self, retracted: bool) -> None:
        with self._database.write() as connection:
            self._replace(connection, schema.venues, {}, [{"retracted": retracted}])

    def mark_unposted(self) -> None:
        notes = schema.annotations.update().filter_by(venue=self._venue)
        with self._database.write() as connection:
            connection.execute(notes.values(note_id=None))

    def purge(self) -> None:
        """Remove everything but the retraction, which has to keep a server from posting."""
        with self._database.write() as connection:
            for table in (*_OF_A_PAPER, schema.jobs):
                self._replace(connection, table, {}, [])
        self._database.compact()

    def _set_audience(self, connection: Connection, key: dict[str, str], given: Audience) -> None:
        rows = (
            {"allowed": allowed, "group_id": group}
            for allowed, groups in ((True, given.readers), (False, given.nonreaders))
            for group in groups
        )
        self._replace(connection, schema.audiences, key, rows)

    def _replace(
        self, connection: Connection, table: Table, key: dict[str, str], rows: Iterable[Any]
    ) -> None:
        key = {"venue": self._venue, **key}
        connection.execute(table.delete().filter_by(**key))
        if complete := [{**key, **row} for row in rows]:
            connection.execute(table.insert(), complete)


def load_paper(connection: Connection, venue: str, paper: str) -> StoredPaper:
    def rows(table: Table) -> list[RowMapping]:
        query = select(table).filter_by(venue=venue, paper=paper)
        return list(connection.execute(query).mappings())

    groups = rows(schema.audiences)

    def audience(subject: str) -> Audience:
        own = [row for row in groups if row["subject"] == subject]
        return Audience.of(
            (row["group_id"] for row in own if row["allowed"]),
            (row["group_id"] for row in own if not row["allowed"]),
        )

    listings = (
        Listing(paper, row["number"], row["title"], audience(schema.WHOLE_PAPER))
        for row in rows(schema.papers)
    )
    annotations = {
        row["subject"]: _annotation(row, audience(row["subject"]))
        for row in rows(schema.annotations)
    }
    return StoredPaper(next(listings, None), annotations)


def _annotation(row: RowMapping, audience: Audience) -> Annotation:
    return Annotation(
        subject=row["subject"],
        kind=Kind(row["kind"]),
        name=row["name"],
        rating=row["rating"] and Rating(**row["rating"]),
        audience=audience,
        analysis=Analysis(
            row["fingerprint"], row["model"], row["provisional"], row["result"], row["content"]
        ),
        note_id=row["note_id"],
    )
