"""The tables of primary records, as opposed to the derived rows."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    DateTime,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
    Time,
    false,
)

from erosiondesk.store.tables.columns import metadata, needed, serial_id

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    needed("value"),  # JSON
)

cases = Table(
    "cases",
    metadata,
    serial_id(),
    needed("version", Integer),  # incremented by every change, to detect a stale form
    needed("number"),
    needed("number_key", unique=True),
    needed("name"),
    needed("address"),
    needed("address_key", index=True),
    needed("description"),
    needed("site"),  # JSON
    needed("extra"),  # JSON: an imported row's columns that have no field
    Column("form_token", Text, unique=True),  # keeps a resubmitted form from adding a second case
    # Its import was undone. The row stays because events refer to it, but is never loaded or
    # listed.
    needed("is_undone", Boolean, server_default=false()),
)

# `key` is the number exactly as typed. `number_key` keeps its dashes, and `loose_key` does not.
parcels = Table(
    "parcels",
    metadata,
    serial_id(),
    needed("key", unique=True),
    needed("loose_key", index=True),
    needed("number_key", server_default=""),
)

case_parcels = Table(
    "case_parcels",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("parcel_id", ForeignKey("parcels.id"), primary_key=True, index=True),
    needed("position", Integer),
)

# A development is a developer's case, and the cases that are its lots.
lots = Table(
    "lots",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    needed("development_id", ForeignKey("cases.id"), index=True),
    needed("label"),
    CheckConstraint("case_id <> development_id", name="not_its_own"),
)

# Append-only. A correction or a voiding is a new row that replaces an earlier one.
events = Table(
    "events",
    metadata,
    serial_id(),
    needed("case_id", ForeignKey("cases.id"), index=True),
    needed("position", Integer),
    needed("kind"),
    needed("day", Date),
    Column("time", Time),
    needed("details"),  # JSON
    needed("irregular_because"),
    Column("replaces_id", ForeignKey("events.id"), unique=True),
    needed("is_void", Boolean),
    needed("reason"),
    needed("entered_by"),
    needed("entered_at", DateTime),  # UTC
    CheckConstraint("replaces_id IS NULL OR reason <> ''", name="correction_has_reason"),
    CheckConstraint("replaces_id IS NOT NULL OR NOT is_void", name="void_replaces"),
)

# Append-only. Who each name in an event's details stands for, however that party is renamed later.
event_parties = Table(
    "event_parties",
    metadata,
    Column("event_id", ForeignKey("events.id"), primary_key=True),
    Column("name", Text, primary_key=True),
    needed("party_id", ForeignKey("parties.id"), index=True),
)

reminders = Table(
    "reminders",
    metadata,
    serial_id(),
    Column("case_id", ForeignKey("cases.id"), index=True),
    needed("due", Date, index=True),
    needed("text"),
    needed("added_on", Date),
    Column("done_on", Date),
    Column("form_token", Text, unique=True),
)

# A review round is identified by the position of the event that opened it.
review_marks = Table(
    "review_marks",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("item", Text, primary_key=True, index=True),
    Column("mark", Text),
    needed("comment"),
    needed("figures"),  # JSON
    needed("pins", server_default="[]"),  # JSON
)

# The revision of the plan that each round reviewed.
plan_revisions = Table(
    "plan_revisions",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("document_id", ForeignKey("documents.id")),
    needed("title"),
    needed("revision"),
    Column("dated", Date),
)

rain = Table(
    "rain",
    metadata,
    Column("day", Date, primary_key=True),
    Column("time", Time),
    needed("thousandths", Integer),  # of an inch
    needed("trace", Boolean),
    needed("runoff", Boolean),
    needed("source"),
    *(needed(name, Boolean, server_default=false()) for name in ("is_gauge_total", "is_snow")),
    CheckConstraint("thousandths >= 0", name="not_negative"),
)

# Stored files. Append-only, as are their chunks, which keep a large file from filling memory.
contents = Table(
    "contents",
    metadata,
    Column("sha256", Text, primary_key=True),
    needed("size", BigInteger),
    Column("thumbnail", LargeBinary),
)

content_chunks = Table(
    "content_chunks",
    metadata,
    Column("sha256", ForeignKey("contents.sha256"), primary_key=True),
    Column("position", Integer, primary_key=True),
    needed("data", LargeBinary),
)

# The text of a stored PDF or message, with each of its words once, for searching.
content_texts = Table(
    "content_texts",
    metadata,
    Column("sha256", ForeignKey("contents.sha256"), primary_key=True),
    needed("text"),
    needed("words"),
)

documents = Table(
    "documents",
    metadata,
    serial_id(),
    needed("case_id", ForeignKey("cases.id"), index=True),
    needed("sha256", ForeignKey("contents.sha256")),
    needed("name"),
    needed("caption"),
    Column("event_order", Integer),
    needed("is_removed", Boolean),
    needed("added_by"),
    needed("added_at", DateTime),  # UTC
    # Given when it is first tied to a visit, and never used again on the case.
    Column("photo_number", Integer),
    needed("finding", server_default=""),
    needed("photographer", server_default=""),
    # From its EXIF data. The time is the camera's own.
    Column("taken_at", DateTime),
    Column("latitude", Float),
    Column("longitude", Float),
)

sheet_scales = Table(
    "sheet_scales",
    metadata,
    Column("document_id", ForeignKey("documents.id"), primary_key=True),
    Column("page", Integer, primary_key=True),
    needed("case_id", ForeignKey("cases.id")),
    needed("feet_per_inch"),  # a decimal
)

imports = Table(
    "imports",
    metadata,
    serial_id(),
    needed("kind"),
    needed("source"),
    needed("added", Integer),
    needed("last_party", Integer),  # the highest party id before the import
    needed("made_by"),
    needed("made_at", DateTime),  # UTC
    needed("is_undone", Boolean),
)

# What an import did to one case: enough to undo it, and to recognize the case if renumbered.
import_items = Table(
    "import_items",
    metadata,
    Column("import_id", ForeignKey("imports.id"), primary_key=True),
    Column("case_id", ForeignKey("cases.id"), primary_key=True, index=True),
    needed("number_key", index=True),
    needed("version", Integer),  # of the case, as the import left it
    needed("first_position", Integer),
    Column("before", Text),  # JSON: the case's details, extra and version; NULL for a new case
)

# The county's parcel list. If a parcel has several rows, the newest one is used.
parcel_facts = Table(
    "parcel_facts",
    metadata,
    serial_id(),
    needed("import_id", ForeignKey("imports.id")),
    *(needed(name) for name in ("number", "tax_number", "owner", "mailing", "address", "extra")),
    *(needed(f"{name}_key", index=True) for name in ("number", "tax_number", "address")),
    needed("loose_key", index=True, server_default=""),
)

# Append-only. Before and after are stored as display text, so they survive schema changes.
audit = Table(
    "audit",
    metadata,
    serial_id(),
    needed("made_at", DateTime),  # UTC
    needed("who"),
    needed("action"),
    Column("case_id", ForeignKey("cases.id"), index=True),
    needed("before"),  # JSON
    needed("after"),  # JSON
    needed("reason"),
)

# Append-only. The hash chain over every other table here. See `store.seals`.
seals = Table(
    "seals",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    *(needed(name) for name in ("made_at", "note", "entries", "previous", "sha256")),
    needed("restarts", Integer),
    needed("is_baseline", Boolean),
)
