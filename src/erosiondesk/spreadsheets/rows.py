"""The base class for reading a log row by row, telling records from titles and totals."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, partial
from hashlib import sha256
from typing import ClassVar, Generic, TypeVar, cast

from msgspec import Struct, field
from msgspec.structs import asdict

from erosiondesk import formatting
from erosiondesk.fields import LONGEST_TEXT, validate
from erosiondesk.law.events import CENT
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.core import keys
from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office.imports.batch import R
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets import values
from erosiondesk.spreadsheets.columns import ImportField, SheetLayout
from erosiondesk.spreadsheets.date_order import date_order
from erosiondesk.spreadsheets.sheets import RowNote, Sheet

T = TypeVar("T")

NO = "(no|num|nbr|number|id)"
ADDRESS = ImportField(
    "Address",
    [
        "(site|property|project|job|permit|original|situs|violation)add?ress1?",
        "(site|job)location",
        "(street)?add?ress",
        "location|site",
    ],
    cell_pattern=(
        r"[nsew]?\d+\w* .*\b(st(reet)?|rd|road|ave(nue)?|ln|lane|dr(ive)?|ct|way|blvd|hwy)\b.*"
    ),
)
PARCEL = ImportField(
    "Parcel",
    [f"parcels?{NO}?s?", f"taxparcels?{NO}?s?", f"pin|apn|tax(key|id){NO}?|geocode"],
    cell_pattern=r"(?=(\D*\d){11})\d+(-\d+){3,}",
)
NOTES = ImportField("Notes", ["notes?|comments?|remarks?"])
_BLANKS = {"", "na", "n/a", "n.a.", "#n/a", "nan", "none", "null", "-", "--", "–", "—", "?", "tbd"}
#: The word "total", except in a company name such as Total Excavating LLC.
_TOTAL = re.compile(r"\b((sub|grand)[ -]?)?totals?\b(?!.*\b(llc|inc|co|corp|ltd)\b)", re.IGNORECASE)
_TOTAL_LABEL = re.compile(
    r"(((sub|grand)[ -]?)?totals?|sum|balance( as of)?( [\d/-]+)?):?", re.IGNORECASE
)
_SCIENTIFIC_NOTATION = re.compile(r"\d(\.\d+)?E\+?\d+", re.IGNORECASE)
_PART_OF_A_CENT = re.compile(r"-?\d{1,9}\.\d{3,}")
_DIGIT = re.compile(r"\d")
_DATE = re.compile(r"\d[-/. ]\w+[-/., ]+\d|^[a-zA-Z]{3,}\.? \d+, \d")


class SheetRow(dict[str, str]):
    """A row's text by field. It is blank if the field has no column or holds a filler like N/A."""

    #: All the row's cells, padded to at least the width of the header.
    cells: Sequence[str]


class NotARecord(Exception):
    """Raised for a row that is valid but is not a separate record, such as a total or a repeat."""


class ParsedSheet(Struct, Generic[R]):
    """The records read from a sheet, and the rows that were not used."""

    records: list[R] = field(default_factory=list)
    rejected: list[RowNote] = field(default_factory=list)
    #: Rows that are not separate records: totals, section titles, a permit's second parcel.
    set_aside: list[RowNote] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


