"""Letters as they were sent, and board packets as they were presented."""

import sqlalchemy as sa
from alembic import op

from erosiondesk.store.migrations.guards import make_append_only

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    texts = (
        "kind",
        "title",
        "occasion",
        "served",
        "addressee",
        "text",
        "fields",
        "sha256",
        "sent_by",
    )
    op.create_table(
        "letters",
        *(sa.Column(n, sa.Integer, nullable=False) for n in ("id", "case_id", "next_position")),
        sa.Column("about", sa.Integer),
        *(sa.Column(name, sa.Date, nullable=False) for name in ("written_on", "sent_on")),
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_letters_case_id"),
        sa.ForeignKeyConstraint(["sha256"], ["contents.sha256"], name="fk_letters_sha256"),
        sa.PrimaryKeyConstraint("id", name="pk_letters"),
    )
    op.create_index("ix_letters_case_id", "letters", ["case_id"])
    op.create_table(
        "packets",
        sa.Column("id", sa.Integer, nullable=False),
        *(sa.Column(n, sa.Date, nullable=False) for n in ("meeting", "first_day", "last_day")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("workbook", "pdf", "kept_by")),
        sa.ForeignKeyConstraint(["workbook"], ["contents.sha256"], name="fk_packets_workbook"),
        sa.ForeignKeyConstraint(["pdf"], ["contents.sha256"], name="fk_packets_pdf"),
        sa.PrimaryKeyConstraint("id", name="pk_packets"),
    )
    make_append_only("letters")
    make_append_only("packets")
