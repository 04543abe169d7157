"""Receipts, and the checks and other tenders behind them. The ledger has what each one paid."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum
from functools import cache
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Select, case, func, insert, select

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe
from erosiondesk.law import events as ev
from erosiondesk.law.money.credit import credit_by_receipt
from erosiondesk.law.parties import PartyName, party_id
from erosiondesk.municipality import worded
from erosiondesk.office.core import case_loading, keys, numbering, parties
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import ledger
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import tables as t

CHECK = "check"
CASH = "cash"
METHODS = {
    CHECK: "Check",
    CASH: "Cash",
    "card": "Card",
    "transfer": "Bank transfer",
    "other": "Other",
}
#: Receipts with the same payer and check number are for one check, unless further apart than this.
LIFE_OF_A_CHECK = timedelta(180)
_RECEIPTS = t.receipts.c
_TENDERS = t.tenders.c
_LEDGER = t.ledger.c


class Receipt(Struct, frozen=True, kw_only=True):
    """One payment received: its amount, date, method, payer and receipt number."""

    amount: Annotated[Decimal, ledger.AMOUNT]
    on: Annotated[date, FieldSpec("Received on", FieldType.DATE, required=True)]
    method: Annotated[
        str, FieldSpec("Paid by", FieldType.CHOICE, required=True, choices=METHODS)
    ] = CHECK
    check_number: Annotated[str, FieldSpec("Check number")] = ""
    payer: Annotated[str, FieldSpec("Received from", FieldType.PARTY, required=True)]
    number: Annotated[str, FieldSpec("Receipt number")] = ""

    @property
    def tender(self) -> str:
        return f"{METHODS[self.method]} {self.check_number}".strip()


class State(StrEnum):
    """What has become of a receipt."""

    STANDS = "Stands"
    RETURNED = ledger.RETURNED
    VOIDED = "Voided"


class OnFile(Receipt, frozen=True, kw_only=True):
    """A receipt that has been recorded."""

    id: int
    state: State
    deposit_id: int | None

    def __str__(self) -> str:
        amount = formatting.dollars(self.amount)
        return formatting.dotted(self.tender, amount, self.payer, self.number)

    def is_same_check(self, other: Receipt) -> bool:
        return (
            self.method == other.method == CHECK
            and bool(self.check_number)
            and self.check_number == keys.tidy(other.check_number)
            and self.payer == other.payer
            and abs(self.on - other.on) <= LIFE_OF_A_CHECK
        )


class RepeatedPayment(Refused):
    """The refusal of a payment that looks like a duplicate. Confirming it overrides this."""


def state_on(day: date) -> ColumnElement[str]:
    """The `State` of each row of the receipts table, as the books stood at the end of that day."""

    def cash(*more: ColumnElement[bool]) -> ColumnElement[Any]:
        its_own = (_LEDGER.receipt == _RECEIPTS.id, _LEDGER.booked <= day, *more)
        return (
            select(func.sum(_LEDGER.cash)).where(*its_own).correlate(t.receipts).scalar_subquery()
        )

    return case(
        (cash() > 0, State.STANDS.value),
        (cash(_LEDGER.bounced) < 0, State.RETURNED.value),
        else_=State.VOIDED.value,
    )


@cache
def _every_receipt() -> Select[*tuple[Any, ...]]:
    return (
        select(t.receipts, t.tenders, state_on(date.max).label("state"), t.parties.c.name)
        .add_columns(t.parties.c.id.label("party_id"))
        .join_from(t.receipts, t.tenders)
        .outerjoin(t.parties, t.is_party(_TENDERS.payer_id))
        .order_by(_RECEIPTS.day, _RECEIPTS.id)
    )


def where(db: Connection, *conditions: ColumnElement[bool]) -> list[OnFile]:
    """The receipts that meet conditions on the receipts and tenders tables, oldest first."""
    return [
        OnFile(
            id=row.id,
            state=State(row.state),
            deposit_id=row.deposit_id,
            amount=row.amount,
            on=row.day,
            method=row.method,
            check_number=row.check_number,
            payer=PartyName(row.name, row.party_id) if row.party_id else row.payer,
            number=row.number,
        )
        for row in db.execute(_every_receipt().where(*conditions))
    ]


def get(db: Connection, receipt_id: int) -> OnFile:
    return where(db, _RECEIPTS.id == receipt_id)[0]


def of_case(desk: Desk, case: Case) -> dict[int, OnFile]:
    if not (ids := {entry.receipt for entry in case.ledger if entry.receipt}):
        return {}
    with desk.read() as db:
        return {each.id: each for each in where(db, _RECEIPTS.id.in_(ids))}


def not_moved_away(entries: Sequence[ev.LedgerEntry]) -> set[int]:
    """The receipts that still have money on a case, or would but for the return of their check."""
    left: dict[int, Decimal] = defaultdict(Decimal)
    for entry in entries:
        if entry.receipt and not entry.bounced:
            left[entry.receipt] += entry.amount
    return {receipt for receipt, amount in left.items() if amount}


def of_same_check(db: Connection, receipt: Receipt, state: State) -> list[OnFile]:
    """The receipts in that state that were written for the same check, as when it paid in parts."""
    if not (number := keys.tidy(receipt.check_number)):
        return []
    found = where(db, _TENDERS.check_number == number)
    return [each for each in found if each.state is state and each.is_same_check(receipt)]


def case_ids(receipt_id: int) -> Select[int]:
    """Select the cases that a receipt has ever paid toward."""
    paid = select(_LEDGER.case_id).where(_LEDGER.receipt == receipt_id)
    return paid.group_by(_LEDGER.case_id).order_by(func.min(_LEDGER.id))


def credit_on(desk: Desk, case: Case) -> list[tuple[OnFile, Decimal]]:
    """Each receipt that the case's credit came from, with its share. The newest is first."""
    on_file = of_case(desk, case)
    return [(on_file[n], amount) for n, amount in credit_by_receipt(case.ledger).items()]


