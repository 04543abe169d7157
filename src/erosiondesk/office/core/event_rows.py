"""An event or a ledger entry as a row of the database, and back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Row, bindparam, select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.events.named_parties import names_in, party_fields, with_names
from erosiondesk.law.own_values import OWN
from erosiondesk.law.parties import PartyName
from erosiondesk.office.core.settings import as_json
from erosiondesk.store import tables as t
from erosiondesk.store.batches import batches

EventRow = Row[*tuple[Any, ...]]
#: What a row given to `events_from` starts with.
EVENT_COLUMNS = t.events.c["id", "kind", "day", "time", "position", "details"]
#: The fields of a ledger entry that have columns of the same name.
MONEY_COLUMNS = (
    "amount",
    "description",
    "account",
    "remarks",
    "charge",
    "surety",
    "receipt",
    "reverses",
    "bounced",
    "restores",
    "request",
    "check_number",
    "schedule",
    "expires",
    "renews",
    "authority",
    "payee",
)
#: The key under which one of the office's own steps keeps its name.
_TITLE = "title"
_LINKS = t.event_parties.c
_NAMED = (
    select(_LINKS.event_id, _LINKS.name, *t.parties.c["name", "id"])
    .join_from(t.event_parties, t.parties, t.is_party(_LINKS.party_id))
    .where(_LINKS.event_id.in_(bindparam("ids", expanding=True)))
)


def columns_of(event: ev.Event) -> dict[str, Any]:
    details = msgspec.to_builtins(with_names(event, stored_names(event).__getitem__))
    for name in ("on", "at", "order"):
        details.pop(name, None)
    if isinstance(event, ev.OwnStep):
        details[_TITLE] = event.label
    return {
        "position": event.order,
        "kind": event.kind,
        "day": event.on,
        "time": event.at,
        "details": as_json(details),
    }


def stored_names(event: ev.Event) -> dict[str, str]:
    """The text that stands for each party in the event's row. Namesakes are numbered."""
    stored: dict[str, str] = {}
    for name in names_in(event):
        numbered = (f"{name} ({number})" for number in count(2))
        stored[name] = next(x for x in chain([str(name)], numbered) if x not in stored.values())
    return stored


def events_from(db: Connection, rows: Sequence[EventRow]) -> Iterator[ev.Event]:
    """The event in each row, with the current name of each party that it names."""
    parties: dict[int, dict[str, PartyName]] = defaultdict(dict)
    built_in = ((row_id, kind) for row_id, kind, *_ in rows if not kind.startswith(OWN))
    for batch in batches(row_id for row_id, kind in built_in if party_fields(ev.KINDS[kind])):
        for event_id, typed, name, party_id in db.execute(_NAMED, {"ids": batch}):
            parties[event_id][typed] = PartyName(name, party_id)
    return (_event(row, parties.get(row[0], {})) for row in rows)


def ledger_entry_from(row: EventRow) -> ev.LedgerEntry:
    columns = {name: value for name in MONEY_COLUMNS if (value := getattr(row, name)) is not None}
    fields = msgspec.json.decode(row.details) | columns | {"on": row.day, "order": row.position}
    entry = msgspec.convert(fields, ev.KINDS[row.kind])
    assert isinstance(entry, ev.LedgerEntry)
    return entry


def _event(row: EventRow, parties: Mapping[str, PartyName]) -> ev.Event:
    _, kind, on, at, order, details, *_ = row
    when = {"on": on, "at": at, "order": order}
    fields = msgspec.json.decode(details) | when
    event_kind = ev.own_step(kind, fields[_TITLE]) if kind.startswith(OWN) else ev.KINDS[kind]
    event = msgspec.convert(fields, event_kind)
    if isinstance(event, ev.NoticeServed) and event.to and not parties:
        # In the first release this was free text: a name, an address or a tracking number.
        return replace(event, to="", remarks=formatting.dotted(event.to, event.remarks))
    return with_names(event, parties.__getitem__) if parties else event
