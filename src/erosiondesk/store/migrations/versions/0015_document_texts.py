"""The text of attached PDFs and messages, for searching."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    """`office.upgrading` reads the PDFs that an office already has."""
    op.create_table(
        "content_texts",
        *(sa.Column(name, sa.Text, nullable=False) for name in ("sha256", "text", "words")),
        sa.ForeignKeyConstraint(["sha256"], ["contents.sha256"], name="fk_content_texts_sha256"),
        sa.PrimaryKeyConstraint("sha256", name="pk_content_texts"),
    )
