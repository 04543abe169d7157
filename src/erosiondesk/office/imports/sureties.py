"""Importing the sureties that an office already holds. Imported escrow gets no receipt."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import describe
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import account_of, unreversed
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.office.imports.batch import (
    ClassifiedRecords,
    Differences,
    ImportBatch,
    classify_by,
    in_order,
    on_file,
)
from erosiondesk.office.money import ledger, sureties
from erosiondesk.office.money.sureties import Surety, SuretyTerm

UNKNOWN_DEPOSITOR = "Depositor not recorded"
#: The remarks of a surety that came in with its permit.
FROM_PERMIT_LOG = "The log does not say when it was posted, so the permit's date is used."


class OldSurety(Struct, frozen=True):
    """One permit's surety, from a row of an older surety log."""

    row: int
    details: CaseDetails
    surety: Surety
    term: SuretyTerm
    amount: Decimal
    posted: date | None
    released: date | None
    remarks: str
    #: The row is for several permits, so its amount is more than this one's share.
    is_shared: bool

    @property
    def title(self) -> str:
        return formatting.dotted(self.details.number, self.surety.name, self.surety.depositor)

    @property
    def detail(self) -> str:
        return formatting.dated(
            {"Posted": self.posted, "Ends": self.term.expires, "Released": self.released}
        )


def classify(desk: Desk, old: Sequence[OldSurety]) -> ClassifiedRecords[OldSurety]:
    known = on_file(desk, (each.details.number for each in old))
    matches = [
        (each, case.id, entries)
        for each in old
        if (case := known.get(keys.number_key(each.details.number)))
        for entries in _matches(each, case)
    ]
    # A surety on file answers for one row only, and goes to the row that is most like it.
    matches.sort(key=lambda match: _unlikeness(match[0], match[2][0]))
    differences: dict[int, Differences] = {}
    claimed = set()
    for each, case_id, entries in matches:
        if id(each) not in differences and (case_id, entries[0].surety) not in claimed:
            claimed.add((case_id, entries[0].surety))
            differences[id(each)] = _differences(each, entries)
    return classify_by(old, lambda each: differences.get(id(each)))


def differences_from(old: OldSurety, case: Case) -> Differences:
    """How the surety in a permit log's row differs from what its case has on file."""
    if found := _matches(old, case):
        return _differences(old, min(found, key=lambda entries: _unlikeness(old, entries[0])))
    return [("Escrow or surety", formatting.dollars(old.amount), "")]


def write(batch: ImportBatch, old: Sequence[OldSurety]) -> None:
    add_to_cases(batch, batch.cases_for([each.details for each in old]), old)


def add_to_cases(batch: ImportBatch, cases: Mapping[str, Case], old: Sequence[OldSurety]) -> None:
    """Post each surety on its case. `cases` has them by number key."""
    change = batch.change
    entries: list[tuple[Case, ev.LedgerEntry]] = []
    instruments: dict[object, Surety] = {}
    for each in old:
        case = cases[keys.number_key(each.details.number)]
        given = each.surety
        depositor = given.depositor or case.name_of("applicant") or UNKNOWN_DEPOSITOR
        # Rows with the same instrument number are shares of one instrument.
        identity = tuple(map(keys.key, (given.name, given.issuer, depositor)))
        instrument_key = identity if given.number and given.type != ev.CASH else each.row
        if instrument_key not in instruments:
            instruments[instrument_key] = sureties.add(change, replace(given, depositor=depositor))
        entries += [(case, entry) for entry in _entries(batch, each, instruments[instrument_key])]
        audited = describe(instruments[instrument_key]) | {
            "Amount": formatting.dollars(each.amount)
        }
        change.audit(case.id, {}, audited | {"Dates": each.detail})
    ledger.add_rows(change, list(in_order(entries)))


def _entries(batch: ImportBatch, old: OldSurety, surety: Surety) -> Iterator[ev.LedgerEntry]:
    account = batch.change.settings.books.escrow_account if surety.type == ev.CASH else ""
    shared_fields: dict[str, Any] = {"amount": old.amount, "surety": surety.id, "type": surety.type}
    shared_fields |= {"description": surety.name, "account": account, "is_history": True}
    on = old.posted or min(
        batch.change.today, old.released or date.max, old.term.expires or date.max
    )
    remarks = formatting.dotted("From the old log", old.remarks)
    yield ev.SuretyPosted(
        on=on, expires=old.term.expires, renews=old.term.renews, remarks=remarks, **shared_fields
    )
    if old.released:
        yield ev.SuretyReleased(on=old.released, payee=surety.depositor, **shared_fields)


def _matches(old: OldSurety, case: Case) -> list[list[ev.SuretyEntry]]:
    """The entries of each surety that it could be. One with no number is matched by date posted."""
    by_surety: dict[int | None, list[ev.SuretyEntry]] = defaultdict(list)
    for entry in unreversed(case.ledger):
        if isinstance(entry, ev.SuretyEntry):
            by_surety[entry.surety].append(entry)

    def is_it(entry: ev.SuretyEntry) -> bool:
        is_posting = isinstance(entry, ev.SuretyPosted | ev.SuretyShared)
        is_named = keys.key(entry.description) == keys.key(old.surety.name)
        # A permit log gives no number or date, so a surety in both lists has only its amount.
        in_both = entry.amount == old.amount and FROM_PERMIT_LOG in old.remarks + entry.remarks
        is_same_day = old.posted in (None, entry.on)
        return is_posting and (in_both or (is_named and bool(old.surety.number or is_same_day)))

    return [entries for entries in by_surety.values() if any(map(is_it, entries))]


def _unlikeness(old: OldSurety, first: ev.SuretyEntry) -> tuple[bool, ...]:
    is_renamed = keys.key(first.description) != keys.key(old.surety.name)
    return (
        old.surety.type != first.type,
        is_renamed,
        old.amount != first.amount,
        old.posted != first.on,
    )


def _differences(old: OldSurety, entries: list[ev.SuretyEntry]) -> Differences:
    [share] = account_of(entries).shares.values()
    is_partial_share = old.is_shared and not entries[0].is_history
    if old.amount not in (entries[0].amount, share.held) and not is_partial_share:
        yield "Amount", formatting.dollars(old.amount), formatting.dollars(share.held)
    if old.term.expires and all(entry.expires != old.term.expires for entry in entries):
        stored = formatting.short_date(share.expires) if share.expires else ""
        yield "Ends", formatting.short_date(old.term.expires), stored
    if old.released and share.held:
        yield "Released", formatting.short_date(old.released), "still held"
