"""The calendar: month, week and agenda."""

from datetime import date, datetime, timedelta
from functools import partial
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QStackedWidget

from erosiondesk import formatting
from erosiondesk.gui.agenda.count_calendar import week_start
from erosiondesk.gui.agenda.day_grid import Day, DayGrid
from erosiondesk.gui.agenda.explanation_dialog import ExplanationDialog
from erosiondesk.gui.agenda.export import export_items
from erosiondesk.gui.agenda.item_panel import ItemPanel
from erosiondesk.gui.agenda.lines import item_line
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.routes import CalendarView, Route, ToCalendar
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.files import save_as
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.law.calendar.counting import DAY, days_between
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.municipality import worded
from erosiondesk.office.agenda import agenda
from erosiondesk.office.agenda.agenda import AgendaFilter, AgendaItem
from erosiondesk.office.core.desk import Desk
from erosiondesk.reports import due
from erosiondesk.reports.output import printout

_AGENDA_DAYS = 42
_MAX_IN_AGENDA = 300
_MAX_IN_A_DAY = 10
_MAX_PRINTED = 1000


class CalendarScreen(Screen):
    """The screen that shows deadlines as a month grid, a week grid or an agenda list."""

    help_topic = HelpTopic.CALENDAR

    previous_button: QPushButton
    next_button: QPushButton
    today_button: QPushButton
    month_button: QPushButton
    week_button: QPushButton
    agenda_button: QPushButton
    export_button: QPushButton
    kind: Choice
    owner: Choice
    finished: QCheckBox
    views: QStackedWidget
    grid: DayGrid
    lines: LineList
    panel: ItemPanel

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "calendar", CalendarScreen)
        #: None follows today, even overnight.
        self._turned_to: date | None = None
        self._buttons = {
            CalendarView.MONTH: self.month_button,
            CalendarView.WEEK: self.week_button,
            CalendarView.AGENDA: self.agenda_button,
        }
        self.owner.offer(
            [
                (None, "Owed by anyone"),
                ("village", worded("By the village")),
                ("others", "By others"),
            ]
        )
        for button in self._buttons.values():
            button.clicked.connect(self.refresh)
        for changed in (self.kind.changed, self.owner.changed, self.finished.toggled):
            changed.connect(self.refresh)
        self.previous_button.clicked.connect(partial(self._change_period, -1))
        self.next_button.clicked.connect(partial(self._change_period, 1))
        self.today_button.clicked.connect(lambda: self._go_to(desk.today))
        menu = QMenu(self)
        menu.addAction("Print…", self._print)
        menu.addAction("As a spreadsheet…", self.export)
        menu.addAction("Every open deadline, for Outlook…", self._export_for_outlook)
        self.export_button.setMenu(menu)
        self.grid.opened.connect(self._open)
        self.grid.explanation_wanted.connect(self._show_explanation)
        self.grid.day_wanted.connect(self._list_day)
        self.lines.picked.connect(lambda item: self.panel.show_item(desk, item))
        self.lines.opened.connect(self._open)
        self.panel.case_wanted.connect(self.case_wanted)

    @property
    def view(self) -> CalendarView:
        return next(name for name, button in self._buttons.items() if button.isChecked())

    @property
    def _day(self) -> date:
        return self._turned_to or self.desk.today

    def follow_route(self, route: Route) -> None:
        assert isinstance(route, ToCalendar)
        self._buttons[route.view].setChecked(True)
        self._turned_to = None

    def refresh(self) -> None:
        clocks = agenda.clocks(self.desk.rules)
        self.kind.offer([(None, "Every kind"), *((name, c.title) for name, c in clocks.items())])
        first, last = self._period()
        if self.view is CalendarView.MONTH:
            self.retitled.emit("Calendar", f"{formatting.MONTHS[first.month - 1]} {first.year}")
        else:
            self.retitled.emit(
                "Calendar", f"{formatting.short_date(first, last)} to {formatting.short_date(last)}"
            )
        self.views.setCurrentIndex(self.view is CalendarView.AGENDA)
        if self.view is CalendarView.AGENDA:
            self._show_agenda(self.desk.now)
        else:
            self._show_grid(self.desk.now)

    def export(self) -> None:
        items = partial(agenda.items, self.desk, self._filter(), self.desk.today)
        export_items(self, f"Calendar {self._period()[0]}", items)

    def _print(self) -> None:
        from erosiondesk.gui.printing.printers import PdfDialog

        desk = self.desk
        agenda_filter = self._filter()
        title = f"Deadlines, {formatting.period(*self._period())}"
        items = agenda.items(desk, agenda_filter, desk.today, _MAX_PRINTED)
        if self.view is CalendarView.AGENDA:
            printouts = [due.agenda_printout(desk, items, title)]
        else:
            printouts = due.month_printout(
                desk, items, list(days_between(agenda_filter.first, agenda_filter.last)), title
            )
        warning = ""
        if len(items) == _MAX_PRINTED:
            warning = f"Only the first {_MAX_PRINTED:,} are here. Narrow the filters."
        PdfDialog(self, title, printout.pdf(desk.settings, *printouts), warning).open()

    def _export_for_outlook(self) -> None:
        desk = self.desk
        clocks = agenda.clocks(desk.rules)
        agenda_filter = AgendaFilter(
            [name for name in self._filter().rules or () if clocks[name].is_dated]
        )

        def write(path: Path, progress: object) -> None:
            due.write_calendar(
                desk, agenda.items(desk, agenda_filter, desk.today), desk.today, path
            )

        save_as(self, "Erosion control deadlines", "Calendar file (*.ics)", write)

    def _period(self) -> tuple[date, date]:
        """The first and last day of the month, week or agenda being shown."""
        if self.view is CalendarView.MONTH:
            first = self._day.replace(day=1)
            return first, (first + 31 * DAY).replace(day=1) - DAY
        if self.view is CalendarView.WEEK:
            return week_start(self._day), week_start(self._day) + 6 * DAY
        return self._day, self._day + timedelta(_AGENDA_DAYS - 1)

    def _filter(self) -> AgendaFilter:
        kind = self.kind.value()
        owner = self.owner.value()
        rules = [
            name
            for name, clock in agenda.clocks(self.desk.rules).items()
            if kind in (None, name)
            and owner in (None, "village" if clock.owed_by == "village" else "others")
        ]
        first, last = self._period()
        if self.view is not CalendarView.AGENDA:
            first, last = week_start(first), week_start(last) + 6 * DAY
        elif first == self.desk.today and not self.finished.isChecked():
            first = date.min  # Overdue items go at the top of today's agenda.
        return AgendaFilter(rules, first, last, finished_too=self.finished.isChecked())

    def _show_grid(self, now: datetime) -> None:
        agenda_filter = self._filter()
        first, last = self._period()
        calendar = self.desk.rules.calendar
        by_day = agenda.grouped(self.desk, agenda_filter, now.date(), "day", _MAX_IN_A_DAY)
        days = []
        for day in days_between(agenda_filter.first, agenda_filter.last):
            items, total = by_day.get(day, ([], 0))
            closure = calendar.holiday(day) or calendar.unplanned_closure(day) or ""
            is_closed = bool(closure or calendar.why_not_business_day(day))
            lines = [self._cell_line(item, now) for item in items]
            days.append(
                Day(day, lines, total, is_closed, closure, day == now.date(), first <= day <= last)
            )
        self.grid.show_days(days)

    def _cell_line(self, item: AgendaItem, now: datetime) -> Line:
        line = item_line(item, self.desk, now)
        title = item.title
        tone = line.tone
        if item.outcome:
            tone = Tone.NEUTRAL
        elif item.is_overdue(now):
            title = f"{line.lead}: {formatting.lower_first(title)}"
        elif item.clock.id == rule_ids.DEEMED_APPROVAL:
            tone = Tone.DANGER
        elif tone is Tone.NEUTRAL and item.clock.owed_by == "village":
            tone = Tone.INFO
        return replace(line, title=title, tone=tone, struck=bool(item.outcome))

    def _show_agenda(self, now: datetime) -> None:
        items = agenda.items(self.desk, self._filter(), now.date(), _MAX_IN_AGENDA)
        lines = []
        for day, day_items in groupby(items, key=lambda item: item.day):
            lines.append(heading(formatting.full_date(day)))
            lines += [item_line(item, self.desk, now) for item in day_items]
        if len(items) == _MAX_IN_AGENDA:
            lines.append(
                Line(
                    "More deadlines match than can be shown. "
                    "Narrow the filters, or export the full list."
                )
            )
        self.lines.show_lines(lines, "Nothing is due in these six weeks.", pick=True)

    def _change_period(self, direction: int) -> None:
        first, last = self._period()
        if self.view is CalendarView.AGENDA:
            self._go_to(first + timedelta(direction * _AGENDA_DAYS))
        else:
            self._go_to(last + DAY if direction > 0 else first - DAY)

    def _go_to(self, day: date) -> None:
        self._turned_to = None if day == self.desk.today else day
        self.refresh()

    def _list_day(self, day: date) -> None:
        """Switch to the agenda, and select that day's first item."""
        self.agenda_button.setChecked(True)
        self._go_to(day)
        rows = (
            n for n, line in enumerate(self.lines.lines) if line.value and line.value.day == day
        )
        self.lines.pick(next(rows, 1))
        self.lines.setFocus()

    def _open(self, item: AgendaItem) -> None:
        if item.case_id:
            self.case_wanted.emit(item.case_id)
        else:
            self._show_explanation(item)

    def _show_explanation(self, item: AgendaItem) -> None:
        dialog = ExplanationDialog(self, self.desk, item, on_its_case=False)
        dialog.panel.case_wanted.connect(self.case_wanted)
        dialog.open()
