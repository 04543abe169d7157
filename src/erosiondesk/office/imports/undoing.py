"""Taking a whole import back. Its events stay in the file, voided or on unlisted cases."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Row, Text, cast, delete, or_, select, union, update

from erosiondesk import formatting
from erosiondesk.law.money.account import unreversed
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import records
from erosiondesk.office.core.change import Change, Progress, no_progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.office.core.settings import as_json
from erosiondesk.office.imports.batch import UNDONE, in_order
from erosiondesk.office.money import ledger
from erosiondesk.problems import Refused
from erosiondesk.store import tables as t
from erosiondesk.store.batches import batches

_ITEMS = t.import_items.c
_BEFORE = tuple[CaseDetails, dict[str, str], int]
_MOST_NAMED = 5


class PastImport(Struct, frozen=True):
    id: int
    kind: str
    source: str
    added: int
    made_by: str
    made_at: datetime  # UTC
    is_undone: bool


def past_imports(desk: Desk) -> list[PastImport]:
    """Newest first."""
    columns = t.imports.c["id", "kind", "source", "added", "made_by", "made_at", "is_undone"]
    with desk.read() as db:
        return [
            PastImport(*row) for row in db.execute(select(*columns).order_by(t.imports.c.id.desc()))
        ]


def undo(desk: Desk, import_id: int, progress: Progress = no_progress) -> None:
    with desk.change("Undo an import", progress) as change:
        change.require_clerk("undo an import")
        db, is_it = change.db, t.imports.c.id == import_id
        if not (made := db.execute(select(t.imports).where(is_it, ~t.imports.c.is_undone)).first()):
            raise Refused("That import has already been undone.")
        _refuse_if_touched(change, import_id)
        items = {
            i.case_id: i
            for i in db.execute(select(t.import_items).where(_ITEMS.import_id == import_id))
        }
        its = select(_ITEMS.case_id).where(_ITEMS.import_id == import_id)
        people = db.scalars(
            select(t.case_parties.c.party_id).where(t.case_parties.c.case_id.in_(its)).distinct()
        ).all()
        with_money = set(db.scalars(select(t.ledger.c.case_id).where(t.ledger.c.case_id.in_(its))))
        to_load = with_money | {case_id for case_id, item in items.items() if item.before}
        for done, case in enumerate(records.load(db, desk.rules, to_load)):
            progress(done, len(to_load))
            _take_back(change, case, items[case.id])
        _bury(change, [case_id for case_id, item in items.items() if not item.before])
        _forget_people(change, [party_id for party_id in people if party_id > made.last_party])
        for table in (t.parcel_facts, t.import_items):
            db.execute(delete(table).where(table.c.import_id == import_id))
        db.execute(update(t.imports).where(is_it).values(is_undone=True))
        change.audit(None, {f"{made.kind.capitalize()} from {made.source}": f"{made.added:,}"}, {})


def _refuse_if_touched(change: Change, import_id: int) -> None:
    kept_with = (t.documents, t.letters, t.reminders, t.review_marks)
    has_more = _ITEMS.case_id.in_(union(*(select(table.c.case_id) for table in kept_with)))
    touched = or_(t.cases.c.version != _ITEMS.version, _ITEMS.before.is_(None) & has_more)
    query = (
        select(t.cases.c.number).join(t.import_items).where(_ITEMS.import_id == import_id, touched)
    )
    if numbers := list(change.db.scalars(query.order_by(t.cases.c.id))):
        if more := numbers[_MOST_NAMED:]:
            numbers[_MOST_NAMED:] = [f"{len(more):,} more"]
        raise Refused(
            f"This import cannot be undone: {formatting.listed(numbers)} changed since. "
            "If a later import did that, undo it first."
        )


def _take_back(change: Change, case: Case, item: Row[*tuple[Any, ...]]) -> None:
    theirs = [entry for entry in unreversed(case.ledger) if entry.order >= item.first_position]
    opposites = (
        replace(e, amount=-e.amount, reverses=e.order, remarks=UNDONE) for e in theirs[::-1]
    )
    ledger.add_rows(change, list(in_order((case, entry) for entry in opposites)))
    if instruments := {entry.surety for entry in theirs}:
        change.db.execute(
            update(t.sureties).where(t.sureties.c.id.in_(instruments)).values(is_undone=True)
        )
    if not item.before:
        return
    change.check_version(case)
    for entry in case.entries:
        if entry.event.order >= item.first_position and not entry.is_void:
            timeline.add_voiding(change, case.id, entry, UNDONE)
    details, extra, was = msgspec.json.decode(item.before, type=_BEFORE)
    cases.overwrite(change, case.id, details, extra=as_json(extra))
    change.audit(case.id, case.details.in_words(), details.in_words(), UNDONE)
    # The case is again as the import before this one left it, so that one can be undone too.
    earlier = update(t.import_items).where(_ITEMS.case_id == case.id, _ITEMS.version == was)
    change.db.execute(earlier.values(version=case.version + 1))


def _bury(change: Change, case_ids: Sequence[int]) -> None:
    """Each gives up its number, for a key that no number can have."""
    columns = t.cases.c
    gone = {"is_undone": True, "address_key": "", "number_key": "~" + cast(columns.id, Text)}
    for batch in batches(case_ids):
        buried = update(t.cases).where(columns.id.in_(batch))
        change.db.execute(buried.values(gone | {"version": columns.version + 1}))
        for links in (t.case_parcels, t.case_parties):
            change.db.execute(delete(links).where(links.c.case_id.in_(batch)))
    change.touched.update(case_ids)


def _forget_people(change: Change, party_ids: Sequence[int]) -> None:
    """Those of them that nothing names any more."""
    naming = (t.case_parties.c.party_id, t.events.c.party_id, t.sureties.c.depositor_id)
    unnamed = [~select(column).where(column == t.parties.c.id).exists() for column in naming]
    for batch in batches(party_ids):
        change.db.execute(delete(t.parties).where(t.parties.c.id.in_(batch), *unnamed))
