"""Tables as the sheets of a workbook. Users' text is always text, never a formula."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_range

from erosiondesk.fields import FieldType
from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office.core.listing import Column
from erosiondesk.reports.output.table import Table, as_text

ACCENT = "#1F6F78"
HEADER: dict[str, Any] = {
    "bold": True,
    "font_color": "white",
    "bg_color": ACCENT,
    "valign": "bottom",
}
_NUMBER_FORMATS = {
    FieldType.DATE: "mm/dd/yyyy",
    FieldType.TIME: "mm/dd/yyyy h:mm AM/PM",
    FieldType.MONEY: "$#,##0.00;-$#,##0.00",
    FieldType.WHOLE: "#,##0",
    FieldType.NUMBER: "General",
}
_LONGEST_NAME, _LINE = 31, 15
_TALLEST_ROW = 409  # points


class Workbook:
    def __init__(self, book: Any) -> None:
        self.book = book

    def add_sheet(self, title: str, *, landscape: bool = True) -> Any:
        """Set up for printing, under a name that Excel takes."""
        name = re.sub(r"[\[\]:*?/\\]", "-", title).strip("' ")[:_LONGEST_NAME].strip("'") or "Sheet"
        taken = [sheet.name.casefold() for sheet in self.book.worksheets()]
        if name.casefold() in taken:
            name = f"{name[: _LONGEST_NAME - 6]} ({len(taken) + 1})"
        sheet = self.book.add_worksheet(name)
        if landscape:
            sheet.set_landscape()
        sheet.set_paper(1)  # US letter
        sheet.set_margins(0.5, 0.5, 0.6, 0.7)
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&L&A&RPage &P of &N")
        return sheet

    def add_table(self, table: Table, progress: Progress = no_progress) -> Any:
        """Its header is on the first row; or beneath its heading and one blank row."""
        sheet, top = self.add_sheet(table.title), header_row(table)
        widths = [_width(table, place) for place in range(len(table.columns))]
        looks = [self.looks(column, wrap=bool(table.heading)) for column in table.columns]
        for place, width in enumerate(widths):
            sheet.set_column(place, place, width, None if table.heading else looks[place])
        for number, line in enumerate(table.heading):
            style = {} if number else {"bold": True, "font_size": 14, "font_color": ACCENT}
            self.write(sheet, number, 0, line, self.book.add_format(style))
        for place, column in enumerate(table.columns):
            self.write(
                sheet,
                top,
                place,
                column.header,
                self.looks(column, **HEADER, text_wrap=bool(table.heading)),
            )
        if table.heading:
            sheet.set_row(top, 2 * _LINE)
        timed = self.looks(Column("", FieldType.TIME))
        for number, row in enumerate(table.rows, top + 1):
            progress(number - top - 1, len(table.rows))
            if table.heading and (lines := max(map(_lines_needed, row, widths))) > 1:
                sheet.set_row(number, min(lines * _LINE, _TALLEST_ROW))
            for place, cell in enumerate(row):
                its = timed if type(cell) is datetime else looks[place]
                self.write(sheet, number, place, cell, its)
        self._add_foot(sheet, table, sum(widths))
        sheet.freeze_panes(top + 1, 0)
        sheet.autofilter(top, 0, top + len(table.rows), len(table.columns) - 1)
        sheet.repeat_rows(top)
        return sheet

    def looks(self, column: Column, *, wrap: bool = False, **more: object) -> Any:
        side = {"align": "right", "indent": 1} if column.is_figure else {"align": "left"}
        wraps = column.field_type is FieldType.LONG_TEXT or (
            wrap and column.field_type is FieldType.TEXT
        )
        usual = {"num_format": _NUMBER_FORMATS.get(column.field_type, "@"), "valign": "top"}
        return self.book.add_format(usual | side | {"text_wrap": wraps} | more)

    def write(self, sheet: Any, row: int, place: int, cell: object, looks: Any) -> None:
        if isinstance(cell, Decimal | int):
            sheet.write_number(row, place, float(cell), looks)
        elif isinstance(cell, date):
            sheet.write_datetime(row, place, cell, looks)
        elif cell:
            sheet.write_string(row, place, _not_markup(as_text(cell)), looks)

    def add_note(
        self, sheet: Any, row: int, columns: int, width: float, text: str, **more: object
    ) -> None:
        """Across the sheet. Excel does not fit a merged row to its text, so its height is set."""
        looks = self.book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"} | more)
        sheet.set_row(row, _LINE * (1 + int(len(text) / width)))
        sheet.merge_range(row, 0, row, columns - 1, "", looks)
        self.write(sheet, row, 0, text, looks)

    def _add_foot(self, sheet: Any, table: Table, width: int) -> None:
        first = header_row(table) + 1
        row, totals = first + len(table.rows), table.totals
        for place, column in enumerate(table.columns if totals else ()):
            looks, total = self.looks(column, bold=True, top=1), totals.get(place)
            if isinstance(total, Decimal):
                formula = f"=SUBTOTAL(9,{xl_range(first, place, row - 1, place)})"
                sheet.write_formula(row, place, formula, looks, float(total))
            else:
                sheet.write_string(row, place, total or ("" if place else "Total"), looks)
        notes = [*(["None."] if table.heading and not table.rows else []), *table.notes]
        for number, note in enumerate(notes, row + 2 * bool(totals)):
            self.add_note(sheet, number, len(table.columns), width, note, font_color="#58676D")


def _lines_needed(cell: object, width: float) -> int:
    """Not every spreadsheet program fits a row to its wrapped text on opening."""
    parts = cell.splitlines() if isinstance(cell, str) else ()
    return sum(len(textwrap.wrap(part, max(int(width), 1))) or 1 for part in parts)


@contextmanager
def workbook(path: Path, *, streamed: bool = False) -> Iterator[Workbook]:
    """Streamed, it holds one row at a time, so rows must be written in order."""
    with path.open("wb") as file, xlsxwriter.Workbook(file, {"constant_memory": streamed}) as book:
        yield Workbook(book)


def header_row(table: Table) -> int:
    return len(table.heading) + bool(table.heading)


def _not_markup(text: str) -> str:
    """XlsxWriter passes a string between <r> and </r> into the file as XML."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def _width(table: Table, place: int) -> int:
    column = table.columns[place]
    texts = (row[place] for row in table.rows[:1000] if isinstance(row[place], str))
    longest = min(max(map(len, texts), default=0), 50)
    if table.heading:  # A report must fit a page, so its headers and long texts wrap.
        usual = {FieldType.DATE: 10, FieldType.MONEY: 12, FieldType.LONG_TEXT: column.width}.get(
            column.field_type, min(longest, 26)
        )
        return max(usual, *(len(word) + 2 for word in column.header.split())) + 2
    return max(column.width, len(column.header) + 3, longest) + 2
