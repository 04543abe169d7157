"""Any list as a workbook or a CSV file. Users' text is always text, never a formula."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

from erosiondesk.law import words
from erosiondesk.law.asks import Shape
from erosiondesk.law.status import Status
from erosiondesk.office.change import Progress, no_progress
from erosiondesk.office.listing import Cells, Column, Listing
from erosiondesk.problems import Refused
from erosiondesk.whole_files import written_whole

_HEADING: dict[str, object] = {"bold": True, "font_color": "white", "bg_color": "#1F6F78"}
_NUMBER_FORMATS = {
    Shape.DATE: "mm/dd/yyyy",
    Shape.TIME: "mm/dd/yyyy h:mm AM/PM",
    Shape.MONEY: "$#,##0.00;-$#,##0.00",
    Shape.WHOLE: "#,##0",
    Shape.NUMBER: "General",
}


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Cells]


def table_of(listing: Listing, shown: Sequence[int] | None = None) -> Table:
    """`shown` picks the columns, and their order."""
    places = range(len(listing.columns)) if shown is None else shown
    rows = [[cells[place] for place in places] for _, cells in listing.rows()]
    return Table(listing.title, [listing.columns[place] for place in places], rows)


def write(table: Table, path: Path, progress: Progress = no_progress) -> None:
    writers = {".xlsx": _workbook, ".csv": _csv}
    if path.suffix.lower() not in writers:
        raise Refused(f"{path.name} must end in .xlsx or .csv.")
    with written_whole(path) as draft:
        writers[path.suffix.lower()](table, _counted(table.rows, progress), draft)


def as_text(cell: object) -> str:
    return cell.label if isinstance(cell, Status) else str(cell)


def inert(cell: object, text: str) -> str:
    """Text that a spreadsheet will not take for a formula when it is opened or pasted."""
    is_formula = isinstance(cell, str) and text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text


def _counted(rows: Sequence[Cells], progress: Progress) -> Iterable[Cells]:
    for done, row in enumerate(rows):
        progress(done, len(rows))
        yield row


def _workbook(table: Table, rows: Iterable[Cells], path: Path) -> None:
    import xlsxwriter

    with path.open("wb") as file, xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet(table.title)
        timed = book.add_format({"num_format": _NUMBER_FORMATS[Shape.TIME], "align": "left"})
        formats = []
        for place, column in enumerate(table.columns):
            side = {"align": "right", "indent": 1} if column.is_figure else {"align": "left"}
            looks = {"num_format": _NUMBER_FORMATS.get(column.shape, "@"), "valign": "top", **side}
            formats.append(book.add_format(looks | {"text_wrap": column.shape is Shape.LONG_TEXT}))
            sheet.set_column(place, place, _width(table, place), formats[-1])
            sheet.write_string(0, place, column.header, book.add_format(_HEADING | side))
        for number, row in enumerate(rows, 1):
            for place, cell in enumerate(row):
                if isinstance(cell, date):
                    looks = timed if isinstance(cell, datetime) else formats[place]
                    sheet.write_datetime(number, place, cell, looks)
                elif isinstance(cell, Decimal | int):
                    sheet.write_number(number, place, cell, formats[place])
                elif cell:
                    sheet.write_string(number, place, _not_markup(as_text(cell)), formats[place])
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table.rows), len(table.columns) - 1)
        sheet.set_landscape()
        sheet.set_paper(1)  # US letter
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
        sheet.set_footer("&L&A&RPage &P of &N")


def _not_markup(text: str) -> str:
    """XlsxWriter passes a string between <r> and </r> into the file as XML."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def _width(table: Table, place: int) -> int:
    column = table.columns[place]
    texts = (row[place] for row in table.rows[:1000] if isinstance(row[place], str))
    longest = min(max(map(len, texts), default=0), 50)
    return max(column.width, len(column.header) + 3, longest) + 2


def _csv(table: Table, rows: Iterable[Cells], path: Path) -> None:
    # The byte-order mark is what tells Excel that the file is UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        out = csv.writer(file)
        out.writerow(column.header for column in table.columns)
        out.writerows([_csv_text(cell) for cell in row] for row in rows)


def _csv_text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, date):
        return words.iso(cell).replace("T", " ")
    return inert(cell, as_text(cell))
