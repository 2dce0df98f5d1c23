"""Add what the console lists, and what chairs mark in it. The next sync fills the new places."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, Double, Integer, Text

revision = "2"
down_revision = "1"

_TAGS = ("strength", "weakness", "todo", "recap", "structure", "other")


def upgrade() -> None:
    for name in ("usual_reader", "searched", "edition", "model", "part", "whole_reader", "ratings"):
        op.add_column("papers", Column(name, Text))
    for name in ("score", "low", "high", "rating"):
        op.add_column("papers", Column(name, Double))
    for name in ("reviews", *_TAGS):
        op.add_column("papers", Column(name, Integer))
    op.add_column("annotations", Column("prose", JSON))
    op.create_index("audiences_by_group", "audiences", ["group_id", "allowed"])
    op.create_table(
        "abstracts", *_key("venue", "paper"), *_required("abstract"), Column("pdf", Text)
    )
    op.create_table(
        "reviews",
        *_key("venue", "paper", "subject"),
        *_required("name"),
        *(Column(name, Text) for name in ("usual_reader", "paper_reader")),
        Column("rating", Double),
        *(Column(name, Integer, nullable=False) for name in ("number", *_TAGS)),
        sqlite_with_rowid=False,
    )
    op.create_index("reviews_by_number", "reviews", ["number"])
    op.create_table(
        "flags",
        *_key("venue", "paper", "subject", "reason", "other"),
        *_required("other_paper", "evidence"),
        sqlite_with_rowid=False,
    )
    op.create_index("flags_by_other", "flags", ["other"])
    op.create_table(
        "bands",
        *_key("venue", "paper", "subject"),
        Column("band", BigInteger, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    op.create_index("bands_by_band", "bands", ["band"])
    op.create_table(
        "corrections", *_key("venue", "paper", "subject", "sentence"), *_required("tag", "chair")
    )
    op.create_table("handled", *_key("venue", "paper", "subject", "reason"), *_required("chair"))


def _key(*names: str) -> list[Column[str]]:
    return [Column(name, Text, primary_key=True) for name in names]


def _required(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]
