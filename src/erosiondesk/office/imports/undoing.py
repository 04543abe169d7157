"""Undoing a whole import. Its events stay in the database, voided or on hidden cases."""

from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Row, delete, or_, select, union, update

from erosiondesk import formatting
from erosiondesk.law.money.account import unreversed
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import case_loading, parties
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.office.core.settings import as_json
from erosiondesk.office.imports.batch import UNDONE, in_order
from erosiondesk.office.money import ledger
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store import tables as t

_ITEMS = t.import_items.c
#: What `import_items.before` holds: a case's details, `extra` and version before the import.
_BEFORE = tuple[CaseDetails, dict[str, str], int]


class PastImport(Struct, frozen=True):
    """The record of one import."""

    id: int
    kind: str
    source: str
    added: int
    made_by: str
    made_at: datetime  # UTC
    is_undone: bool


def past_imports(desk: Desk) -> list[PastImport]:
    """Every import, newest first."""
    columns = t.imports.c["id", "kind", "source", "added", "made_by", "made_at", "is_undone"]
    with desk.read() as db:
        return [
            PastImport(*row) for row in db.execute(select(*columns).order_by(t.imports.c.id.desc()))
        ]


def undo(desk: Desk, import_id: int, progress: Progress = no_progress) -> None:
    """Undo an import. It is refused if any of its cases has changed since."""
    with desk.change("Undo an import", progress) as change:
        change.require_clerk("undo an import")
        change.allow_pauses()
        db = change.db
        is_this_import = t.imports.c.id == import_id
        record = db.execute(select(t.imports).where(is_this_import, ~t.imports.c.is_undone)).first()
        if not record:
            raise Refused("That import has already been undone.")
        _refuse_if_changed(change, import_id)
        items = {
            item.case_id: item
            for item in db.execute(select(t.import_items).where(_ITEMS.import_id == import_id))
        }
        case_ids = select(_ITEMS.case_id).where(_ITEMS.import_id == import_id)
        party_ids = db.scalars(
            select(t.case_parties.c.party_id)
            .where(t.case_parties.c.case_id.in_(case_ids))
            .distinct()
        ).all()
        with_money = set(
            db.scalars(select(t.ledger.c.case_id).where(t.ledger.c.case_id.in_(case_ids)))
        )
        to_load = with_money | {case_id for case_id, item in items.items() if item.before}
        for done, case in enumerate(case_loading.load(db, desk.rules, to_load)):
            progress(done, len(to_load))
            _revert_case(change, case, items[case.id])
        cases.hide(change, [case_id for case_id, item in items.items() if not item.before])
        parties.delete_unused(
            change, [party_id for party_id in party_ids if party_id > record.last_party]
        )
        for table in (t.parcel_facts, t.import_items):
            db.execute(delete(table).where(table.c.import_id == import_id))
        db.execute(update(t.imports).where(is_this_import).values(is_undone=True))
        change.audit(
            None, {f"{record.kind.capitalize()} from {record.source}": f"{record.added:,}"}, {}
        )


def _refuse_if_changed(change: Change, import_id: int) -> None:
    has_related_rows = _ITEMS.case_id.in_(
        union(*(select(table.c.case_id) for table in cases.FILED_ON_A_CASE))
    )
    is_changed = or_(
        t.cases.c.version != _ITEMS.version, _ITEMS.before.is_(None) & has_related_rows
    )
    query = (
        select(t.cases.c.number)
        .join(t.import_items)
        .where(_ITEMS.import_id == import_id, is_changed)
    )
    if numbers := list(change.db.scalars(query.order_by(t.cases.c.id))):
        raise Refused(
            f"This import cannot be undone: {formatting.first_few(numbers, 5)} changed since. "
            "If a later import did that, undo it first."
        )


def _revert_case(change: Change, case: Case, item: Row[*tuple[Any, ...]]) -> None:
    """Reverse the import's ledger entries on a case, and restore the case if it existed before."""
    imported = [entry for entry in unreversed(case.ledger) if entry.order >= item.first_position]
    reversals = (
        replace(e, amount=-e.amount, reverses=e.order, remarks=UNDONE) for e in imported[::-1]
    )
    ledger.add_rows(change, list(in_order((case, entry) for entry in reversals)))
    if instruments := {entry.surety for entry in imported}:
        change.db.execute(
            update(t.sureties).where(t.sureties.c.id.in_(instruments)).values(is_undone=True)
        )
    if not item.before:
        return
    change.check_version(case)
    for entry in case.entries:
        if entry.event.order >= item.first_position and not entry.is_void:
            timeline.add_voiding(change, case.id, entry, UNDONE)
    details, extra, old_version = msgspec.json.decode(item.before, type=_BEFORE)
    cases.overwrite(change, case.id, details, extra=as_json(extra))
    change.audit(case.id, case.details.in_words(), details.in_words(), UNDONE)
    # The case is again as the import before this one left it, so that one can be undone too.
    earlier = update(t.import_items).where(_ITEMS.case_id == case.id, _ITEMS.version == old_version)
    change.db.execute(earlier.values(version=case.version + 1))
