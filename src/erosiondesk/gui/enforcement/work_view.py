"""The "Village work" view of a case's Enforcement tab."""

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
from erosiondesk.law.rules.pack import NOT_SET
from erosiondesk.municipality import worded
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.reports.enforcement import interest_notes, work_account

_STEPS = (ev.NoticeOfIntent, ev.VillageWork, ev.SuretyDraw, ev.BillSent, ev.Payment)
_PAYOFF = FieldSpec("If paid on", FieldType.DATE, "Today")
_RATE_FIGURES = ("interest_percent", "interest_per")
_NO_WORK = (
    "The village has done no work here. "
    "It may do so after a stop-work order and a notice of intent."
)


class WorkView(QWidget):
    """A view of the account for village work, with its interest and a payoff for any date."""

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
        self.settings_button.clicked.connect(
            lambda: FiguresForm(self, self._desk, _RATE_FIGURES).start()
        )
        self.export_button.clicked.connect(self._export)

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk = desk
        self._case = case
        if not self._case_id:
            self.payoff.add("on", _PAYOFF, desk)
            follow_layout(self)
        elif self._case_id != case.id:
            self.payoff.fill({"on": None})
        self._case_id = case.id
        account = case.village_work(desk.today)
        steps: list[type[ev.Event]] = list(_STEPS)
        if account.balance:
            steps.append(ev.WorkWrittenOff)
        if account.credit > 0:
            steps.append(ev.WorkRefunded)
        if account.roll_error:
            steps.append(ev.TaxRollCorrected)
        self.step_button.offer_events(desk, case.id, steps)
        self._show_account()

    @property
    def _payoff_day(self) -> date:
        return self.payoff.read()[0].get("on") or self._desk.today

    def _show_account(self) -> None:
        account = self._case.village_work(self._payoff_day)
        today = self._desk.today
        rows = [
            Line(
                row.what,
                formatting.short_date(row.on, today),
                row.calculation,
                trail=formatting.dollars(row.amount),
            )
            for row in account.rows
        ]
        notes = [Line("", detail=note) for note in interest_notes(account) if rows]
        self.account.show_lines(rows + notes, worded(_NO_WORK))
        self.figures.show_lines([*_total_lines(account)] if rows else [])
        self.settings_button.setVisible(account.lacks_a_rate)
        self.export_button.setEnabled(bool(rows))

    def _export(self) -> None:
        desk = self._desk
        case = self._case
        day = self._payoff_day
        files.export_table(
            self,
            worded("Village work ") + case.details.number,
            lambda: work_account(desk, case, day),
        )


def _total_lines(account: VillageWorkAccount) -> Iterator[Line]:
    interest = account.interest
    yield Line("Cost", trail=formatting.dollars(account.cost))
    yield Line("Interest", trail=NOT_SET if interest is None else formatting.dollars(interest))
    if_nonzero = {
        "Paid, drawn or written off": account.balance - account.cost - account.accrued,
        "Certified to the tax roll": account.owed - account.balance,
        "Overpaid, to refund": account.credit,
    }
    yield from (
        Line(name, trail=formatting.dollars(amount))
        for name, amount in if_nonzero.items()
        if amount
    )
    payoff = f"Payoff on {formatting.short_date(account.on)}"
    yield Line(payoff, trail=formatting.dollars(account.owed), strong=True)
    for bill in reversed(account.bills):
        sent = bill.event
        amount = formatting.dollars(sent.amount or ev.ZERO)
        detail = formatting.dotted(
            f"{amount}, due {formatting.short_date(sent.pay_by)}", bill.state
        )
        yield Line(f"Billed {formatting.short_date(sent.on)}", detail=detail)
