"""The tables of money: receipts, deposits, sureties, the ledger and closed months.

A `booked` column is the date on which the treasurer's reports count the row. It is the row's own
date unless that was in a closed month, and then it is the first day that was open.
"""

from sqlalchemy import (
    Boolean,
    CheckConstraint,
    Column,
    Date,
    DateTime,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from erosiondesk.store.tables.columns import Hundredths, metadata, needed, serial_id

# Append-only. What a receipt paid for is in the ledger, as is its voiding or return.
receipts = Table(
    "receipts",
    metadata,
    serial_id(),
    needed("number"),
    needed("number_key", unique=True),
    needed("day", Date, index=True),
    needed("booked", Date),
    needed("amount", Hundredths),
    Column("form_token", Text, unique=True),
    CheckConstraint("amount > 0", name="amount_is_positive"),
)

# How each receipt was paid, which can be corrected. One column keeps it out of a second deposit.
tenders = Table(
    "tenders",
    metadata,
    Column("receipt_id", ForeignKey("receipts.id"), primary_key=True, autoincrement=False),
    needed("method"),
    needed("check_number", index=True),
    needed("payer"),  # the name as the receipt was made out
    Column("payer_id", ForeignKey("parties.id"), index=True),
    Column("deposit_id", ForeignKey("deposits.id"), index=True),
)

deposits = Table(
    "deposits",
    metadata,
    serial_id(),
    needed("number", Integer, unique=True),
    needed("day", Date),
    needed("booked", Date, index=True),
    needed("amount", Hundredths),
    needed("note"),
    # The id of the newest ledger entry when it was made. Its totals by account stop there.
    needed("last_entry", Integer),
    needed("is_undone", Boolean, server_default=false()),
)

# The bond, letter of credit or escrow itself. The ledger has its amount and term for each case.
sureties = Table(
    "sureties",
    metadata,
    serial_id(),
    needed("type"),
    needed("issuer"),
    needed("number"),
    needed("depositor_id", ForeignKey("parties.id"), index=True),
    needed("kept_at"),
    Column("replaces_id", ForeignKey("sureties.id")),
    needed("is_undone", Boolean, server_default=false()),
)

# Append-only. Each of owed, credit, held and cash is what the entry adds to that balance, so a
# balance on any date is a sum. Ledger entries and the case's events share one position sequence.
ledger = Table(
    "ledger",
    metadata,
    serial_id(),
    needed("case_id", ForeignKey("cases.id")),
    needed("position", Integer),
    needed("day", Date, index=True),
    needed("booked", Date, index=True),
    needed("kind"),
    needed("amount", Hundredths),
    *(needed(balance, Hundredths) for balance in ("owed", "credit", "held", "cash")),
    needed("description"),
    needed("account"),
    needed("remarks"),
    Column("charge", Integer),
    Column("surety", ForeignKey("sureties.id")),
    Column("receipt", ForeignKey("receipts.id"), index=True),
    Column("reverses", Integer),
    needed("bounced", Boolean),
    Column("restores", Boolean),
    Column("request", Integer, index=True),
    Column("check_number", Text),  # the village's own, for money that is paid out
    Column("schedule", Integer, index=True),
    Column("expires", Date),
    Column("renews", Boolean),
    Column("authority", Text),
    Column("payee", Text),
    needed("details"),  # JSON: the fields of this kind of entry that no report queries
    needed("entered_by"),
    needed("entered_at", DateTime),  # UTC
    UniqueConstraint("case_id", "position"),
    Index(None, "surety", "day", "held"),
    Index(None, "kind", "day", "owed"),
    *(
        ForeignKeyConstraint([link, "case_id"], ["ledger.position", "ledger.case_id"])
        for link in ("charge", "reverses")
    ),
    CheckConstraint("owed = 0 OR charge IS NOT NULL", name="debt_has_charge"),
    CheckConstraint("held = 0 OR surety IS NOT NULL", name="holding_has_surety"),
    CheckConstraint("reverses IS NULL OR remarks <> ''", name="reversal_has_reason"),
    CheckConstraint("kind <> 'fee_paid' OR receipt IS NOT NULL", name="payment_has_receipt"),
)


# A closing covers every day since the standing one before it. It keeps the reports that could
# otherwise be changed by a new name, account code or cost.
closings = Table(
    "closings",
    metadata,
    serial_id(),
    needed("last_day", Date),
    *(needed(report) for report in ("journal", "slips", "village_work")),  # JSON
    needed("entered_by"),
    needed("entered_at", DateTime),  # UTC
    needed("is_reopened", Boolean, server_default=false()),
)
