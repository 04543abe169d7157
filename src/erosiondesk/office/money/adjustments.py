"""Waiving, writing off, refunding and reversing. Each is a new entry; none alters an old one."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from erosiondesk.law import events as ev
from erosiondesk.law.money.account import CREDIT, BalanceKey, account_of
from erosiondesk.office.core.change import CaseVersion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money import fees, ledger, payments
from erosiondesk.office.money.ledger import AMOUNT_OR_ALL, AUTHORITY, ON, PAYEE, REASON
from erosiondesk.problems import Problem, Refused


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


def refund(
    desk: Desk,
    case: CaseVersion,
    charge: int | None,
    *,
    on: date,
    payee: str,
    reason: str,
    amount: Decimal | None = None,
    waived_by: str = "",
) -> None:
    """Refund a payment on a charge or, if `charge` is None, the case's credit.

    A refunded fee is owed again, unless `waived_by` names who waived it.
    """
    ledger.check(
        on=(ON, on), amount=(AMOUNT_OR_ALL, amount), payee=(PAYEE, payee), reason=(REASON, reason)
    )
    key: BalanceKey = CREDIT if charge is None else ("paid", charge)
    with desk.change(ev.Refunded.action) as change, ledger.writing(change, case) as writer:
        amount = writer.amount_or_all(amount, key, on)
        writer.add(ev.Refunded(on=on, amount=amount, charge=charge, payee=payee, remarks=reason))
        if waived_by and charge is not None:
            writer.add(
                ev.FeeWaived(
                    on=on, amount=amount, charge=charge, remarks=reason, authority=waived_by
                )
            )


def use_credit(
    desk: Desk, case: CaseVersion, charge: int, *, on: date, amount: Decimal | None = None
) -> None:
    """Pay a charge from the case's credit. With no amount, pay as much as possible."""
    ledger.check(on=(ON, on), amount=(AMOUNT_OR_ALL, amount))
    with desk.change(ev.CreditUsed.action) as change, ledger.writing(change, case) as writer:
        amount = amount or min(
            writer.amount_or_all(None, key, on) for key in (CREDIT, ("owed", charge))
        )
        writer.add(ev.CreditUsed(on=on, amount=amount, charge=charge))


def why_not_reversible(entry: ev.LedgerEntry, entries: Sequence[ev.LedgerEntry]) -> str | None:
    if entry.reverses is not None or any(each.reverses == entry.order for each in entries):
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
    if entry.amount < 0 and not isinstance(entry, ev.TaxRollCorrected):
        return "That entry was part of another reversal."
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
            elif entry.receipt is None:
                writer.reverse(entry, on, reason)
        if entry.receipt is not None:
            payments.undo_receipt(change, entry.receipt, on, reason, bounced=False)
