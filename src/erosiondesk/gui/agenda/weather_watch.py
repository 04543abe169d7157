"""Fetching the gauge's rain and the forecast while the window is in use, and what Today says."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.line_list import Line
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import READER, WeatherSettings
from erosiondesk.office.weather import rain
from erosiondesk.problems import Refused

if TYPE_CHECKING:
    from erosiondesk.spreadsheets.files.sheets import Sheet

_EVERY = timedelta(hours=3)
_TICK_MS = 600_000
#: What counts as a storm in the forecast, if the ordinance gives no amount.
_HALF_AN_INCH = Decimal("0.5")
#: After this many days, a gauge is no longer just late.
_USUAL_DELAY = 4
_MAX_LISTED = 5
_HOW_TO_SETTLE = "Record or correct that day. To keep your own amount, change its source."


class WeatherWatch(QObject):
    """Asks when the office opens, when its weather settings change, and every three hours."""

    changed = Signal()

    def __init__(self, screen: QWidget, desk: Desk) -> None:
        super().__init__(screen)
        self._screen, self._desk = screen, desk
        self._asked: tuple[WeatherSettings, datetime] | None = None
        #: The inches in the last forecast, if that is enough for a storm.
        self.storm: Decimal | None = None
        self._troubles: dict[str, str] = {}
        self._fetched: Sheet | None = None
        timer = QTimer(self, interval=_TICK_MS)
        timer.timeout.connect(self.ask_if_due)
        timer.start()

    def ask_if_due(self) -> None:
        desk, weather = self._desk, self._desk.settings.weather
        if not self._asked or self._asked[0] != weather or desk.now >= self._asked[1] + _EVERY:
            self.ask_now()

    def ask_now(self, tell: Callable[[str], object] = lambda outcome: None) -> None:
        """`tell` gets a sentence on what came of asking the gauge."""
        desk, weather = self._desk, self._desk.settings.weather
        self._asked, self.storm, self._troubles = (weather, desk.now), None, {}
        self._fetched = self._fetched if weather.station else None
        if weather.station and desk.settings.role_of(desk.user) != READER:
            from erosiondesk.gui.widgets.side_work import submit
            from erosiondesk.spreadsheets import rain_feed

            days = rain_feed.first_day(desk, weather.station), desk.today
            fetch = partial(rain_feed.fetch, weather, *days)
            refused = partial(self._note, "gauge", tell)
            submit(self, fetch, partial(self._save_rain, tell), refused, may_stall=True)
        if weather.has_forecast:
            from erosiondesk.geo.place import parse_place
            from erosiondesk.gui.widgets.side_work import submit
            from erosiondesk.weather import forecast

            service = weather.forecast_service or forecast.SERVICE
            now = desk.now.replace(tzinfo=desk.rules.zone)
            place = parse_place(weather.place)
            expected = partial(forecast.expected_inches, service, place, now)
            refused = partial(self._note, "forecast", str)
            submit(self, expected, self._keep_forecast, refused, may_stall=True)

    def to_settle(self) -> list[str]:
        """What the last fetch left for a person to decide, as the rain record stands now."""
        if not self._fetched:
            return []
        from erosiondesk.spreadsheets import rain_feed

        return rain_feed.to_settle(self._desk, self._fetched)[-_MAX_LISTED:]

    def lines(self, storm_link: object, rain_link: object) -> Iterator[Line]:
        desk = self._desk
        if self.storm:
            title = f"{self.storm} in of precipitation is expected in the next two days"
            place = "E-mail the sites at work"
            yield Line(title, "Storm", place=place, tone=Tone.WARNING, value=storm_link)
        if trouble := self._troubles.get("forecast"):
            yield Line("There is no forecast", detail=trouble, value=rain_link)
        if not desk.settings.weather.station:
            return
        for text in self.to_settle():
            yield Line(text, "Settle", _HOW_TO_SETTLE, tone=Tone.WARNING, value=rain_link)
        last = rain.last_day(desk)
        age = (desk.today - last).days if last else None
        trouble = self._troubles.get("gauge", "")
        needs_attention = trouble or age is None or age > _USUAL_DELAY
        yield Line(
            "There is no rain reading yet"
            if age is None
            else "The last rain reading is "
            + (f"{formatting.counted(age, 'day')} old" if age else "today's"),
            "Check" if needs_attention else "Gauge",
            trouble,
            tone=Tone.WARNING if needs_attention else Tone.NEUTRAL,
            value=rain_link,
        )

    def _note(self, what: str, tell: Callable[[str], object], refusal: Refused) -> None:
        self._troubles[what] = str(refusal)
        self.changed.emit()
        tell(str(refusal))

    def _save_rain(self, tell: Callable[[str], object], sheet: "Sheet") -> None:
        from erosiondesk.spreadsheets import rain_feed

        def saved(count: int) -> None:
            self._fetched = sheet
            self.changed.emit()
            tell("\n".join([f"{formatting.counted(count, 'day')} added.", *self.to_settle()]))

        desk = self._desk
        if self._screen.window().isVisible():  # The office may have been closed in the meantime.
            in_background(
                self._screen,
                "Recording rain…",
                lambda _: len(rain_feed.save(desk, sheet).added),
                saved,
                partial(self._note, "gauge", tell),
                quietly=True,
            )

    def _keep_forecast(self, inches: Decimal) -> None:
        is_storm = inches >= (self._desk.rules.least_storm or _HALF_AN_INCH)
        self.storm = inches if is_storm else None
        self.changed.emit()


def watch_of(widget: QWidget) -> WeatherWatch:
    """The one that belongs to Today, which every window opens on."""
    watch = widget.window().findChild(WeatherWatch)
    assert watch
    return watch