class RowReader(Generic[R]):
    """The base class that reads a sheet's rows as records of one kind.

    Every row that is not blank becomes a record, is rejected, or is set aside.
    """

    noun: ClassVar[str]
    fields: ClassVar[Mapping[str, ImportField]]
    #: The field that every record requires.
    needed: ClassVar[str]
    #: The fields that can hold a record's number, best first.
    numbers: ClassVar[Sequence[str]] = ("number",)
    dates: ClassVar[Sequence[str]] = ()

    def __init__(self, sheet: Sheet, layout: SheetLayout, today: date, rules: Rules) -> None:
        self.sheet = sheet
        self.layout = layout
        self.today = today
        self.rules = rules
        self._warnings: Counter[str] = Counter()
        self._names = [layout.column_name(index) for index in range(len(layout.headers))]
        self._header = [keys.key(header) for header in layout.headers]
        self._unused_columns = [
            i for i in range(len(self._names)) if i not in layout.columns.values()
        ]
        self._number = next((name for name in self.numbers if name in layout.columns), "")
        self._date_parsers: dict[str, Callable[[str], date]] = {}
        self._blank = dict.fromkeys(("", *self.fields), "")

    def record(self, number: int, row: SheetRow) -> R:
        """Parse one row. Raise ValueError, with the reason, to reject it."""
        raise NotImplementedError

    def key(self, record: R) -> Hashable:
        """The record's identity. Rows with the same key are one record."""
        raise NotImplementedError

    def merged(self, first: R, repeat: R) -> R:
        """Combine two rows with the same key. If they disagree, reject the second one."""
        if self.compared_values(first) != self.compared_values(repeat):
            raise ValueError(f"The same {self.noun} is on row {first.row}, with other details.")
        return first

    def compared_values(self, record: R) -> object:
        """The values that two rows with the same key must agree on."""
        return asdict(cast(Struct, record)) | {"row": None}

    def warn(self, message: str) -> None:
        """Count this row toward a warning, which is reported once with its number of rows."""
        self._warnings[message] += 1

    def notices(self) -> list[str]:
        return [
            f"“{self._names[index]}” is taken as “{self.fields[name].label}” based on its contents."
            for name, index in self.layout.columns.items()
            if index in self.layout.by_content and self.fields[name].cell_pattern
        ]

    def read(self, progress: Progress = no_progress) -> ParsedSheet[R]:
        if self.needed not in self.layout.columns:
            found = ", ".join(filter(None, self.layout.headers))[:300]
            wanted = self.fields[self.needed].label.lower()
            raise Refused(
                f"No column of {self.sheet.name} looks like the {wanted}. The columns: {found}."
            )
        body = self.sheet.rows[self.layout.body :]
        dated = (index for name, index in self.layout.columns.items() if name in self.dates)
        order = date_order({self._names[n]: {c[n] for c in body if n < len(c)} for n in dated})
        for name in self.dates:
            day_first = self.header(name) in order.day_first
            parse = partial(values.parse_cell_date, today=self.today, day_first=day_first)
            self._date_parsers[name] = cache(parse)  # A column repeats its dates.
        result: ParsedSheet[R] = ParsedSheet(notices=order.notices + self.notices())
        by_key: dict[Hashable, R] = {}
        for number, cells in enumerate(body, self.layout.body + 1):
            progress(number, len(self.sheet.rows))
            if not any(cells):
                continue
            try:
                row = self._row(cells)
                self._check_shape(row)
                record = self.record(number, row)
                key = self.key(record)
                first = by_key.setdefault(key, record)
                if first is not record:
                    by_key[key] = self.merged(first, record)
                    raise NotARecord(f"The same {self.noun} as row {first.row}.")
            except NotARecord as reason:
                result.set_aside.append(RowNote(number, str(reason)))
            except ValueError as error:
                result.rejected.append(RowNote(number, str(error)))
        result.records = list(by_key.values())
        result.notices += [
            f"{message} ({formatting.counted(n, 'row')})." for message, n in self._warnings.items()
        ]
        return result

    def header(self, name: str) -> str:
        return self._names[self.layout.columns[name]] if name in self.layout.columns else ""

    def extra(self, row: SheetRow) -> dict[str, str]:
        """The cells of the columns that fill no field."""
        return {self._names[i]: row.cells[i] for i in self._unused_columns if row.cells[i]}

    def name(self, row: SheetRow, role: str) -> str:
        """The full name for a role, from one column or from first and last name columns."""
        return keys.tidy(f"{row.get(f'{role}_first', '')} {row[role]}")

    def identifier(self, row: SheetRow, name: str) -> str:
        """The field's text. Reject a number that a spreadsheet turned into scientific notation."""
        text = row[name]
        if "+" in text and _SCIENTIFIC_NOTATION.fullmatch(text):
            raise ValueError(
                f"A spreadsheet has turned the {self.fields[name].label.lower()} into {text}."
            )
        return text if keys.key(text) else ""

    def parcels(self, row: SheetRow, extra: dict[str, str]) -> tuple[str, ...]:
        """The row's parcel numbers. Any in scientific notation go into `extra` instead."""
        parcels = values.split_list(row["parcel"])
        if not (mangled := list(filter(_SCIENTIFIC_NOTATION.fullmatch, parcels))):
            return parcels
        extra["Ruined parcel number"] = ", ".join(mangled)
        self.warn(
            "A spreadsheet has turned the parcel number into scientific notation, "
            "so it is not stored as one"
        )
        return tuple(parcel for parcel in parcels if parcel not in mangled)

    def day(self, row: SheetRow, name: str) -> date | None:
        return self.parsed(row, name, self._date_parsers[name])

    def past_day(self, row: SheetRow, name: str) -> date | None:
        if (day := self.day(row, name)) and day > self.today:
            raise ValueError(f"{self.header(name)}: {formatting.short_date(day)} is in the future.")
        return day

    def money(self, row: SheetRow, name: str) -> Decimal | None:
        # A spreadsheet's formula can leave a fraction of a cent that its cell does not show.
        text = row[name]
        if _PART_OF_A_CENT.fullmatch(text):
            what = self.fields[name].label.lower()
            self.warn(f"The {what} has a fraction of a cent, and is rounded")
            return Decimal(text).quantize(CENT, ROUND_HALF_UP)
        return self.parsed(row, name, values.parse_money)

    def parsed(self, row: SheetRow, name: str, parse: Callable[[str], T]) -> T | None:
        """The field's value, or None if its cell is blank. A ValueError names the column."""
        try:
            return parse(row[name]) if row[name] else None
        except ValueError as error:
            raise ValueError(f"{self.header(name)}: {error}") from None

    def _row(self, cells: list[str]) -> SheetRow:
        row = SheetRow(self._blank)
        cells = cells + [""] * (len(self._names) - len(cells))
        row.cells = cells
        for name, index in self.layout.columns.items():
            if cells[index].lower() not in _BLANKS:
                row[name] = cells[index]
        return row

    def _check_shape(self, row: SheetRow) -> None:
        if reason := self._why_not_a_record(row):
            raise NotARecord(reason)
        if any(row.cells[len(self._names) :]):
            raise ValueError(
                "The row has more cells than the header, so its columns may be shifted."
            )
        if max(map(len, row.values())) > LONGEST_TEXT:
            name = next(name for name, text in row.items() if len(text) > LONGEST_TEXT)
            raise ValueError(f"{self.header(name)} is longer than {LONGEST_TEXT:,} characters.")

    def _why_not_a_record(self, row: SheetRow) -> str | None:
        cells = row.cells
        number = row[self._number]
        total = f"A total, not a {self.noun}."
        is_dated = any(map(_DATE.search, map(row.__getitem__, self.dates)))
        filled = len(cells) - cells.count("")
        if not is_dated and any(map(_TOTAL_LABEL.fullmatch, cells)):
            return total
        if _DIGIT.search(number) and not _TOTAL.search(number) and filled > 1:
            return None
        if [keys.key(cell) for cell in cells] == self._header:
            return "A repeat of the header."
        if filled == 1 and not re.fullmatch(r"\S*\d\S*", number):
            return f"A title, note or total, not a {self.noun}."
        has_letters = any(letter.isalpha() for cell in cells for letter in cell)
        is_total = any(map(_TOTAL.search, cells)) or not (number or has_letters)
        return total if is_total and not is_dated else None


def check(*records: Struct) -> None:
    """Raise ValueError with the first validation problem in any of the records."""
    for record in records:
        if problems := validate(record):
            raise ValueError(problems[0].message)


def placeholder_number(series: str, *identity: object) -> str:
    """A case number for a row that has none. The same `identity` always gives the same number."""
    return f"{series}-OLD-{sha256(repr(identity).encode()).hexdigest()[:8].upper()}"


def as_remarks(extra: Mapping[str, str]) -> str:
    return "; ".join(f"{name}: {keys.tidy(text)}" for name, text in extra.items())
