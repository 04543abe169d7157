"""Choosing a public rain gauge, and turning the forecast on."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.geo.place import parse_place
from erosiondesk.gui.agenda.weather_watch import watch_of
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.municipality import worded
from erosiondesk.office.config import configure
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import WeatherSettings
from erosiondesk.problems import Problem, Refused
from erosiondesk.weather import gauges
from erosiondesk.weather.gauges import Gauge

_INTRO = (
    "This uses the internet. It sends only the village's location, the gauge and the days, "
    "and nothing about any case. A fetched storm starts the inspection clock, as a typed one does."
)
_SERVICES = {"gauge_service": gauges.SERVICE, "forecast_service": "The National Weather Service's"}


class GaugeForm(FormDialog):
    """Nothing is asked of any service until Find gauges or Save is pressed."""

    help_topic = HelpTopic.PUBLIC_GAUGE

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, "Public gauge and forecast", worded(_INTRO), width=680)
        self._desk, self._owner = desk, parent
        specs = specs_of(WeatherSettings)
        self.fields = self.add_fields()
        self.fields.add("place", specs["place"])
        for name in ("station", "since", "read_at"):
            self.fields.add(name, specs[name], desk, beside=name != "station")
        self.fields.add("has_forecast", specs["has_forecast"])
        for name, hint in _SERVICES.items():
            self.fields.add(name, replace(specs[name], hint=hint), beside=name != "gauge_service")
        weather = desk.settings.weather
        self.fields.fill(replace(weather, since=weather.since or desk.today))
        self.gauges = LineList()
        self.gauges.setAccessibleName("Gauges nearby")
        self.gauges.setMinimumHeight(120)
        self.gauges.show_lines([], worded("Type the village's location, and press Find gauges."))
        self.gauges.picked.connect(self._choose)
        self.body.addWidget(self.gauges, 1)
        self.add_secondary_button("Find gauges", lambda: self.attempt(self._find))

    def save(self) -> None:
        desk, weather = self._desk, WeatherSettings(**self.fields.values())
        if weather.place or weather.has_forecast:
            parse_place(weather.place)
        if weather.since and weather.since > desk.today:
            raise Refused(Problem("That is in the future.", "since"))
        configure.save(desk, replace(desk.settings, weather=weather))
        self.accept()
        # Asking at once shows whether the gauge was mistyped.
        watch_of(self._owner).ask_now(partial(messages.tell, self._owner))

    def _find(self) -> None:
        values = self.fields.values()
        service = values["gauge_service"] or gauges.SERVICE
        find = partial(gauges.near, service, parse_place(values["place"]), self._desk.today)
        self.work("Looking for gauges…", lambda _: find(), self._show)

    def _show(self, found: list[Gauge]) -> None:
        lines = [
            Line(
                each.name or each.id,
                detail=formatting.dotted(each.id, "Read by a volunteer" if each.read_at else ""),
                trail=f"{each.miles:.1f} mi",
                value=each,
            )
            for each in found
        ]
        self.gauges.show_lines(lines, "No gauge near there has reported in the last month.")

    def _choose(self, gauge: Gauge | None) -> None:
        if gauge:
            self.fields.fill({"station": gauge.id, "read_at": gauge.read_at})
