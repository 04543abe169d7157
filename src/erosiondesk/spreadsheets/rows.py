"""The base class for reading a log row by row, telling records from titles and totals."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, partial
from hashlib import sha256
from itertools import pairwise
from typing import ClassVar, Generic, TypeVar, cast

from msgspec import Struct, field
from msgspec.structs import asdict

from erosiondesk import formatting
from erosiondesk.fields import LONGEST_TEXT, validate
from erosiondesk.law.events import CENT, ZERO
from erosiondesk.law.rules.pack import Pack
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.core import keys
from erosiondesk.office.imports.batch import R
from erosiondesk.problems import refuse_if_any
from erosiondesk.progress import Progress, no_progress
from erosiondesk.spreadsheets import values
from erosiondesk.spreadsheets.columns import accounting
from erosiondesk.spreadsheets.columns.contents import FILLERS, Holds
from erosiondesk.spreadsheets.columns.layout import SheetLayout, letter
from erosiondesk.spreadsheets.columns.matching import Fields
from erosiondesk.spreadsheets.columns.words import words_of
from erosiondesk.spreadsheets.date_order import date_order
from erosiondesk.spreadsheets.files.cell_marks import ERROR, NO_VALUE
from erosiondesk.spreadsheets.files.sheets import RowNote, Sheet
from erosiondesk.spreadsheets.statuses import StatusWord, Vocabulary

T = TypeVar("T")

#: The word "total", except in a company name such as Total Excavating LLC.
_TOTAL = re.compile(r"\b((sub|grand)[ -]?)?totals?\b(?!.*\b(llc|inc|co|corp|ltd)\b)", re.IGNORECASE)
_TOTAL_LABEL = re.compile(
    r"(((sub|grand)[ -]?)?totals?( held| on hand)?|sum|balance( as of| per \w+)?( [\d/-]+)?):?",
    re.IGNORECASE,
)
_SCIENTIFIC_NOTATION = re.compile(r"\d(\.\d+)?E\+?\d+", re.IGNORECASE)
_COUNTER_WORDS = words_of("row line index number unnamed 0 objectid oid fid")
#: The key, in a record's remarks or details, of what was supplied where the log was silent.
ASSUMED = "Assumed on import"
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
    statuses: list[StatusWord] = field(default_factory=list)


class ReadingChoices(Struct, frozen=True):
    """What the clerk has said about a sheet, besides its columns."""

    #: The meaning of each status that is not left to a guess, by the `keys.key` of its text.
    statuses: Mapping[str, str] = {}
    #: For parcels: the only municipality to keep.
    municipality: str = ""


class RowReader(Generic[R]):
    """The base class that reads a sheet's rows as records of one kind.

    Every row that is not blank becomes a record, is rejected, or is set aside.
    """

    noun: ClassVar[str]
    usual_fields: ClassVar[Fields]
    #: The meanings of its `status` field, if it has one.
    vocabulary: ClassVar[Vocabulary | None] = None
    #: The field that every record requires.
    needed: ClassVar[str]
    #: The fields that can hold a record's number, best first.
    numbers: ClassVar[Sequence[str]] = ("number",)

    def __init__(
        self, sheet: Sheet, layout: SheetLayout, choices: ReadingChoices, today: date, rules: Rules
    ) -> None:
        self.choices = choices
        self.sheet = sheet
        self.layout = layout
        self.today = today
        self.rules = rules
        self.fields = self.fields_under(rules.pack)
        self._row_warnings: list[str] = []
        self._names = [layout.column_name(index) for index in range(len(layout.headers))]
        self._header = [keys.key(header) for header in layout.headers]
        self._unused_columns = [n for n in layout.unused if not self._counts_rows(n)]
        self.dates = [
            n for n, f in self.fields.items() if f.holds in (Holds.DATES, Holds.DATES_OR_FLAGS)
        ]
        #: A heading such as "Voided", which is the status of the rows below it that have none.
        self._section = ""
        self._heading_row = 0
        self._statuses: dict[str, StatusWord] = {}
        self._number = next((name for name in self.numbers if name in layout.columns), "")
        self._date_parsers: dict[str, Callable[[str], date]] = {}
        self._blank = dict.fromkeys(("", *self.fields), "")

    @classmethod
    def fields_under(cls, pack: Pack) -> Fields:
        """The fields that a sheet's columns can fill, in an office with that pack."""
        return cls.usual_fields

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
        self._row_warnings.append(message)

    def assume(self, extra: dict[str, str], message: str) -> None:
        """Warn of a value that the log does not give, and mark it so on the record."""
        self.warn(message)
        extra[ASSUMED] = f"{extra.get(ASSUMED, '')} {message}.".strip()

    def notices(self) -> list[str]:
        return list(accounting.notices(self.sheet, self.layout, self.fields))

    def notices_about(self, records: Sequence[R]) -> Iterable[str]:
        """Any notices that can be given only once every row has been read."""
        return ()

    def read(self, progress: Progress = no_progress) -> ParsedSheet[R]:
        refuse_if_any(self.layout.missing([self.needed], self.fields))
        body = self.sheet.rows[self.layout.body :]
        dated = (self.layout.columns[name][0] for name in self.dates if name in self.layout.columns)
        order = date_order({self._names[n]: {c[n] for c in body if n < len(c)} for n in dated})
        for name in self.dates:
            day_first = self.header(name) in order.day_first
            parse = partial(values.parse_cell_date, today=self.today, day_first=day_first)
            self._date_parsers[name] = cache(parse)  # A column repeats its dates.
        result: ParsedSheet[R] = ParsedSheet(notices=order.notices + self.notices())
        by_key: dict[Hashable, R] = {}
        warnings: Counter[str] = Counter()
        for number, cells in enumerate(body, self.layout.body + 1):
            progress(number, len(self.sheet.rows))
            if not any(cells):
                continue
            self._row_warnings.clear()
            try:
                row = self._row(cells)
                self._check_shape(number, row)
                if self._section and not row["status"]:
                    row["status"] = self._section
                    self.warn(f"The heading “{self._section}” is taken as the status below it")
                self._check_for_errors(number, row)
                record = self.record(number, row)
                key = self.key(record)
                first = by_key.setdefault(key, record)
                if first is not record:
                    by_key[key] = self.merged(first, record)
                    raise NotARecord(f"The same {self.noun} as row {first.row}.")
                warnings.update(self._row_warnings)
            except NotARecord as reason:
                result.set_aside.append(RowNote(number, str(reason)))
            except ValueError as error:
                result.rejected.append(RowNote(number, str(error), self._heading_row))
        result.records = list(by_key.values())
        result.notices += [
            f"{message} ({formatting.counted(n, 'row')})." for message, n in warnings.items()
        ]
        result.notices += self.notices_about(result.records)
        result.statuses = sorted(self._statuses.values(), key=lambda word: -word.rows)
        return result

    def header(self, name: str) -> str:
        return " + ".join(self._names[index] for index in self.layout.columns.get(name, ()))

    def status(self, row: SheetRow) -> str | None:
        """What the row's status means, or None if it is blank or not known."""
        text = keys.tidy(row["status"])
        if not (text and self.vocabulary):
            return None
        key = keys.key(text)
        word = self._statuses.get(key) or StatusWord(
            text, 0, self.choices.statuses.get(key) or self.vocabulary.guess(text)
        )
        self._statuses[key] = StatusWord(word.text, word.rows + 1, word.meaning)
        return word.meaning

    def unknown_status(self, row: SheetRow, consequence: str) -> ValueError:
        """The rejection of a row that would otherwise put something in force on a guess."""
        status = keys.tidy(row["status"])
        return ValueError(
            f"The status “{status}” is not known, and {consequence}. Say what it means."
        )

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
        if "." in text and not self.sheet.is_text and text.replace(".", "", 1).isdecimal():
            self.warn(f"“{self.header(name)}” is stored as a decimal, which loses any last zero")
        return text if keys.key(text) else ""

    def parcels(self, row: SheetRow, extra: dict[str, str]) -> tuple[str, ...]:
        """The row's parcel numbers. Any in scientific notation go into `extra` instead."""
        parcels = values.split_list(row["parcel"])
        parcels = tuple(parcel for parcel in parcels if parcel.strip("0-. "))  # not a placeholder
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
        """The field's amount, which is the total if it has several columns."""
        amounts = []
        for index in self.layout.columns.get(name, ()):
            if (text := row.cells[index]).lower() in FILLERS:
                continue
            try:
                exact = values.parse_cell_money(text, is_typed=self.sheet.is_text)
            except ValueError as error:
                raise ValueError(f"{self._names[index]}: {error}") from None
            # A spreadsheet's formula can leave a fraction of a cent that its cell does not show.
            amounts.append(exact.quantize(CENT, ROUND_HALF_UP))
            if amounts[-1] != exact:
                what = self.fields[name].label.lower()
                self.warn(f"The {what} has a fraction of a cent, and is rounded")
        return sum(amounts, ZERO) if amounts else None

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
        for name, indexes in self.layout.columns.items():
            texts = [cells[index] for index in indexes if cells[index].lower() not in FILLERS]
            row[name] = join_address(texts) if self.fields[name].followed_by else " ".join(texts)
        return row

    def _counts_rows(self, index: int) -> bool:
        """Whether a column only numbers the rows, so that it is not worth keeping."""
        if not words_of(self.layout.headers[index]) <= _COUNTER_WORDS:
            return False
        cells = [row[index] for row in self.sheet.rows[self.layout.body :] if index < len(row)]
        numbers = [int(cell) if cell.isdecimal() and len(cell) < 10 else -9 for cell in cells]
        return len(numbers) > 1 and all(b == a + 1 for a, b in pairwise(numbers))

    def _check_for_errors(self, number: int, row: SheetRow) -> None:
        used = (index for indexes in self.layout.columns.values() for index in indexes)
        reasons = [
            f"Cell {letter(index)}{number} ({self._names[index]}) "
            + error_in_words(row.cells[index])
            for index in used
            if row.cells[index].startswith(("#", "Err:")) and ERROR.fullmatch(row.cells[index])
        ]
        if reasons:
            raise ValueError(" ".join(reasons))

    def _follow_heading(self, number: int, row: SheetRow) -> None:
        """A status alone on its row heads a section. Any other title ends the section."""
        if not self.vocabulary or len(filled := [*filter(None, row.cells)]) != 1:
            return
        [text] = filled
        figures = Holds.MONEY, Holds.QUANTITIES, Holds.DATES, Holds.DATES_OR_FLAGS
        is_in_figures = any(row[n] and self.fields[n].holds in figures for n in self.layout.columns)
        # "Void" marks one spoiled line, as does a word in a column of figures.
        if keys.key(text) == "void" or (is_in_figures and not row.cells[0]):
            return
        section = text if len(keys.words(text)) <= 4 and self.vocabulary.guess(text) else ""
        if section != self._section:
            self._section, self._heading_row = section, number

    def _check_shape(self, number: int, row: SheetRow) -> None:
        if reason := self._why_not_a_record(row):
            self._follow_heading(number, row)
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
        if not (is_dated and number) and any(map(_TOTAL_LABEL.fullmatch, cells)):
            return total
        if _DIGIT.search(number) and not _TOTAL.search(number) and filled > 1:
            return None
        if [keys.key(cell) for cell in cells] == self._header:
            return "A repeat of the header."
        if filled == 1 and not re.fullmatch(r"(?!(19|20)\d\d$)\S*\d\S*", number):  # or a year
            return f"A title, note or total, not a {self.noun}."
        has_letters = any(letter.isalpha() for cell in cells for letter in cell)
        is_total = any(map(_TOTAL.search, cells)) or not (number or has_letters)
        return total if is_total and not is_dated else None


def check(*records: Struct) -> None:
    """Raise ValueError with the first validation problem in any of the records."""
    for record in records:
        if problems := validate(record):
            raise ValueError(problems[0].message)


def error_in_words(text: str) -> str:
    if text == NO_VALUE:
        return "has a formula with no saved value. Open and save the file in Excel."
    return f"shows the error {text}."


def join_address(parts: Sequence[str]) -> str:
    """The parts of a mailing address on one line, with no comma before the ZIP code."""
    return re.sub(r", (?=\d{5}(-?\d{4})?$)", " ", ", ".join(filter(None, parts)))


def placeholder_number(series: str, *identity: object) -> str:
    """A case number for a row that has none. The same `identity` always gives the same number."""
    return f"{series}-OLD-{sha256(repr(identity).encode()).hexdigest()[:8].upper()}"


def as_remarks(extra: Mapping[str, str]) -> str:
    return "; ".join(f"{name}: {keys.tidy(text)}" for name, text in extra.items())
