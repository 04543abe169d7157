"""Loading cases from the database, a batch at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, cast

import msgspec
from sqlalchemy import Connection, Row, Select, bindparam, select

from erosiondesk.law import events as ev
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.office.core.change import CaseVersion, Change
from erosiondesk.office.core.event_rows import EVENT_COLUMNS, events_from, ledger_entry_from
from erosiondesk.office.core.records import Case, CaseDetails, Entry, Lot, Party
from erosiondesk.problems import Damaged, Refused
from erosiondesk.store import tables as t
from erosiondesk.store.batches import batches


def party_from(row: Row[*tuple[Any, ...]]) -> Party:
    return Party(row.name, row.contact, row.address, row.phone, row.email, row.party_id)


_IDS: Any = bindparam("ids", expanding=True)
PARTY_COLUMNS = (
    t.parties.c.id.label("party_id"),
    *t.parties.c["name", "contact", "address", "phone", "email"],
)
_CASES = (
    select(t.cases, *t.lots.c["development_id", "label"])
    .outerjoin(t.lots, t.lots.c.case_id == t.cases.c.id)
    .where(t.cases.c.id.in_(_IDS), ~t.cases.c.is_undone)
    .order_by(t.cases.c.id)
)
_PARCELS = (
    select(t.case_parcels.c.case_id, t.parcels.c.key)
    .join(t.parcels)
    .where(t.case_parcels.c.case_id.in_(_IDS))
    .order_by(t.case_parcels.c.position)
)
_PARTIES = (
    select(t.case_parties.c.case_id, t.case_parties.c.role, *PARTY_COLUMNS)
    .join_from(t.case_parties, t.parties, t.is_party(t.case_parties.c.party_id))
    .where(t.case_parties.c.case_id.in_(_IDS))
)
_ENTRY_COLUMNS = t.events.c[
    "case_id", "entered_by", "entered_at", "irregular_because", "is_void", "reason"
]
_EVENTS = (
    select(*EVENT_COLUMNS, *_ENTRY_COLUMNS)
    .where(t.events.c.case_id.in_(_IDS))
    .order_by(t.events.c.id)
)
_TRANSFEREES = (
    select(t.events.c.case_id, *PARTY_COLUMNS)
    .select_from(t.events.join(t.event_parties))
    .join(t.parties, t.is_party(t.event_parties.c.party_id))
    .where(t.events.c.case_id.in_(_IDS), t.events.c.kind == ev.Transferred.kind)
)
_LEDGER = select(t.ledger).where(t.ledger.c.case_id.in_(_IDS)).order_by(t.ledger.c.id)
_VERSION = select(*t.cases.c["id", "version"]).where(t.cases.c.id == bindparam("id"))
_NO_SUCH_CASE = "That case is not in this office."


def load(db: Connection, rules: Rules, ids: Collection[int]) -> Iterator[Case]:
    try:
        yield from _load(db, rules, ids)
    except (KeyError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise Damaged(
            "A case's records are damaged. Under Backups, press Check the records."
        ) from error


def _load(db: Connection, rules: Rules, ids: Collection[int]) -> Iterator[Case]:
    for batch in batches(ids):
        parcels, parties, ledger = (by_case(db, q, batch) for q in (_PARCELS, _PARTIES, _LEDGER))
        entries = _entries(db, batch)
        transferred = [case_id for case_id, its in entries.items() if _has_a_transfer(its.values())]
        transferees = by_case(db, _TRANSFEREES, transferred)
        rows = db.execute(_CASES, {"ids": batch}).all()
        developer_ids = {row.development_id for row in rows if row.development_id}
        developers = {case.id: case for case in _load(db, rules, developer_ids)}
        for row in rows:
            details = CaseDetails(
                row.number,
                row.name,
                row.address,
                row.description,
                parcels=tuple(parcel.key for parcel in parcels[row.id]),
                site=msgspec.json.decode(row.site, type=Site),
                parties={party.role: party_from(party) for party in parties[row.id]},
            )
            yield Case(
                row.id,
                row.version,
                details,
                entries=list(entries[row.id].values()),
                ledger=[ledger_entry_from(each) for each in ledger[row.id]],
                extra=msgspec.json.decode(row.extra),
                rules=rules.for_case(row.id),
                transferees={each.party_id: party_from(each) for each in transferees[row.id]},
                lot=Lot(row.label, developers[row.development_id]) if row.development_id else None,
            )


def get(db: Connection, rules: Rules, case_id: int) -> Case:
    for case in load(db, rules, [case_id]):
        return case
    raise Refused(_NO_SUCH_CASE)


def latest_version(db: Connection, case_id: int) -> CaseVersion:
    """What a change needs, for a caller that has no form and so nothing that could be stale."""
    if found := db.execute(_VERSION, {"id": case_id}).first():
        return cast(CaseVersion, found)
    raise Refused(_NO_SUCH_CASE)


def load_for_update(change: Change, case: CaseVersion) -> Case:
    """Load the case and bump its version. Raises `StaleForm` if it changed after `case` loaded."""
    change.check_version(case)
    return get(change.db, change.settings.rules, case.id)


def by_case(
    db: Connection, query: Select[*tuple[Any, ...]], ids: list[int]
) -> dict[int, list[Row[*tuple[Any, ...]]]]:
    """Run a query that takes `ids`, and group its rows by case id."""
    rows = defaultdict(list)
    for row in db.execute(query, {"ids": ids}).all() if ids else ():
        rows[row.case_id].append(row)
    return rows


def _has_a_transfer(entries: Iterable[Entry]) -> bool:
    return any(isinstance(entry.event, ev.Transferred) for entry in entries)


def _entries(db: Connection, ids: list[int]) -> dict[int, dict[int, Entry]]:
    """The newest version of each event, by case and by order."""
    rows = db.execute(_EVENTS, {"ids": ids}).all()
    newest: dict[int, dict[int, Entry]] = defaultdict(dict)
    for row, event in zip(rows, events_from(db, rows), strict=True):
        row_id, *_, case_id, by, at, because, is_void, reason = row
        entries = newest[case_id]
        earlier = entries.get(event.order)
        entries[event.order] = Entry(
            row_id,
            event,
            by,
            at,
            irregular_because=because,
            is_void=is_void,
            reason=reason,
            earlier=earlier,
        )
    return newest
