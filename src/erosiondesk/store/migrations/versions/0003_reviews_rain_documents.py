"""Checklist marks, the rain record, and documents."""

import sqlalchemy as sa
from alembic import op

from erosiondesk.store.migrations.guards import make_append_only

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "contents",
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("thumbnail", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("sha256", name="pk_contents"),
    )
    op.create_table(
        "rain",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("time", sa.Time()),
        sa.Column("thousandths", sa.Integer(), nullable=False),
        sa.Column("trace", sa.Boolean(), nullable=False),
        sa.Column("runoff", sa.Boolean(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.CheckConstraint("thousandths >= 0", name="ck_rain_not_negative"),
        sa.PrimaryKeyConstraint("day", name="pk_rain"),
    )
    op.create_table(
        "content_chunks",
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["sha256"], ["contents.sha256"], name="fk_content_chunks_sha256"),
        sa.PrimaryKeyConstraint("sha256", "position", name="pk_content_chunks"),
    )
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("caption", sa.Text(), nullable=False),
        sa.Column("event_order", sa.Integer()),
        sa.Column("is_removed", sa.Boolean(), nullable=False),
        sa.Column("added_by", sa.Text(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_documents_case_id"),
        sa.ForeignKeyConstraint(["sha256"], ["contents.sha256"], name="fk_documents_sha256"),
        sa.PrimaryKeyConstraint("id", name="pk_documents"),
    )
    op.create_index("ix_documents_case_id", "documents", ["case_id"])
    op.create_table(
        "review_marks",
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("item", sa.Text(), nullable=False),
        sa.Column("mark", sa.Text()),
        sa.Column("comment", sa.Text(), nullable=False),
        sa.Column("figures", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_review_marks_case_id"),
        sa.PrimaryKeyConstraint("case_id", "round", "item", name="pk_review_marks"),
    )
    op.create_index("ix_review_marks_item", "review_marks", ["item"])

    make_append_only("contents")
    make_append_only("content_chunks")
