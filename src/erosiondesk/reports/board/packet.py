"""The packet as a workbook with its own charts, and its first page as a PDF."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.atomic_files import atomic_file
from erosiondesk.fields import FieldType
from erosiondesk.office.board import packets
from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column
from erosiondesk.problems import Refused
from erosiondesk.reports.board.sheets import sheets
from erosiondesk.reports.board.summary import Summary, summary
from erosiondesk.reports.charts.chart import COLORS, Chart
from erosiondesk.reports.charts.date_marks import spacing
from erosiondesk.reports.charts.enforcement import daily_forfeitures, violations_by_month
from erosiondesk.reports.charts.svg import svg_of
from erosiondesk.reports.output import printout
from erosiondesk.reports.output.table import Table, shown, table_of
from erosiondesk.reports.output.workbook import ACCENT, HEADER, Workbook, header_row, workbook

_TITLE, _NOTHING = "Erosion control: report to the board", "Nothing needs the board's attention."
_WIDTHS = (52, 24, 24)
_NAMES_ON_AN_AXIS = 12


def write(
    desk: Desk, first: date, last: date, path: Path, progress: Progress = no_progress
) -> None:
    if path.suffix.lower() not in (".xlsx", ".pdf"):
        raise Refused(f"{path.name} must end in .xlsx or .pdf.")
    with atomic_file(path) as draft, desk.read_snapshot():
        if path.suffix.lower() == ".pdf":
            draft.write_bytes(as_pdf(desk, first, last))
        else:
            _write_workbook(desk, summary(desk, first, last), draft, progress)


def keep(desk: Desk, first: date, last: date, meeting: date) -> None:
    with TemporaryDirectory() as folder, desk.read_snapshot():
        found, path = summary(desk, first, last), Path(folder) / "packet.xlsx"
        _write_workbook(desk, found, path, no_progress)
        files = path.read_bytes(), _summary_pdf(desk, found)
    packets.keep(desk, meeting, first, min(last, desk.today), *files)


def as_pdf(desk: Desk, first: date, last: date) -> bytes:
    with desk.read_snapshot():
        return _summary_pdf(desk, summary(desk, first, last))


def _summary_pdf(desk: Desk, found: Summary) -> bytes:
    rows = [
        [column.header, *(shown(n, column) for n in figures)] for column, *figures in found.figures
    ]
    parts: list[printout.PagePart] = [
        printout.Heading(f"{_TITLE}, {found.periods[0]}", 1),
        printout.Heading(_needs(found)),
        printout.Bullets(found.matters) if found.matters else printout.Text(_NOTHING),
        printout.Heading("The period in figures"),
        printout.Grid(("Figure", *found.periods), _WIDTHS, (False, True, True), rows),
        printout.NewPage(),
    ]
    for chart in _charts(desk, found):
        parts.append(printout.Heading(chart.title))
        if chart.is_empty:
            parts.append(printout.Text("There were none."))
        else:
            parts += [
                printout.Picture(svg_of(chart), _in_words(chart)),
                printout.Text(chart.note, is_note=True),
            ]
    footer = f"Prepared {formatting.short_date(desk.today)}"
    return printout.pdf(
        desk.settings, printout.Printout(f"{_TITLE}, {found.periods[0]}", parts, footer)
    )


def _needs(found: Summary) -> str:
    return f"For the board's attention, as of {formatting.short_date(found.as_of)}"


def _charts(desk: Desk, found: Summary) -> list[Chart]:
    """One bar shows no trend, so violations go back a year at least."""
    year_ago = found.last.replace(day=1) - relativedelta(months=11)
    spans = {violations_by_month: min(found.first, year_ago), daily_forfeitures: found.first}
    charts = ((make(desk, first, found.last), first) for make, first in spans.items())
    return [
        replace(c, title=f"{c.title}, {formatting.period(first, found.last)}")
        for c, first in charts
    ]


def _in_words(chart: Chart) -> str:
    column = Column("", chart.field_type)
    totals = (f"{name}: {shown(total, column)}" for name, total in chart.totals().items())
    return f"{chart.title}. In all, {'; '.join(totals)}."


def _write_workbook(desk: Desk, found: Summary, path: Path, progress: Progress) -> None:
    with workbook(path) as book:
        front = book.add_sheet("Summary", landscape=False)
        row = _write_summary(book, front, desk, found)
        for table in sheets(desk, found):
            book.add_table(table, progress)
        for place, (name, chart) in enumerate(
            zip(("Violations by month", "Daily forfeitures"), _charts(desk, found), strict=True)
        ):
            table = table_of(chart.listing())
            columns = [table.columns[0], *(replace(c, summed=True) for c in table.columns[1:])]
            table = Table(name, columns, table.rows, [chart.title, chart.note])
            sheet = book.add_table(table)
            if chart.is_empty:
                book.write(front, row + 14 * place, 0, f"{chart.title}: there were none.", None)
            else:
                front.insert_chart(
                    row + 14 * place,
                    0,
                    _native(book, chart, table, sheet.name),
                    {"description": _in_words(chart)},
                )
        front.fit_to_pages(1, 1)
        front.print_area(0, 0, row + 27, 2)
        front.hide_gridlines(2)


def _write_summary(book: Workbook, sheet: Any, desk: Desk, found: Summary) -> int:
    """Returns the first free row."""
    for place, width in enumerate(_WIDTHS):
        sheet.set_column(place, place, width)
    strong = {"bold": True, "font_color": ACCENT}
    book.write(sheet, 0, 0, _TITLE, book.book.add_format(strong | {"font_size": 16}))
    book.write(sheet, 1, 0, formatting.dotted(desk.settings.village.name, found.periods[0]), None)
    book.write(sheet, 3, 0, _needs(found), book.book.add_format(strong | {"font_size": 12}))
    matters = [f"• {matter}" for matter in found.matters] or [_NOTHING]
    for row, matter in enumerate(matters, 4):
        book.add_note(sheet, row, 3, sum(_WIDTHS), matter)
    top = 5 + len(matters)
    for place, header in enumerate(("The period in figures", *found.periods)):
        book.write(
            sheet,
            top,
            place,
            header,
            book.looks(Column("", FieldType.WHOLE if place else FieldType.TEXT), **HEADER),
        )
    for row, (column, *figures) in enumerate(found.figures, top + 1):
        for place, cell in enumerate((column.header, *figures)):
            book.write(
                sheet,
                row,
                place,
                cell,
                book.looks(column if place else Column(""), bottom=1, bottom_color="#DDE3E5"),
            )
    return top + len(found.figures) + 2


def _native(book: Workbook, chart: Chart, table: Table, sheet: str) -> Any:
    is_daily, first = chart.step == "Day", header_row(table) + 1
    native = book.book.add_chart(
        {"type": "column"} if is_daily else {"type": "column", "subtype": "stacked"}
    )
    last, places = first + len(table.rows) - 1, range(1, len(table.columns))
    for color, place in enumerate(
        reversed(places) if is_daily else places
    ):  # the most behind the least
        native.add_series(
            {
                "name": [sheet, first - 1, place],
                "categories": [sheet, first, 0, last, 0],
                "values": [sheet, first, place, last, place],
                "fill": {"color": ("#9CCBE8", COLORS[0])[color] if is_daily else COLORS[color]},
                "gap": 0 if is_daily else 50,
                "overlap": 100,
            }
        )
    native.set_title({"name": chart.title, "name_font": {"size": 11}})
    native.set_legend({"position": "bottom", "font": {"size": 8}})
    native.set_x_axis(_dates_axis(table) | {"major_tick_mark": "none", "num_font": {"size": 8}})
    values = {
        "num_format": "$#,##0" if chart.field_type is FieldType.MONEY else "0",
        "num_font": {"size": 8},
    }
    whole = (
        {"major_unit": 1}
        if chart.field_type is FieldType.WHOLE and chart.frame.sum(axis=1).max() < 8
        else {}
    )
    native.set_y_axis(
        values | whole | {"major_gridlines": {"visible": True, "line": {"color": "#DDE3E5"}}}
    )
    native.set_size({"width": 7 * sum(_WIDTHS) + 15, "height": 270})
    return native


def _dates_axis(table: Table) -> dict[str, object]:
    first, last = table.rows[0][0], table.rows[-1][0]
    if not (isinstance(first, date) and isinstance(last, date)):
        return {"text_axis": True, "interval_unit": -(-len(table.rows) // _NAMES_ON_AN_AXIS)}
    apart = spacing(first, last, _NAMES_ON_AN_AXIS)
    return {
        "date_axis": True,
        "major_unit": apart.count,
        "major_unit_type": apart.unit,
        "num_format": "mmm d" if apart.unit == "days" else "mmm yyyy",
    }
