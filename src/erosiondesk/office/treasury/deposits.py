"""Bank deposits. A receipt waits as cash on hand until a clerk puts it in one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct
from sqlalchemy import Connection, func, insert, select, update

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law import events as ev
from erosiondesk.office.core import keys
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import AccountingSettings
from erosiondesk.office.money import ledger, receipts
from erosiondesk.office.money.receipts import OnFile, State
from erosiondesk.office.treasury import accounts, closings
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import tables as t

MAKE = "Make a deposit"
UNDO = "Undo a deposit"
DEPOSITED_ON = FieldSpec("Deposited on", FieldType.DATE, required=True)
NOTE = FieldSpec("Note", hint="Such as the bank's bag or slip number")
_DEPOSITS = t.deposits.c
_TENDERS = t.tenders.c


class Tender(Struct, frozen=True):
    """One check or other payment as the bank sees it, however many receipts it is on."""

    parts: Sequence[OnFile]

    @property
    def first(self) -> OnFile:
        return self.parts[0]

    @property
    def amount(self) -> Decimal:
        return sum((part.amount for part in self.parts), ev.ZERO)

    @property
    def numbers(self) -> list[str]:
        return [part.number for part in self.parts]


class Deposit(Struct, frozen=True):
    """One deposit."""

    id: int
    number: int
    day: date
    booked: date
    amount: Decimal
    note: str

    @property
    def name(self) -> str:
        return f"Deposit {self.number}"


class SlipItem(Struct, frozen=True):
    """One tender on a deposit slip."""

    receipts: Sequence[str]
    received: date
    payer: str
    method: str
    check_number: str
    amount: Decimal


class SlipShare(Struct, frozen=True):
    """What one receipt of a deposit put toward one account."""

    account: str
    account_name: str
    receipt: str
    case: str
    description: str
    amount: Decimal


class Slip(Struct, frozen=True):
    """What was in a deposit: by tender for the bank, and by account for the books."""

    deposit: Deposit
    items: list[SlipItem]
    shares: list[SlipShare]

    @property
    def by_account(self) -> dict[tuple[str, str], Decimal]:
        sums: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
        for share in self.shares:
            sums[share.account, share.account_name] += share.amount
        return dict(sorted(sums.items()))


def waiting(desk: Desk) -> list[Tender]:
    """What is not yet deposited, oldest first. A returned check went to the bank, so it is here."""
    with desk.read() as db:
        found = receipts.where(db, _TENDERS.deposit_id.is_(None))
    return _as_tenders(each for each in found if each.state is not State.VOIDED)


def case_of(desk: Desk, tender: Tender) -> int:
    """The case that a payment went to last."""
    with desk.read() as db:
        return db.scalars(receipts.case_ids(tender.first.id)).all()[-1]


def made(desk: Desk, first: date = date.min, last: date = date.max) -> list[Deposit]:
    """The deposits that were booked in a period, newest first."""
    columns = _DEPOSITS[Deposit.__struct_fields__]
    query = select(*columns).where(_DEPOSITS.booked.between(first, last), ~_DEPOSITS.is_undone)
    with desk.read() as db:
        rows = db.execute(query.order_by(_DEPOSITS.day.desc(), _DEPOSITS.number.desc()))
        return [Deposit(*row) for row in rows]


def make(desk: Desk, chosen: Sequence[Tender], *, on: date, note: str = "") -> Deposit:
    ledger.check(on=(DEPOSITED_ON, on), note=(NOTE, note))
    if not chosen:
        raise Refused("Choose at least one receipt.")
    if on > desk.today:
        raise Refused(Problem(f"{formatting.full_date(on)} is in the future.", "on"))
    latest = max((tender.first for tender in chosen), key=lambda receipt: receipt.on)
    if on < latest.on:
        came = f"Receipt {latest.number} came in later, on {formatting.full_date(latest.on)}."
        raise Refused(Problem(came, "on"))
    with desk.change(MAKE) as change:
        change.require_clerk("make a deposit")
        db = change.db
        still_waiting = {tender.first.id: tender for tender in waiting(desk)}
        if any(still_waiting.pop(tender.first.id, None) != tender for tender in chosen):
            raise StaleForm("A receipt")
        ids = [part.id for tender in chosen for part in tender.parts]
        booked = db.scalar(select(func.max(t.receipts.c.booked)).where(t.receipts.c.id.in_(ids)))
        row = {
            "number": (db.scalar(select(func.max(_DEPOSITS.number))) or 0) + 1,
            "day": on,
            "booked": max(on, booked or on, ledger.first_open_day(db)),
            "amount": sum(tender.amount for tender in chosen),
            "note": keys.tidy(note),
            "last_entry": db.scalar(select(func.max(t.ledger.c.id))),
        }
        columns = _DEPOSITS[Deposit.__struct_fields__]
        deposit = Deposit(*db.execute(insert(t.deposits).returning(*columns), row).one())
        db.execute(
            update(t.tenders).where(_TENDERS.receipt_id.in_(ids)), {"deposit_id": deposit.id}
        )
        change.audit(None, {}, _in_words(deposit, [part for x in chosen for part in x.parts]))
        return deposit


def undo(desk: Desk, deposit: Deposit, reason: str) -> None:
    """Put a deposit's receipts back among those that wait. Its number is not used again."""
    ledger.check(reason=(ledger.REASON, reason))
    with desk.change(UNDO) as change:
        change.require_clerk("undo a deposit")
        if deposit.booked < ledger.first_open_day(change.db):
            raise Refused("That deposit is in a closed month. Reopen the month first.")
        is_in_it = _TENDERS.deposit_id == deposit.id
        if not (parts := receipts.where(change.db, is_in_it)):
            raise StaleForm("This deposit")
        change.db.execute(update(t.tenders).where(is_in_it), {"deposit_id": None})
        change.db.execute(update(t.deposits).where(_DEPOSITS.id == deposit.id), {"is_undone": True})
        change.audit(None, _in_words(deposit, parts), {}, reason)


