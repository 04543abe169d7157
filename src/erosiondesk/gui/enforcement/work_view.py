"""The account for the village's work, with its interest worked out and a payoff for any date."""

from collections.abc import Iterator
from datetime import date

from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.recording.step_button import StepButton
from erosiondesk.gui.settings.forms import FiguresForm
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import follow_layout
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.village_work import VillageWorkAccount
from erosiondesk.law.rules.figures import NOT_SET
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.reports.enforcement import interest_notes, work_account

_STEPS = (ev.NoticeOfIntent, ev.VillageWork, ev.SuretyDraw, ev.BillSent, ev.Payment)
_PAYOFF = FieldSpec("If paid on", FieldType.DATE, "Today")
_RATE = ("interest_percent", "interest_per")
_NONE = (
    "The village has done no work here. "
    "It may do so after a stop-work order and a notice of intent."
)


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
        self._case_id, now = case.id, case.village_work(desk.today)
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
        work_account, today = self._case.village_work(self._day), self._desk.today
        rows = [
            Line(
                row.what,
                formatting.short_date(row.on, today),
                row.calculation,
                trail=formatting.dollars(row.amount),
            )
            for row in work_account.rows
        ]
        notes = [Line("", detail=note) for note in interest_notes(work_account) if rows]
        self.account.show_lines(rows + notes, _NONE)
        self.figures.show_lines([*_figures(work_account)] if rows else [])
        self.settings_button.setVisible(work_account.lacks_a_rate)
        self.export_button.setEnabled(bool(rows))

    def _export(self) -> None:
        desk, case, day = self._desk, self._case, self._day
        files.export_table(
            self, f"Village work {case.details.number}", lambda: work_account(desk, case, day)
        )


def _figures(work_account: VillageWorkAccount) -> Iterator[Line]:
    interest = work_account.interest
    yield Line("Cost", trail=formatting.dollars(work_account.cost))
    yield Line("Interest", trail=NOT_SET if interest is None else formatting.dollars(interest))
    seldom = {
        "Paid, drawn or written off": work_account.balance
        - work_account.cost
        - work_account.accrued,
        "Certified to the tax roll": work_account.owed - work_account.balance,
        "Overpaid, to refund": work_account.credit,
    }
    yield from (
        Line(name, trail=formatting.dollars(amount)) for name, amount in seldom.items() if amount
    )
    payoff = f"Payoff on {formatting.short_date(work_account.on)}"
    yield Line(payoff, trail=formatting.dollars(work_account.owed), strong=True)
    for bill in work_account.bills[-1:]:
        said = (
            f"{formatting.dollars(bill.amount or ev.ZERO)}, "
            f"due {formatting.short_date(bill.pay_by)}"
        )
        yield Line(f"Billed {formatting.short_date(bill.on)}", detail=said)
