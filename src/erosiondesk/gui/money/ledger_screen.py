"""The "Fees and ledger" screen."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby

from PySide6.QtWidgets import QPushButton, QTabWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.money.schedule_form import FeeScheduleForm, lines_of
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import ElidedLabel
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.law.money.fees import FeeSchedule, schedule_on
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money import reports, schedules
from erosiondesk.office.money.payments import METHODS
from erosiondesk.office.money.reports import DepositLine
from erosiondesk.reports.deposit import deposit_table
from erosiondesk.reports.letters import fee_schedule_printout
from erosiondesk.reports.output.printout import pdf

_DEPOSIT, _OWING, _ENTRIES, _SCHEDULES = range(4)
_RECEIPTS_OF = FieldSpec("Receipts of", FieldType.DATE, "The latest day")
_AS_OF = FieldSpec("As of", FieldType.DATE, "Today")
_FILTERS = {
    "search": FieldSpec("Find", hint="Permit, account, check, name"),
    "first": FieldSpec("From", FieldType.DATE, "The start"),
    "last": FieldSpec("To", FieldType.DATE, "Today"),
}
_NO_SCHEDULE = "No fee is set. Press New… and enter the schedule that the board adopted."


class LedgerScreen(Screen):
    """The treasurer's screen: the day's deposit, who owes what, the ledger and fee schedules."""

    help_topic = HelpTopic.MONEY

    tabs: QTabWidget
    deposit_day: FieldSet
    deposit: LineList
    tender: LineList
    deposit_export: QPushButton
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
    new_button: QPushButton
    copy_button: QPushButton
    edit_button: QPushButton
    remove_button: QPushButton
    print_button: QPushButton

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "ledger", LedgerScreen)
        for fields, spec in ((self.deposit_day, _RECEIPTS_OF), (self.owing_day, _AS_OF)):
            fields.add("on", spec, desk)
            fields.changed.connect(self.refresh)
        for button in (self.deposit_export, self.owing_export, self.entries_export):
            button.clicked.connect(self.export)
        self.tabs.currentChanged.connect(self.refresh)
        for name, spec in _FILTERS.items():
            self.filters.add(name, spec, desk, beside=name != "search")
        self.filters.changed.connect(self.refresh)
        self.columns_button.setMenu(self.entries.columns_menu)
        self.deposit.opened.connect(self.case_wanted.emit)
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
            self.tabs.setCurrentIndex(_SCHEDULES)

    def refresh(self) -> None:
        self.retitled.emit("Fees and ledger", "")
        show_tab = {
            _DEPOSIT: self._show_deposit,
            _OWING: self._show_owing,
            _ENTRIES: self._show_entries,
            _SCHEDULES: self._show_schedules,
        }[self.tabs.currentIndex()]
        show_tab()

    def export(self) -> None:
        tab = self.tabs.currentIndex()
        if tab == _DEPOSIT:
            day = self._day(self.deposit_day)
            files.export_table(
                self, f"Deposit {day}", lambda: deposit_table(reports.deposit(self.desk, day), day)
            )
        elif tab == _OWING:
            files.export_table(
                self, f"Receivables {self._day(self.owing_day)}", self.owing.as_shown()
            )
        elif tab == _ENTRIES:
            files.export_table(self, f"Ledger {self.desk.today}", self.entries.as_shown())

    def _day(self, fields: FieldSet) -> date:
        """The date typed in `fields`. If blank: the last deposit day for a deposit, else today."""
        typed: date | None = fields.read()[0].get("on")
        latest = reports.last_deposit_day(self.desk) if fields is self.deposit_day else None
        return typed or latest or self.desk.today

    def _show_deposit(self) -> None:
        day = self._day(self.deposit_day)
        deposit_lines = reports.deposit(self.desk, day)
        self.retitled.emit("Fees and ledger", formatting.long_date(day))
        self.deposit.show_lines([*_by_account(deposit_lines)], "There are no receipts that day.")
        self.tender.show_lines([*_by_tender(deposit_lines)])

    def _show_owing(self) -> None:
        day = self._day(self.owing_day)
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
        FeeScheduleForm(self, self.desk, start).start()

    def _remove(self) -> None:
        settings = self.desk.settings
        schedule = self.schedules.value
        question = f"Remove {schedule.citation}? Nothing has been charged under it."
        messages.ask(
            self,
            question,
            "Remove it",
            "Save",
            lambda: schedules.remove(self.desk, settings, schedule),
        )


def _by_account(deposit_lines: Sequence[DepositLine]) -> Iterator[Line]:
    """The deposit's lines under a subtotal for each account, then any returned checks."""

    def line(each: DepositLine) -> Line:
        what = formatting.dotted(
            "Voided" if each.is_voiding and not each.bounced else "", each.payer
        )
        detail = formatting.dotted(
            each.number, each.description, f"{METHODS[each.method]} {each.check_number}"
        )
        return Line(
            what, each.receipt, detail, trail=formatting.dollars(each.amount), value=each.case_id
        )

    for account, grouped in groupby(
        (each for each in deposit_lines if not each.bounced), key=lambda x: x.account
    ):
        lines = list(grouped)
        name = f"Account {account}" if account else "No account code"
        yield Line(name, trail=formatting.dollars(reports.total(lines)), strong=True)
        yield from map(line, lines)
    if returned := [each for each in deposit_lines if each.bounced]:
        yield heading("Returned by the bank: not part of the deposit")
        yield from map(line, returned)


def _by_tender(deposit_lines: Sequence[DepositLine]) -> Iterator[Line]:
    """The lines for the bank's deposit slip: each check once, then the cash and the total."""
    receipts: dict[str, list[DepositLine]] = {}
    for each in sorted(deposit_lines, key=lambda each: each.receipt):
        if each.method != "cash":
            receipts.setdefault(each.receipt, []).append(each)
    for lines in receipts.values():
        if amount := reports.total(lines):
            tender = f"{METHODS[lines[0].method]} {lines[0].check_number}"
            yield Line(tender, detail=lines[0].payer, trail=formatting.dollars(amount))
    yield Line(
        "Cash",
        trail=formatting.dollars(reports.total(x for x in deposit_lines if x.method == "cash")),
    )
    yield Line("Total", trail=formatting.dollars(reports.total(deposit_lines)), strong=True)
