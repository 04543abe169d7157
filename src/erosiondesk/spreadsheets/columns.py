"""Finding a sheet's header row and matching its columns to our fields."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, zip_longest

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.office.core.keys import key, tidy
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets.sheets import Sheet

HEADER_WITHIN = 50  # rows from the top
_SAMPLED_ROWS = 200
#: Headers of columns that hold some other address or number, and are never matched by content.
_UNRELATED_HEADER = re.compile(
    r"owner|mail|cont|applicant|builder|phone|fax|receipt|check|licen", re.IGNORECASE
)


class ImportField(Struct, frozen=True):
    """A field that a column can fill.

    `names` are patterns for a header's letters and digits, best first.
    """

    label: str
    names: Sequence[str]
    #: A pattern for its cells, used when no header names the field.
    cell_pattern: str = ""
    #: The label that an earlier release gave it, which a script's `--map` may still use.
    former_label: str = ""


class SheetLayout(Struct, frozen=True):
    """A sheet's header row, and which column fills each field."""

    #: The index of the first row below the header.
    body: int
    headers: Sequence[str]
    #: The column that fills each field.
    columns: Mapping[str, int]
    #: The columns that were matched by their contents rather than their headers.
    by_content: Collection[int] = ()

    def column_name(self, index: int) -> str:
        header = self.headers[index] if index < len(self.headers) else ""
        if header and self.headers.count(header) == 1:
            return header
        return f"{header} (column {letter(index)})" if header else f"Column {letter(index)}"


def letter(index: int) -> str:
    """A column's letter in a spreadsheet: A for 0, and AA for 26."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def find_layout(rows: Sequence[Sequence[str]], targets: Mapping[str, ImportField]) -> SheetLayout:
    """Find the header: the row, or pair of rows, that names the most fields.

    If none names more than one, the row with the most filled cells breaks the tie.
    """
    top = [[tidy(cell) for cell in row] for row in rows[:HEADER_WITHIN]]
    singles = [SheetLayout(n + 1, row, _match(targets, row)) for n, row in enumerate(top)]
    doubles = []
    for n, (upper, lower) in enumerate(pairwise(top)):
        both = [tidy(" ".join(pair)) for pair in zip_longest(upper, lower, fillvalue="")]
        doubles.append(SheetLayout(n + 2, both, _match(targets, both, lower)))
    best = max(singles + doubles, key=lambda layout: len(layout.columns))
    if len(best.columns) <= 1:
        best = max(singles, key=lambda each: (len(each.columns), sum(map(bool, each.headers))))
    return _matched_by_content(best, rows[best.body : best.body + _SAMPLED_ROWS], targets)


def _matched_by_content(
    layout: SheetLayout, rows: Sequence[Sequence[str]], targets: Mapping[str, ImportField]
) -> SheetLayout:
    """Give each unmatched field the unused column whose cells mostly fit its pattern.

    If several columns fit, the field gets none.
    """
    unused = {
        index: [row[index] for row in rows if index < len(row) and row[index]]
        for index, header in enumerate(layout.headers)
        if index not in layout.columns.values() and not _UNRELATED_HEADER.search(header)
    }
    found = {}
    for field, target in targets.items():
        if target.cell_pattern and field not in layout.columns:
            fits = re.compile(target.cell_pattern, re.IGNORECASE).fullmatch
            alike = [
                i
                for i, cells in unused.items()
                if sum(map(bool, map(fits, cells))) > 0.7 * len(cells)
            ]
            if len(alike) == 1:
                del unused[alike[0]]
                found[field] = alike[0]
    return replace(layout, columns={**layout.columns, **found}, by_content=set(found.values()))


def best_sheet(
    sheets: Sequence[Sheet], targets: Mapping[str, ImportField], name: str | None = None
) -> Sheet:
    """The sheet with that name or number, or by default the one that matches the most fields."""
    if name is None:
        return max(sheets, key=lambda sheet: len(find_layout(sheet.rows, targets).columns))
    by_name = {str(n): s for n, s in enumerate(sheets, 1)} | {s.name.casefold(): s for s in sheets}
    if name.casefold() not in by_name:
        known = formatting.listed(sheet.name for sheet in sheets)
        raise Refused(f"There is no sheet `{name}`. The file has: {known}.")
    return by_name[name.casefold()]


def remapped(
    layout: SheetLayout, chosen: Mapping[str, str], targets: Mapping[str, ImportField]
) -> SheetLayout:
    """Apply the user's choice of columns to a layout.

    `chosen` gives each field's column by header or letter. An empty string unmaps the field.
    """
    columns = dict(layout.columns)
    by_name = {
        key(spelling): name
        for name, target in targets.items()
        for spelling in (name, target.label, target.former_label or name)
    }
    for field, column in chosen.items():
        if key(field) not in by_name:
            raise Refused(
                f"There is no field `{field}`. The fields are {formatting.listed(targets)}."
            )
        columns.pop(by_name[key(field)], None)
        if column:
            index = _index_of(column, layout.headers)
            columns = {name: other for name, other in columns.items() if other != index}
            columns[by_name[key(field)]] = index
    return replace(layout, columns=columns)


def _index_of(column: str, headers: Sequence[str]) -> int:
    for names in (headers, [letter(index) for index in range(len(headers))]):
        for normalize in (str.strip, key):
            wanted = normalize(column)
            normalized = [normalize(name) for name in names]
            if wanted and wanted in normalized:
                return normalized.index(wanted)
    known = ", ".join(filter(None, headers))
    raise Refused(f"There is no column `{column}`. The columns are: {known}.")


@lru_cache(maxsize=4096)
def _spellings(header: str) -> set[str]:
    # "Issue Date (mm/dd/yyyy)" is "Issue Date", but "Area (acres)" needs its unit.
    bare = re.sub(r"\(.*?\)|\[.*?\]", "", header)
    return {key(text.replace("#", "no")) for text in (header, bare)}


def _match(targets: Mapping[str, ImportField], *header_rows: Sequence[str]) -> dict[str, int]:
    """Match fields to column indexes by their headers, taking the best matches first."""
    # Most candidate rows hold data. One combined pattern of all the names rules them out quickly.
    is_a_name = re.compile("|".join(n for each in targets.values() for n in each.names)).fullmatch
    spellings = [
        (index, spelling)
        for index, column in enumerate(zip_longest(*header_rows, fillvalue=""))
        for header in column
        for spelling in filter(is_a_name, _spellings(header))
    ]
    fits = sorted(
        (rank, index, field_order, field)
        for index, spelling in spellings
        for field_order, (field, target) in enumerate(targets.items())
        for rank, name in enumerate(target.names)
        if re.fullmatch(name, spelling)
    )
    columns: dict[str, int] = {}
    for _, index, _, field in fits:
        if field not in columns and index not in columns.values():
            columns[field] = index
    return columns