def unapplied(desk: Desk, case: Case, payers: Iterable[str]) -> Iterator[str]:
    """A warning for each of those who has a credit on the case, before they are asked to pay."""
    shares = credit_on(desk, case)
    for payer in payers:
        if credit := sum((amount for each, amount in shares if each.payer == payer), ev.ZERO):
            yield f"{payer} has a credit of {formatting.dollars(credit)}. Apply it first."


def paid_by(desk: Desk, receipt_id: int) -> list[tuple[str, str, Decimal]]:
    """What a receipt went toward, on any case: the case's title, what it was for, and how much.

    A credit is shown as one even if it has since been used.
    """
    with desk.read() as db:
        cases = list(case_loading.load(db, desk.rules, db.scalars(case_ids(receipt_id)).all()))
    sums: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for each in cases:
        for entry in each.ledger:
            if entry.receipt == receipt_id and not (entry.bounced or entry.is_moved_credit):
                what = (
                    worded(ledger.WORK) if isinstance(entry, ev.SuretyDraw) else entry.description
                )
                sums[each.plain_title, what] += entry.amount
    return [(*line, amount) for line, amount in sums.items() if amount]


def add(
    change: Change, case_id: int, receipt: Receipt, form_token: str | None, *, confirmed: bool
) -> OnFile:
    """Record a receipt. The caller adds ledger entries for all of its amount."""
    receipt = replace(receipt, payer=parties.one_on_file(change, receipt.payer).identity)
    if not confirmed:
        _refuse_a_repeat(change, case_id, receipt)
    refuse_a_second_deposit(change.db, receipt, None)
    number = keys.tidy(receipt.number)
    if not number and change.settings.books.numbering == "by_year":
        number = numbering.next_in(change.db, t.receipts, "R", receipt.on.year, digits=4)
    if not (key := keys.number_key(number)):
        raise Refused(Problem("Enter the number from the receipt book.", "receipt_number"))
    if change.db.scalar(select(_RECEIPTS.id).where(_RECEIPTS.number_key == key)):
        raise Refused(Problem(f"Receipt {number} has already been used.", "receipt_number"))
    row = {
        "number": number,
        "number_key": key,
        "day": receipt.on,
        "booked": max(receipt.on, ledger.first_open_day(change.db)),
        "amount": receipt.amount,
        "form_token": form_token,
    }
    receipt_id = change.db.execute(insert(t.receipts).returning(_RECEIPTS.id), row).scalar_one()
    change.db.execute(insert(t.tenders), {"receipt_id": receipt_id, **tender_row(receipt)})
    change.audit(case_id, {}, describe(replace(receipt, number=number)))
    return get(change.db, receipt_id)


def tender_row(receipt: Receipt) -> Mapping[str, Any]:
    return {
        "method": receipt.method,
        "check_number": "" if receipt.method == CASH else keys.tidy(receipt.check_number),
        "payer": str(receipt.payer),
        "payer_id": party_id(receipt.payer),
    }


def refuse_a_second_deposit(db: Connection, receipt: Receipt, own: OnFile | None) -> None:
    """Refuse to make a receipt part of a check that is not in the same deposit as it is."""
    for part in of_same_check(db, receipt, State.STANDS):
        if part.deposit_id != (own.deposit_id if own else None):
            raise Refused(
                Problem(
                    f"{part.tender} from {part.payer} is on receipt {part.number}, and one check "
                    "cannot be in two deposits. If the number is right, undo the deposit first.",
                    "check_number",
                )
            )


def _refuse_a_repeat(change: Change, case_id: int, receipt: Receipt) -> None:
    """Refuse the same check again or, on this case, the same number or the same sum and day."""
    if parts := of_same_check(change.db, receipt, State.STANDS):
        raise RepeatedPayment(
            f"This looks like a duplicate of receipt {parts[0].number}, which is for "
            f"{formatting.dollars(parts[0].amount)} of the same check. If this is the rest of "
            "that check, the receipts will be deposited, or returned, as one."
        )
    same = (_RECEIPTS.amount == receipt.amount) & (_RECEIPTS.day == receipt.on)
    if check_number := keys.tidy(receipt.check_number):
        same |= _TENDERS.check_number == check_number
    on_this_case = select(_LEDGER.receipt).where(_LEDGER.case_id == case_id)
    for each in where(change.db, same, _RECEIPTS.id.in_(on_this_case)):
        if each.state is State.STANDS:
            raise RepeatedPayment(
                f"This looks like a duplicate of receipt {each.number} "
                f"of {formatting.full_date(each.on)}."
            )
