"""Writing in a case's ledger. A `LedgerWriter` refuses an entry that would overdraw a balance."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import (
    CREDIT,
    Account,
    BalanceKey,
    account_of,
    available,
    balance_changes,
    effect_of,
)
from erosiondesk.office.core import records
from erosiondesk.office.core.change import CaseVersion, Change
from erosiondesk.office.core.records import MONEY_COLUMNS, Case
from erosiondesk.office.core.settings import as_json
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t
from erosiondesk.store.batches import insert_many

M = TypeVar("M", bound=ev.LedgerEntry)

WORK = "Village work"
ON = FieldSpec("Date", FieldType.DATE, required=True)
AMOUNT = FieldSpec("Amount", FieldType.MONEY, required=True, minimum=ev.CENT)
AMOUNT_OR_ALL = FieldSpec("Amount", FieldType.MONEY, "All of it", minimum=ev.CENT)
PAYEE = FieldSpec("Paid to", FieldType.PARTY, required=True)
REASON = FieldSpec("Reason", required=True)
AUTHORITY = FieldSpec("On whose authority", hint="The board, by motion of…", required=True)

_POTS = {
    "owed": "is owed on {}",
    "paid": "has been paid on {}",
    "credit": "of credit is available",
    "held": "of the surety is left",
}


def check(**fields: tuple[FieldSpec, Any]) -> None:
    """Refuse with every field that is missing or out of bounds."""
    refuse_if_any(p for name, (spec, value) in fields.items() if (p := spec.problem(name, value)))


class LedgerWriter:
    """One case's ledger, open for writing."""

    def __init__(self, change: Change, case: Case) -> None:
        self.change, self.case = change, case
        self.entries: list[ev.LedgerEntry] = list(case.ledger)
        self._next_order = case.next_order

    @property
    def account(self) -> Account:
        return account_of(self.entries)

    def available(self, key: BalanceKey, on: date) -> Decimal:
        return available(self.entries, key, on)

    def amount_or_all(self, amount: Decimal | None, key: BalanceKey, on: date) -> Decimal:
        if (amount := amount or self.available(key, on)) <= 0:
            raise Refused(
                Problem(f"Nothing {self._said(key)} on {formatting.full_date(on)}.", "amount")
            )
        return amount

    def add(self, entry: M) -> M:
        if entry.on > self.change.today:
            raise Refused(Problem(f"{formatting.full_date(entry.on)} is in the future.", "on"))
        entry = self._labeled(replace(entry, order=self._next_order))
        for key, amount in balance_changes(entry).items():
            left = self.available(key, entry.on) if amount < 0 else ev.ZERO
            # Only a debt that a returned check brings, or brings back, may overdraw the credit.
            is_debt = key == CREDIT and (entry.bounced or isinstance(entry, ev.WrittenOff))
            if -amount > left and not is_debt:
                when = (
                    ""
                    if entry.on == self.change.today
                    else f" from {formatting.short_date(entry.on)}"
                )
                raise Refused(
                    Problem(f"Only {formatting.dollars(left)} {self._said(key)}{when}.", "amount")
                )
        self._next_order += 1
        self.entries.append(entry)
        return entry

    def reverse(self, entry: ev.LedgerEntry, on: date, reason: str, **changes: Any) -> None:
        if on < entry.on:
            made = f"the entry, which is dated {formatting.full_date(entry.on)}"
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

    def _said(self, key: BalanceKey) -> str:
        charge = self.account.charges.get(key[1] or 0)
        return _POTS[key[0]].format(f"“{charge.entry.description}”" if charge else "it")


@contextmanager
def writing(
    change: Change, case: CaseVersion | int, *, for_a_step: bool = False
) -> Iterator[LedgerWriter]:
    """Given a case as a form saw it, this refuses a stale one. Given an id, it takes the latest."""
    if not for_a_step:  # The fee that an inspection brings on is not the inspector's doing.
        change.require_clerk("make entries in the ledger")
    if isinstance(case, int):
        case = records.get(change.db, change.settings.rules, case)
    writer = LedgerWriter(change, records.load_for_update(change, case))
    yield writer
    new = writer.entries[len(writer.case.ledger) :]
    add_rows(change, [(case.id, entry) for entry in new])
    for entry in new:
        said = {"Entry": title(entry), "For": entry.description} | describe(entry)
        change.audit(case.id, {}, said)


def title(entry: ev.LedgerEntry) -> str:
    return title_of(entry.kind, entry.reverses is not None, entry.bounced)


def title_of(kind: str, is_reversal: bool, bounced: bool) -> str:
    label = ev.KINDS[kind].label
    return "Check returned" if bounced else f"Reversed: {label.lower()}" if is_reversal else label


def add_rows(change: Change, entries: Sequence[tuple[int, ev.LedgerEntry]]) -> None:
    entered = {"entered_by": change.user, "entered_at": change.utc}
    insert_many(change.db, t.ledger, [_row(*pair) | entered for pair in entries])
    change.touched.update(case_id for case_id, _ in entries)


def _row(case_id: int, entry: ev.LedgerEntry) -> dict[str, Any]:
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
