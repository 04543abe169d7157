"""A public gauge's rain. It is read as a sheet, so that it follows the rules of any rain file."""

from datetime import date, timedelta

from erosiondesk import formatting
from erosiondesk.law.calendar.counting import days_between
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import WeatherSettings
from erosiondesk.office.weather import rain
from erosiondesk.office.weather.rain import DailyRain
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets import rain_importing, rain_log
from erosiondesk.spreadsheets.columns.layout import SheetLayout
from erosiondesk.spreadsheets.files.sheets import Sheet
from erosiondesk.spreadsheets.importing import ImportResult
from erosiondesk.weather import gauges

#: These days are asked for again, since reports come up to four days late and can be revised.
ASKED_AGAIN = timedelta(7)
#: A day with no reading is asked for this long, so that one that was rejected stays in view.
_GAPS_ASKED_AGAIN = timedelta(30)
_HARD_TO_BELIEVE = 6
_COLUMNS = {"date": "Date", "rain": "Rain (inches)", "station": "Station", "time": "Time"}
LAYOUT = SheetLayout(1, tuple(_COLUMNS.values()), {name: (n,) for n, name in enumerate(_COLUMNS)})


def first_day(desk: Desk, station: str) -> date:
    """Where to catch up from: a week before that gauge's last reading, or a recent gap."""
    since = desk.settings.weather.since or desk.today - ASKED_AGAIN
    readings = {each.on: each.source for each in rain.daily_rain(desk, since)}
    last = max((day for day, source in readings.items() if source == station), default=since)
    recent = days_between(max(since, desk.today - _GAPS_ASKED_AGAIN), desk.today)
    gap = next((day for day in recent if day not in readings), desk.today)
    return min(gap, max(since, last - ASKED_AGAIN))


def fetch(weather: WeatherSettings, first: date, last: date) -> Sheet:
    """It touches no records, so it can wait on the network while the office works."""
    if last < first:
        raise Refused("The last day cannot be before the first.")
    at = f"{weather.read_at:%H:%M}" if weather.read_at else ""
    days = gauges.readings(weather.gauge_service or gauges.SERVICE, weather.station, first, last)
    rows = [[str(day), amount, weather.station, at] for day, amount in days]
    return Sheet(f"the gauge {weather.station}", [list(LAYOUT.headers), *rows])


def save(desk: Desk, sheet: Sheet, *, dry_run: bool = False) -> ImportResult[DailyRain]:
    log = rain_log.RainFile(sheet, LAYOUT).read(desk.today)
    return rain_importing.import_rain(desk, log, sheet.name, dry_run=dry_run, backs_up=False)


def to_settle(desk: Desk, sheet: Sheet) -> list[str]:
    """A sentence on each day of a fetch that was rejected, or that is hard to believe.

    A day for which the office has a reading of its own is settled.
    """
    result = save(desk, sheet, dry_run=True)
    on_file = {each.on: each for each in rain.daily_rain(desk)}
    found = {}
    for note in result.rejected:
        text, amount, station, _ = sheet.rows[note.row - 1]
        known = on_file.get(day := date.fromisoformat(text))
        if not known:
            found[day] = note.reason
        elif known.source == station:
            found[day] = f"The gauge now reports {amount}, but {known.amount} is on file."
    for each in result.unchanged:
        if each.inches >= _HARD_TO_BELIEVE and on_file[each.on].source == each.source:
            found[each.on] = f"{each.amount} is so much that it may be a slip. Check it."
    return [f"{formatting.short_date(day, desk.today)}: {found[day]}" for day in sorted(found)]
