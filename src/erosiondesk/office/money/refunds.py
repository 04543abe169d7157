"""Refunds: requested, approved by the board, and then paid. Only paying one moves any cash."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import case as sql_case
from sqlalchemy import func, select

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import (
    Refund,
    account_of,
    allocate,
    is_covered,
    unreversed,
)
from erosiondesk.law.money.credit import free_credit, shares_of
from erosiondesk.law.parties import party_id
from erosiondesk.municipality import worded
from erosiondesk.office.core import case_loading, keys
from erosiondesk.office.core.change import CaseVersion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import ledger, receipts, review_deposits, sureties
from erosiondesk.office.money.ledger import AMOUNT_OR_ALL, ON, PAYEE, REASON, LedgerWriter
from erosiondesk.office.money.receipts import State
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import tables as t

APPROVED_BY = FieldSpec("Approved by", hint="The board, by motion of…", required=True)
CHECK_NUMBER = FieldSpec("Our check number", required=True)
# The stages of a refund.
FOR_THE_BOARD = "For the board"
APPROVED = "Approved"
PAID = "Paid"
_LEDGER = t.ledger.c


class Refundable(Struct, frozen=True):
    """Money on a case, other than a surety, that can be refunded, and who paid it."""

    description: str
    amount: Decimal
    payer: str = ""
    charge: int | None = None
    #: For one payer's share of the credit or of a fee, the receipt that it came from.
    source: int | None = None
    is_for_work: bool = False
    #: What is left of a deposit is refunded as a credit, so it is not owed again.
    is_deposit: bool = False


class CaseRefund(Struct, frozen=True):
    """A refund, with its case and, once it is paid, its payment."""

    case: Case
    refund: Refund
    payment: ev.PaidOut | None = None

    @property
    def request(self) -> ev.RefundRequested:
        return self.refund.entry

    @property
    def voucher_number(self) -> str:
        return f"{self.case.details.number}-V{self.request.order}"

    @property
    def is_covered(self) -> bool:
        case = self.case
        return is_covered(self.refund, case.ledger, case.village_work(case.last_day).credit)

    @property
    def objection(self) -> str:
        """Why it must not go to the board or be paid, if that is so."""
        is_sound = self.payment or self.is_covered
        return "" if is_sound else "Its money is no longer there. Withdraw the request."

    @property
    def stage(self) -> str:
        if self.payment:
            return PAID
        return APPROVED if self.refund.approval else FOR_THE_BOARD

    def __str__(self) -> str:
        request = self.request
        amount = f"{formatting.dollars(request.amount)} to {request.payee}"
        return formatting.dotted(self.case.details.number, amount, request.description)


def refundable(desk: Desk, case: Case) -> Iterator[Refundable]:
    """Each payer's share of the credit, any overpayment for village work, and each paid fee."""
    account = account_of(case.ledger)
    on_file = receipts.of_case(desk, case)
    for source, amount in free_credit(case.ledger).items():
        name = f"The credit from receipt {on_file[source].number}"
        yield Refundable(name, amount, on_file[source].payer, source=source)
    overpaid = overpaid_for_work(desk, case)
    for payer, amount in overpaid.items():
        name = worded("The overpayment for village work") + f", from {payer}" * (len(overpaid) > 1)
        yield Refundable(name, amount, payer, is_for_work=True)
    shares = shares_of(case.ledger)
    for order, charge in account.charges.items():
        if (paid := charge.paid - account.promised(("paid", order))) <= 0:
            continue
        fee = charge.entry
        is_one_of_two = (
            sum(x.entry.description == fee.description for x in account.charges.values()) > 1
        )
        name = fee.description + f" of {formatting.short_date(fee.on)}" * is_one_of_two
        paid_by = [(on_file[each], part) for each, part in shares[order].items() if each and part]
        # A deposit goes back through the credit, which is kept by receipt.
        sources = {each.id if fee.is_deposit else party_id(each.payer) for each, _ in paid_by}
        if len(sources) < 2:
            payer = paid_by[-1][0].payer if paid_by else case.permittee
            yield Refundable(name, paid, payer, order, is_deposit=fee.is_deposit)
            continue
        for receipt, share in paid_by:
            if (amount := min(share - account.promised_from(receipt.id, order), paid)) > 0:
                on_receipt = f"{name}, on receipt {receipt.number}"
                yield Refundable(
                    on_receipt, amount, receipt.payer, order, receipt.id, is_deposit=fee.is_deposit
                )


