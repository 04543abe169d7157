"""Writing in a case's ledger. A `Book` refuses an entry that would overdraw a balance."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.account import CREDIT, Account, Pot, account_of, effect_of, room, takes
from erosiondesk.law.asks import Ask, Shape, describe
from erosiondesk.office import records
from erosiondesk.office.change import Change, Seen
from erosiondesk.office.records import MONEY_COLUMNS, Case
from erosiondesk.office.settings import as_json
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t
from erosiondesk.store.batches import insert_many

M = TypeVar("M", bound=ev.Money)

WORK = "Village work"
ON = Ask("Date", Shape.DATE, required=True)
AMOUNT = Ask("Amount", Shape.MONEY, required=True, least=ev.CENT)
AMOUNT_OR_ALL = Ask("Amount", Shape.MONEY, "All of it", least=ev.CENT)
PAYEE = Ask("Paid to", Shape.PARTY, required=True)
REASON = Ask("Reason", required=True)
AUTHORITY = Ask("On whose authority", hint="The board, by motion of…", required=True)

_POTS = {
    "owed": "is owed on {}",
    "paid": "stands paid on {}",
    "credit": "is in credit",
    "held": "of the surety is left",
}


def check(**fields: tuple[Ask, Any]) -> None:
    """Refuse with every field that is missing or out of bounds."""
    refuse_if_any(p for name, (ask, value) in fields.items() if (p := ask.problem(name, value)))


class Book:
    """One case's ledger, open for writing."""

    def __init__(self, change: Change, case: Case) -> None:
        self.change, self.case = change, case
        self.entries: list[ev.Money] = list(case.ledger)
        self._next_order = case.next_order

    @property
    def account(self) -> Account:
        return account_of(self.entries)

    def room(self, pot: Pot, on: date) -> Decimal:
        return room(self.entries, pot, on)

    def all_or(self, amount: Decimal | None, pot: Pot, on: date) -> Decimal:
        if (amount := amount or self.room(pot, on)) <= 0:
            raise Refused(Problem(f"Nothing {self._said(pot)} on {words.full_date(on)}.", "amount"))
        return amount

    def add(self, entry: M) -> M:
        if entry.on > self.change.today:
            raise Refused(Problem(f"{words.full_date(entry.on)} is in the future.", "on"))
        entry = self._labeled(replace(entry, order=self._next_order))
        for pot, amount in takes(entry).items():
            left = self.room(pot, entry.on) if amount < 0 else ev.ZERO
            # Only a debt that a returned check brings, or brings back, may overdraw the credit.
            is_debt = pot == CREDIT and (entry.bounced or isinstance(entry, ev.WrittenOff))
            if -amount > left and not is_debt:
                when = (
                    "" if entry.on == self.change.today else f" from {words.short_date(entry.on)}"
                )
                raise Refused(
                    Problem(f"Only {words.dollars(left)} {self._said(pot)}{when}.", "amount")
                )
        self._next_order += 1
        self.entries.append(entry)
        return entry

    def reverse(self, entry: ev.Money, on: date, reason: str, **changes: Any) -> None:
        if on < entry.on:
            made = f"the entry, which is dated {words.full_date(entry.on)}"
            raise Refused(Problem(f"The reversal cannot come before {made}.", "on"))
        opposite = {"on": on, "amount": -entry.amount, "reverses": entry.order, "remarks": reason}
        try:
            self.add(replace(entry, **opposite | changes))
        except Refused as refusal:
            if refusal.problems[0].field != "amount":
                raise
            raise Refused(f"{refusal} Reverse the later entries on it first.") from refusal

    def _labeled(self, entry: M) -> M:
        """Each entry carries its description and account code, as they were on the day."""
        if isinstance(entry, ev.FeeCharged):
            return replace(entry, charge=entry.charge or entry.order)
        if entry.charge is not None:
            if entry.charge not in (charges := self.account.charges):
                raise Refused("That charge is not on this case.")
            charge = charges[entry.charge].entry
            return replace(entry, description=charge.description, account=charge.account)
        if isinstance(entry, ev.WorkEntry):
            return replace(entry, description=WORK, account=self.change.settings.books.work_account)
        if entry.description:
            return entry
        return replace(
            entry,
            description="Credit on the case",
            account=self.change.settings.books.credit_account,
        )

    def _said(self, pot: Pot) -> str:
        charge = self.account.charges.get(pot[1] or 0)
        return _POTS[pot[0]].format(f"“{charge.entry.description}”" if charge else "it")


@contextmanager
def writing(change: Change, case: Seen | int, *, for_a_step: bool = False) -> Iterator[Book]:
    """Given a case as a form saw it, this refuses a stale one. Given an id, it takes the latest."""
    if not for_a_step:  # The fee that an inspection brings on is not the inspector's doing.
        change.require_clerk("make entries in the ledger")
    if isinstance(case, int):
        case = records.get(change.db, change.settings.rules, case)
    book = Book(change, records.claim(change, case))
    yield book
    new = book.entries[len(book.case.ledger) :]
    add_rows(change, [(case.id, entry) for entry in new])
    for entry in new:
        said = {"Entry": title(entry), "For": entry.description} | describe(entry)
        change.audit(case.id, {}, said)


def title(entry: ev.Money) -> str:
    return title_of(entry.kind, entry.reverses is not None, entry.bounced)


def title_of(kind: str, is_reversal: bool, bounced: bool) -> str:
    label = ev.KINDS[kind].label
    return "Check returned" if bounced else f"Reversed: {label.lower()}" if is_reversal else label


def add_rows(change: Change, entries: Sequence[tuple[int, ev.Money]]) -> None:
    entered = {"entered_by": change.user, "entered_at": change.utc}
    insert_many(change.db, t.ledger, [_row(*pair) | entered for pair in entries])
    change.touched.update(case_id for case_id, _ in entries)


def _row(case_id: int, entry: ev.Money) -> dict[str, Any]:
    effect = effect_of(entry)
    fields = msgspec.to_builtins(entry).items()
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
