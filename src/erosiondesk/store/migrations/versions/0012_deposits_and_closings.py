"""Tenders that can be corrected, deposits, closed months, refunds and demands."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from erosiondesk.store import guards
from erosiondesk.store.migrations.guards import make_append_only

revision = "0012"
down_revision = "0011"

_TENDER = ("method", "check_number", "payer", "payer_id")
#: Until now, each day's receipts were that day's deposit, less any that were voided.
_DEPOSITED = """NOT EXISTS (
    SELECT 1 FROM ledger WHERE receipt = receipts.id AND reverses IS NOT NULL AND NOT bounced)"""


def _needed(name: str, kind: Any = sa.Text, default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _index(table: str, *columns: str) -> None:
    for column in columns:
        op.create_index(f"ix_{table}_{column}", table, [column])


def upgrade() -> None:
    _create_tables()
    _move_tenders()
    db = op.get_bind()
    for name in ("receipts", "ledger"):
        for guard in guards.append_only(db, name):
            guards.remove(db, guard.name, guard.table)
        op.add_column(name, sa.Column("booked", sa.Date))
        op.execute(f"UPDATE {name} SET booked = day")
    with op.batch_alter_table("receipts") as receipts:
        receipts.alter_column("booked", nullable=False)
        receipts.drop_index("ix_receipts_payer_id")
        for column in _TENDER:
            receipts.drop_column(column)
    with op.batch_alter_table("ledger") as ledger:
        ledger.alter_column("booked", nullable=False)
        ledger.add_column(sa.Column("restores", sa.Boolean))
        ledger.add_column(sa.Column("request", sa.Integer))
        ledger.add_column(sa.Column("check_number", sa.Text))
    _index("ledger", "booked", "request")
    for name in ("receipts", "ledger"):
        make_append_only(name)


def _create_tables() -> None:
    op.create_table(
        "deposits",
        *(_needed(name, sa.Integer) for name in ("id", "number")),
        *(_needed(name, sa.Date) for name in ("day", "booked")),
        _needed("amount", sa.BigInteger),
        _needed("note"),
        _needed("last_entry", sa.Integer),
        _needed("is_undone", sa.Boolean, sa.false()),
        sa.PrimaryKeyConstraint("id", name="pk_deposits"),
        sa.UniqueConstraint("number", name="uq_deposits_number"),
    )
    _index("deposits", "booked")
    links = {"receipt_id": "receipts", "payer_id": "parties", "deposit_id": "deposits"}
    op.create_table(
        "tenders",
        sa.Column("receipt_id", sa.Integer, autoincrement=False),
        *map(_needed, ("method", "check_number", "payer")),
        *(sa.Column(name, sa.Integer) for name in ("payer_id", "deposit_id")),
        *(
            sa.ForeignKeyConstraint([column], [f"{to}.id"], name=f"fk_tenders_{column}")
            for column, to in links.items()
        ),
        sa.PrimaryKeyConstraint("receipt_id", name="pk_tenders"),
    )
    _index("tenders", "check_number", "payer_id", "deposit_id")
    op.create_table(
        "closings",
        _needed("id", sa.Integer),
        _needed("last_day", sa.Date),
        *map(_needed, ("journal", "slips", "village_work", "entered_by")),
        _needed("entered_at", sa.DateTime),
        _needed("is_reopened", sa.Boolean, sa.false()),
        sa.PrimaryKeyConstraint("id", name="pk_closings"),
    )


def _move_tenders() -> None:
    op.execute(f"""
        INSERT INTO deposits (number, day, booked, amount, note, last_entry)
        SELECT row_number() OVER (ORDER BY day), day, day, sum(amount),
            'From the daily deposit list', (SELECT coalesce(max(id), 0) FROM ledger)
        FROM receipts WHERE {_DEPOSITED} GROUP BY day ORDER BY day""")
    columns = ", ".join(_TENDER)
    op.execute(f"""
        INSERT INTO tenders (receipt_id, {columns}, deposit_id)
        SELECT id, {columns},
            (SELECT deposits.id FROM deposits WHERE deposits.day = receipts.day AND {_DEPOSITED})
        FROM receipts""")
