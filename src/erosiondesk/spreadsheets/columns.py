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

HEADER_WITHIN = 50  # rows of the top
_SAMPLED = 200
_SOMEONE_ELSES = re.compile(
    r"owner|mail|cont|applicant|builder|phone|fax|receipt|check|licen", re.IGNORECASE
)


class ImportField(Struct, frozen=True):
    """A field that a column can fill. `names` match a header's letters and digits, best first."""

    label: str
    names: Sequence[str]
    #: What its cells look like, for when no header names it.
    looks: str = ""
    #: The label that an earlier release gave it, which a script's `--map` may still use.
    former_label: str = ""


class SheetLayout(Struct, frozen=True):
    #: The index of the first row below the header.
    body: int
    headers: Sequence[str]
    #: The column that fills each field.
    columns: Mapping[str, int]
    #: The columns that were matched by what is in them.
    by_content: Collection[int] = ()

    def column_name(self, index: int) -> str:
        header = self.headers[index] if index < len(self.headers) else ""
        if header and self.headers.count(header) == 1:
            return header
        return f"{header} (column {letter(index)})" if header else f"Column {letter(index)}"


def letter(index: int) -> str:
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def find_layout(rows: Sequence[Sequence[str]], targets: Mapping[str, ImportField]) -> SheetLayout:
    """The row, or pair of rows, that names the most fields. Failing that, the first wide row."""
    top = [[tidy(cell) for cell in row] for row in rows[:HEADER_WITHIN]]
    singles = [SheetLayout(n + 1, row, _match(targets, row)) for n, row in enumerate(top)]
    doubles = []
    for n, (upper, lower) in enumerate(pairwise(top)):
        both = [tidy(" ".join(pair)) for pair in zip_longest(upper, lower, fillvalue="")]
        doubles.append(SheetLayout(n + 2, both, _match(targets, both, lower)))
    best = max(singles + doubles, key=lambda layout: len(layout.columns))
    if len(best.columns) <= 1:
        best = max(singles, key=lambda each: (len(each.columns), sum(map(bool, each.headers))))
    return _matched_by_content(best, rows[best.body : best.body + _SAMPLED], targets)


def _matched_by_content(
    layout: SheetLayout, rows: Sequence[Sequence[str]], targets: Mapping[str, ImportField]
) -> SheetLayout:
    """A field takes the one spare column that mostly looks like it. Of two, it takes neither."""
    spare = {
        index: [row[index] for row in rows if index < len(row) and row[index]]
        for index, header in enumerate(layout.headers)
        if index not in layout.columns.values() and not _SOMEONE_ELSES.search(header)
    }
    found = {}
    for field, target in targets.items():
        if target.looks and field not in layout.columns:
            looks = re.compile(target.looks, re.IGNORECASE).fullmatch
            alike = [
                i
                for i, cells in spare.items()
                if sum(map(bool, map(looks, cells))) > 0.7 * len(cells)
            ]
            if len(alike) == 1:
                del spare[alike[0]]
                found[field] = alike[0]
    return replace(layout, columns={**layout.columns, **found}, by_content=set(found.values()))


def best_sheet(
    sheets: Sequence[Sheet], targets: Mapping[str, ImportField], name: str | None = None
) -> Sheet:
    """The one named (or numbered), else the one that names the most fields."""
    if name is None:
        return max(sheets, key=lambda sheet: len(find_layout(sheet.rows, targets).columns))
    by_name = {str(n): s for n, s in enumerate(sheets, 1)} | {s.name.casefold(): s for s in sheets}
    if name.casefold() not in by_name:
        raise Refused(
            f"There is no sheet `{name}`. There is: {formatting.listed(s.name for s in sheets)}."
        )
    return by_name[name.casefold()]


def remapped(
    layout: SheetLayout, chosen: Mapping[str, str], targets: Mapping[str, ImportField]
) -> SheetLayout:
    """`chosen` gives a field's column by its header or letter. An empty one unmaps the field."""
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
            columns = {name: at for name, at in columns.items() if at != index}
            columns[by_name[key(field)]] = index
    return replace(layout, columns=columns)


def _index_of(column: str, headers: Sequence[str]) -> int:
    for names in (headers, [letter(index) for index in range(len(headers))]):
        for same in (str.strip, key):
            if same(column) and same(column) in (found := [same(name) for name in names]):
                return found.index(same(column))
    known = ", ".join(filter(None, headers))
    raise Refused(f"There is no column `{column}`. The columns are: {known}.")


@lru_cache(maxsize=4096)
def _spellings(header: str) -> set[str]:
    # "Issue Date (mm/dd/yyyy)" is "Issue Date", but "Area (acres)" needs its unit.
    bare = re.sub(r"\(.*?\)|\[.*?\]", "", header)
    return {key(text.replace("#", "no")) for text in (header, bare)}


def _match(targets: Mapping[str, ImportField], *header_rows: Sequence[str]) -> dict[str, int]:
    # Most rows that are tried hold data, which one pattern for all the names rules out quickly.
    is_a_name = re.compile("|".join(n for each in targets.values() for n in each.names)).fullmatch
    spellings = [
        (index, spelling)
        for index, column in enumerate(zip_longest(*header_rows, fillvalue=""))
        for header in column
        for spelling in filter(is_a_name, _spellings(header))
    ]
    fits = sorted(
        (rank, index, place, field)
        for index, spelling in spellings
        for place, (field, target) in enumerate(targets.items())
        for rank, name in enumerate(target.names)
        if re.fullmatch(name, spelling)
    )
    columns: dict[str, int] = {}
    for _, index, _, field in fits:
        if field not in columns and index not in columns.values():
            columns[field] = index
    return columns
