"""The Today screen."""

from collections.abc import Iterator
from datetime import datetime
from enum import Enum, auto
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QPushButton

from erosiondesk import formatting
from erosiondesk.gui.agenda.export import export_items
from erosiondesk.gui.agenda.item_panel import ItemPanel
from erosiondesk.gui.agenda.lines import item_line
from erosiondesk.gui.agenda.weather_watch import WeatherWatch
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.routes import (
    CalendarView,
    Command,
    ScreenId,
    ToCalendar,
    ToPermits,
    ToRain,
    ToRecordsRequests,
)
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.first_paint import after_first_paint
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.gui.widgets.tile import Tile
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import IN_FORCE, WITH_APPLICANT, Status
from erosiondesk.municipality import worded
from erosiondesk.office.agenda import today
from erosiondesk.office.agenda.agenda import AgendaItem
from erosiondesk.office.agenda.today import TodayGroup
from erosiondesk.office.core.desk import Desk

_TILES = {
    "Awaiting our decision": (Status.UNDER_REVIEW,),
    "Waiting on the applicant": tuple(sorted(WITH_APPLICANT)),
    "Permits in force": tuple(sorted(IN_FORCE)),
}
_EMPTY = "Nothing is due. Deadlines appear here as you take applications."
_BLANK_RULES = (
    "A blank rule starts no deadline. Fill each in or turn it off under Settings, Questions."
)


class _Link(Enum):
    """The value of a line that acts as a link, instead of showing an agenda item."""

    AGENDA = auto()
    REQUESTS = auto()
    STORM = auto()
    RAIN = auto()


