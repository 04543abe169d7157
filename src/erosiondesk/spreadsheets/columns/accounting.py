"""Accounting for a sheet's columns: why each was taken, and what was left that may matter."""

import re
from collections.abc import Iterator, Sequence

from erosiondesk import formatting
from erosiondesk.spreadsheets.columns.contents import Holds, values_in
from erosiondesk.spreadsheets.columns.fields import PARCEL, ImportField
from erosiondesk.spreadsheets.columns.layout import SheetLayout, sample_of
from erosiondesk.spreadsheets.columns.matching import Fields
from erosiondesk.spreadsheets.columns.words import words_of
from erosiondesk.spreadsheets.files.sheets import Sheet

_MONEY_WORDS = words_of(
    "fee amount cost balance paid due escrow deposit bond value valuation tax refund fine "
    "charge surcharge review inspection reduced"
)
_COMPACT_DATE = re.compile(r"(19|20)\d\d[01]\d[0-3]\d")
_PARCEL_WORDS = words_of("parcel pin apn geo")
_DOLLARS = re.compile(r".*\$.*|-?[\d,]+\.\d\d")
_PARCEL_NUMBER = re.compile(rf"{PARCEL.cell_pattern}|\d{{11,}}")
_MAX_ROWS_LISTED = 10


def unused_columns(sheet: Sheet, layout: SheetLayout) -> list[str]:
    """The names of the columns that no field took, other than those with no header and no cell."""
    body = sheet.rows[layout.body :]
    return [
        layout.column_name(n)
        for n in layout.unused
        if layout.headers[n] or any(n < len(row) and row[n] for row in body)
    ]


def notices(sheet: Sheet, layout: SheetLayout, fields: Fields) -> Iterator[str]:
    yield from layout.reasons.values()
    cells = sample_of(sheet.rows, layout)
    sorts = {n: _sort_of(layout.headers[n], values_in(cells[n])) for n in layout.unused}
    empty = {name: field for name, field in fields.items() if name not in layout.columns}
    for sort in ("dates", "money", "parcel numbers", "statuses"):
        if unused := [f"“{layout.column_name(n)}”" for n in sorts if sorts[n] == sort]:
            wanting = [f"“{field.label}”" for field in empty.values() if _takes(field) == sort]
            left = f" No column fills {formatting.listed(wanting, 'or')}." if wanting else ""
            yield f"Not used, though holding {sort}: {formatting.listed(unused)}.{left}"
    others = [f"“{layout.column_name(n)}”" for n in sorts if not sorts[n] and values_in(cells[n])]
    usual = [f"“{field.label}”" for field in empty.values() if field.is_usual]
    if usual and others:
        wanted = formatting.listed(usual, "or")
        yield f"No column fills {wanted}. Check those not used: {formatting.listed(others[:12])}."
    if hidden := [str(row) for row in sheet.hidden_rows if row > layout.body]:
        more = len(hidden) - _MAX_ROWS_LISTED
        rows = formatting.listed([*hidden[:_MAX_ROWS_LISTED], *[f"{more:,} more"] * (more > 0)])
        yield f"Hidden rows are read like any others. Their numbers: {rows}."
    yield from sheet.cautions
    if sheet.is_hidden:
        yield f"The sheet {sheet.name} is hidden in its workbook."


def _sort_of(header: str, values: Sequence[str]) -> str:
    """What a column holds, if it is one of the sorts that are never left out in silence."""
    words = words_of(header)

    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.fullmatch(value)) for value in values) > len(values) / 2

    if not values:
        return ""
    if words & _PARCEL_WORDS and "date" not in words:
        return "parcel numbers"
    if mostly(_COMPACT_DATE):
        return "dates"
    is_money = (Holds.MONEY.share_of(values) or 0) > 0.5
    is_named_so = words & _MONEY_WORDS or words == {"total"}
    if is_money and words.isdisjoint({"date", "number"}) and (is_named_so or mostly(_DOLLARS)):
        return "money"
    if mostly(_PARCEL_NUMBER):
        return "parcel numbers"
    if (Holds.DATES.share_of(values) or 0) > 0.5 and (not is_money or "date" in words):
        return "dates"
    return "statuses" if words & {"status", "disposition", "stage", "outcome"} else ""


def _takes(field: ImportField) -> str:
    if field.holds in (Holds.DATES, Holds.DATES_OR_FLAGS):
        return "dates"
    if field.holds is Holds.MONEY:
        return "money"
    named = field.name_words[0] if field.name_words else frozenset()
    return "parcel numbers" if "parcel" in named else "statuses" if "status" in named else ""
