"""The tables, in portable SQL. A change here needs a migration; a test holds the two together."""

from decimal import Decimal
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    DateTime,
    Dialect,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    Time,
    TypeDecorator,
    UniqueConstraint,
    false,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class Hundredths(TypeDecorator[Decimal]):
    """An exact two-place number, such as dollars, stored as a whole number of hundredths."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> int | None:
        return None if value is None else round(value * 100)

    def process_result_value(self, value: int | None, dialect: Dialect) -> Decimal | None:
        return None if value is None else Decimal(value).scaleb(-2)


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _needed(name: str, kind: Any = Text, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


# The records

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    _needed("value"),  # JSON
)

cases = Table(
    "cases",
    metadata,
    _id(),
    _needed("version", Integer),  # rises with every change, so that a stale form is noticed
    _needed("number"),
    _needed("number_key", unique=True),
    _needed("name"),
    _needed("address"),
    _needed("address_key", index=True),
    _needed("description"),
    _needed("site"),  # JSON
    _needed("extra"),  # JSON: an imported row's columns that have no field
    Column("form_token", Text, unique=True),  # one form makes one case, however often it is sent
    # Its import was undone. It stays beneath its events, but nothing loads or lists it.
    _needed("is_undone", Boolean, server_default=false()),
)

# The key is the number exactly as it was typed. Only a search or a warning goes by the loose key.
parcels = Table(
    "parcels", metadata, _id(), _needed("key", unique=True), _needed("loose_key", index=True)
)

case_parcels = Table(
    "case_parcels",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("parcel_id", ForeignKey("parcels.id"), primary_key=True, index=True),
    _needed("position", Integer),
)

parties = Table(
    "parties",
    metadata,
    _id(),
    _needed("name"),
    _needed("key", unique=True),
    _needed("contact"),
    _needed("address"),
    _needed("phone"),
    _needed("email"),
)

case_parties = Table(
    "case_parties",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("role", Text, primary_key=True),
    Column("party_id", ForeignKey("parties.id"), primary_key=True, index=True),
)

# Append-only. A correction or a voiding is a new row that replaces an earlier one.
events = Table(
    "events",
    metadata,
    _id(),
    _needed("case_id", ForeignKey("cases.id"), index=True),
    _needed("position", Integer),
    _needed("kind"),
    _needed("day", Date),
    Column("time", Time),
    _needed("details"),  # JSON
    Column("party_id", ForeignKey("parties.id"), index=True),
    _needed("irregular_because"),
    Column("replaces_id", ForeignKey("events.id"), unique=True),
    _needed("is_void", Boolean),
    _needed("reason"),
    _needed("entered_by"),
    _needed("entered_at", DateTime),  # UTC
    CheckConstraint("replaces_id IS NULL OR reason <> ''", name="correction_has_reason"),
    CheckConstraint("replaces_id IS NOT NULL OR NOT is_void", name="void_replaces"),
)

reminders = Table(
    "reminders",
    metadata,
    _id(),
    Column("case_id", ForeignKey("cases.id"), index=True),
    _needed("due", Date, index=True),
    _needed("text"),
    _needed("added_on", Date),
    Column("done_on", Date),
    Column("form_token", Text, unique=True),
)

# Append-only. What a receipt paid for is in the ledger, as is its voiding or return.
receipts = Table(
    "receipts",
    metadata,
    _id(),
    _needed("number"),
    _needed("number_key", unique=True),
    _needed("day", Date, index=True),
    _needed("amount", Hundredths),
    _needed("method"),
    _needed("check_number"),
    _needed("payer"),
    Column("form_token", Text, unique=True),
    CheckConstraint("amount > 0", name="amount_is_positive"),
)

# The instrument. What it holds for each case, and until when, is in the ledger.
sureties = Table(
    "sureties",
    metadata,
    _id(),
    _needed("type"),
    _needed("issuer"),
    _needed("number"),
    _needed("depositor_id", ForeignKey("parties.id"), index=True),
    _needed("kept_at"),
    Column("replaces_id", ForeignKey("sureties.id")),
    _needed("is_undone", Boolean, server_default=false()),
)

# Append-only. Each of owed, credit, held and cash is what the entry adds to that balance, so a
# balance on any date is a sum. Positions share one order of entry with the case's events.
ledger = Table(
    "ledger",
    metadata,
    _id(),
    _needed("case_id", ForeignKey("cases.id")),
    _needed("position", Integer),
    _needed("day", Date, index=True),
    _needed("kind"),
    _needed("amount", Hundredths),
    *(_needed(balance, Hundredths) for balance in ("owed", "credit", "held", "cash")),
    _needed("description"),
    _needed("account"),
    _needed("remarks"),
    Column("charge", Integer),
    Column("surety", ForeignKey("sureties.id")),
    Column("receipt", ForeignKey("receipts.id"), index=True),
    Column("reverses", Integer),
    _needed("bounced", Boolean),
    Column("schedule", Integer, index=True),
    Column("expires", Date),
    Column("renews", Boolean),
    Column("authority", Text),
    Column("payee", Text),
    _needed("details"),  # JSON: the fields of its kind that no report asks for
    _needed("entered_by"),
    _needed("entered_at", DateTime),  # UTC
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

# A round of review is known by the position of the event that opened it.
review_marks = Table(
    "review_marks",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("item", Text, primary_key=True, index=True),
    Column("mark", Text),
    _needed("comment"),
    _needed("figures"),  # JSON
)

rain = Table(
    "rain",
    metadata,
    Column("day", Date, primary_key=True),
    Column("time", Time),
    _needed("thousandths", Integer),  # of an inch
    _needed("trace", Boolean),
    _needed("runoff", Boolean),
    _needed("source"),
    CheckConstraint("thousandths >= 0", name="not_negative"),
)

# Append-only, as are its chunks. Chunks keep a large file from being all in memory at once.
contents = Table(
    "contents",
    metadata,
    Column("sha256", Text, primary_key=True),
    _needed("size", BigInteger),
    Column("thumbnail", LargeBinary),
)

content_chunks = Table(
    "content_chunks",
    metadata,
    Column("sha256", ForeignKey("contents.sha256"), primary_key=True),
    Column("position", Integer, primary_key=True),
    _needed("data", LargeBinary),
)

documents = Table(
    "documents",
    metadata,
    _id(),
    _needed("case_id", ForeignKey("cases.id"), index=True),
    _needed("sha256", ForeignKey("contents.sha256")),
    _needed("name"),
    _needed("caption"),
    Column("event_order", Integer),
    _needed("is_removed", Boolean),
    _needed("added_by"),
    _needed("added_at", DateTime),  # UTC
)

# Append-only. A letter as it was sent, with the merge fields as they then read.
letters = Table(
    "letters",
    metadata,
    _id(),
    _needed("case_id", ForeignKey("cases.id"), index=True),
    _needed("kind"),
    _needed("title"),
    Column("about", Integer),  # the position of its event or ledger entry
    _needed("occasion"),  # what a reminder is for, so that it goes once
    _needed("next_position", Integer),  # of the case, when it was written
    _needed("written_on", Date),
    _needed("sent_on", Date),
    _needed("served"),
    _needed("addressee"),
    _needed("text"),
    _needed("fields"),  # JSON
    _needed("sha256", ForeignKey("contents.sha256")),
    _needed("sent_by"),
)

# Append-only. A board packet as it was presented.
packets = Table(
    "packets",
    metadata,
    _id(),
    _needed("meeting", Date),
    _needed("first_day", Date),
    _needed("last_day", Date),
    _needed("workbook", ForeignKey("contents.sha256")),
    _needed("pdf", ForeignKey("contents.sha256")),
    _needed("kept_by"),
)

imports = Table(
    "imports",
    metadata,
    _id(),
    _needed("kind"),
    _needed("source"),
    _needed("added", Integer),
    _needed("last_party", Integer),  # the highest id among the parties before it
    _needed("made_by"),
    _needed("made_at", DateTime),  # UTC
    _needed("is_undone", Boolean),
)

# What an import did to one case: enough to undo it, and to know the case again if renumbered.
import_items = Table(
    "import_items",
    metadata,
    Column("import_id", ForeignKey("imports.id"), primary_key=True),
    Column("case_id", ForeignKey("cases.id"), primary_key=True, index=True),
    _needed("number_key", index=True),
    _needed("version", Integer),  # of the case, as the import left it
    _needed("first_position", Integer),
    Column("before", Text),  # JSON: its particulars, extra and version; NULL for a new case
)

# The county's list. Of several rows for one parcel, the newest holds.
parcel_facts = Table(
    "parcel_facts",
    metadata,
    _id(),
    _needed("import_id", ForeignKey("imports.id")),
    *(_needed(name) for name in ("number", "tax_number", "owner", "mailing", "address", "extra")),
    *(_needed(f"{name}_key", index=True) for name in ("number", "tax_number", "address")),
)

# Append-only. Before and after are kept in words, so they stay readable whatever the tables become.
audit = Table(
    "audit",
    metadata,
    _id(),
    _needed("made_at", DateTime),  # UTC
    _needed("who"),
    _needed("action"),
    Column("case_id", ForeignKey("cases.id"), index=True),
    _needed("before"),  # JSON
    _needed("after"),  # JSON
    _needed("reason"),
)

# Derived rows: disposable, and rewritten with the case they come from.

# What a list shows for a case from `since` until the day before `until`. A case has several
# rows when time alone will change its status.
case_rows = Table(
    "case_rows",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("since", Date, primary_key=True),
    _needed("until", Date),
    _needed("status"),
    _needed("number"),
    _needed("name"),
    _needed("applicant"),
    _needed("owner"),
    _needed("address"),
    _needed("parcels", index=True),
    Column("sq_ft", Hundredths, index=True),
    Column("applied", Date, index=True),
    Column("issued", Date, index=True),
    Column("expires", Date, index=True),
    Column("fee", Hundredths, index=True),
    _needed("begun", Date),  # applied, or failing that issued
    _needed("words"),
    *(
        _needed(f"{name}_order", index=True)
        for name in ("number", "name", "applicant", "owner", "address")
    ),
    Index(None, "status", "until", "since", "case_id"),
    # A search reads only this index, which is already in the list's usual order.
    Index("ix_case_rows_search", "begun", "case_id", "until", "since", "words"),
)

deadline_rows = Table(
    "deadline_rows",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    _needed("rule"),
    _needed("thread", Integer),
    _needed("due_day", Date, index=True),
    Column("due_time", Time),
    _needed("warn_day", Date),
    _needed("opens", Date),
    _needed("closes", Date),
    Column("outcome", Text),
    _needed("other_reading_only", Boolean),
    Index(None, "closes", "rule", "warn_day", "opens"),
)


def _derived(name: str, *columns: Column[Any]) -> Table:
    return Table(
        name,
        metadata,
        Column("case_id", ForeignKey("cases.id"), primary_key=True),
        Column("position", Integer, primary_key=True),
        *columns,
    )


# Each review that is over: the days that it took, and the days that the ordinance allowed.
review_rows = _derived(
    "review_rows",
    _needed("day", Date, index=True),
    _needed("used", Integer),
    _needed("allowed", Integer),
)

# One for each case that has any enforcement.
enforcement_rows = _derived(
    "enforcement_rows",
    _needed("opened", Date),
    _needed("stage"),
    _needed("stop_work", Boolean, index=True),
    _needed("responsible"),
)

violation_rows = _derived(
    "violation_rows",
    _needed("provision"),
    _needed("first_day", Date),
    Column("last_day", Date),
    Column("days_to_comply", Integer),
    _needed("responsible"),
    _needed("evidence"),
)

# Offense days in a row that are alike. Days are ordinals, so that any engine can subtract them.
offense_rows = _derived(
    "offense_rows",
    _needed("violation", Integer),
    _needed("first_day", Integer),
    _needed("last_day", Integer),
    _needed("is_cited", Boolean),
    Column("least", Hundredths),
    Column("most", Hundredths),
)

# Each step of enforcement. A judgment's has who must pay how much more, and by when.
step_rows = _derived(
    "step_rows",
    _needed("day", Date),
    _needed("kind", index=True),
    Column("amount", Hundredths),
    Column("party_id", ForeignKey("parties.id")),
    Column("unpaid", Hundredths),
    Column("due", Date),
)

DERIVED = (
    *(case_rows, deadline_rows, review_rows),
    *(enforcement_rows, violation_rows, offense_rows, step_rows),
)
