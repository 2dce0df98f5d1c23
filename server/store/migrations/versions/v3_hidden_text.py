"""Add what a PDF hides from its readers. Texts without it are read again when next needed."""

from alembic import op
from sqlalchemy import Column, Text

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("pdf_texts", Column("hidden", Text))
