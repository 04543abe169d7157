"""Taking payments, voiding receipts, and recording returned checks."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import func, insert, select

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe, validate
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import CREDIT, account_of, allocate, balance_changes, unreversed
from erosiondesk.law.parties import party_id
from erosiondesk.office.core import keys, numbering, parties, records
from erosiondesk.office.core.change import CaseVersion, Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import fees, ledger, sureties
from erosiondesk.office.money.ledger import AMOUNT, ON, LedgerWriter
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t

METHODS = {"check": "Check", "cash": "Cash", "other": "Other"}
#: The most other cases whose debts a payment form lists.
MAX_OTHER_CASES = 50
ESCROW = FieldSpec("Cash escrow deposit", FieldType.MONEY)


class Receipt(Struct, frozen=True, kw_only=True):
    """One payment received: its amount, date, method, payer and receipt number."""

    amount: Annotated[Decimal, AMOUNT]
    on: Annotated[date, FieldSpec("Received on", FieldType.DATE, required=True)]
    method: Annotated[
        str, FieldSpec("Paid by", FieldType.CHOICE, required=True, choices=METHODS)
    ] = "check"
    check_number: Annotated[str, FieldSpec("Check number")] = ""
    payer: Annotated[str, FieldSpec("Received from", FieldType.PARTY, required=True)]
    number: Annotated[str, FieldSpec("Receipt number")] = ""

    @property
    def tender(self) -> str:
        return f"{METHODS[self.method]} {self.check_number}".strip()


class Debt(Struct, frozen=True):
    """An amount owed on one charge, for village work, or for a returned check's shortfall."""

    case: Case
    charge: int | None
    description: str
    amount: Decimal
    is_for_work: bool = False


class RepeatedPayment(Refused):
    """The refusal of a payment that looks like a duplicate. Confirming it overrides this."""


def debts(desk: Desk, case: Case) -> list[Debt]:
    """What is owed on the case, oldest first, and then on its permittee's other cases."""
    links, rows = t.party_rows.c, t.case_rows.c
    owing = (
        select(links.case_id)
        .join(t.case_rows, t.case_row_of(links.case_id))
        .where(links.party_id == party_id(case.permittee), links.is_permittee)
        .where(rows.fees_owed > 0, links.case_id != case.id)
        .order_by(links.case_id)
    )
    with desk.read() as db:
        others = list(records.load(db, desk.rules, db.scalars(owing.limit(MAX_OTHER_CASES)).all()))
    elsewhere = (debt for each in others for debt in debts_of(each))
    return [*debts_of(case), *owed_for_work(case, desk.today), *elsewhere]


def owed_for_work(case: Case, on: date) -> Iterator[Debt]:
    """The debt for village work, if any.

    An amount on the tax roll can still be paid at the counter, and is then flagged.
    """
    work_account = case.village_work(on)
    if work_account.balance:
        part = "partly " if work_account.owed else ""
        name = (
            f"Village work, {part}on the tax roll"
            if work_account.on_roll
            else "Village work and interest"
        )
        yield Debt(case, None, name, work_account.balance, is_for_work=True)


def debts_of(case: Case) -> Iterator[Debt]:
    """The case's unpaid charges and any returned check's shortfall, but not village work."""
    account = account_of(case.ledger)
    for order, charge in account.charges.items():
        if charge.owed:
            yield Debt(case, order, charge.entry.description, charge.owed)
    if account.shortfall:
        yield Debt(case, None, "Owed from a returned check", account.shortfall)


