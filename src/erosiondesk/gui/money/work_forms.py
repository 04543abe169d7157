"""The forms that adjust the account for village work."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.gui.money.money_form import MoneyForm
from erosiondesk.gui.widgets import messages
from erosiondesk.law import events as ev
from erosiondesk.municipality import worded
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.money import village_work
from erosiondesk.office.money.ledger import AMOUNT_OR_ALL, AUTHORITY, ON, REASON

_NOTHING_TO_ADJUST = {
    ev.WorkWrittenOff: "Nothing is unpaid for village work on this case.",
    ev.TaxRollCorrected: "The tax roll agrees with this case's account, so it needs no correction.",
}


def write_off(parent: QWidget, desk: Desk, case: Case) -> None:
    unpaid = case.village_work(desk.today).balance
    specs = {"amount": AMOUNT_OR_ALL, "reason": REASON, "authority": AUTHORITY}
    intro = f"{formatting.dollars(unpaid)} of cost and interest is unpaid today." if unpaid else ""
    _open_form(parent, desk, case, ev.WorkWrittenOff, specs, village_work.write_off, intro)


def correct_roll(parent: QWidget, desk: Desk, case: Case) -> None:
    """Open the form that records a correction to the amount on the tax roll."""
    work_account = case.village_work(desk.today)
    on_roll = formatting.dollars(work_account.on_roll)
    correct = formatting.dollars(work_account.on_roll + work_account.roll_error)
    specs = {"reason": FieldSpec("Who was notified, and how", required=True)}
    intro = f"The roll has {on_roll}, and should have {correct}." if work_account.roll_error else ""
    _open_form(parent, desk, case, ev.TaxRollCorrected, specs, tax_roll.correct, intro)


def _open_form(
    parent: QWidget,
    desk: Desk,
    case: Case,
    kind: type[ev.WorkEntry],
    specs: Mapping[str, FieldSpec],
    save: Callable[..., None],
    intro: str,
) -> None:
    """Open the form. An empty `intro` means there is nothing to adjust, and shows a message."""
    if not intro:
        messages.tell(parent.window(), worded(_NOTHING_TO_ADJUST[kind]))
        return
    MoneyForm(
        parent,
        desk,
        kind.action,
        {"on": ON, **specs},
        lambda values: save(desk, case, **values),
        values={"on": desk.today},
        intro=f"{case.title}\n{intro}",
    ).start()
