"""The forms that put a payment right: correct it, move it, return its check, or undo that."""

from collections.abc import Callable
from datetime import timedelta

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, specs_of
from erosiondesk.gui.money.money_form import MoneyForm, Values, act_on_one
from erosiondesk.office.cases import cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import corrections, fees, receipts
from erosiondesk.office.money.ledger import REASON
from erosiondesk.office.money.receipts import OnFile, Receipt, State
from erosiondesk.problems import Problem, Refused

_MOVE = "Move a payment to another case"
_NOT_DEPOSITED = "This check is in no deposit. Record the deposit that took it to the bank, too."
_RECENT = timedelta(45)
_NO_PAYMENT = "No payment stands on this case."


def correct(parent: QWidget, desk: Desk, case: Case, picked: int | None = None) -> None:
    act_on_one(
        parent,
        desk,
        corrections.CORRECT,
        options=_options(desk, case, picked, lambda each: each.state is State.STANDS),
        if_none=_NO_PAYMENT,
        specs={name: specs_of(Receipt)[name] for name in ("method", "check_number", "payer")},
        save=lambda receipt, values: corrections.correct(desk, receipt, **values),
        intro=f"{case.title}\nThe receipt keeps its number. Escrow and credit follow the payer.",
        is_dated=False,
        chosen=lambda form, receipt: form.fields.fill(receipt),
    )


def move(parent: QWidget, desk: Desk, case: Case, picked: int | None = None) -> None:
    def save(receipt: OnFile, values: Values) -> None:
        if not (to := cases.by_number(desk, values["to"])):
            raise Refused(Problem("No case has that permit number.", "to"))
        corrections.move(desk, case, receipt.id, to)

    def chosen(form: MoneyForm, receipt: OnFile) -> None:
        def cautions(values: Values) -> list[str]:
            to = cases.by_number(desk, values.get("to") or "")
            if not to or receipt.payer in map(to.name_of, to.parties):
                return []
            whose = to.permittee or "someone else"
            return [f"The payment is from {receipt.payer}, but that case is for {whose}."]

        form.cautions_for = cautions

    act_on_one(
        parent,
        desk,
        corrections.MOVE,
        options=_options(desk, case, picked, lambda each: each.state is State.STANDS),
        if_none=_NO_PAYMENT,
        specs={"to": FieldSpec("To permit number", required=True)},
        save=save,
        intro=(
            f"{case.title}\nWhat it paid here goes to the other case, as of the day it was paid. "
            "The receipt keeps its number, and stays in its deposit."
        ),
        is_dated=False,
        chosen=chosen,
    )


def bounce(parent: QWidget, desk: Desk, case: Case, picked: int | None = None) -> None:
    def can_return(receipt: OnFile) -> bool:
        return receipt.state is State.STANDS and receipt.method != receipts.CASH

    fee = fees.quote_for(desk.settings, case, "returned_check", desk.today).total
    fee_note = f", with a fee of {formatting.dollars(fee)}" if fee else ""
    act_on_one(
        parent,
        desk,
        corrections.RETURN,
        options=_options(desk, case, picked, can_return),
        if_none="This case has no check payment that could be returned.",
        specs={"reason": FieldSpec("The bank's reason", hint="Insufficient funds…")},
        save=lambda receipt, values: corrections.bounce(desk, case, receipt.id, **values),
        intro=f"{case.title}\nAll that the check paid, on any receipt, is owed again{fee_note}.",
        chosen=lambda form, receipt: form.notice.show_text(
            _NOT_DEPOSITED * (receipt.deposit_id is None and desk.settings.uses("treasury"))
        ),
    )


def undo_return(parent: QWidget, desk: Desk, case: Case, picked: int | None = None) -> None:
    act_on_one(
        parent,
        desk,
        corrections.UNDO_RETURN,
        options=_options(desk, case, picked, lambda each: each.state is State.RETURNED),
        if_none="No check has been returned on this case.",
        specs={"reason": REASON},
        save=lambda receipt, values: corrections.undo_return(desk, case, receipt.id, **values),
        intro=f"{case.title}\nThe check pays what it first paid, and any fee is canceled.",
    )


def fitting(desk: Desk, case: Case) -> list[str]:
    """The labels of the forms that a recent payment on this case may call for."""
    recent = {entry.receipt for entry in case.ledger if entry.on >= desk.today - _RECENT}
    found = [each for each, _ in _options(desk, case, None, lambda each: each.id in recent)]
    standing = [each for each in found if each.state is State.STANDS]
    fits = {
        _MOVE: standing,
        corrections.RETURN: any(each.method == receipts.CHECK for each in standing),
        corrections.UNDO_RETURN: any(each.state is State.RETURNED for each in found),
    }
    return [label for label, is_so in fits.items() if is_so]


#: By menu label. Each takes the id of the receipt to offer first.
FORMS: dict[str, Callable[[QWidget, Desk, Case, int | None], None]] = {
    "Correct a check number or payer": correct,
    _MOVE: move,
    corrections.RETURN: bounce,
    corrections.UNDO_RETURN: undo_return,
}


def _options(
    desk: Desk, case: Case, picked: int | None, is_wanted: Callable[[OnFile], bool]
) -> list[tuple[OnFile, str]]:
    here = receipts.not_moved_away(case.ledger)
    every = reversed(receipts.of_case(desk, case).values())
    found = (each for each in every if each.id in here and is_wanted(each))
    return [(each, str(each)) for each in sorted(found, key=lambda each: each.id != picked)]
