"""One venue's papers, annotations and PDF texts, as the sync reads and writes them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Table, select, union

from plugin.attention.flags import Thresholds
from plugin.venue.records import Audience
from server.store import schema
from server.store.database import Database
from server.store.facts import derive, edition_of
from server.store.loading import load_paper
from server.store.records import Annotation, Listing, PdfText, StoredPaper
from server.store.twins import find_twins

_SOURCES = (schema.papers, schema.abstracts, schema.annotations, schema.audiences, schema.pdf_texts)
_OF_A_PAPER = (*_SOURCES, schema.reviews, schema.flags, schema.bands)


class Catalog:
    def __init__(self, database: Database, venue: str, limits: Thresholds | None = None) -> None:
        self._database = database
        self._venue = venue
        self._limits = limits or Thresholds()

    def paper_ids(self) -> set[str]:
        ids = (select(table.c.paper).filter_by(venue=self._venue) for table in _SOURCES)
        with self._database.read() as connection:
            return set(connection.scalars(union(*ids)))

    def load(self, paper: str) -> StoredPaper:
        with self._database.read() as connection:
            return load_paper(connection, self._venue, paper)

    def save_listing(self, listing: Listing) -> None:
        key = {"paper": listing.paper}
        row = {"number": listing.number, "title": listing.title}
        more = (
            [] if listing.abstract is None else [{"abstract": listing.abstract, "pdf": listing.pdf}]
        )
        with self._changing(listing.paper, listing.paper) as connection:
            known = schema.papers.update().filter_by(venue=self._venue, **key)
            if not connection.execute(known, row).rowcount:
                self._replace(
                    connection, schema.papers, key, [row | {"edition": edition_of(self._limits)}]
                )
            self._replace(connection, schema.abstracts, key, more)
            self._set_audience(connection, {**key, "subject": schema.WHOLE_PAPER}, listing.audience)

    def save_annotation(self, paper: str, annotation: Annotation) -> None:
        key = {"paper": paper, "subject": annotation.subject}
        row = {
            "kind": annotation.kind.value,
            "name": annotation.name,
            "rating": annotation.rating and asdict(annotation.rating),
            "note_id": annotation.note_id,
            "prose": annotation.prose,
            **vars(annotation.analysis),
        }
        with self._changing(paper, *{annotation.subject} - {paper}) as connection:
            self._replace(connection, schema.annotations, key, [row])
            self._set_audience(connection, key, annotation.audience)

    def correct(self, paper: str, review: str, sentence: str, tag: str | None, chair: str) -> None:
        """A tag of None takes the correction back."""
        key = {"paper": paper, "subject": review, "sentence": sentence}
        with self._changing(paper) as connection:
            rows = [{"tag": tag, "chair": chair}] if tag else []
            self._replace(connection, schema.corrections, key, rows)

    def mark_handled(self, paper: str, subject: str, reason: str, chair: str | None) -> None:
        """A chair of None opens it again."""
        key = {"paper": paper, "subject": subject, "reason": reason}
        with self._database.write() as connection:
            self._replace(connection, schema.handled, key, [{"chair": chair}] if chair else [])

    def refresh_lists(self) -> None:
        """Derive again whatever was derived with other thresholds, or by an older Chairside."""
        papers, edition = schema.papers, edition_of(self._limits)
        own = select(papers.c.paper).filter_by(venue=self._venue)
        with self._database.read() as connection:
            stale = connection.scalars(own.where(papers.c.edition.is_distinct_from(edition))).all()
        for paper in stale:
            with self._changing(paper, *{paper, *self.load(paper).annotations}) as connection:
                done = papers.update().filter_by(venue=self._venue, paper=paper)
                connection.execute(done, {"edition": edition})

    def mark_posted(self, paper: str, subject: str, note_id: str) -> None:
        key = {"venue": self._venue, "paper": paper, "subject": subject}
        with self._database.write() as connection:
            connection.execute(schema.annotations.update().filter_by(**key).values(note_id=note_id))

    def drop_annotation(self, paper: str, subject: str) -> None:
        with self._changing(paper, subject) as connection:
            for table in (schema.annotations, schema.audiences):
                self._replace(connection, table, {"paper": paper, "subject": subject}, [])

    def forget(self, paper: str) -> None:
        with self._changing(paper, *{paper, *self.load(paper).annotations}) as connection:
            for table in _OF_A_PAPER:
                self._replace(connection, table, {"paper": paper}, [])

    def pdf_text(self, paper: str, path: str) -> PdfText | None:
        query = select(schema.pdf_texts).filter_by(venue=self._venue, paper=paper, path=path)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        if row is None or row.hidden is None:  # an older reader may have let hidden text through
            return None
        return PdfText(row.path, row.text, row.problem, row.hidden)

    def save_pdf_text(self, paper: str, text: PdfText) -> None:
        with self._changing(paper) as connection:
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
            for table in (*_OF_A_PAPER, schema.jobs, schema.corrections, schema.handled):
                self._replace(connection, table, {}, [])
        self._database.compact()

    @contextmanager
    def _changing(self, paper: str, *texts: str) -> Iterator[Connection]:
        """`texts` are the subjects whose text may change."""
        with self._database.write() as connection:
            yield connection
            derive(connection, self._venue, paper, self._limits)
            for subject in texts:
                find_twins(connection, self._venue, paper, subject, self._limits.same_text_share)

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