def take(
    desk: Desk,
    case: CaseVersion,
    receipt: Receipt,
    toward: Sequence[Debt],
    *,
    escrow: Decimal = ev.ZERO,
    confirmed: bool = False,
    form_token: str | None = None,
) -> int:
    """Record one receipt toward several debts and an escrow deposit, and return its id.

    Any amount left over becomes a credit.
    """
    refuse_if_any(validate(receipt))
    toward = [debt for debt in toward if debt.amount]
    ledger.check(
        escrow=(ESCROW, escrow), **{f"part_{n}": (AMOUNT, d.amount) for n, d in enumerate(toward)}
    )
    excess = receipt.amount - escrow - sum(debt.amount for debt in toward)
    if excess < 0:
        raise Refused(
            Problem(
                f"The amounts applied total {formatting.dollars(-excess)} more than this.", "amount"
            )
        )
    with desk.change(ev.FeePaid.action) as change:
        if receipt_id := change.already_saved(t.receipts, form_token):
            return receipt_id
        receipt = replace(receipt, payer=parties.one_on_file(change, receipt.payer).identity)
        if not confirmed:
            _refuse_a_repeat(change, case, receipt)
        receipt_id = _add_receipt(change, case, receipt, form_token)
        cases = {debt.case.id: debt.case for debt in toward} | {case.id: case}
        for each in cases.values():
            with ledger.writing(change, each) as writer:
                for debt in (debt for debt in toward if debt.case.id == each.id):
                    kind = ev.Payment if debt.is_for_work else ev.FeePaid
                    writer.add(
                        kind(
                            on=receipt.on,
                            receipt=receipt_id,
                            amount=debt.amount,
                            charge=debt.charge,
                        )
                    )
                if each is case and escrow:
                    sureties.deposit_cash(writer, receipt.on, escrow, receipt.payer, receipt_id)
                if each is case and excess:
                    writer.add(ev.FeePaid(on=receipt.on, receipt=receipt_id, amount=excess))
        return receipt_id


def bounce(desk: Desk, case: CaseVersion, receipt_id: int, *, on: date, reason: str = "") -> None:
    """Record a returned check. All that it paid is owed again, plus any returned-check fee."""
    ledger.check(on=(ON, on))
    with desk.change("Record a returned check") as change:
        change.check_version(case)
        undo_receipt(change, receipt_id, on, reason.strip() or "Returned by the bank", bounced=True)
        with ledger.writing(change, case.id) as writer:
            fees.add_quote(
                writer, fees.quote_for(change.settings, writer.case, "returned_check", on), on
            )


def undo_receipt(change: Change, receipt_id: int, on: date, reason: str, *, bounced: bool) -> None:
    """Reverse a receipt's entries on every case that it paid toward."""
    case_ids = select(t.ledger.c.case_id).where(t.ledger.c.receipt == receipt_id).distinct()
    for case_id in change.db.scalars(case_ids).all():
        with ledger.writing(change, case_id) as writer:
            entries = [e for e in unreversed(writer.entries) if e.receipt == receipt_id]
            if not entries:
                raise Refused("That receipt has already been voided, or its check returned.")
            for entry in entries:
                _reverse_payment(writer, entry, on, reason, bounced=bounced)


def receipts_of(desk: Desk, case: Case) -> dict[int, Receipt]:
    ids = {entry.receipt for entry in case.ledger if entry.receipt}
    with desk.read() as db:
        rows = db.execute(
            select(t.receipts).where(t.receipts.c.id.in_(ids)).order_by(t.receipts.c.id)
        ).all()
        return {
            r.id: Receipt(
                amount=r.amount,
                on=r.day,
                method=r.method,
                check_number=r.check_number,
                payer=parties.get(db, r.payer_id).identity if r.payer_id else r.payer,
                number=r.number,
            )
            for r in rows
        }


def paid_by(desk: Desk, receipt_id: int) -> list[tuple[str, str, Decimal]]:
    """What a receipt went toward, on any case: the case's number, what it was for, and how much."""
    entry = t.ledger.c
    query = select(t.cases.c.number, entry.description, entry.amount).join(t.cases)
    query = query.where(entry.receipt == receipt_id, entry.reverses.is_(None)).order_by(entry.id)
    with desk.read() as db:
        return list(db.execute(query))


