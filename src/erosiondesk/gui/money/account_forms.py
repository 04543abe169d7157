"""The forms that adjust a case's account: waive, write off, use credit, settle and reverse."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.money.money_form import MoneyForm, Values, act_on_one
from erosiondesk.gui.money.payment_form import caption
from erosiondesk.gui.widgets import messages
from erosiondesk.law import events as ev
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import adjustments, fee_differences, ledger, payments, receipts
from erosiondesk.office.money.fee_differences import FeeDifference
from erosiondesk.office.money.ledger import AMOUNT_OR_ALL, AUTHORITY, ON, REASON
from erosiondesk.office.money.payments import Debt

_NOTHING_OWED = "Nothing is owed on this case."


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
    """Open the form that puts a payer's credit toward anything on this case or their others."""
    shares = receipts.credit_on(desk, case)
    options = [
        (
            (receipt.id, debt),
            formatting.dotted(caption(debt, case), f"from {receipt.number}" * (len(shares) > 1)),
        )
        for receipt, _ in shares
        for debt in sorted(payments.debts(desk, case, receipt.payer), key=lambda d: not d.amount)
        if debt.charge or debt.is_for_work or debt.is_escrow
    ]
    payers = {receipt.id: receipt.payer for receipt, _ in shares}

    def chosen(form: MoneyForm, option: tuple[int, Debt]) -> None:
        payer, debt = payers[option[0]], option[1]
        text = f"This is money from {payer}, and the debt is {formatting.listed(debt.debtors)}'s."
        form.caution([text] if payer not in debt.debtors and not debt.is_escrow else [])

    held = (f"{formatting.dollars(n)} from {x.payer} (receipt {x.number})" for x, n in shares)
    act_on_one(
        parent,
        desk,
        ev.CreditUsed.action,
        options=options,
        if_none="Nothing is owed that the credit could pay."
        if shares
        else "This case has no credit.",
        specs={"amount": replace(AMOUNT_OR_ALL, hint="As much as is needed")},
        save=lambda option, values: adjustments.use_credit(desk, case, *option, **values),
        intro=f"{case.title}\nThe credit is {formatting.listed(held)}.",
        chosen=chosen,
    )


def settle_fee(parent: QWidget, desk: Desk, case: Case) -> None:
    """Open the form that charges or credits the difference in a fee, or leaves it."""

    def save(difference: FeeDifference, values: Values) -> None:
        if values["how"] == "keep":
            fee_differences.keep(
                desk, case, difference.order, on=values["on"], reason=values["reason"]
            )
        else:
            fee_differences.settle(desk, case, difference.order, on=values["on"])

    found = list(fee_differences.of_case(desk.settings, case))
    how = {"settle": "Charge or credit the difference", "keep": "Leave the fee as it was charged"}
    act_on_one(
        parent,
        desk,
        fee_differences.SETTLE,
        options=[(each, each.charges[0].entry.description) for each in found],
        if_none="Every fee on this case agrees with its schedule.",
        specs={
            "how": FieldSpec("What to do", FieldType.CHOICE, required=True, choices=how),
            "reason": FieldSpec("Reason", hint="Needed only to leave it"),
        },
        save=save,
        intro="\n".join([case.title, *map(str, found)]),
    )


def reverse(parent: QWidget, desk: Desk, case: Case, entry: ev.LedgerEntry) -> None:
    """Open the form that reverses a ledger entry, or explain why it cannot be reversed."""
    if reason := adjustments.why_not_reversible(entry, case.ledger):
        messages.tell(parent.window(), reason)
        return
    intro = f"{ledger.title(entry)}, {formatting.dollars(entry.amount)}: {entry.description}."
    if entry.is_moved_credit:
        intro += " The money becomes a credit again."
    elif entry.receipt:
        receipt = receipts.of_case(desk, case)[entry.receipt]
        intro += (
            f" This voids all of receipt {receipt.number}, "
            f"for {formatting.dollars(receipt.amount)}."
        )
        intro += " If the money did come in, but paid the wrong case, move the payment instead."
    elif isinstance(entry, ev.FeeCharged):
        intro += " Anything paid on it becomes a credit."

    def save(values: Values) -> None:
        adjustments.reverse(desk, case, entry.order, **values)

    MoneyForm(
        parent,
        desk,
        "Reverse an entry",
        {"on": ON, "reason": REASON},
        save,
        values={"on": entry.on if entry.receipt else desk.today},
        intro=f"{intro}\nThe entry stays on the ledger, with its reversal after it.",
        verb="Reverse it",
    ).start()
