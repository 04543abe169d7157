"""The "Fees and ledger" screen."""

from datetime import date

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPushButton, QTabWidget, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.treasury.deposits_tab import DepositsTab
from erosiondesk.gui.treasury.month_tab import MonthTab
from erosiondesk.gui.treasury.refunds_tab import RefundsTab
from erosiondesk.gui.treasury.schedule_form import FeeScheduleForm, lines_of
from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import ElidedLabel
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.law.money.fees import FeeSchedule, schedule_on
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money import fee_differences, schedules
from erosiondesk.office.treasury import reports
from erosiondesk.reports.letters.layout import fee_schedule_printout
from erosiondesk.reports.output.printout import pdf

_AS_OF = FieldSpec("As of", FieldType.DATE, "Today")
_FILTERS = {
    "search": FieldSpec("Find", hint="Permit, account, check, name"),
    "first": FieldSpec("From", FieldType.DATE, "The start"),
    "last": FieldSpec("To", FieldType.DATE, "Today"),
}
_NO_SCHEDULE = "No fee is set. Press New… and enter the schedule that the board adopted."


class LedgerScreen(Screen):
    """The treasurer's screen: deposits, refunds, debts, the ledger, month-end and schedules."""

    help_topic = HelpTopic.MONEY

    tabs: QTabWidget
    deposits: DepositsTab
    refunds: RefundsTab
    month_end: MonthTab
    owing_page: QWidget
    entries_page: QWidget
    schedules_page: QWidget
    owing_day: FieldSet
    owing: ListTable
    owing_total: ElidedLabel
    owing_export: QPushButton
    filters: FieldSet
    entries_total: ElidedLabel
    entries: ListTable
    columns_button: QPushButton
    entries_export: QPushButton
    schedules: LineList
    lines: LineList
    differing: LineList
    new_button: QPushButton
    copy_button: QPushButton
    edit_button: QPushButton
    remove_button: QPushButton
    print_button: QPushButton

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "ledger", LedgerScreen)
        self.owing_day.add("on", _AS_OF, desk)
        self.owing_day.changed.connect(self.refresh)
        for button in (self.owing_export, self.entries_export):
            button.clicked.connect(self.export)
        self.tabs.currentChanged.connect(self.refresh)
        for name, spec in _FILTERS.items():
            self.filters.add(name, spec, desk, beside=name != "search")
        self.filters.changed.connect(self.refresh)
        self.columns_button.setMenu(self.entries.columns_menu)
        for wanted in (self.deposits.case_wanted, self.refunds.case_wanted):
            wanted.connect(self.case_wanted)
        self.differing.opened.connect(self.case_wanted.emit)
        self.owing.opened.connect(self.case_wanted)
        self.entries.opened.connect(lambda n: self.case_wanted.emit(reports.case_of_entry(desk, n)))
        self.schedules.picked.connect(self._show_schedule)
        self.new_button.clicked.connect(
            lambda: self._edit_schedule(FeeSchedule(since=desk.today, resolution=""))
        )
        self.copy_button.clicked.connect(self._copy)
        self.edit_button.clicked.connect(lambda: self._edit_schedule(self.schedules.value))
        self.print_button.clicked.connect(self._print)
        self.remove_button.clicked.connect(self._remove)
        if not desk.settings.fee_schedules:
            self.tabs.setCurrentWidget(self.schedules_page)

    def refresh(self) -> None:
        self.retitled.emit("Fees and ledger", "")
        with QSignalBlocker(self.tabs):
            for tab in (self.deposits, self.month_end):
                self.tabs.setTabVisible(self.tabs.indexOf(tab), self.desk.settings.uses("treasury"))
        page = self.tabs.currentWidget()
        if isinstance(page, DepositsTab | RefundsTab | MonthTab):
            page.show_books(self.desk)
        elif page is self.owing_page:
            self._show_owing()
        elif page is self.entries_page:
            self._show_entries()
        else:
            self._show_schedules()

    def export(self) -> None:
        page = self.tabs.currentWidget()
        if isinstance(page, DepositsTab | MonthTab):
            page.export()
        elif page is self.owing_page:
            files.export_table(self, f"Receivables {self._owing_day}", self.owing.as_shown())
        elif page is self.entries_page:
            files.export_table(self, f"Ledger {self.desk.today}", self.entries.as_shown())

    @property
    def _owing_day(self) -> date:
        return self.owing_day.read()[0].get("on") or self.desk.today

    def _show_owing(self) -> None:
        day = self._owing_day
        listing = reports.receivables(self.desk, day)
        self.retitled.emit("Fees and ledger", f"As of {formatting.long_date(day)}")
        self.owing.show_listing(listing, "Nobody owed anything that day.", keep_place=True)
        totals = (
            f"{name}: {formatting.dollars(amount)}" for name, amount in listing.totals().items()
        )
        *ages, total = totals
        credit = reports.credits_held(self.desk, day)
        held = [f"Credits held for others: {formatting.dollars(credit)}"] if credit else []
        self.owing_total.show_text(total, "   ".join(ages + held))

    def _show_entries(self) -> None:
        filters = {name: value for name, value in self.filters.read()[0].items() if value}
        listing = reports.entries(self.desk, **filters)
        empty = (
            "No entry matches." if filters else "Charges, payments and sureties are listed here."
        )
        self.entries.show_listing(listing, empty, keep_place=not filters)
        cash = formatting.dollars(listing.totals()["Cash in or out"])
        self.entries_total.show_text(
            f"Cash in, less cash out: {cash}", f"{self.entries.total:,} in the list"
        )

    def _show_schedules(self) -> None:
        all_schedules = self.desk.settings.fee_schedules
        today = self.desk.today
        lines = []
        for each in sorted(all_schedules, key=lambda each: (each.since, each.id), reverse=True):
            if each != schedule_on(all_schedules, max(each.since, today)):
                state, tone = "Superseded", Tone.NEUTRAL
            elif each.since > today:
                state, tone = "Upcoming", Tone.INFO
            else:
                state, tone = "In force", Tone.GOOD
            detail = f"From {formatting.full_date(each.since)}"
            lines.append(Line(each.resolution, state, detail, tone=tone, value=each))
        self.schedules.show_lines(lines, _NO_SCHEDULE, pick=True)

    def _show_schedule(self, schedule: FeeSchedule | None) -> None:
        is_used = bool(schedule and schedules.is_used(self.desk, schedule))
        note = (
            [heading("Fees have been charged under this schedule. Copy it to make changes")]
            if is_used
            else []
        )
        self.lines.show_lines([*note, *lines_of(schedule.lines if schedule else ())])
        found = fee_differences.under(self.desk, schedule) if schedule else []
        cases = [Line(case.title, detail=str(each), value=case.id) for case, each in found]
        self.differing.show_lines([heading("Charged before this schedule was entered"), *cases])
        self.differing.setVisible(bool(cases))
        for button in (self.copy_button, self.print_button):
            button.setEnabled(bool(schedule))
        for button in (self.edit_button, self.remove_button):
            button.setEnabled(bool(schedule) and not is_used)

    def _print(self) -> None:
        from erosiondesk.gui.printing.printers import PdfDialog

        printout = fee_schedule_printout(self.desk.settings, self.schedules.value)
        PdfDialog(self, printout.title, pdf(self.desk.settings, printout)).open()

    def _copy(self) -> None:
        since = date(self.desk.today.year + 1, 1, 1)
        self._edit_schedule(
            FeeSchedule(since=since, resolution="", lines=self.schedules.value.lines)
        )

    def _edit_schedule(self, start: FeeSchedule) -> None:
        form = FeeScheduleForm(self, self.desk, start)
        form.accepted.connect(self._show_latest_schedule)
        form.start()

    def _show_latest_schedule(self) -> None:
        """Select the schedule that was just saved, so that any cases it affects are in view."""
        latest = self.desk.settings.fee_schedules[-1]
        self._show_schedules()
        self.schedules.pick([line.value for line in self.schedules.lines].index(latest))

    def _remove(self) -> None:
        settings = self.desk.settings
        schedule = self.schedules.value
        question = f"Remove {schedule.citation}? Nothing has been charged under it."
        messages.ask(
            self,
            question,
            "Remove it",
            "Keep it",
            lambda: schedules.remove(self.desk, settings, schedule),
        )
