"""Checking that an office's data is undamaged and consistent."""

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
        if problems := schema.storage_problems(db):
            return problems  # The other checks would be reading damaged data.
        problems = [*_audit_trail_problems(db), *_receipt_problems(db)]
        ids = db.scalars(select(t.cases.c.id)).all()
        hashes = db.scalars(select(t.contents.c.sha256)).all()
    for number, batch in enumerate(batches(ids)):
        progress(number * BATCH, len(ids))
        with desk.read() as db:
            problems += _case_problems(desk, db, batch)
    for done, sha256 in enumerate(hashes):
        progress(done, len(hashes))
        if hash_of(blobs.chunks(desk, sha256)) != sha256:
            problems.append(f"The stored file {sha256[:12]} has changed since it was saved.")
    return problems


def _audit_trail_problems(db: Connection) -> Iterator[str]:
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


def _receipt_problems(db: Connection) -> Iterator[str]:
    """Check that each receipt's entries total its amount, or zero if it was voided or returned."""
    receipts = t.receipts.c
    cash = func.sum(t.ledger.c.cash)
    query = select(receipts.number, receipts.amount, cash).outerjoin(t.ledger).group_by(receipts.id)
    for number, amount, entered in db.execute(query):
        if entered not in (amount, 0):
            yield f"Receipt {number} is for {formatting.dollars(amount)}, but its entries are not."


def _case_problems(desk: Desk, db: Connection, ids: list[int]) -> Iterator[str]:
    def stored(table: Table) -> dict[int, list[Row[*tuple[Any, ...]]]]:
        query = select(table).where(table.c.case_id.in_(ids)).order_by(*table.primary_key)
        return records.by_case(db, query, ids)

    entries = stored(t.ledger)
    derived = {table: stored(table) for table in t.DERIVED}
    for case in records.load(db, desk.rules, ids):
        number = case.details.number
        sums = [tuple(getattr(row, name) for name in _BALANCES) for row in entries[case.id]]
        if sums != [tuple(getattr(effect_of(e), name) for name in _BALANCES) for e in case.ledger]:
            yield f"{number}: a ledger entry's balances do not follow from its amount."
        if _is_overdrawn(case):
            yield f"{number}: more was taken from a charge or a surety than it held."
        fresh = derived_rows.rows_of(case)
        for table in t.DERIVED:
            expected = list(map(_as_stored, fresh.get(table, [])))
            if [row._asdict() for row in derived[table][case.id]] != expected:
                yield f"{number}: its {table.name.replace('_', ' ')} do not follow from its events."


def _is_overdrawn(case: Case) -> bool:
    account = account_of(case.ledger)
    is_overpaid = any(charge.owed < 0 for charge in account.charges.values())
    return is_overpaid or any(share.held < 0 for share in account.shares.values())


def _as_stored(row: dict[str, Any]) -> dict[str, Any]:
    """The row with decimals rounded as its columns store them. An area may have extra places."""
    return {name: round(v, 2) if isinstance(v, Decimal) else v for name, v in row.items()}
