"""The tables as they are now. A change here needs a file in migrations/versions."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

from plugin.records import TAGS

metadata = MetaData()


def _key(*names: str) -> list[Column[str]]:
    return [Column(name, Text, primary_key=True) for name in names]


venues = Table(
    "venues",
    metadata,
    *_key("venue"),
    Column("retracted", Boolean, nullable=False),
)

# The columns after the title are derived. `score` is set only where it is validated.
papers = Table(
    "papers",
    metadata,
    *_key("venue", "paper"),
    Column("number", Integer, nullable=False),
    Column("title", Text, nullable=False),
    *(Column(name, Text) for name in ("usual_reader", "searched", "edition", "model", "part")),
    *(Column(name, Double) for name in ("score", "low", "high")),
    # Sums over all its reviews, for those in `whole_reader`, which can read every one of them.
    *(Column(name, Text) for name in ("whole_reader", "ratings")),
    Column("rating", Double),
    *(Column(name.lower(), Integer) for name in ("reviews", *TAGS)),
    Index("papers_by_number", "venue", "number"),
)

# Apart from `papers`, which lists have to scan.
abstracts = Table(
    "abstracts",
    metadata,
    *_key("venue", "paper"),
    Column("abstract", Text, nullable=False),
    Column("pdf", Text),
)

# `subject` is the id of the annotated note: a review, or the paper itself for its scores.
annotations = Table(
    "annotations",
    metadata,
    *_key("venue", "paper", "subject"),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("rating", JSON),
    Column("fingerprint", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("provisional", Boolean, nullable=False),
    Column("note_id", Text),
    Column("result", JSON, nullable=False),
    Column("content", JSON, nullable=False),
    Column("prose", JSON),
)

# Who may see an annotation. The rows with the subject WHOLE_PAPER are those of the paper.
WHOLE_PAPER = ""
audiences = Table(
    "audiences",
    metadata,
    *_key("venue", "paper", "subject"),
    Column("allowed", Boolean, primary_key=True),
    Column("group_id", Text, primary_key=True),
    Index("audiences_by_group", "group_id", "allowed"),
)

pdf_texts = Table(
    "pdf_texts",
    metadata,
    *_key("venue", "paper"),
    Column("path", Text, nullable=False),
    Column("problem", Text),
    Column("text", Text, nullable=False),
    Column("hidden", Text),
)

jobs = Table(
    "jobs",
    metadata,
    *_key("venue", "paper", "kind"),
    Column("ticket", Text, nullable=False),
    Column("urgent", Boolean, nullable=False),
    Column("due_at", Double, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("error", Text),
    Column("awaits_pdf", Boolean, nullable=False),
)

# These three are derived, and can be made again from the tables above.
reviews = Table(
    "reviews",
    metadata,
    *_key("venue", "paper", "subject"),
    Column("name", Text, nullable=False),
    *(Column(name, Text) for name in ("usual_reader", "paper_reader")),
    Column("rating", Double),
    *(Column(name.lower(), Integer, nullable=False) for name in ("number", *TAGS)),
    Index("reviews_by_number", "number"),
    sqlite_with_rowid=False,
)

flags = Table(
    "flags",
    metadata,
    *_key("venue", "paper", "subject", "reason", "other"),
    Column("other_paper", Text, nullable=False),
    Column("evidence", Text, nullable=False),
    Index("flags_by_other", "other"),
    sqlite_with_rowid=False,
)

bands = Table(
    "bands",
    metadata,
    *_key("venue", "paper", "subject"),
    Column("band", BigInteger, primary_key=True, autoincrement=False),
    Index("bands_by_band", "band"),
    sqlite_with_rowid=False,
)

# These two are chairs' work, which no sync could bring back. They hold no text, and so can stay
# while a paper is out of sight.
corrections = Table(
    "corrections",
    metadata,
    *_key("venue", "paper", "subject", "sentence"),
    Column("tag", Text, nullable=False),
    Column("chair", Text, nullable=False),
)

handled = Table(
    "handled",
    metadata,
    *_key("venue", "paper", "subject", "reason"),
    Column("chair", Text, nullable=False),
)
