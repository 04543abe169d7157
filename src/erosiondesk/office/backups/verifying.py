"""Checking that an office is whole, and that it agrees with itself."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, Row, Table, except_, func, select

from erosiondesk import formatting
from erosiondesk.law.money.account import account_of, effect_of
from erosiondesk.office.core import blobs, derived_rows, records
from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.store import schema
from erosiondesk.store import tables as t
from erosiondesk.store.batches import BATCH, batches
from erosiondesk.store.chunks import hash_of

CHECKED = "the storage, the attachments, the audit trail, the ledger and the deadlines"
_BALANCES = ("owed", "credit", "held", "cash")


def find_problems(desk: Desk, progress: Progress = no_progress) -> list[str]:
    with desk.read() as db:
        if found := schema.storage_problems(db):
            return found  # What the rest would read cannot be trusted.
        found = [*_in_audit_trail(db), *_in_receipts(db)]
        ids, hashes = (db.scalars(select(c)).all() for c in (t.cases.c.id, t.contents.c.sha256))
    for number, batch in enumerate(batches(ids)):
        progress(number * BATCH, len(ids))
        with desk.read() as db:
            found += _in_cases(desk, db, batch)
    for done, sha256 in enumerate(hashes):
        progress(done, len(hashes))
        if hash_of(blobs.chunks(desk, sha256)) != sha256:
            found.append(f"The stored file {sha256[:12]} has changed since it was saved.")
    return found


def _in_audit_trail(db: Connection) -> Iterator[str]:
    audit = t.audit.c
    for case_id in db.scalars(except_(select(t.cases.c.id), select(audit.case_id))):
        yield f"Case {case_id} has no audit rows."
    for table in (t.events, t.ledger):
        unaudited = except_(select(table.c.entered_at), select(audit.made_at))
        for (when,) in db.execute(unaudited):
            yield (
                f"Nothing in the audit trail matches the {table.name} "
                f"of {formatting.iso(when)} UTC."
            )
    if not db.scalar(select(func.max(audit.id))):
        yield "The audit trail is empty."


def _in_receipts(db: Connection) -> Iterator[str]:
    """A receipt's entries come to its amount, or to nothing once it is voided or returned."""
    receipts = t.receipts.c
    cash = func.sum(t.ledger.c.cash)
    query = select(receipts.number, receipts.amount, cash).outerjoin(t.ledger).group_by(receipts.id)
    for number, amount, entered in db.execute(query):
        if entered not in (amount, 0):
            yield f"Receipt {number} is for {formatting.dollars(amount)}, but its entries are not."


def _in_cases(desk: Desk, db: Connection, ids: list[int]) -> Iterator[str]:
    def stored(table: Table) -> dict[int, list[Row[*tuple[Any, ...]]]]:
        query = select(table).where(table.c.case_id.in_(ids)).order_by(*table.primary_key)
        return records.by_case(db, query, ids)

    entries, kept = stored(t.ledger), {table: stored(table) for table in t.DERIVED}
    for case in records.load(db, desk.rules, ids):
        number = case.details.number
        sums = [tuple(getattr(row, name) for name in _BALANCES) for row in entries[case.id]]
        if sums != [tuple(getattr(effect_of(e), name) for name in _BALANCES) for e in case.ledger]:
            yield f"{number}: a ledger entry's balances do not follow from its amount."
        if _is_overdrawn(case):
            yield f"{number}: more was taken from a charge or a surety than it held."
        fresh = derived_rows.rows_of(case)
        for table in t.DERIVED:
            wanted = list(map(_as_stored, fresh.get(table, [])))
            if [row._asdict() for row in kept[table][case.id]] != wanted:
                yield f"{number}: its {table.name.replace('_', ' ')} do not follow from its events."


def _is_overdrawn(case: Case) -> bool:
    account = account_of(case.ledger)
    return any(c.owed < 0 for c in account.charges.values()) or any(
        s.held < 0 for s in account.shares.values()
    )


def _as_stored(row: dict[str, Any]) -> dict[str, Any]:
    """An area may have more than the two places that its column keeps."""
    return {name: round(v, 2) if isinstance(v, Decimal) else v for name, v in row.items()}
