"""Waiving, writing off, using credit and reversing. Each is a new entry; none alters an old one."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from msgspec.structs import replace
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import account_of, reversed_orders, unreversed
from erosiondesk.law.money.credit import free_credit
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.change import CaseVersion, Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money import corrections, fees, ledger, payments, receipts
from erosiondesk.office.money.ledger import AMOUNT_OR_ALL, AUTHORITY, ON, REASON, LedgerWriter
from erosiondesk.office.money.payments import Debt
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import tables as t


def forgive(
    desk: Desk,
    case: CaseVersion,
    kind: type[ev.FeeWaived | ev.WrittenOff],
    charge: int | None,
    *,
    on: date,
    reason: str,
    authority: str,
    amount: Decimal | None = None,
) -> None:
    """Waive a fee or write off a debt. If `charge` is None, it is a returned check's shortfall."""
    ledger.check(
        on=(ON, on),
        amount=(AMOUNT_OR_ALL, amount),
        reason=(REASON, reason),
        authority=(AUTHORITY, authority),
    )
    with desk.change(kind.action) as change, ledger.writing(change, case) as writer:
        charged = writer.account.charges.get(charge or 0)
        if kind is ev.FeeWaived and charged and charged.entry.purpose == "engineer":
            raise Refused("The fee may be waived, but the engineer's costs are still billed.")
        if charge is not None:
            amount = writer.amount_or_all(amount, ("owed", charge), on)
        else:
            shortfall = min(writer.account.shortfall, account_of(writer.entries, on).shortfall)
            amount = amount or shortfall
            if not 0 < amount <= shortfall:
                raise Refused(
                    Problem("That is more than is owed from the returned check.", "amount")
                )
        writer.add(kind(on=on, amount=amount, charge=charge, remarks=reason, authority=authority))


def use_credit(
    desk: Desk,
    case: CaseVersion,
    receipt_id: int,
    debt: Debt,
    *,
    on: date,
    amount: Decimal | None = None,
) -> None:
    """Put one receipt's share of the credit toward a debt or escrow, on this case or another.

    With no amount, it pays as much as it can. What leaves the case's fees stays on its receipt, so
    a check that is returned later still takes back all that it paid.
    """
    ledger.check(on=(ON, on), amount=(AMOUNT_OR_ALL, amount))
    with desk.change(ev.CreditUsed.action) as change:
        receipt = receipts.get(change.db, receipt_id)
        with ledger.writing(change, case) as writer:
            free = free_credit(writer.entries).get(receipt_id, ev.ZERO)
            most = free if debt.is_escrow else min(free, debt.amount)
            amount = amount or min(most, debt.amount or most)
            if not 0 < amount <= most:
                raise Refused(Problem(f"Only {formatting.dollars(most)} can be used.", "amount"))
            if debt.charge and debt.case.id == case.id:
                used = ev.CreditUsed(on=on, amount=amount, charge=debt.charge, source=receipt_id)
                writer.add(used)
                return
            if on < receipt.on:
                received = f"The money came in on {formatting.full_date(receipt.on)}."
                raise Refused(Problem(received, "on"))
            where_to = formatting.dotted(f"To {debt.case.details.number}", debt.description)
            taken = ev.FeePaid(on=on, amount=-amount, receipt=receipt_id, source=receipt_id)
            writer.add(replace(taken, remarks=where_to))
            remarks = f"From the credit on {writer.case.details.number}"
        with ledger.writing(change, case.id if debt.case.id == case.id else debt.case) as writer:
            payments.pay(writer, receipt, replace(debt, amount=amount), on, remarks, receipt_id)


def why_not_reversible(entry: ev.LedgerEntry, entries: Sequence[ev.LedgerEntry]) -> str | None:
    if entry.reverses is not None or entry.order in reversed_orders(entries):
        return "That entry is a reversal, or has already been reversed."
    is_exchange = isinstance(entry, ev.SuretyEntry) and entry.in_exchange
    if is_exchange or isinstance(entry, ev.SuretyRenewed | ev.SuretyShared):
        return (
            "That entry cannot be reversed by itself. "
            "Renew, share or replace the surety again instead."
        )
    corrected = sum(
        e.amount for e in entries if isinstance(e, ev.TaxRollCorrected) and e.order > entry.order
    )
    if isinstance(entry, ev.TaxRollCertified) and corrected:
        return "The tax roll was corrected afterward. Reverse the correction first."
    if isinstance(entry, ev.Asking | ev.RefundApproved):
        is_open = account_of(entries).requests[entry.request or 0].left
        return None if is_open else "That has been paid or withdrawn. Reverse its payment first."
    if entry.amount < 0 and not (isinstance(entry, ev.TaxRollCorrected) or entry.is_moved_credit):
        return "That entry was part of a correction, and cannot be reversed by itself."
    return None


def reverse(desk: Desk, case: CaseVersion, order: int, *, on: date, reason: str) -> None:
    """Reverse an entry made in error. Reversing an entry on a receipt voids the whole receipt."""
    ledger.check(on=(ON, on), reason=(REASON, reason))
    with desk.change("Reverse an entry") as change:
        with ledger.writing(change, case) as writer:
            entry = next(each for each in writer.entries if each.order == order)
            if why := why_not_reversible(entry, writer.entries):
                raise Refused(why)
            if isinstance(entry, ev.FeeCharged):
                fees.cancel(writer, order, on, reason)
            elif isinstance(entry, ev.Asking):
                left = writer.account.requests[order].left
                writer.reverse(entry, _after_its_request(writer, entry, on), reason, amount=-left)
            elif entry.request is not None and entry.receipt is None:
                writer.reverse(entry, _after_its_request(writer, entry, on), reason)
            elif entry.receipt is None:
                writer.reverse(entry, on, reason)
        if entry.is_moved_credit:
            _bring_credit_back(change, case.id, entry, on, reason)
        elif entry.receipt is not None:
            corrections.void(change, entry.receipt, on, reason)


def _bring_credit_back(
    change: Change, case_id: int, entry: ev.LedgerEntry, on: date, reason: str
) -> None:
    """Reverse both of the entries that took a credit to some other use."""
    paid_on = change.db.scalars(receipts.case_ids(entry.receipt or 0)).all()
    other_halves = [
        (case.id, each)
        for case in case_loading.load(change.db, change.settings.rules, paid_on)
        for each in unreversed(case.ledger)
        if each.is_moved_credit
        and (each.receipt, each.on, each.amount) == (entry.receipt, entry.on, -entry.amount)
    ]
    if not other_halves:
        raise Refused("That money has been moved again since. Move the payment instead.")
    # The half that takes the credit is written just before the half that uses it.
    on_receipt = select(*t.ledger.c["case_id", "position"]).where(
        t.ledger.c.receipt == entry.receipt
    )
    written = [tuple(row) for row in change.db.execute(on_receipt.order_by(t.ledger.c.id))]
    beside = written.index((case_id, entry.order)) + (1 if entry.amount < 0 else -1)
    other = min(other_halves, key=lambda x: abs(written.index((x[0], x[1].order)) - beside))
    halves = [(case_id, entry), other]
    for half_case, half in sorted(halves, key=lambda each: each[1].amount < 0):
        with ledger.writing(change, half_case) as writer:
            writer.reverse(half, on, reason)


def _after_its_request(writer: LedgerWriter, entry: ev.LedgerEntry, on: date) -> date:
    """The steps of a refund or a demand are undone in order, whatever date is given."""
    return max(on, *(each.on for each in writer.entries if each.request == entry.request))
