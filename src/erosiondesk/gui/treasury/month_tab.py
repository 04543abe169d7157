"""The Month-end tab."""

from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.treasury.layout_forms import ExportForm
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.municipality import worded
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money.ledger import REASON
from erosiondesk.office.treasury import months
from erosiondesk.office.treasury.months import Month
from erosiondesk.reports.treasury import layouts, reconciliation


class MonthTab(QWidget):
    """Each month's reconciliation, with the buttons that close it and export its journal."""

    help_topic = HelpTopic.MONTH_END

    months: LineList
    figures: LineList
    close_button: QPushButton
    print_button: QPushButton
    journal_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "month_tab", MonthTab)
        self._all: list[Month] = []
        self.months.picked.connect(self._show_month)
        self.close_button.clicked.connect(self._close_or_reopen)
        self.print_button.clicked.connect(self._print)
        self.journal_button.clicked.connect(self.export)

    @property
    def _month(self) -> Month:
        return next((each for each in self._all if each.first == self.months.value), self._all[0])

    def show_books(self, desk: Desk) -> None:
        self._desk = desk
        is_first_look = not self._all
        self._all = months.all_months(desk)
        lines = [
            Line(
                each.name,
                "Closed" if each.closed else "Open",
                reconciliation.state_of(each) if each.closed else "",
                tone=Tone.GOOD if each.closed else Tone.NEUTRAL,
                value=each.first,
            )
            for each in self._all
        ]
        self.months.show_lines(lines, pick=True)
        if is_first_look and len(lines) > 1:
            self.months.pick(1)  # The month that has just ended.

    def export(self) -> None:
        month = self._month
        ExportForm(self, self._desk, layouts.JOURNAL, month.first, month.last).start()

    def _show_month(self) -> None:
        if not self._all:
            return
        month = self._month
        found = months.reconcile(self._desk, month)
        sections = {
            name: [
                Line(
                    x.name,
                    "",
                    x.detail,
                    trail=formatting.dollars(x.amount),
                    strong=x is figures[-1],
                )
                for x in figures
            ]
            for name, figures in reconciliation.sections(found).items()
        }
        self.figures.show_lines([Line(reconciliation.verdict(found)), *sectioned(sections)])
        self.close_button.setText("Reopen the month…" if month.closed else "Close the month…")
        self.close_button.setEnabled(month.last < self._desk.today)

    def _close_or_reopen(self) -> None:
        (self._reopen if self._month.closed else self._close)(self._month)

    def _close(self, month: Month) -> None:
        intro = [
            "Its journal, deposits and reconciliation will not change. Anything entered later with "
            "a date in it is booked on the first day that is open."
        ]
        if earlier := sum(not x.closed and x.first < month.first for x in self._all):
            intro.append(f"This also closes {formatting.counted(earlier, 'earlier month')}.")
        if on_hand := months.reconcile(self._desk, month).on_hand_after:
            intro.append(
                f"{formatting.dollars(on_hand)} was not deposited by the end of the month. If it "
                "did go to the bank, record that deposit first."
            )
        RecordForm(
            self,
            self._desk,
            f"Close {month.name}",
            {},
            lambda _: months.close(self._desk, month),
            intro="\n".join(intro),
            verb="Close it",
            is_slow=True,
        ).start()

    def _reopen(self, month: Month) -> None:
        along = [
            x
            for x in self._all
            if x.closed and (x.first >= month.first or x.closed == month.closed)
        ]
        span = f"{along[-1].name} through {along[0].name}" if len(along) > 1 else month.name
        RecordForm(
            self,
            self._desk,
            f"Reopen {span}",
            {"reason": REASON},
            lambda values: months.reopen(self._desk, month, **values),
            intro=worded(
                "If its journal is already in the village's books, any change must go there too."
            ),
            verb="Reopen",
        ).start()

    def _print(self) -> None:
        from erosiondesk.gui.printing.printers import PdfDialog

        found = months.reconcile(self._desk, self._month)
        pdf = reconciliation.reconciliation_pdf(self._desk.settings, found)
        PdfDialog(self, f"Reconciliation, {found.month.name}", pdf).open()
