"""The "Sites and rain" screen."""

from datetime import date, timedelta
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QTabWidget, QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.routes import CaseTab, Command, Route, ToCase, ToRain
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.sites import rain_forms
from erosiondesk.gui.sites.strip import LEGEND, with_strip
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.gradual import Gradually
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.law import events as ev
from erosiondesk.law.explain.site_log import log_marks
from erosiondesk.law.replay.bmps import bmps_of
from erosiondesk.office.cases import sites
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column
from erosiondesk.office.core.records import Case
from erosiondesk.office.weather import rain
from erosiondesk.reports.output.table import Table

if TYPE_CHECKING:
    from erosiondesk.gui.mapping.map_tab import MapTab
    from erosiondesk.gui.sites.rain_chart import RainChart

_RECENT_DAYS = 90
_RAIN_COLUMNS = (
    Column("Date", FieldType.DATE),
    Column("Inches", FieldType.NUMBER),
    Column("Trace"),
    Column("Runoff"),
    Column("Source"),
    Column("Snow"),
)
_SITE_COLUMNS = (
    Column("Site", width=30),
    Column("State"),
    Column("Standing", FieldType.LONG_TEXT, 70),
)


class SitesScreen(Screen):
    """The screen that lists the sites where work is under way, and the village's rain."""

    help_topic = HelpTopic.SITES

    tabs: QTabWidget
    legend: QLabel
    sites: LineList
    round_button: QPushButton
    log_button: QPushButton
    visit_button: QPushButton
    period: Choice
    gauge_button: QPushButton
    import_button: QPushButton
    export_button: QPushButton
    record_button: QPushButton
    chart_box: QVBoxLayout
    days: LineList
    correct_button: QPushButton

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "sites", SitesScreen)
        self.legend.setText(LEGEND)
        self._site_lines = Gradually(self, self._show_sites)
        self._map_page = QWidget()
        QVBoxLayout(self._map_page).setContentsMargins(0, 0, 0, 0)
        self.tabs.addTab(self._map_page, "Map")
        menu = QMenu(self)
        menu.addAction("Plan a round…", self._plan_a_round)
        menu.addAction("Write it up from a folder of photos…", self._write_up_a_round)
        self.round_button.setMenu(menu)
        self.tabs.currentChanged.connect(self.refresh)
        self.period.changed.connect(self.refresh)
        self.sites.opened.connect(lambda case_id: self.go(ToCase(case_id, CaseTab.SITE)))
        self.visit_button.clicked.connect(partial(self._record, ev.VillageInspection))
        self.log_button.clicked.connect(partial(self._record, ev.SelfInspection))
        self.record_button.clicked.connect(lambda: self.run(Command.RECORD_RAIN))
        self.import_button.clicked.connect(lambda: self.run(Command.IMPORT_RAIN))
        self.gauge_button.clicked.connect(self._choose_gauge)
        self.export_button.clicked.connect(self.export)
        self.correct_button.clicked.connect(lambda: rain_forms.record(self, desk, self.days.value))
        self.days.opened.connect(self.correct_button.click)
        self.days.picked.connect(lambda reading: self.correct_button.setEnabled(bool(reading)))
        self.setFocusProxy(self.sites)

    @cached_property
    def chart(self) -> "RainChart":
        from erosiondesk.gui.sites.rain_chart import RainChart

        chart = RainChart()
        self.chart_box.addWidget(chart.widget)
        return chart

    @cached_property
    def map_tab(self) -> "MapTab":
        from erosiondesk.gui.mapping.map_tab import MapTab

        tab, layout = MapTab(self), self._map_page.layout()
        assert layout
        layout.addWidget(tab)
        return tab

    def follow_route(self, route: Route) -> None:
        if isinstance(route, ToRain):
            self.tabs.setCurrentIndex(1)

    def refresh(self) -> None:
        self._site_lines.stop()
        if self.tabs.currentWidget() is self._map_page:
            self.map_tab.refresh()
            return
        if self.tabs.currentIndex():
            self._show_rain()
            return
        self._site_lines.start(map(self._site_line, sites.active_sites(self.desk)))

    def leave(self) -> None:
        self._site_lines.stop()

    def _show_sites(self, lines: list[Line], is_all: bool) -> None:
        newest = "The newest " if len(lines) >= sites.MAX_SITES else ""
        count = f"{newest}{formatting.counted(len(lines), 'site')} at work"
        self.retitled.emit("Sites and rain", count if is_all else "")
        self.sites.show_lines(
            lines, "A site is listed here from the day its work starts.", pick=True
        )
        for button in (self.visit_button, self.log_button):
            button.setEnabled(bool(lines))

    def export(self) -> None:
        if self.tabs.currentWidget() is self._map_page:
            self.map_tab.export()
            return
        if self.tabs.currentIndex():
            days = [
                (
                    r.on,
                    r.inches,
                    "Yes" if r.trace else "",
                    "Yes" if r.runoff else "No",
                    r.source,
                    "Yes" if r.is_snow else "",
                )
                for r in self._readings
            ]
            table = Table("Rain", _RAIN_COLUMNS, days)
        else:
            self._site_lines.finish()
            table = Table(
                "Sites", _SITE_COLUMNS, [(x.title, x.lead, x.detail) for x in self.sites.lines]
            )
        files.export_table(self, table.title, lambda: table)

    def _site_line(self, case: Case) -> Line:
        state = sites.work_state(case) or ""
        today = self.desk.today
        visits = [event.on for event in case.events if isinstance(event, ev.VillageInspection)]
        open_findings = sum(bool(bmp.open_finding) for bmp in bmps_of(case.events))
        detail = formatting.dotted(
            formatting.counted(open_findings, "open finding") if open_findings else "",
            f"Last visited {formatting.short_date(max(visits), today)}"
            if visits
            else "Not visited yet",
        )
        tone = Tone.GOOD if state == "Active" else Tone.NEUTRAL
        line = Line(
            case.title,
            state,
            detail,
            trail=case.name_of("contractor"),
            tone=tone,
            strong=bool(open_findings),
            value=case.id,
        )
        return with_strip(line, log_marks(case.assessment, self.desk.now))

    def _show_rain(self) -> None:
        today = self.desk.today
        all_readings = rain.daily_rain(self.desk)
        years = sorted({reading.on.year for reading in all_readings}, reverse=True)
        self.period.offer(
            [(None, f"The last {_RECENT_DAYS} days"), *((year, str(year)) for year in years)]
        )
        year = self.period.value()
        if year:
            first = date(year, 1, 1)
            last = min(date(year, 12, 31), today)
        else:
            first = today - timedelta(_RECENT_DAYS - 1)
            last = today
        self._readings = [reading for reading in all_readings if first <= reading.on <= last]
        missing = (last - first).days + 1 - len(self._readings)
        self.retitled.emit(
            "Sites and rain",
            f"{formatting.counted(missing, 'day')} with no reading" if missing else "",
        )
        self.chart.show(self._readings, first, last, self.desk.rules.least_storm)
        lines = [rain_forms.reading_line(self.desk, r) for r in reversed(self._readings)]
        self.days.show_lines(lines, "No rain is on record for this period.")

    def _record(self, kind: type[ev.Event]) -> None:
        record_event(self.desk, self.sites.value, kind, self)

    def _choose_gauge(self) -> None:
        from erosiondesk.gui.sites.gauge_form import GaugeForm

        GaugeForm(self, self.desk).start()

    def _plan_a_round(self) -> None:
        from erosiondesk.gui.mapping import round_forms

        round_forms.plan(self, self.desk)

    def _write_up_a_round(self) -> None:
        from erosiondesk.gui.mapping import round_forms

        round_forms.write_up(self, self.desk, files.choose_folder(self, "The round's photos"))
