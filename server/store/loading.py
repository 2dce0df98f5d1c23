"""One paper's rows as records."""

from collections import defaultdict

from sqlalchemy import Connection, RowMapping, Table, select

from plugin.venue.records import Audience, Kind, Rating
from server.store import schema
from server.store.records import Analysis, Annotation, Listing, StoredPaper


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

    listing = None
    for row in rows(schema.papers):
        more = next(((r["abstract"], r["pdf"]) for r in rows(schema.abstracts)), (None, ""))
        listing = Listing(paper, row["number"], row["title"], audience(schema.WHOLE_PAPER), *more)
    annotations = {
        row["subject"]: _annotation(row, audience(row["subject"]))
        for row in rows(schema.annotations)
    }
    corrections: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows(schema.corrections):
        corrections[row["subject"]][row["sentence"]] = row["tag"]
    return StoredPaper(listing, annotations, dict(corrections))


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
        prose=row["prose"] or {},
    )
