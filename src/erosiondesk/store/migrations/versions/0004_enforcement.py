"""The derived rows of enforcement and of the charts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _create(name: str, *more: Any, **needed: Any) -> None:
    op.create_table(
        name,
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        *(sa.Column(column, kind, nullable=False) for column, kind in needed.items()),
        *more,
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name=f"fk_{name}_case_id"),
        sa.PrimaryKeyConstraint("case_id", "position", name=f"pk_{name}"),
    )


def upgrade() -> None:
    _create("review_rows", day=sa.Date, used=sa.Integer, allowed=sa.Integer)
    _create(
        "enforcement_rows", opened=sa.Date, stage=sa.Text, stop_work=sa.Boolean, responsible=sa.Text
    )
    _create(
        "violation_rows",
        sa.Column("last_day", sa.Date),
        sa.Column("days_to_comply", sa.Integer),
        provision=sa.Text,
        first_day=sa.Date,
        responsible=sa.Text,
        evidence=sa.Text,
    )
    _create(
        "offense_rows",
        sa.Column("least", sa.BigInteger),
        sa.Column("most", sa.BigInteger),
        violation=sa.Integer,
        first_day=sa.Integer,
        last_day=sa.Integer,
        is_cited=sa.Boolean,
    )
    _create(
        "step_rows",
        sa.Column("amount", sa.BigInteger),
        sa.Column("party_id", sa.Integer),
        sa.Column("unpaid", sa.BigInteger),
        sa.Column("due", sa.Date),
        sa.ForeignKeyConstraint(["party_id"], ["parties.id"], name="fk_step_rows_party_id"),
        day=sa.Date,
        kind=sa.Text,
    )
    op.create_index("ix_review_rows_day", "review_rows", ["day"])
    op.create_index("ix_enforcement_rows_stop_work", "enforcement_rows", ["stop_work"])
    op.create_index("ix_step_rows_kind", "step_rows", ["kind"])
    op.create_index("ix_ledger_kind_day_owed", "ledger", ["kind", "day", "owed"])
