"""The forms that adjust a case's account: waive, write off, use credit, refund and reverse."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.money.pick_form import act_on_one
from erosiondesk.gui.widgets import messages
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import account_of
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import adjustments, fees, ledger, payments
from erosiondesk.office.money.ledger import AMOUNT_OR_ALL, AUTHORITY, ON, REASON

_NOTHING_OWED = "Nothing is owed on this case."
_WAIVED_BY = FieldSpec(
    "Who authorized waiving the fee", hint="Leave blank if the fee is owed again"
)


def _debt_options(case: Case, *, charges_only: bool) -> list[tuple[int | None, str]]:
    """The case's debts as options for `act_on_one`."""
    return [
        (
            debt.charge,
            formatting.dotted(debt.description, f"{formatting.dollars(debt.amount)} owed"),
        )
        for debt in payments.debts_of(case)
        if debt.charge or not charges_only
    ]


def forgive(
    kind: type[ev.FeeWaived | ev.WrittenOff], parent: QWidget, desk: Desk, case: Case
) -> None:
    """Open the form that waives a fee or writes off a debt, depending on `kind`."""
    act_on_one(
        parent,
        desk,
        kind.action,
        options=_debt_options(case, charges_only=kind is ev.FeeWaived),
        if_none=_NOTHING_OWED,
        specs={"amount": AMOUNT_OR_ALL, "reason": REASON, "authority": AUTHORITY},
        save=lambda charge, values: adjustments.forgive(desk, case, kind, charge, **values),
        intro=f"{case.title}\nThe charge stays on the account, and this entry offsets it.",
    )


def use_credit(parent: QWidget, desk: Desk, case: Case) -> None:
    credit = account_of(case.ledger).credit
    act_on_one(
        parent,
        desk,
        ev.CreditUsed.action,
        options=_debt_options(case, charges_only=True) if credit > 0 else [],
        if_none=_NOTHING_OWED if credit > 0 else "This case has no credit.",
        specs={"amount": replace(AMOUNT_OR_ALL, hint="As much as is needed")},
        save=lambda charge, values: adjustments.use_credit(desk, case, charge or 0, **values),
        intro=f"{case.title}\nThe credit is {formatting.dollars(credit)}.",
    )


def refund(parent: QWidget, desk: Desk, case: Case) -> None:
    account = account_of(case.ledger)
    receipts = list(payments.receipts_of(desk, case).values())
    paid: list[tuple[int | None, str]] = [
        (
            order,
            formatting.dotted(charge.entry.description, f"{formatting.dollars(charge.paid)} paid"),
        )
        for order, charge in account.charges.items()
        if charge.paid
    ]
    credit = []
    if account.credit > 0:
        credit.append((None, f"The credit of {formatting.dollars(account.credit)}"))
    act_on_one(
        parent,
        desk,
        ev.Refunded.action,
        options=[*credit, *paid],
        if_none="Nothing has been paid on this case, so there is nothing to refund.",
        specs={
            "amount": AMOUNT_OR_ALL,
            "payee": ledger.PAYEE,
            "reason": replace(REASON, hint="Include the village's check number"),
            "waived_by": _WAIVED_BY,
        },
        save=lambda charge, values: adjustments.refund(desk, case, charge, **values),
        intro=case.title,
        values={"payee": receipts[-1].payer} if receipts else {},
    )


def bounce(parent: QWidget, desk: Desk, case: Case) -> None:
    """Open the form that records a check returned by the bank."""
    reversed_receipts = {entry.receipt for entry in case.ledger if entry.reverses}
    fee = fees.quote_for(desk.settings, case, "returned_check", desk.today).total
    fee_note = f", with a fee of {formatting.dollars(fee)}" if fee else ""
    act_on_one(
        parent,
        desk,
        "Record a returned check",
        options=[
            (
                receipt_id,
                formatting.dotted(r.tender, formatting.dollars(r.amount), r.payer, r.number),
            )
            for receipt_id, r in reversed(payments.receipts_of(desk, case).items())
            if r.method != "cash" and receipt_id not in reversed_receipts
        ],
        if_none="This case has no check payment that could be returned.",
        specs={"reason": FieldSpec("The bank's reason", hint="Insufficient funds…")},
        save=lambda receipt_id, values: payments.bounce(desk, case, receipt_id, **values),
        intro=f"{case.title}\nEverything that the check paid is owed again{fee_note}.",
    )


def reverse(parent: QWidget, desk: Desk, case: Case, entry: ev.LedgerEntry) -> None:
    """Open the form that reverses a ledger entry, or explain reason it cannot be reversed."""
    if reason := adjustments.why_not_reversible(entry, case.ledger):
        messages.tell(parent.window(), reason)
        return
    intro = f"{ledger.title(entry)}, {formatting.dollars(entry.amount)}: {entry.description}."
    if entry.receipt:
        receipt = payments.receipts_of(desk, case)[entry.receipt]
        intro += (
            f" This voids all of receipt {receipt.number}, "
            f"for {formatting.dollars(receipt.amount)}."
        )
        intro += " Keep the original date to leave it out of that day's deposit."
    elif isinstance(entry, ev.FeeCharged):
        intro += " Anything paid on it becomes a credit."

    def save(values: dict[str, Any]) -> None:
        adjustments.reverse(desk, case, entry.order, **values)

    RecordForm(
        parent,
        desk,
        "Reverse an entry",
        {"on": ON, "reason": REASON},
        save,
        values={"on": entry.on if entry.receipt else desk.today},
        intro=f"{intro}\nThe entry stays on the ledger, with its reversal after it.",
        verb="Reverse it",
    ).start()
