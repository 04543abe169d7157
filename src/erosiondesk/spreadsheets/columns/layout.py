"""Finding a sheet's header row, and applying the clerk's own choice of columns."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.office.core.keys import key, tidy
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.spreadsheets.columns.matching import Columns, Fields, match, plain_matches
from erosiondesk.spreadsheets.columns.words import Words, words_of
from erosiondesk.spreadsheets.files.sheets import Sheet

HEADER_WITHIN = 50  # rows from the top
_SAMPLED_ROWS = 400
_LONGEST_HEADER = 80
_MAX_LISTED = 40


class SheetLayout(Struct, frozen=True):
    """A sheet's header row, and which columns fill each field."""

    #: The index of the first row below the header.
    body: int
    headers: Sequence[str]
    columns: Columns = {}
    #: Why a field has the columns that it has, where that was not obvious.
    reasons: Mapping[str, str] = {}

    @property
    def unused(self) -> list[int]:
        used = {index for indexes in self.columns.values() for index in indexes}
        return [index for index in range(len(self.headers)) if index not in used]

    def column_name(self, index: int) -> str:
        header = self.headers[index] if index < len(self.headers) else ""
        if header and self.headers.count(header) == 1:
            return header
        return f"{header} (column {letter(index)})" if header else f"Column {letter(index)}"

    def header_of(self, field: str) -> str:
        """The names of the columns that fill a field. It is empty if there are none."""
        return " + ".join(map(self.column_name, self.columns.get(field, ())))

    def with_columns(self, columns: Columns) -> "SheetLayout":
        """The layout with the clerk's choice of columns, which needs no reasons."""
        kept = {f: why for f, why in self.reasons.items() if columns.get(f) == self.columns.get(f)}
        return replace(self, columns=columns, reasons=kept)

    def missing(self, needed: Sequence[str], fields: Fields) -> Iterator[Problem]:
        """A problem for each of those fields that has no column."""
        listed = ", ".join([header for header in self.headers if header][:_MAX_LISTED])
        absent = [name for name in needed if name not in self.columns]
        for name in absent:
            yield Problem(f"There is no {fields[name].label.lower()} column.", name)
        if absent:
            yield Problem(f"The sheet's columns are: {listed}.")


def letter(index: int) -> str:
    """A column's letter in a spreadsheet: A for 0, and AA for 26."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def sample_of(rows: Sequence[Sequence[str]], layout: SheetLayout) -> list[list[str]]:
    """Each column's cells, from rows that are spread evenly through the sheet."""
    filled = [row for row in rows[layout.body :] if row]
    spread = filled[:: len(filled) // _SAMPLED_ROWS + 1]
    return [[row[n] for row in spread if n < len(row)] for n in range(len(layout.headers))]


def find_layout(rows: Sequence[Sequence[str]], fields: Fields) -> SheetLayout:
    """Find the header: the row, or pair of rows, that names the most fields.

    If none names more than one, the row with the most filled cells breaks the tie.
    """
    top = [[tidy(cell) for cell in row] for row in rows[:HEADER_WITHIN]]
    singles = [(SheetLayout(n, row), list(map(_header_words, row))) for n, row in enumerate(top, 1)]
    doubles = [_two_rows(n, *pair, fields) for n, pair in enumerate(pairwise(top), 2)]
    layout, words = max(singles + doubles, key=lambda each: plain_matches(fields, each[1]))
    if plain_matches(fields, words) <= 1:
        layout, words = max(
            singles,
            key=lambda each: (plain_matches(fields, each[1]), sum(map(bool, each[0].headers))),
        )
    names = [
        layout.column_name(n) if words[n] else f"Column {letter(n)}" for n in range(len(words))
    ]
    matches = match(fields, words, sample_of(rows, layout), names)
    return replace(layout, columns=matches.columns, reasons=matches.reasons)


def _header_words(cell: str) -> Words:
    return words_of(cell) if len(cell) <= _LONGEST_HEADER else frozenset()


def _two_rows(
    body: int, upper: Sequence[str], lower: Sequence[str], fields: Fields
) -> tuple[SheetLayout, list[Words]]:
    """A header that is two rows tall. The upper row may also hold a title, which is passed over."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    both = [tidy(" ".join(pair)) for pair in pairs]
    words = [
        whole if plain_matches(fields, [whole]) or not plain_matches(fields, [part]) else part
        for whole, part in zip(
            map(_header_words, both), (_header_words(b) for _, b in pairs), strict=True
        )
    ]
    return SheetLayout(body, both), words


def best_sheet(sheets: Sequence[Sheet], fields: Fields, name: str | None = None) -> Sheet:
    """The sheet with that name or number, or else the visible one that has the most fields."""
    if name is None:
        visible = [sheet for sheet in sheets if not sheet.is_hidden] or sheets
        if len(visible) == 1:
            return visible[0]
        return max(visible, key=lambda sheet: len(find_layout(sheet.rows, fields).columns))
    by_name = {str(n): s for n, s in enumerate(sheets, 1)} | {s.name.casefold(): s for s in sheets}
    if name.casefold() not in by_name:
        known = formatting.listed(sheet.name for sheet in sheets)
        raise Refused(f"There is no sheet `{name}`. The file has: {known}.")
    return by_name[name.casefold()]


def remapped(layout: SheetLayout, chosen: Mapping[str, str], fields: Fields) -> SheetLayout:
    """Apply the user's choice of columns to a layout.

    `chosen` gives each field's columns by header or letter, with + between them. An empty string
    leaves the field with none.
    """
    columns = dict(layout.columns)
    by_name = {
        key(spelling): name
        for name, field in fields.items()
        for spelling in (name, field.label, field.former_label or name)
    }
    problems = []
    for given, text in chosen.items():
        if not (name := by_name.get(key(given))):
            problems.append(
                f"There is no field `{given}`. The fields are {formatting.listed(fields)}."
            )
            continue
        parts = [text] if text.strip() in layout.headers else list(filter(None, text.split("+")))
        found = {part: _index_of(part, layout.headers) for part in parts}
        if unknown := [f"`{part}`" for part, index in found.items() if index is None]:
            known = ", ".join(filter(None, layout.headers))
            missing = formatting.listed(unknown, "or")
            problems.append(f"There is no column {missing}. The columns are: {known}.")
        elif len(found) > 1 and not fields[name].can_combine:
            problems.append(f"The field `{name}` takes only one column.")
        indexes = tuple(index for index in found.values() if index is not None)
        columns = {f: tuple(n for n in each if n not in indexes) for f, each in columns.items()}
        columns[name] = indexes
    refuse_if_any(map(Problem, problems))
    return layout.with_columns({name: indexes for name, indexes in columns.items() if indexes})


def _index_of(column: str, headers: Sequence[str]) -> int | None:
    for names in (headers, [letter(index) for index in range(len(headers))]):
        for normalize in (str.strip, key):
            wanted = normalize(column)
            normalized = [normalize(name) for name in names]
            if wanted and wanted in normalized:
                return normalized.index(wanted)
    return None