def _reverse_payment(
    writer: LedgerWriter, entry: ev.LedgerEntry, on: date, reason: str, *, bounced: bool
) -> None:
    """Reverse one entry of a receipt.

    Any part that has since left the balance it was paid into is taken from the credit. A returned
    check cannot be refused, so it may leave the credit below zero: a shortfall, which is owed.
    """
    if isinstance(entry, ev.Payment):
        writer.reverse(entry, on, reason, bounced=bounced)
        return
    key = next(key for key, amount in balance_changes(entry).items() if amount > 0)
    if key[0] == "held":
        shared_out = entry.amount - writer.available(key, on)
        if shared_out > 0:
            sureties.recall_shares(
                writer, entry.surety or 0, shared_out, on, reason, bounced=bounced
            )
    still_there = ev.ZERO if key == CREDIT else min(entry.amount, writer.available(key, on))
    if still_there:
        writer.reverse(entry, on, reason, amount=-still_there, bounced=bounced)
    if not (rest := entry.amount - still_there):
        return
    _reverse_credit_used(writer, rest - writer.available(CREDIT, on), on, reason, bounced=bounced)
    as_credit = ev.FeePaid(on=entry.on, order=entry.order, receipt=entry.receipt)
    writer.reverse(as_credit, on, reason, amount=-rest, bounced=bounced)


def _reverse_credit_used(
    writer: LedgerWriter, needed: Decimal, on: date, reason: str, *, bounced: bool
) -> None:
    """Take back up to `needed` of the credit that paid charges, leaving those charges unpaid."""
    spent: dict[int | None, Decimal] = {}
    for entry in reversed(writer.entries):
        if isinstance(entry, ev.CreditUsed):
            spent[entry.charge] = spent.get(entry.charge, ev.ZERO) + entry.amount
    limits = [
        min(max(amount, ev.ZERO), writer.available(("paid", charge), on))
        for charge, amount in spent.items()
    ]
    for charge, part in zip(spent, allocate(max(needed, ev.ZERO), limits), strict=True):
        if part:
            writer.add(
                ev.CreditUsed(on=on, amount=-part, charge=charge, remarks=reason, bounced=bounced)
            )


def _refuse_a_repeat(change: Change, case: CaseVersion, receipt: Receipt) -> None:
    """Refuse a likely duplicate.

    That is the same amount on the same day for this case, the same check number for this case, or
    the same payer and check number for any case.
    """
    receipts = t.receipts.c
    check_number = keys.tidy(receipt.check_number)
    on_this_case = select(t.ledger.c.receipt).where(t.ledger.c.case_id == case.id)
    same = (
        (receipts.amount == receipt.amount)
        & (receipts.day == receipt.on)
        & receipts.id.in_(on_this_case)
    )
    if check_number:
        same_payer = receipts.payer_id.in_(t.ids_of_party(party_id(receipt.payer) or 0))
        same_case_or_payer = (
            receipts.id.in_(on_this_case) | same_payer | (receipts.payer == str(receipt.payer))
        )
        same |= (receipts.check_number == check_number) & same_case_or_payer
    net_cash = (
        select(func.sum(t.ledger.c.cash)).where(t.ledger.c.receipt == receipts.id).scalar_subquery()
    )
    query = select(receipts.number, receipts.day).where(same, net_cash > 0)
    if duplicate := change.db.execute(query).first():
        raise RepeatedPayment(
            f"This looks like a duplicate of receipt {duplicate.number} "
            f"of {formatting.full_date(duplicate.day)}."
        )


def _add_receipt(
    change: Change, case: CaseVersion, receipt: Receipt, form_token: str | None
) -> int:
    number = keys.tidy(receipt.number)
    if not number and change.settings.books.numbering == "by_year":
        number = numbering.next_in(change.db, t.receipts, "R", receipt.on.year, digits=4)
    if not (key := keys.number_key(number)):
        raise Refused(Problem("Enter the number from the receipt book.", "number"))
    if change.db.scalar(select(t.receipts.c.id).where(t.receipts.c.number_key == key)):
        raise Refused(Problem(f"Receipt {number} has already been used.", "number"))
    row = {
        "number": number,
        "number_key": key,
        "day": receipt.on,
        "amount": receipt.amount,
        "method": receipt.method,
        "check_number": keys.tidy(receipt.check_number),
        "payer": str(receipt.payer),
        "payer_id": party_id(receipt.payer),
        "form_token": form_token,
    }
    change.audit(case.id, {}, describe(replace(receipt, number=number)))
    return int(change.db.execute(insert(t.receipts).returning(t.receipts.c.id), row).scalar_one())
