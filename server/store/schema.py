"""The tables as they are now. A change here needs a file in migrations/versions."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()

venues = Table(
    "venues",
    metadata,
    Column("venue", Text, primary_key=True),
    Column("retracted", Boolean, nullable=False),
)

papers = Table(
    "papers",
    metadata,
    Column("venue", Text, primary_key=True),
    Column("paper", Text, primary_key=True),
    Column("number", Integer, nullable=False),
    Column("title", Text, nullable=False),
    Index("papers_by_number", "venue", "number"),
)

# `subject` is the id of the annotated note: a review, or the paper itself for its scores.
annotations = Table(
    "annotations",
    metadata,
    Column("venue", Text, primary_key=True),
    Column("paper", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("rating", JSON),
    Column("fingerprint", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("provisional", Boolean, nullable=False),
    Column("note_id", Text),
    Column("result", JSON, nullable=False),
    Column("content", JSON, nullable=False),
)

# Who may see an annotation. The rows with the subject WHOLE_PAPER are those of the paper.
WHOLE_PAPER = ""
audiences = Table(
    "audiences",
    metadata,
    Column("venue", Text, primary_key=True),
    Column("paper", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("allowed", Boolean, primary_key=True),
    Column("group_id", Text, primary_key=True),
)

pdf_texts = Table(
    "pdf_texts",
    metadata,
    Column("venue", Text, primary_key=True),
    Column("paper", Text, primary_key=True),
    Column("path", Text, nullable=False),
    Column("problem", Text),
    Column("text", Text, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("venue", Text, primary_key=True),
    Column("paper", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("ticket", Text, nullable=False),
    Column("urgent", Boolean, nullable=False),
    Column("due_at", Double, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("error", Text),
    Column("awaits_pdf", Boolean, nullable=False),
)