def slip(desk: Desk, deposit: Deposit) -> Slip:
    with desk.read() as db:
        kept = closings.kept(db, t.closings.c.slips, Slip, deposit.booked, deposit.booked)
        found = next((each for each in kept if each.deposit.id == deposit.id), None)
        return found or _slip(db, desk.settings.books, deposit)


def _slip(db: Connection, books: AccountingSettings, deposit: Deposit) -> Slip:
    is_in_it = _TENDERS.deposit_id == deposit.id
    items = [
        SlipItem(
            x.numbers,
            x.first.on,
            str(x.first.payer),
            x.first.method,
            x.first.check_number,
            x.amount,
        )
        for x in _as_tenders(receipts.where(db, is_in_it))
    ]
    last_entry = select(_DEPOSITS.last_entry).where(_DEPOSITS.id == deposit.id).scalar_subquery()
    entries = accounts.ENTRIES.where(is_in_it, ~t.ledger.c.bounced, t.ledger.c.id <= last_entry)
    sums: dict[tuple[str, str, str, str, str], Decimal] = defaultdict(Decimal)
    for entry in db.execute(entries):
        for account, amount in accounts.postings(books, entry):
            if account.name != accounts.CASH_ON_HAND:
                sums[*account, entry.receipt_number, entry.case_number, entry.description] -= amount
    shares = [SlipShare(*key, amount) for key, amount in sorted(sums.items()) if amount]
    return Slip(deposit, items, shares)


def _as_tenders(found: Iterable[OnFile]) -> list[Tender]:
    groups: list[list[OnFile]] = []
    by_number: dict[str, list[list[OnFile]]] = defaultdict(list)
    for receipt in found:
        rivals = by_number[receipt.check_number] if receipt.check_number else []
        same = (g for g in rivals if g[0].state is receipt.state and g[0].is_same_check(receipt))
        if group := next(same, None):
            group.append(receipt)
        else:
            groups.append([receipt])
            rivals.append(groups[-1])
    return [Tender(group) for group in groups]


def _in_words(deposit: Deposit, parts: Iterable[OnFile]) -> dict[str, str]:
    described = {
        "Deposit": str(deposit.number),
        "Date": formatting.full_date(deposit.day),
        "Amount": formatting.dollars(deposit.amount),
        "Receipts": ", ".join(part.number for part in parts),
    }
    return described | ({"Note": deposit.note} if deposit.note else {})
