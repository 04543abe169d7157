"""Receipts, sureties and the ledger."""

import sqlalchemy as sa
from alembic import op

from erosiondesk.store.migrations.guards import make_append_only

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "receipts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Text(), nullable=False),
        sa.Column("number_key", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("check_number", sa.Text(), nullable=False),
        sa.Column("payer", sa.Text(), nullable=False),
        sa.Column("form_token", sa.Text()),
        sa.CheckConstraint("amount > 0", name="ck_receipts_amount_is_positive"),
        sa.PrimaryKeyConstraint("id", name="pk_receipts"),
        sa.UniqueConstraint("form_token", name="uq_receipts_form_token"),
        sa.UniqueConstraint("number_key", name="uq_receipts_number_key"),
    )
    op.create_index("ix_receipts_day", "receipts", ["day"])
    op.create_table(
        "sureties",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("issuer", sa.Text(), nullable=False),
        sa.Column("number", sa.Text(), nullable=False),
        sa.Column("depositor_id", sa.Integer(), nullable=False),
        sa.Column("kept_at", sa.Text(), nullable=False),
        sa.Column("replaces_id", sa.Integer()),
        sa.ForeignKeyConstraint(["depositor_id"], ["parties.id"], name="fk_sureties_depositor_id"),
        sa.ForeignKeyConstraint(["replaces_id"], ["sureties.id"], name="fk_sureties_replaces_id"),
        sa.PrimaryKeyConstraint("id", name="pk_sureties"),
    )
    op.create_index("ix_sureties_depositor_id", "sureties", ["depositor_id"])
    op.create_table(
        "ledger",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.Column("owed", sa.BigInteger(), nullable=False),
        sa.Column("credit", sa.BigInteger(), nullable=False),
        sa.Column("held", sa.BigInteger(), nullable=False),
        sa.Column("cash", sa.BigInteger(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("remarks", sa.Text(), nullable=False),
        sa.Column("charge", sa.Integer()),
        sa.Column("surety", sa.Integer()),
        sa.Column("receipt", sa.Integer()),
        sa.Column("reverses", sa.Integer()),
        sa.Column("bounced", sa.Boolean(), nullable=False),
        sa.Column("schedule", sa.Integer()),
        sa.Column("expires", sa.Date()),
        sa.Column("renews", sa.Boolean()),
        sa.Column("authority", sa.Text()),
        sa.Column("payee", sa.Text()),
        sa.Column("details", sa.Text(), nullable=False),
        sa.Column("entered_by", sa.Text(), nullable=False),
        sa.Column("entered_at", sa.DateTime(), nullable=False),
        sa.CheckConstraint(
            "kind <> 'fee_paid' OR receipt IS NOT NULL", name="ck_ledger_payment_has_receipt"
        ),
        sa.CheckConstraint(
            "reverses IS NULL OR remarks <> ''", name="ck_ledger_reversal_has_reason"
        ),
        sa.CheckConstraint("held = 0 OR surety IS NOT NULL", name="ck_ledger_holding_has_surety"),
        sa.CheckConstraint("owed = 0 OR charge IS NOT NULL", name="ck_ledger_debt_has_charge"),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_ledger_case_id"),
        sa.ForeignKeyConstraint(
            ["charge", "case_id"], ["ledger.position", "ledger.case_id"], name="fk_ledger_charge"
        ),
        sa.ForeignKeyConstraint(["receipt"], ["receipts.id"], name="fk_ledger_receipt"),
        sa.ForeignKeyConstraint(
            ["reverses", "case_id"],
            ["ledger.position", "ledger.case_id"],
            name="fk_ledger_reverses",
        ),
        sa.ForeignKeyConstraint(["surety"], ["sureties.id"], name="fk_ledger_surety"),
        sa.PrimaryKeyConstraint("id", name="pk_ledger"),
        sa.UniqueConstraint("case_id", "position", name="uq_ledger_case_id_position"),
    )
    op.create_index("ix_ledger_day", "ledger", ["day"])
    op.create_index("ix_ledger_receipt", "ledger", ["receipt"])
    op.create_index("ix_ledger_schedule", "ledger", ["schedule"])
    op.create_index("ix_ledger_surety_day_held", "ledger", ["surety", "day", "held"])

    make_append_only("receipts")
    make_append_only("ledger")