def overpaid_for_work(desk: Desk, case: Case) -> dict[str, Decimal]:
    """What each party overpaid for village work, less any refund that has been requested.

    The latest money is the first to go back. Escrow that was drawn is its depositor's money.
    """
    if not any(isinstance(entry, ev.PaidForWork) for entry in case.ledger):
        return {}  # Most cases need no replay for this.
    free = case.village_work(desk.today).credit - account_of(case.ledger).promised(None)
    if free <= 0:
        return {}
    on_file = receipts.of_case(desk, case)
    depositors = {each.surety.id: each.surety.depositor for each in sureties.of_case(desk, case)}
    entries = ev.in_order(unreversed(case.ledger))
    paid: dict[str, Decimal] = defaultdict(Decimal)
    for entry in reversed(entries):
        if isinstance(entry, ev.PaidForWork):
            depositor = depositors.get(entry.surety or 0, case.responsible)
            paid[on_file[entry.receipt].payer if entry.receipt else depositor] += entry.amount
    for entry in entries:
        if isinstance(entry, ev.RefundRequested) and entry.is_for_work:
            for payer in (each for each in paid if party_id(each) == entry.payee_id):
                paid[payer] -= entry.amount
    parts = allocate(free, (max(amount, ev.ZERO) for amount in paid.values()))
    return {payer: part for payer, part in zip(paid, parts, strict=True) if part}


def request(
    desk: Desk,
    case: CaseVersion,
    what: Refundable,
    *,
    on: date,
    payee: str,
    reason: str,
    amount: Decimal | None = None,
    waived_by: str = "",
) -> int:
    """Request a refund, and return its order. A refunded fee is owed again unless it is waived."""
    ledger.check(
        on=(ON, on), amount=(AMOUNT_OR_ALL, amount), payee=(PAYEE, payee), reason=(REASON, reason)
    )
    entry = ev.RefundRequested(
        on=on,
        amount=amount or what.amount,
        charge=what.charge,
        source=what.source,
        is_for_work=what.is_for_work,
        payee=str(payee),
        payee_id=party_id(payee),
        remarks=reason,
        authority=waived_by if what.charge else "",
    )
    with desk.change(entry.action) as change, ledger.writing(change, case) as writer:
        if what.is_deposit and what.charge and entry.amount <= what.amount:
            deposit = writer.account.charges[what.charge]
            sources = review_deposits.to_credit(
                writer, deposit, entry.amount, on, reason, what.source
            )
            if not sources:
                raise Refused("A returned check has left this case short. Settle that first.")
            entry = replace(entry, charge=None, source=sources[0], authority="")
        return add_request(writer, entry, what.amount).order


def add_request(
    writer: LedgerWriter, entry: ev.RefundRequested, most: Decimal | None = None
) -> ev.RefundRequested:
    """Add a request, unless it is for more than is there, and not already promised."""
    balance = Refund(entry).balance
    free = _available(writer, Refund(entry), entry.on) - writer.account.promised(balance)
    free = max(min(free, most or free), ev.ZERO)
    if entry.amount > free:
        when = formatting.full_date(entry.on)
        raise Refused(
            Problem(f"Only {formatting.dollars(free)} is left to refund on {when}.", "amount")
        )
    return writer.add(entry)


def refuse_if_promised(writer: LedgerWriter, receipt_id: int) -> None:
    """Refuse to change whose money a receipt is while some of it is on its way back."""
    shares = shares_of(writer.entries)
    for request in (each.entry for each in writer.account.open_refunds):
        is_in_its_fee = request.charge and shares[request.charge].get(receipt_id)
        if request.source == receipt_id or (is_in_its_fee and not request.source):
            raise Refused(
                f"A refund of {formatting.dollars(request.amount)} from this payment to "
                f"{request.payee} is open on {writer.case.details.number}. Withdraw it first."
            )


def approve(desk: Desk, chosen: Sequence[CaseRefund], *, on: date, authority: str) -> None:
    """Record the board's approval of several refunds at once."""
    ledger.check(on=(ON, on), authority=(APPROVED_BY, authority))
    if not chosen:
        raise Refused("Choose at least one refund.")
    with desk.change(ev.RefundApproved.action) as change:
        for each in chosen:
            with ledger.writing(change, each.case.id) as writer:
                refund = _open(writer, each.request.order, on)
                if refund.approval:
                    raise Refused(f"That refund has already been approved: {each}.")
                _refuse_if_gone(writer, refund, change.today)
                writer.add(ev.RefundApproved(on=on, authority=authority, **_about(refund)))


