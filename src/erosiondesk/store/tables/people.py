"""The tables of people and firms.

A merge rewrites nothing that refers to a party. It points one row of `parties` at another, and
readers follow the pointer with `is_party`.
"""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    DateTime,
    ForeignKey,
    Select,
    Table,
    Text,
    false,
    func,
    or_,
    select,
)

from erosiondesk.store.tables.columns import metadata, needed, serial_id

parties = Table(
    "parties",
    metadata,
    serial_id(),
    needed("name"),
    needed("key", index=True),
    needed("contact"),
    needed("address"),
    needed("phone"),
    needed("email"),
    Column("merged_into", ForeignKey("parties.id")),
    # The party that it is now, after that merge and any later ones.
    Column("stands_for", ForeignKey("parties.id"), index=True),
    needed("gave", server_default=""),  # the blank fields that its merge filled in
    # A rename keeps the old name as a row of its own, merged into the party.
    needed("is_former_name", Boolean, server_default=false()),
)

_LINKED = parties.alias()


def is_party(linked_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """A join condition that picks the row of `parties` that a stored id stands for today."""
    today = select(func.coalesce(_LINKED.c.stands_for, _LINKED.c.id))
    today = today.where(_LINKED.c.id == linked_id).correlate_except(_LINKED)
    return parties.c.id == today.scalar_subquery()


def ids_of_party(party_id: int) -> Select[int]:
    """Select every id that stands for that party, including its own."""
    ids = parties.alias().c
    return select(ids.id).where(or_(ids.id == party_id, ids.stands_for == party_id))


case_parties = Table(
    "case_parties",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("role", Text, primary_key=True),
    Column("party_id", ForeignKey("parties.id"), primary_key=True, index=True),
)

# A firm's people, besides the contact person in its own row.
contacts = Table(
    "contacts",
    metadata,
    serial_id(),
    needed("party_id", ForeignKey("parties.id"), index=True),
    *(needed(name) for name in ("name", "title", "phone", "email")),
)

call_notes = Table(
    "call_notes",
    metadata,
    serial_id(),
    needed("party_id", ForeignKey("parties.id"), index=True),
    needed("text"),
    needed("entered_by"),
    needed("entered_at", DateTime),  # UTC
)
