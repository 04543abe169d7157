"""Fetching the gauge's rain and the forecast while the window is in use, and what Today says."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.drawing import submit
from erosiondesk.gui.widgets.line_list import Line
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import READER, WeatherSettings
from erosiondesk.office.weather import rain
from erosiondesk.problems import Refused

_EVERY = timedelta(hours=3)
_TICK_MS = 600_000
#: What counts as a storm in the forecast, if the ordinance gives no amount.
_HALF_AN_INCH = Decimal("0.5")
#: After this many days, a gauge is no longer just late.
_USUAL_DELAY = 4


class WeatherWatch(QObject):
    """Asks when the office opens, when its weather settings change, and every three hours."""

    changed = Signal()

    def __init__(self, screen: QWidget, desk: Desk) -> None:
        super().__init__(screen)
        self._screen, self._desk = screen, desk
        self._asked: tuple[WeatherSettings, datetime] | None = None
        #: The inches in the last forecast, if that is enough for a storm.
        self.storm: Decimal | None = None
        self._troubles: dict[str, list[str]] = {}
        timer = QTimer(self, interval=_TICK_MS)
        timer.timeout.connect(self.ask_if_due)
        timer.start()

    def ask_if_due(self) -> None:
        desk, weather = self._desk, self._desk.settings.weather
        if self._asked and self._asked[0] == weather and desk.now < self._asked[1] + _EVERY:
            return
        self._asked, self.storm, self._troubles = (weather, desk.now), None, {}
        if weather.station and desk.settings.role_of(desk.user) != READER:
            from erosiondesk.spreadsheets import rain_feed

            days = rain_feed.first_day(desk, weather.station), desk.today
            self._ask("gauge", partial(rain_feed.fetch, weather, *days), self._save_rain)
        if weather.has_forecast:
            from erosiondesk.weather import forecast
            from erosiondesk.weather.place import parse_place

            service = weather.forecast_service or forecast.SERVICE
            now = desk.now.replace(tzinfo=desk.rules.zone)
            place = parse_place(weather.place)
            expected = partial(forecast.expected_inches, service, place, now)
            self._ask("forecast", expected, self._keep_forecast)

    def lines(self, storm_link: object, rain_link: object) -> Iterator[Line]:
        desk = self._desk
        if self.storm:
            title = f"{self.storm} in of precipitation is expected in the next two days"
            place = "E-mail the sites at work"
            yield Line(title, "Storm", place=place, tone=Tone.WARNING, value=storm_link)
        for trouble in self._troubles.get("forecast", ()):
            yield Line("There is no forecast", detail=trouble, value=rain_link)
        if not desk.settings.weather.station:
            return
        last = rain.last_day(desk)
        age = (desk.today - last).days if last else None
        troubles = self._troubles.get("gauge", [])
        needs_attention = troubles or age is None or age > _USUAL_DELAY
        yield Line(
            "There is no rain reading yet"
            if age is None
            else "The last rain reading is "
            + (f"{formatting.counted(age, 'day')} old" if age else "today's"),
            "Check" if needs_attention else "Gauge",
            "\n".join(troubles[-3:]),
            tone=Tone.WARNING if needs_attention else Tone.NEUTRAL,
            value=rain_link,
        )

    def _ask(self, what: str, request: Callable[[], Any], done: Callable[[Any], None]) -> None:
        submit(self, request, done, partial(self._note_refusal, what), may_stall=True)

    def _note_refusal(self, what: str, refusal: Refused) -> None:
        self._note(what, [str(refusal)])

    def _note(self, what: str, troubles: list[str]) -> None:
        self._troubles[what] = troubles
        self.changed.emit()

    def _save_rain(self, sheet: Any) -> None:
        from erosiondesk.spreadsheets import rain_feed

        desk = self._desk
        if not self._screen.window().isVisible():  # The office was closed in the meantime.
            return
        in_background(
            self._screen,
            "Recording rain…",
            lambda _: rain_feed.save(desk, sheet),
            lambda fetched: self._note("gauge", fetched.to_settle),
            partial(self._note_refusal, "gauge"),
            quietly=True,
        )

    def _keep_forecast(self, inches: Decimal) -> None:
        is_storm = inches >= (self._desk.rules.least_storm or _HALF_AN_INCH)
        self.storm = inches if is_storm else None
        self.changed.emit()