def pay(desk: Desk, case: CaseVersion, order: int, *, on: date, check_number: str) -> None:
    """Pay an approved refund. The cash leaves the books on that day."""
    ledger.check(on=(ON, on), check_number=(CHECK_NUMBER, check_number))
    with desk.change(ev.Refunded.action) as change, ledger.writing(change, case) as writer:
        refund = _open(writer, order, on)
        request = refund.entry
        if not refund.approval:
            raise Refused("The board has not approved that refund.")
        _refuse_if_gone(writer, refund, on)
        paid = _about(refund)
        paid |= {"on": on, "remarks": request.remarks, "source": request.source}
        paid |= {"payee": request.payee, "check_number": keys.tidy(check_number)}
        if request.surety is not None:
            paid |= {"surety": request.surety, "type": ev.CASH, "in_exchange": request.in_exchange}
            writer.add(ev.SuretyReleased(**paid))
        elif request.is_for_work:
            writer.add(ev.WorkRefunded(**paid))
        else:
            writer.add(ev.Refunded(charge=request.charge, **paid))
        if request.authority:
            waiver = ev.FeeWaived(on=on, amount=refund.left, charge=request.charge)
            writer.add(replace(waiver, remarks=request.remarks, authority=request.authority))


def of_case(case: Case, on: date = date.max) -> list[CaseRefund]:
    """The case's refunds as they stood on that day, except any that were withdrawn."""
    standing = unreversed([entry for entry in case.ledger if entry.on <= on])
    paid = {entry.request: entry for entry in standing if isinstance(entry, ev.PaidOut)}
    return [
        CaseRefund(case, refund, paid.get(order))
        for order, refund in account_of(case.ledger, on).requests.items()
        if isinstance(refund, Refund) and (refund.left or order in paid)
    ]


def of_office(desk: Desk, on: date, paid_since: date = date.max) -> list[CaseRefund]:
    """The refunds that were open on that day, and those paid since another. Oldest first."""
    sign = {ev.RefundRequested.kind: 1, ev.RefundApproved.kind: 0}
    left = func.sum(sql_case(sign, value=_LEDGER.kind, else_=-1) * _LEDGER.amount)
    query = (
        select(_LEDGER.case_id)
        .where(_LEDGER.request > 0, _LEDGER.day <= on)
        .group_by(_LEDGER.case_id, _LEDGER.request)
        .having((left > 0) | (func.max(_LEDGER.day) >= paid_since))
    )
    with desk.read() as db:
        cases = list(case_loading.load(db, desk.rules, sorted(set(db.scalars(query)))))
    found = (each for case in cases for each in of_case(case, on))
    wanted = (each for each in found if not each.payment or each.payment.on >= paid_since)
    return sorted(wanted, key=lambda each: each.request.on)


def _refuse_if_gone(writer: LedgerWriter, refund: Refund, on: date) -> None:
    request = refund.entry
    what = f"The refund to {request.payee} on {writer.case.details.number}"
    if request.source and receipts.get(writer.change.db, request.source).state is not State.STANDS:
        raise Refused(f"{what} is of a payment that has been returned or voided. Withdraw it.")
    if (there := _available(writer, refund, on)) < refund.left:
        raise Refused(
            f"Only {formatting.dollars(there)} is still there. {what} must be withdrawn, and "
            "requested again."
        )


def _available(writer: LedgerWriter, refund: Refund, on: date) -> Decimal:
    if refund.balance:
        return writer.available(refund.balance, on)
    return min(writer.case.village_work(day).credit for day in (on, writer.change.today))


def _open(writer: LedgerWriter, order: int, on: date) -> Refund:
    """That refund, if its next step can be taken on that day."""
    refund = writer.account.requests[order]
    if not (isinstance(refund, Refund) and refund.left):
        raise Refused("That refund has already been paid or withdrawn.")
    latest = max((e for e in writer.entries if e.request == order), key=ev.chronological)
    if on < latest.on:
        step = f"“{ledger.title(latest)}”, which is dated {formatting.full_date(latest.on)}"
        raise Refused(Problem(f"That cannot come before {step}.", "on"))
    return refund


def _about(refund: Refund) -> dict[str, Any]:
    """The fields that each later entry takes from the request."""
    request = refund.entry
    same = {"description": request.description, "account": request.account}
    return same | {"amount": refund.left, "request": request.order}
