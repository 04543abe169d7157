"""Choosing a public rain gauge, and turning the forecast on."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.office.config import configure
from erosiondesk.office.core.change import Progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import WeatherSettings
from erosiondesk.problems import Problem, Refused
from erosiondesk.spreadsheets import rain_feed
from erosiondesk.weather import gauges
from erosiondesk.weather.gauges import Gauge
from erosiondesk.weather.place import parse_place

_INTRO = (
    "This uses the internet. It sends only the village's location, the gauge and the days, "
    "and nothing about any case. A fetched storm starts the inspection clock, as a typed one does."
)
_SERVICES = {"gauge_service": gauges.SERVICE, "forecast_service": "The National Weather Service's"}


class GaugeForm(FormDialog):
    """Nothing is asked of any service until Find gauges or Save is pressed."""

    help_topic = HelpTopic.PUBLIC_GAUGE

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, "Public gauge and forecast", _INTRO, width=680)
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
        self.gauges.show_lines([], "Type the village's location, and press Find gauges.")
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
        if weather.station:
            _fetch_now(self._owner, desk)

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


def _fetch_now(parent: QWidget, desk: Desk) -> None:
    """Fetch at once, so that a mistyped gauge is noticed now."""

    def fetch(progress: Progress) -> rain_feed.Fetched:
        weather = desk.settings.weather
        sheet = rain_feed.fetch(weather, rain_feed.first_day(desk, weather.station), desk.today)
        progress(1, 1)
        return rain_feed.save(desk, sheet)

    def tell(fetched: rain_feed.Fetched) -> None:
        added = f"{formatting.counted(len(fetched.result.added), 'day')} added."
        messages.tell(parent, "\n".join([added, *fetched.to_settle[-10:]]))

    in_background(parent, "Fetching the rain…", fetch, tell)
