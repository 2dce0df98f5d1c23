"""Create the tables."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, Integer, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table("venues", *_key("venue"), Column("retracted", Boolean, nullable=False))
    op.create_table(
        "papers",
        *_key("venue", "paper"),
        Column("number", Integer, nullable=False),
        *_required("title"),
    )
    op.create_index("papers_by_number", "papers", ["venue", "number"])
    op.create_table(
        "annotations",
        *_key("venue", "paper", "subject"),
        *_required("kind", "name", "fingerprint", "model"),
        Column("rating", JSON),
        Column("provisional", Boolean, nullable=False),
        Column("note_id", Text),
        Column("result", JSON, nullable=False),
        Column("content", JSON, nullable=False),
    )
    op.create_table(
        "audiences",
        *_key("venue", "paper", "subject"),
        Column("allowed", Boolean, primary_key=True),
        *_key("group_id"),
    )
    op.create_table(
        "pdf_texts",
        *_key("venue", "paper"),
        *_required("path"),
        Column("problem", Text),
        *_required("text"),
    )
    op.create_table(
        "jobs",
        *_key("venue", "paper", "kind"),
        *_required("ticket"),
        Column("urgent", Boolean, nullable=False),
        Column("due_at", Double, nullable=False),
        Column("attempts", Integer, nullable=False),
        Column("error", Text),
        Column("awaits_pdf", Boolean, nullable=False),
    )


def _key(*names: str) -> list[Column[str]]:
    return [Column(name, Text, primary_key=True) for name in names]


def _required(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]
