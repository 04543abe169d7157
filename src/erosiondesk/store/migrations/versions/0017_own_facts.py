"""The current value of each fact that an office has added, for lists and exports."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_table(
        "fact_rows",
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("case_id", "position")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("fact", "text")),
        sa.Column("number", sa.Float),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_fact_rows_case_id"),
        sa.PrimaryKeyConstraint("case_id", "position", name="pk_fact_rows"),
    )
