"""Writing to a case's ledger. A `LedgerWriter` refuses an entry that would overdraw a balance."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, func, select

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.money.account import (
    CREDIT,
    Account,
    BalanceKey,
    account_of,
    available,
    balance_changes,
    effect_of,
)
from erosiondesk.municipality import worded
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.change import CaseVersion, Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.event_rows import MONEY_COLUMNS
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import as_json
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t
from erosiondesk.store.batches import insert_many

EntryT = TypeVar("EntryT", bound=ev.LedgerEntry)

WORK = "Village work"
CREDIT_ON_CASE = "Credit on the case"
ON = FieldSpec("Date", FieldType.DATE, required=True)
AMOUNT = FieldSpec("Amount", FieldType.MONEY, required=True, minimum=ev.CENT)
AMOUNT_OR_ALL = FieldSpec("Amount", FieldType.MONEY, "All of it", minimum=ev.CENT)
PAYEE = FieldSpec("Paid to", FieldType.PARTY, required=True)
REASON = FieldSpec("Reason", required=True)
AUTHORITY = FieldSpec("On whose authority", hint="The board, by motion of…", required=True)

FROM_DEPOSIT = "Taken from the deposit"
RETURNED = "Check returned"
RESTORED = "Return undone"
#: The titles of the kinds that mean something else when they are negative but reverse nothing.
WHEN_NEGATIVE = {
    ev.FeeCharged.kind: "Fee reduced",
    ev.FeePaid.kind: "Credit used elsewhere",
}

#: The end of a refusal such as "Only $5.00 is owed on it", by kind of balance.
_BALANCE_PHRASES = {
    "owed": "is owed on {}",
    "paid": "has been paid on {}",
    "credit": "of credit is available",
    "held": "of the surety is left",
}
_LAST_CLOSED_DAY = select(func.max(t.closings.c.last_day)).where(~t.closings.c.is_reopened)


def check(**fields: tuple[FieldSpec, Any]) -> None:
    """Validate each (spec, value) pair, and refuse with all that are missing or out of range."""
    problems = (spec.problem(name, value) for name, (spec, value) in fields.items())
    refuse_if_any(problem for problem in problems if problem)


class LedgerWriter:
    """One case's ledger, open for writing."""

    def __init__(self, change: Change, case: Case) -> None:
        self.change = change
        self.case = case
        self.entries: list[ev.LedgerEntry] = list(case.ledger)
        self._next_order = case.next_order

    @property
    def account(self) -> Account:
        return account_of(self.entries)

    def available(self, key: BalanceKey, on: date) -> Decimal:
        return available(self.entries, key, on)

    def amount_or_all(self, amount: Decimal | None, key: BalanceKey, on: date) -> Decimal:
        """The amount or, if none is given, the whole balance. Refuses if that is not positive."""
        amount = amount or self.available(key, on)
        if amount <= 0:
            raise Refused(
                Problem(
                    f"Nothing {self._balance_phrase(key)} on {formatting.full_date(on)}.", "amount"
                )
            )
        return amount

    def add(self, entry: EntryT) -> EntryT:
        """Add the entry, and return it with its `order`, description and account filled in."""
        if entry.on > self.change.today:
            raise Refused(Problem(f"{formatting.full_date(entry.on)} is in the future.", "on"))
        entry = self._labeled(replace(entry, order=self._next_order))
        for key, amount in balance_changes(entry).items():
            left = self.available(key, entry.on) if amount < 0 else ev.ZERO
            if -amount > left and not (key == CREDIT and self._may_overdraw(entry, amount)):
                when = (
                    ""
                    if entry.on == self.change.today
                    else f" from {formatting.short_date(entry.on)}"
                )
                raise Refused(
                    Problem(
                        f"Only {formatting.dollars(left)} {self._balance_phrase(key)}{when}.",
                        "amount",
                    )
                )
        self._next_order += 1
        self.entries.append(entry)
        return entry

    def reverse(self, entry: ev.LedgerEntry, on: date, reason: str, **changes: Any) -> None:
        if on < entry.on:
            original = f"the entry, which is dated {formatting.full_date(entry.on)}"
            raise Refused(Problem(f"The reversal cannot come before {original}.", "on"))
        opposite = {"on": on, "amount": -entry.amount, "reverses": entry.order, "remarks": reason}
        try:
            self.add(replace(entry, **opposite | changes))
        except Refused as refusal:
            if refusal.problems[0].field != "amount":
                raise
            raise Refused(f"{refusal} Reverse the later entries on it first.") from refusal

    def _may_overdraw(self, entry: ev.LedgerEntry, credit: Decimal) -> bool:
        """Whether the entry may leave the credit below zero, which is a debt.

        A returned check may, and so may reversing the write-off of one. A payment that is taken
        back may do so only for past days, on which its money had been put to some use.
        """
        if entry.bounced or isinstance(entry, ev.WrittenOff):
            return True
        return bool(entry.receipt and entry.reverses) and self.account.credit + credit >= 0

    def _labeled(self, entry: EntryT) -> EntryT:
        """The entry with the description and account code that apply when it is made."""
        if isinstance(entry, ev.FeeCharged):
            return replace(entry, charge=entry.charge or entry.order)
        if isinstance(entry, ev.Asking):
            entry = replace(entry, request=entry.request or entry.order)
        if entry.charge is not None:
            charges = self.account.charges
            if entry.charge not in charges:
                raise Refused("That charge is not on this case.")
            charge = charges[entry.charge].entry
            return replace(entry, description=charge.description, account=charge.account)
        if entry.reverses and entry.description:
            return entry
        if isinstance(entry, ev.WorkEntry) or entry.value_of("is_for_work"):
            return replace(
                entry, description=worded(WORK), account=self.change.settings.books.work_account
            )
        if entry.description:
            return entry
        return replace(
            entry,
            description=CREDIT_ON_CASE,
            account=self.change.settings.books.credit_account,
        )

    def _balance_phrase(self, key: BalanceKey) -> str:
        charge = self.account.charges.get(key[1] or 0)
        return _BALANCE_PHRASES[key[0]].format(f"“{charge.entry.description}”" if charge else "it")


