"""Writing tables as the sheets of a workbook. Users' text is never written as a formula."""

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
from erosiondesk.office.core.listing import Column
from erosiondesk.progress import Progress, no_progress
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
_LONGEST_NAME = 31
_LINE_HEIGHT = 15  # points
_TALLEST_ROW = 409  # points


class Workbook:
    """A wrapper around an XlsxWriter workbook that adds sheets in ErosionDesk's style."""

    def __init__(self, book: Any) -> None:
        self.book = book

    def add_sheet(self, title: str, *, landscape: bool = True) -> Any:
        """Add a sheet that is set up for printing, with a name that Excel accepts."""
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
        """Add a table as a sheet. The header is on row 1, or after the heading and a blank row."""
        sheet = self.add_sheet(table.title)
        top = header_row(table)
        widths = [_width(table, col) for col in range(len(table.columns))]
        formats = [self.cell_format(column, wrap=bool(table.heading)) for column in table.columns]
        for col, width in enumerate(widths):
            sheet.set_column(col, col, width, None if table.heading else formats[col])
        for number, line in enumerate(table.heading):
            style = {} if number else {"bold": True, "font_size": 14, "font_color": ACCENT}
            self.write(sheet, number, 0, line, self.book.add_format(style))
        for col, column in enumerate(table.columns):
            self.write(
                sheet,
                top,
                col,
                column.header,
                self.cell_format(column, **HEADER, text_wrap=bool(table.heading)),
            )
        if table.heading:
            sheet.set_row(top, 2 * _LINE_HEIGHT)
        time_format = self.cell_format(Column("", FieldType.TIME))
        for number, row in enumerate(table.rows, top + 1):
            progress(number - top - 1, len(table.rows))
            if table.heading and (lines := max(map(_lines_needed, row, widths))) > 1:
                sheet.set_row(number, min(lines * _LINE_HEIGHT, _TALLEST_ROW))
            for col, cell in enumerate(row):
                cell_format = time_format if type(cell) is datetime else formats[col]
                self.write(sheet, number, col, cell, cell_format)
        self._add_totals_and_notes(sheet, table, sum(widths))
        sheet.freeze_panes(top + 1, 0)
        sheet.autofilter(top, 0, top + len(table.rows), len(table.columns) - 1)
        sheet.repeat_rows(top)
        return sheet

    def cell_format(self, column: Column, *, wrap: bool = False, **more: object) -> Any:
        alignment = {"align": "right", "indent": 1} if column.is_figure else {"align": "left"}
        wraps = column.field_type is FieldType.LONG_TEXT or (
            wrap and column.field_type is FieldType.TEXT
        )
        default = {"num_format": _NUMBER_FORMATS.get(column.field_type, "@"), "valign": "top"}
        return self.book.add_format(default | alignment | {"text_wrap": wraps} | more)

    def write(self, sheet: Any, row: int, col: int, cell: object, cell_format: Any) -> None:
        if isinstance(cell, Decimal | int):
            sheet.write_number(row, col, float(cell), cell_format)
        elif isinstance(cell, date):
            sheet.write_datetime(row, col, cell, cell_format)
        elif cell:
            sheet.write_string(row, col, _not_markup(as_text(cell)), cell_format)

    def add_note(
        self, sheet: Any, row: int, columns: int, width: float, text: str, **more: object
    ) -> None:
        """Add a note in a merged row. Excel does not autofit merged rows, so this sets a height."""
        cell_format = self.book.add_format(
            {"text_wrap": True, "valign": "top", "num_format": "@"} | more
        )
        sheet.set_row(row, _LINE_HEIGHT * (1 + int(len(text) / width)))
        sheet.merge_range(row, 0, row, columns - 1, "", cell_format)
        self.write(sheet, row, 0, text, cell_format)

    def _add_totals_and_notes(self, sheet: Any, table: Table, width: int) -> None:
        first = header_row(table) + 1
        row = first + len(table.rows)
        totals = table.totals
        for col, column in enumerate(table.columns if totals else ()):
            cell_format = self.cell_format(column, bold=True, top=1)
            total = totals.get(col)
            if isinstance(total, Decimal):
                formula = f"=SUBTOTAL(9,{xl_range(first, col, row - 1, col)})"
                sheet.write_formula(row, col, formula, cell_format, float(total))
            else:
                sheet.write_string(row, col, total or ("" if col else "Total"), cell_format)
        notes = list(table.notes)
        if table.heading and not table.rows:
            notes.insert(0, "None.")
        for number, note in enumerate(notes, row + 2 if totals else row):
            self.add_note(sheet, number, len(table.columns), width, note, font_color="#58676D")


def _lines_needed(cell: object, width: float) -> int:
    """How many lines a cell wraps to. Not every spreadsheet program autofits rows on opening."""
    parts = cell.splitlines() if isinstance(cell, str) else ()
    return sum(len(textwrap.wrap(part, max(int(width), 1))) or 1 for part in parts)


@contextmanager
def workbook(path: Path, *, streamed: bool = False) -> Iterator[Workbook]:
    """Create a workbook. If `streamed`, it holds one row at a time, so write rows in order."""
    with path.open("wb") as file, xlsxwriter.Workbook(file, {"constant_memory": streamed}) as book:
        yield Workbook(book)


def header_row(table: Table) -> int:
    return len(table.heading) + 1 if table.heading else 0


def _not_markup(text: str) -> str:
    """Add a space to text between <r> and </r>, which XlsxWriter would write as raw XML."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def _width(table: Table, col: int) -> int:
    column = table.columns[col]
    texts = (row[col] for row in table.rows[:1000] if isinstance(row[col], str))
    longest = min(max(map(len, texts), default=0), 50)
    if table.heading:  # A report must fit a page, so its headers and long texts wrap.
        default = {FieldType.DATE: 10, FieldType.MONEY: 12, FieldType.LONG_TEXT: column.width}.get(
            column.field_type, min(longest, 26)
        )
        return max(default, *(len(word) + 2 for word in column.header.split())) + 2
    return max(column.width, len(column.header) + 3, longest) + 2