class TodayScreen(Screen):
    """The home screen: what the village must do, what others owe, and what is now allowed."""

    help_topic = HelpTopic.TODAY

    tiles: QHBoxLayout
    first_steps: QFrame
    fees_button: QPushButton
    import_button: QPushButton
    application_button: QPushButton
    guide_button: QPushButton
    lines: LineList
    panel: ItemPanel
    ask_button: QPushButton
    rain_button: QPushButton
    remind_button: QPushButton
    export_button: QPushButton

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "today", TodayScreen)
        self._tiles = {statuses: Tile(caption) for caption, statuses in _TILES.items()}
        for statuses, tile in self._tiles.items():
            self.tiles.addWidget(tile, 1)
            tile.clicked.connect(partial(self._list_permits, statuses))
        self._surety = Tile("Surety held")
        self._surety.clicked.connect(lambda: self.go(ScreenId.SURETIES))
        self.tiles.addWidget(self._surety, 1)
        after_first_paint(self.lines.viewport(), self._start_explaining)
        self.lines.opened.connect(self._open)
        self.lines.clicked.connect(self._follow_link)
        self.panel.case_wanted.connect(self.case_wanted)
        self.fees_button.clicked.connect(lambda: self.go(ScreenId.LEDGER))
        self.import_button.clicked.connect(lambda: self.run(Command.IMPORT_RECORDS))
        self.application_button.clicked.connect(lambda: self.run(Command.NEW_APPLICATION))
        self.guide_button.clicked.connect(lambda: self.run(Command.FIRST_HOUR))
        self.ask_button.clicked.connect(lambda: self.run(Command.ASK_PERMIT))
        self.rain_button.clicked.connect(lambda: self.run(Command.RECORD_RAIN))
        self.remind_button.clicked.connect(lambda: self.run(Command.NEW_REMINDER))
        menu = QMenu(self)
        menu.addAction("This list…", self.export)
        menu.addAction("What falls due while I am away…", partial(self._away, is_back=False))
        menu.addAction("What happened while I was away…", partial(self._away, is_back=True))
        self.export_button.setMenu(menu)
        self.setFocusProxy(self.lines)
        self._weather = WeatherWatch(self, desk)
        self._weather.changed.connect(lambda: self.refresh() if self.isVisible() else None)

    def refresh(self) -> None:
        now = self.desk.now
        self.retitled.emit("Today", formatting.long_date(now))
        counted = [status for statuses in self._tiles for status in statuses]
        counts = today.status_counts(self.desk, counted)
        for statuses, tile in self._tiles.items():
            tile.show_figure(f"{sum(counts[status] for status in statuses):,}")
        self._surety.show_figure(
            formatting.dollars(today.surety_held(self.desk)).removesuffix(".00")
        )
        self._work = work = today.today(self.desk)
        self._weather.ask_if_due()
        blank = sum(rule.blank for rule in self.desk.rules.pack.rules)
        unset = f"{formatting.counted(blank, 'rule')} of the ordinance still to fill in"
        sections = {
            "Set-up is not finished": [Line(unset, detail=_BLANK_RULES, tone=Tone.WARNING)]
            * bool(blank),
            worded("For the village to do"): [
                *self._lines(work.village, now),
                *self._requests(now),
            ],
            "Weather": [*self._weather.lines(_Link.STORM, _Link.RAIN)],
            "Waiting on others": [
                *self._lines(work.others, now),
                *self._routine(work.routine, now),
            ],
            "Now allowed": [*self._lines(work.allowed, now)],
        }
        lines = sectioned(sections)
        self.lines.show_lines(lines, _EMPTY, pick=True)
        self.first_steps.setVisible(today.has_no_cases(self.desk))
        self.fees_button.setVisible(not self.desk.settings.fee_schedules)
        self._surety.setVisible(self.desk.settings.uses("sureties"))
        self.rain_button.setVisible(self.desk.settings.uses("sites"))

    def export(self) -> None:
        work = self._work
        groups = (work.village, work.others, work.routine, work.allowed)
        items = [item for group in groups for item in group.items]
        export_items(self, f"Due {self.desk.now.date()}", lambda: items)

    def _away(self, *, is_back: bool) -> None:
        from erosiondesk.gui.agenda import away

        (away.on_return if is_back else away.before_leaving)(self, self.desk)

    def _lines(self, group: TodayGroup, now: datetime) -> Iterator[Line]:
        yield from (item_line(item, self.desk, now) for item in group.items)
        if more := group.total - len(group.items):
            yield Line(f"{more:,} more are in the calendar's agenda", value=_Link.AGENDA)

    def _requests(self, now: datetime) -> Iterator[Line]:
        for requester, received_on in today.unanswered_requests(self.desk):
            since = f"Since {formatting.short_date(received_on, now.date())}"
            title = "Answer the records request" + (f" from {requester}" if requester else "")
            yield Line(title, since, trail=worded("Village"), tone=Tone.INFO, value=_Link.REQUESTS)

    def _routine(self, group: TodayGroup, now: datetime) -> Iterator[Line]:
        """The permittees' routine inspections, as one line that expands to a line per site.

        They are collapsed so that they never bury the village's own deadlines.
        """
        by_site: dict[int | None, list[AgendaItem]] = {}
        for item in group.items:
            by_site.setdefault(item.case_id, []).append(item)
        if not by_site:
            return
        sites = formatting.counted(len(by_site), "site")
        if group.total > len(group.items):
            sites += " or more"
        after_rain = any(item.clock.id == rule_ids.RAIN_INSPECTION for item in group.items)
        if after_rain:
            title = "Rain and weekly inspections not logged with us"
        else:
            title = "Inspections not logged with us"
        lines = []
        for first, *rest in by_site.values():
            line = item_line(first, self.desk, now)
            more = f"and {len(rest)} more" if rest else ""
            lines.append(replace(line, detail=formatting.dotted(line.detail, more)))
        yield Line(title, sites, tone=Tone.NEUTRAL, value="routine", folded=lines)

    def _start_explaining(self) -> None:
        """The list comes from stored rows. The panel needs the replay, so it follows the list."""
        self.lines.picked.connect(self._show_explanation)
        self._show_explanation(self.lines.value)

    def _show_explanation(self, value: object) -> None:
        self.panel.show_item(self.desk, value if isinstance(value, AgendaItem) else None)

    def _follow_link(self) -> None:
        if isinstance(self.lines.value, _Link):
            self._open(self.lines.value)

    def _open(self, value: object) -> None:
        if value is _Link.AGENDA:
            self.go(ToCalendar(CalendarView.AGENDA))
        elif value is _Link.REQUESTS:
            self.go(ToRecordsRequests())
        elif value is _Link.RAIN:
            self.go(ToRain())
        elif value is _Link.STORM:
            self._warn_of_storm()
        elif isinstance(value, AgendaItem) and value.case_id:
            self.case_wanted.emit(value.case_id)

    def _warn_of_storm(self) -> None:
        from erosiondesk.gui.printing.emailing import email
        from erosiondesk.office.letters import emailing

        if not (inches := self._weather.storm):
            return
        message, unreached = emailing.storm_warning(self.desk, inches)
        if message.recipients or unreached:
            email(
                self, self.desk, message, partial(emailing.note_sent, self.desk, message), unreached
            )
        else:
            messages.tell(self, "No site is at work, so there is no one to warn.")

    def _list_permits(self, statuses: tuple[Status, ...]) -> None:
        self.go(ToPermits(statuses=statuses))
