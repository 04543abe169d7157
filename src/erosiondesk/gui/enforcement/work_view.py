"""The account for the village's work, with its interest worked out and a payoff for any date."""

from collections.abc import Iterator
from datetime import date

from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk.gui.case.step_button import StepButton
from erosiondesk.gui.settings.forms import FiguresForm
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.field_set import FieldSet
from erosiondesk.gui.widgets.keyboard import follow_layout
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.asks import Ask, Shape
from erosiondesk.law.figures import NOT_SET
from erosiondesk.law.recovery import Recovery
from erosiondesk.office.desk import Desk
from erosiondesk.office.records import Case
from erosiondesk.reports.enforcement import interest_notes, work_account

_STEPS = (ev.NoticeOfIntent, ev.VillageWork, ev.SuretyDraw, ev.BillSent, ev.Payment)
_PAYOFF = Ask("If paid on", Shape.DATE, "Today")
_RATE = ("interest_percent", "interest_per")
_NONE = "The village has done no work here. It may after a stop-work order and a notice of intent."


class WorkView(QWidget):
    account: LineList
    figures: LineList
    payoff: FieldSet
    step_button: StepButton
    settings_button: QPushButton
    export_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "village_work", WorkView)
        self._case_id = 0
        self.payoff.changed.connect(self._show_account)
        self.settings_button.clicked.connect(lambda: FiguresForm(self, self._desk, _RATE).start())
        self.export_button.clicked.connect(self._export)

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk, self._case = desk, case
        if not self._case_id:
            self.payoff.add("on", _PAYOFF, desk)
            follow_layout(self)
        elif self._case_id != case.id:
            self.payoff.fill({"on": None})
        self._case_id, now = case.id, case.recovery(desk.today)
        called_for: dict[type[ev.Event], object] = {
            ev.WorkWrittenOff: now.balance,
            ev.WorkRefunded: now.credit > 0,
            ev.TaxRollCorrected: now.roll_error,
        }
        self.step_button.offer_events(desk, case.id, [*_STEPS, *filter(called_for.get, called_for)])
        self._show_account()

    @property
    def _day(self) -> date:
        return self.payoff.read()[0].get("on") or self._desk.today

    def _show_account(self) -> None:
        recovery, today = self._case.recovery(self._day), self._desk.today
        rows = [
            Line(
                row.what,
                words.short_date(row.on, today),
                row.working,
                trail=words.dollars(row.amount),
            )
            for row in recovery.rows
        ]
        notes = [Line("", detail=note) for note in interest_notes(recovery) if rows]
        self.account.show_lines(rows + notes, _NONE)
        self.figures.show_lines([*_figures(recovery)] if rows else [])
        self.settings_button.setVisible(recovery.lacks_a_rate)
        self.export_button.setEnabled(bool(rows))

    def _export(self) -> None:
        desk, case, day = self._desk, self._case, self._day
        files.export_table(
            self, f"Village work {case.particulars.number}", lambda: work_account(desk, case, day)
        )


def _figures(recovery: Recovery) -> Iterator[Line]:
    interest = recovery.interest
    yield Line("Cost", trail=words.dollars(recovery.cost))
    yield Line("Interest", trail=NOT_SET if interest is None else words.dollars(interest))
    seldom = {
        "Paid, drawn or written off": recovery.balance - recovery.cost - recovery.accrued,
        "Left to the tax roll": recovery.owed - recovery.balance,
        "Overpaid, to refund": recovery.credit,
    }
    yield from (
        Line(name, trail=words.dollars(amount)) for name, amount in seldom.items() if amount
    )
    payoff = f"Payoff on {words.short_date(recovery.on)}"
    yield Line(payoff, trail=words.dollars(recovery.owed), strong=True)
    for bill in recovery.bills[-1:]:
        said = f"{words.dollars(bill.amount or ev.ZERO)}, to pay by {words.short_date(bill.pay_by)}"
        yield Line(f"Billed {words.short_date(bill.on)}", detail=said)
