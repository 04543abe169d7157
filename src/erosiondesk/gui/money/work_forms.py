"""The forms that adjust the account for village work."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.record_form import RecordForm
from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.asks import Ask
from erosiondesk.office.desk import Desk
from erosiondesk.office.enforcement import tax_roll, village_work
from erosiondesk.office.money.ledger import AMOUNT_OR_ALL, AUTHORITY, ON, PAYEE, REASON
from erosiondesk.office.records import Case

_NOT_CALLED_FOR = {
    ev.WorkWrittenOff: "Nothing is unpaid for village work on this case.",
    ev.WorkRefunded: "Nothing has been overpaid for village work on this case.",
    ev.TaxRollCorrected: "The tax roll agrees with this case's account, so it needs no correction.",
}


def write_off(parent: QWidget, desk: Desk, case: Case) -> None:
    unpaid = case.recovery(desk.today).balance
    asks = {"amount": AMOUNT_OR_ALL, "reason": REASON, "authority": AUTHORITY}
    intro = f"{words.dollars(unpaid)} of cost and interest is unpaid today." if unpaid else ""
    _form(parent, desk, case, ev.WorkWrittenOff, asks, village_work.write_off, intro)


def refund(parent: QWidget, desk: Desk, case: Case) -> None:
    credit = case.recovery(desk.today).credit
    asks = {"amount": AMOUNT_OR_ALL, "payee": PAYEE, "reason": REASON}
    intro = f"The work is overpaid by {words.dollars(credit)}." if credit > 0 else ""
    _form(parent, desk, case, ev.WorkRefunded, asks, village_work.refund, intro)


def correct_roll(parent: QWidget, desk: Desk, case: Case) -> None:
    recovery = case.recovery(desk.today)
    was, right = (words.dollars(recovery.on_roll + n) for n in (0, recovery.roll_error))
    asks = {"reason": Ask("Who was told, and how", required=True)}
    intro = f"The roll has {was}, and should have {right}." if recovery.roll_error else ""
    _form(parent, desk, case, ev.TaxRollCorrected, asks, tax_roll.correct, intro)


def _form(
    parent: QWidget,
    desk: Desk,
    case: Case,
    kind: type[ev.WorkEntry],
    asks: Mapping[str, Ask],
    save: Callable[..., None],
    intro: str,
) -> None:
    """With no intro there is nothing to act on."""
    if not intro:
        messages.tell(parent.window(), _NOT_CALLED_FOR[kind])
        return
    RecordForm(
        parent,
        desk,
        kind.action,
        {"on": ON, **asks},
        lambda values: save(desk, case, **values),
        values={"on": desk.today},
        intro=f"{case.title}\n{intro}",
        verb="Record",
    ).start()
