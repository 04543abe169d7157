"""The tables of what left the office on paper: letters, board packets and public records."""

from sqlalchemy import Boolean, Column, Date, ForeignKey, Integer, Table, false

from erosiondesk.store.tables.columns import metadata, needed, serial_id

# Append-only. A letter as it was sent, with the values of its merge fields at that time.
letters = Table(
    "letters",
    metadata,
    serial_id(),
    needed("case_id", ForeignKey("cases.id"), index=True),
    needed("kind"),
    needed("title"),
    Column("about", Integer),  # the position of its event or ledger entry
    needed("occasion"),  # what a reminder is for, so that it is sent only once
    needed("next_position", Integer),  # the case's next position when the letter was written
    needed("written_on", Date),
    needed("sent_on", Date),
    needed("served"),
    needed("addressee"),
    Column("party_id", ForeignKey("parties.id"), index=True),  # the addressee, if on file
    needed("text"),
    needed("fields"),  # JSON
    needed("sha256", ForeignKey("contents.sha256")),
    needed("sent_by"),
    needed("address", server_default=""),
    needed("tracking", server_default=""),
    needed("is_copy", Boolean, server_default=false()),  # of a letter to someone else
)

# Append-only. A letter that was called for, and that staff decided not to send.
skipped_letters = Table(
    "skipped_letters",
    metadata,
    serial_id(),
    needed("case_id", ForeignKey("cases.id"), index=True),
    needed("kind"),
    Column("about", Integer),
    needed("occasion"),
    needed("next_position", Integer),
    Column("party_id", ForeignKey("parties.id"), index=True),
    needed("reason"),
    needed("entered_by"),
)

# Append-only. A board packet as it was presented.
packets = Table(
    "packets",
    metadata,
    serial_id(),
    needed("meeting", Date),
    needed("first_day", Date),
    needed("last_day", Date),
    needed("workbook", ForeignKey("contents.sha256")),
    needed("pdf", ForeignKey("contents.sha256")),
    needed("kept_by"),
)

records_requests = Table(
    "records_requests",
    metadata,
    serial_id(),
    needed("requester"),
    needed("contact"),
    needed("received_on", Date),
    needed("asked_for"),
    Column("party_id", ForeignKey("parties.id"), index=True),  # if it covers all of one's cases
    Column("answered_on", Date),
    needed("withheld"),  # a line for each thing
    needed("reasons"),
)

requested_cases = Table(
    "requested_cases",
    metadata,
    Column("request_id", ForeignKey("records_requests.id"), primary_key=True),
    Column("case_id", ForeignKey("cases.id"), primary_key=True, index=True),
)
