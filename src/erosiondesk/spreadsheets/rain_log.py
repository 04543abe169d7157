"""Reading a rain gauge file. If the unit or station is unclear, the user must choose it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time
from decimal import Decimal

from msgspec import Struct, field

from erosiondesk import formatting
from erosiondesk.office.core import keys
from erosiondesk.office.weather import rain
from erosiondesk.office.weather.rain import DailyRain
from erosiondesk.problems import Problem, Refused
from erosiondesk.spreadsheets import values
from erosiondesk.spreadsheets.columns import accounting
from erosiondesk.spreadsheets.columns.contents import Holds
from erosiondesk.spreadsheets.columns.fields import ImportField
from erosiondesk.spreadsheets.columns.layout import SheetLayout, find_layout, letter
from erosiondesk.spreadsheets.date_order import date_order
from erosiondesk.spreadsheets.files.cell_marks import ERROR
from erosiondesk.spreadsheets.files.sheets import RowNote, Sheet
from erosiondesk.spreadsheets.rows import NotARecord, error_in_words

UNITS = {"in": "Inches", "mm": "Millimeters", "tenth-mm": "Tenths of a millimeter"}
_PER_INCH = {"in": Decimal(1), "mm": Decimal("25.4"), "tenth-mm": Decimal(254)}
_AMOUNT = "amount total daily inch mm tenths millimeter"
_GHCN_STATION = r"[A-Z]{2}\w{9}"
FIELDS = {
    "date": ImportField("Date", "date, year month day", neutral="observe report rain time"),
    "rain": ImportField("Rain", "rain, gauge catch, inch, data value", Holds.QUANTITIES, _AMOUNT),
    "station": ImportField(
        "Station", "station number, station, gauge, station name, name", cell_pattern=_GHCN_STATION
    ),
    "time": ImportField("Time", "time", neutral="observe read"),
    "element": ImportField("Element", "element"),
    "flags": ImportField("Flags", "rain attributes, m flag, mflag"),
    "quality": ImportField("Quality", "q flag, qflag"),
    "snow": ImportField("New snow", "new snow depth, snow, snowfall", neutral="inch mm new"),
    "snow_water": ImportField("Water in the new snow", "new snow swe, wesf"),
    "multi_day": ImportField("Total of several days", "mdpr"),
    "days": ImportField("Days in that total", "dapr"),
}
NEEDED = ("date", "rain")
#: NOAA's daily archive has no header. Its own documentation fixes these columns, and the unit.
_GHCN = SheetLayout(
    0,
    ("ID", "DATE", "ELEMENT", "DATA_VALUE", "M_FLAG", "Q_FLAG", "S_FLAG", "OBS_TIME"),
    {
        name: (index,)
        for index, name in enumerate(("station", "date", "element", "rain", "flags", "quality"))
    }
    | {"time": (7,)},
)
#: NOAA's measurement flags for "missing, presumed zero" and "included in a later value".
_NOT_MEASURED = ("P", "S")
_OTHER_UNIT = re.compile(r"(\b|_)cm\b|centimet|(tenth|hundredth)s? (of )?(an )?in(ch)?")
_ACCUMULATED = "A"
#: Snow is at least this many times as deep as the water in it.
_SNOW_PER_WATER = 5
#: NOAA's times for a calendar day's total, and for a time that is not known.
_WHOLE_DAY = re.compile(r"24:?00|99+")
_MISSING = re.compile(
    r"|na|n/a|#n/a|nan|null|none|[ms]|missing|-+|-99+(\.9*0*)?|\*+", re.IGNORECASE
)
_MONTH = re.compile(r"\d{4}[-/]\d\d?|\d\d?[-/]\d{4}|[a-z]{3,9}[-. ]*(\d\d|\d{4})?", re.IGNORECASE)


_TRACE = ("t", "tr", "trace")
_MAX_LISTED = 10


class _SeveralDays(ValueError):
    """The rejection of a total that covers several days."""

    def __init__(self, on: date, inches: Decimal, days: str) -> None:
        self.on = on
        super().__init__(
            f"{DailyRain(on, inches).amount} is the total of {days or 'several'} days through "
            f"{formatting.short_date(on)}. Find out when it fell, and use Record rain."
        )


class RainLog(Struct):
    """The readings parsed from a rain gauge file, and the rows that were not used."""

    #: Each reading with its row number.
    readings: list[tuple[int, DailyRain]] = field(default_factory=list)
    rejected: list[RowNote] = field(default_factory=list)
    set_aside: list[RowNote] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def layout_of(sheet: Sheet) -> SheetLayout:
    starts = (" ".join(row[:3]) for row in sheet.rows[:50])
    if any(re.fullmatch(rf"{_GHCN_STATION} \S+ [A-Z][A-Z\d]{{3}}", start) for start in starts):
        return _GHCN
    return find_layout(sheet.rows, FIELDS)


class RainFile:
    """A sheet of daily rainfall, with its stations and its unit.

    The constructor refuses a file that is not daily rain. `read` refuses if a column, the unit or
    the station is unclear.
    """

    def __init__(self, sheet: Sheet, layout: SheetLayout) -> None:
        self._sheet = sheet
        self._name = sheet.name
        self._layout = layout
        self._refuse_the_wrong_kind()
        body = [(n, row) for n, row in enumerate(sheet.rows, 1) if n > layout.body and any(row)]
        is_rain = [self._cell(row, "element").upper() in ("", "PRCP", "MDPR") for _, row in body]
        self._rows = [pair for pair, wanted in zip(body, is_rain, strict=True) if wanted]
        self._other_elements = is_rain.count(False)
        self._snow_rows = {
            (self._cell(row, "station"), self._cell(row, "date")): self._cell(row, "rain")
            for _, row in body
            if self._cell(row, "element").upper() == "SNOW"
        }
        if self._other_elements and not self._rows:
            raise Refused(f"{self._name} has no rain (PRCP) among its weather elements.")
        self._refuse_monthly_totals()
        has_dates = "date" in layout.columns
        dated = (row for _, row in self._rows if self._is_a_reading(row) or not has_dates)
        self.stations = sorted({self._cell(row, "station") for row in dated} - {""})

    @property
    def unit(self) -> str | None:
        """The unit, if the file shows it. "PRCP" alone does not: NOAA uses it for either unit."""
        header = self._layout.header_of("rain").lower()
        if "element" in self._layout.columns:
            return "tenth-mm"
        if re.search(r"mm\b|millimet", header):
            return "tenth-mm" if "tenth" in header else "mm"
        if _OTHER_UNIT.search(header):
            return None
        is_cocorahs = keys.key(header).startswith(("totalprecipamt", "gaugecatch"))
        return "in" if is_cocorahs or re.search(r'(\b|_)(in|inch|inches)\b|"', header) else None

    def read(self, today: date, unit: str | None = None, station: str | None = None) -> RainLog:
        unit, station = self._unit_and_station(unit, station)
        other_stations = set(self.stations) - {station}
        rows = [
            (n, row) for n, row in self._rows if self._cell(row, "station") not in other_stations
        ]
        header = self._layout.header_of("date")
        order = date_order({header: [self._cell(row, "date") for _, row in rows]})
        log = RainLog(
            notices=[*order.notices, *accounting.notices(self._sheet, self._layout, FIELDS)]
        )
        if others := len(self._rows) - len(rows) + self._other_elements:
            log.notices.append(
                f"{formatting.counted(others, 'row')} of other stations or weather are left out."
            )
        by_day: dict[date, tuple[int, DailyRain]] = {}
        repeats = 0
        totals = []
        self._mixed: list[date] = []
        self._untimed: list[date] = []
        for number, row in rows:
            try:
                reading = self._reading(number, row, today, unit, station, bool(order.day_first))
                first, known = by_day.setdefault(reading.on, (number, reading))
                repeats += first != number
                if (known.inches, known.trace) != (reading.inches, reading.trace):
                    raise ValueError(f"Row {first} gives another amount for the same day.")
                if first != number:
                    raise NotARecord(f"The same as row {first}.")
            except NotARecord as reason:
                log.set_aside.append(RowNote(number, str(reason)))
            except ValueError as error:
                log.rejected.append(RowNote(number, str(error)))
                totals += [error.on] if isinstance(error, _SeveralDays) else []
        if repeats > max(len(by_day), 10):
            raise Refused(f"{self._name} has many readings a day. Import daily totals instead.")
        if repeats:
            log.notices.append(
                f"Rows that repeat a day are not added to it ({repeats:,}). If they are separate "
                "readings, record the day's total."
            )
        log.readings = list(by_day.values())
        snowy = [reading.on for _, reading in log.readings if reading.is_snow]
        for days, message in (
            (totals, "Totals of several days need your attention, since each may hide a storm"),
            (snowy, "Snow is not rain, so it starts no inspection deadline"),
            (self._mixed, "Rain and snow fell together, and only the rain is counted"),
            (self._untimed, "The time could not be read, so the reading has only its date"),
        ):
            if days:
                listed = "; ".join(map(formatting.short_date, sorted(days)[-_MAX_LISTED:]))
                earlier = "; and earlier days" if len(days) > _MAX_LISTED else ""
                log.notices.append(f"{message}: {listed}{earlier}.")
        return log

    def _reading(
        self, number: int, row: Sequence[str], today: date, unit: str, station: str, day_first: bool
    ) -> DailyRain:
        for name in (each for each in NEEDED if ERROR.fullmatch(self._cell(row, each))):
            cell = f"{letter(self._layout.columns[name][0])}{number}"
            raise ValueError(f"Cell {cell} {error_in_words(self._cell(row, name))}")
        if not self._is_a_reading(row):
            raise NotARecord("A title, note or total, not a reading.")
        flag, quality, _, hour, *_ = (*self._cell(row, "flags").split(","), "", "", "")
        text, total = self._cell(row, "rain"), self._cell(row, "multi_day")
        is_total = not _MISSING.fullmatch(total)
        if flag in _NOT_MEASURED or (_MISSING.fullmatch(text) and not is_total):
            raise NotARecord("No reading. The day stays missing, not dry.")
        if self._cell(row, "quality") or quality.strip():
            raise ValueError("The source marks this reading as having failed its quality check.")
        on = values.parse_cell_date(self._cell(row, "date"), today, day_first=day_first)
        text = total if is_total else text
        amount = _amount(text)
        inches = amount / _PER_INCH[unit]
        is_total |= flag == _ACCUMULATED or self._cell(row, "element").upper() == "MDPR"
        if is_total or text.endswith(_ACCUMULATED):
            raise _SeveralDays(on, inches, self._cell(row, "days"))
        when = self._cell(row, "time") or hour
        at = _time_of(when)
        if amount and not (at or _MISSING.fullmatch(when) or _WHOLE_DAY.fullmatch(when)):
            self._untimed.append(on)
        snow = self._snow_water(row, amount, unit)
        reading = DailyRain(
            on,
            inches - snow / _PER_INCH[unit] if snow < amount else inches,
            at,
            trace=text.lower() in _TRACE or (flag == "T" and not amount),
            source=station or self._name,
            is_gauge_total=at is not None,
            is_snow=0 < amount <= snow,
        )
        if 0 < snow < amount:
            self._mixed.append(on)
        if found := rain.problems(reading, today):
            raise ValueError(found[0].message + (" Is the unit right?" if amount > 30 else ""))
        return reading

    def _snow_water(self, row: Sequence[str], amount: Decimal, unit: str) -> Decimal:
        """How much of the amount fell as snow. With only a depth to go by, it is all or none."""
        water, depth = self._cell(row, "snow_water"), self._cell(row, "snow")
        in_archive = self._snow_rows.get((self._cell(row, "station"), self._cell(row, "date")))
        with suppress(ValueError):
            if not _MISSING.fullmatch(water):
                return _amount(water)
            # Where rain is in tenths of a millimeter, snow is in millimeters.
            scale = 10 if unit == "tenth-mm" else 1
            if amount * _SNOW_PER_WATER <= _amount(in_archive or depth) * scale:
                return amount
        return Decimal(0)

    def _unit_and_station(self, unit: str | None, station: str | None) -> tuple[str, str]:
        """The unit and station to read. Refuses if either is unclear or contradicts the file."""
        problems = list(self._layout.missing(NEEDED, FIELDS))
        if _OTHER_UNIT.search((header := self._layout.header_of("rain")).lower()):
            raise Refused(f"“{header}” is in a unit that cannot be read. Convert it to inches.")
        chosen = [
            s
            for s in self.stations
            if station is None or s.casefold() == station.strip().casefold()
        ]
        if len(chosen) != 1 and (self.stations or station):
            listed = formatting.listed(self.stations[:20]) if self.stations else "none"
            problems.append(
                Problem(
                    f"Choose one station; they are never added up. The file has {listed}.",
                    "station",
                )
            )
        if unit and self.unit and unit != self.unit:
            problems.append(
                Problem(f"The file itself says that it is in {UNITS[self.unit].lower()}.", "unit")
            )
        unit = unit or self.unit
        if not unit:
            problems.append(
                Problem(
                    "The file does not say whether it is in inches or millimeters.",
                    "unit",
                )
            )
        if problems or not unit:
            raise Refused(*problems)
        return unit, next(iter(chosen), "")

    def _refuse_the_wrong_kind(self) -> None:
        headers = " ".join(map(keys.key, self._layout.headers))
        if re.search(r"hail|largestsize|averagesize", headers) and not re.search(
            r"totalprecip|prcp", headers
        ):
            raise Refused(f"{self._name} holds hail reports, not daily rain.")
        if "startdate" in headers and "enddate" in headers:
            raise Refused(f"{self._name} holds totals over several days, not daily rain.")
        if (
            "date" not in self._layout.columns
            and re.search(r"\bmonth\b", headers)
            and "day" not in headers
        ):
            raise Refused(f"{self._name} holds monthly totals, not daily rain.")

    def _refuse_monthly_totals(self) -> None:
        texts = (self._cell(row, "date") for _, row in self._rows)
        cells = {text for text in texts if re.search(r"\d", text)}
        days = set()
        for text in cells:
            with suppress(ValueError):
                days.add(values.parse_cell_date(text, date.today()))
        # A spreadsheet turns 2023-10 into October 1, so dates that are all the 1st are months.
        only_firsts = len(days) > 2 and all(day.day == 1 for day in days)
        if only_firsts or (cells and all(map(_MONTH.fullmatch, cells))):
            raise Refused(f"{self._name} holds monthly totals, not daily rain.")

    def _is_a_reading(self, row: Sequence[str]) -> bool:
        return bool(re.search(r"\d", self._cell(row, "date"))) and "total" not in row[0].lower()

    def _cell(self, row: Sequence[str], name: str) -> str:
        return next((row[n] for n in self._layout.columns.get(name, ()) if n < len(row)), "")


def _amount(text: str) -> Decimal:
    if text.lower() in _TRACE:
        return Decimal(0)
    return values.parse_number(
        re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", text.removesuffix(_ACCUMULATED))
    )


def _time_of(text: str) -> time | None:
    """When the gauge was read. NOAA writes 7:00 AM as 0700."""
    if re.fullmatch(r"\d{3,4}", text):
        text = f"{text[:-2]}:{text[-2:]}"
    text = re.sub(r"^(?=\d:)", "0", text)  # A file's 6:30 is by the 24-hour clock.
    with suppress(ValueError):
        return values.parse_time(re.sub(r"(?<=:\d\d):00", "", text))
    return None