@contextmanager
def writing(
    change: Change, case: CaseVersion | int, *, for_a_step: bool = False
) -> Iterator[LedgerWriter]:
    """Open a case's ledger, and store and audit the new entries on exit.

    Given a `CaseVersion`, this refuses a stale one. Given an id, it loads the latest version.
    """
    if not for_a_step:  # A timeline step charges its fee even if an inspector records it.
        change.require_clerk("make entries in the ledger")
    if isinstance(case, int):
        case = case_loading.latest_version(change.db, case)
    writer = LedgerWriter(change, case_loading.load_for_update(change, case))
    yield writer
    new = writer.entries[len(writer.case.ledger) :]
    add_rows(change, [(case.id, entry) for entry in new])
    for entry in new:
        audited = {"Entry": title(entry), "For": entry.description} | describe(entry)
        change.audit(case.id, {}, audited)


def title(entry: ev.LedgerEntry) -> str:
    if entry.bounced:
        return RESTORED if entry.restores else RETURNED
    if entry.reverses:
        return title_of_reversal(type(entry))
    if entry.amount < 0 and isinstance(entry, ev.FeeCharged) and entry.is_deposit:
        return FROM_DEPOSIT
    return WHEN_NEGATIVE.get(entry.kind, entry.label) if entry.amount < 0 else entry.label


def title_of_reversal(kind: type[ev.Event]) -> str:
    return f"Reversed: {kind.label.lower()}"


def add_rows(change: Change, entries: Sequence[tuple[int, ev.LedgerEntry]]) -> None:
    """Store each (case id, entry) pair. The caller validates and audits them."""
    entered = {"entered_by": change.user, "entered_at": change.utc}
    first_open = first_open_day(change.db)
    rows = [
        _row(n, entry) | entered | {"booked": max(entry.on, first_open)} for n, entry in entries
    ]
    insert_many(change.db, t.ledger, rows)
    change.touched.update(case_id for case_id, _ in entries)


def entered_at(desk: Desk, case_id: int) -> dict[int, datetime]:
    """When each of a case's entries was made, in UTC, by its order."""
    query = select(*t.ledger.c["position", "entered_at"]).where(t.ledger.c.case_id == case_id)
    with desk.read() as db:
        return dict(db.execute(query).all())


def first_open_day(db: Connection) -> date:
    """The day after the last closed month. Anything dated earlier is booked on it."""
    last: date | None = db.scalar(_LAST_CLOSED_DAY)
    return last + DAY if last else date.min


def booking_note(desk: Desk, on: date | None) -> str:
    """For a date in a closed month, a sentence that says when it will be booked."""
    with desk.read() as db:
        first_open = first_open_day(db)
    if on is None or on >= first_open:
        return ""
    month = formatting.MONTHS[on.month - 1]
    return f"{month} is closed, so this is booked on {formatting.short_date(first_open)}."


def _row(case_id: int, entry: ev.LedgerEntry) -> dict[str, Any]:
    effect = effect_of(entry)
    fields = msgspec.to_builtins(entry, enc_hook=str).items()
    details = {k: v for k, v in fields if k not in (*MONEY_COLUMNS, "on", "order")}
    return {
        **{name: entry.value_of(name) for name in MONEY_COLUMNS},
        **{name: getattr(effect, name) for name in ("owed", "credit", "held", "cash")},
        "case_id": case_id,
        "position": entry.order,
        "day": entry.on,
        "kind": entry.kind,
        "details": as_json(details),
    }
