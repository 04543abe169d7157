"""Reading a rain gauge file. If the unit or station is unclear, the user must choose it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal

from msgspec import Struct, field

from erosiondesk import formatting
from erosiondesk.office.core import keys
from erosiondesk.office.weather import rain
from erosiondesk.office.weather.rain import DailyRain
from erosiondesk.problems import Problem, Refused
from erosiondesk.spreadsheets import values
from erosiondesk.spreadsheets.columns import ImportField, SheetLayout, find_layout
from erosiondesk.spreadsheets.date_order import date_order
from erosiondesk.spreadsheets.sheets import RowNote, Sheet

UNITS = {"in": "Inches", "mm": "Millimeters", "tenth-mm": "Tenths of a millimeter"}
_PER_INCH = {"in": Decimal(1), "mm": Decimal("25.4"), "tenth-mm": Decimal(254)}
_UNIT = "(in|inch|inches|mm|millimet(er|re)s)?"
FIELDS = {
    "date": ImportField("Date", ["(observation|obs|report)?date(time)?", "day|yearmonthday"]),
    "rain": ImportField(
        "Rain",
        [
            "totalprecipamt|gaugecatch(in)?",
            f"(daily|total)?(prcp|precip(itation)?|rain(fall)?|ppt)(amount|amt|total|sum)?{_UNIT}",
            "inches",
            "datavalue",
        ],
    ),
    "station": ImportField("Station", ["station(number|id|no)?|gauge|id", "(station)?name"]),
    "time": ImportField("Time", ["(observation)?time"]),
    "element": ImportField("Element", ["element"]),
    "flags": ImportField("Flags", ["prcpattributes", "mflag"]),
    "quality": ImportField("Quality", ["qflag"]),
}
#: NOAA's daily archive has no header. Its own documentation fixes these columns, and the unit.
_GHCN = SheetLayout(
    0,
    ("ID", "DATE", "ELEMENT", "DATA_VALUE", "M_FLAG", "Q_FLAG", "S_FLAG", "OBS_TIME"),
    {"station": 0, "date": 1, "element": 2, "rain": 3, "flags": 4, "quality": 5},
)
_MISSING = re.compile(r"|na|n/a|#n/a|nan|null|none|m|missing|-+|-99+(\.9*0*)?|\*+", re.IGNORECASE)
_MONTH = re.compile(r"\d{4}[-/]\d\d?|\d\d?[-/]\d{4}|[a-z]{3,9}[-. ]*(\d\d|\d{4})?", re.IGNORECASE)


class RainLog(Struct):
    """The readings parsed from a rain gauge file, and the rows that were not used."""

    #: Each reading with its row number.
    readings: list[tuple[int, DailyRain]] = field(default_factory=list)
    rejected: list[RowNote] = field(default_factory=list)
    set_aside: list[RowNote] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def layout_of(sheet: Sheet) -> SheetLayout:
    starts = (" ".join(row[:3]) for row in sheet.rows[:50])
    if any(re.fullmatch(r"[A-Z]{2}\w{9} \S+ [A-Z][A-Z\d]{3}", start) for start in starts):
        return _GHCN
    return find_layout(sheet.rows, FIELDS)


class RainFile:
    """A sheet of daily rainfall, with its stations and its unit.

    The constructor refuses a file that is not daily rain. `read` refuses if the unit or the station
    is unclear.
    """

    def __init__(self, sheet: Sheet, layout: SheetLayout) -> None:
        self._name = sheet.name
        self._layout = layout
        self._refuse_the_wrong_kind()
        body = [(n, row) for n, row in enumerate(sheet.rows, 1) if n > layout.body and any(row)]
        is_rain = [self._cell(row, "element").upper() in ("", "PRCP") for _, row in body]
        self._rows = [pair for pair, wanted in zip(body, is_rain, strict=True) if wanted]
        self._other_elements = is_rain.count(False)
        if self._other_elements and not self._rows:
            raise Refused(f"{self._name} has no rain (PRCP) among its weather elements.")
        self._refuse_monthly_totals()
        dated = (row for _, row in self._rows if self._is_a_reading(row))
        self.stations = sorted({self._cell(row, "station") for row in dated} - {""})

    @property
    def unit(self) -> str | None:
        """The unit, if the file shows it. "PRCP" alone does not: NOAA uses it for either unit."""
        header = self._layout.column_name(self._layout.columns["rain"]).lower()
        if "element" in self._layout.columns or "tenth" in header:
            return "tenth-mm"
        if re.search(r"mm\b|millimet", header):
            return "mm"
        is_cocorahs = keys.key(header).startswith(("totalprecipamt", "gaugecatch"))
        return "in" if is_cocorahs or re.search(r'(\b|_)(in|inch|inches)\b|"', header) else None

    def read(self, today: date, unit: str | None = None, station: str | None = None) -> RainLog:
        unit, station = self._unit_and_station(unit, station)
        other_stations = set(self.stations) - {station}
        rows = [
            (n, row) for n, row in self._rows if self._cell(row, "station") not in other_stations
        ]
        header = self._layout.column_name(self._layout.columns["date"])
        order = date_order({header: [self._cell(row, "date") for _, row in rows]})
        log = RainLog(notices=order.notices)
        if others := len(self._rows) - len(rows) + self._other_elements:
            log.notices.append(
                f"{formatting.counted(others, 'row')} of other stations or weather are left out."
            )
        by_day: dict[date, tuple[int, DailyRain]] = {}
        repeats = 0
        for number, row in rows:
            if not self._is_a_reading(row):
                log.set_aside.append(RowNote(number, "A title, note or total, not a reading."))
            elif _MISSING.fullmatch(self._cell(row, "rain")):
                log.set_aside.append(RowNote(number, "No reading. The day stays missing, not dry."))
            else:
                try:
                    reading = self._reading(row, today, unit, station, bool(order.day_first))
                    first, known = by_day.setdefault(reading.on, (number, reading))
                    if first != number:
                        repeats += 1
                    if (known.inches, known.trace) != (reading.inches, reading.trace):
                        raise ValueError(f"Row {first} gives another amount for the same day.")
                    if first != number:
                        log.set_aside.append(RowNote(number, f"The same as row {first}."))
                except ValueError as error:
                    log.rejected.append(RowNote(number, str(error)))
        if repeats > max(len(by_day), 10):
            raise Refused(f"{self._name} has many readings a day. Import daily totals instead.")
        log.readings = list(by_day.values())
        return log

    def _reading(
        self, row: Sequence[str], today: date, unit: str, station: str, day_first: bool
    ) -> DailyRain:
        text, flags = self._cell(row, "rain"), self._cell(row, "flags").split(",")
        if self._cell(row, "quality") or "".join(flags[1:2]).strip():
            raise ValueError("The source marks this reading as having failed its quality check.")
        is_trace = text.lower() in ("t", "tr", "trace")
        with_decimal_point = re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", text)
        amount = Decimal(0) if is_trace else values.parse_number(with_decimal_point)
        at = None
        with suppress(ValueError):
            at = values.parse_time(re.sub(r"(?<=:\d\d):00", "", self._cell(row, "time")))
        on = values.parse_cell_date(self._cell(row, "date"), today, day_first=day_first)
        is_trace = is_trace or (flags[0] == "T" and not amount)
        reading = DailyRain(
            on, amount / _PER_INCH[unit], at, is_trace, source=station or self._name
        )
        if found := rain.problems(reading, today):
            raise ValueError(found[0].message + (" Is the unit right?" if amount > 30 else ""))
        return reading

    def _unit_and_station(self, unit: str | None, station: str | None) -> tuple[str, str]:
        """The unit and station to read. Refuses if either is unclear or contradicts the file."""
        problems = []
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
        for needed in ("rain", "date"):
            if needed not in self._layout.columns:
                found = ", ".join(filter(None, self._layout.headers))[:200]
                raise Refused(f"{self._name} has no {needed} column. Its columns are: {found}.")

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
        index = self._layout.columns.get(name)
        return row[index] if index is not None and index < len(row) else ""
