"""Writing the board packet as a workbook with native charts, or its report as a PDF."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.atomic_files import atomic_file
from erosiondesk.fields import FieldType
from erosiondesk.office.board import packets
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.reports.board.pages import TITLE, charts_of, report_pdf
from erosiondesk.reports.board.sheets import sheets
from erosiondesk.reports.board.summary import Section, Summary, summary
from erosiondesk.reports.charts.chart import COLORS, Chart
from erosiondesk.reports.charts.date_marks import spacing
from erosiondesk.reports.output.table import Table, table_of
from erosiondesk.reports.output.workbook import ACCENT, HEADER, Workbook, header_row, workbook

_WIDTHS = (48, 15, 15, 15, 15)
_RULED: dict[str, Any] = {"bottom": 1, "bottom_color": "#DDE3E5"}
_CHART_ROWS = 12
_MAX_AXIS_LABELS = 12
_MAX_MONTHS_LABELED = 36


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
    """Save the packet in the office, as presented at `meeting`, in both formats."""
    with TemporaryDirectory() as folder, desk.read_snapshot():
        packet = summary(desk, first, last)
        path = Path(folder) / "packet.xlsx"
        _write_workbook(desk, packet, path, no_progress)
        xlsx = path.read_bytes()
        pdf = report_pdf(desk, packet)
    packets.keep(desk, meeting, first, min(last, desk.today), xlsx, pdf)


def as_pdf(desk: Desk, first: date, last: date) -> bytes:
    with desk.read_snapshot():
        return report_pdf(desk, summary(desk, first, last))


def _write_workbook(desk: Desk, report: Summary, path: Path, progress: Progress) -> None:
    """A sheet or a row with nothing in it is kept but hidden, so that it does not print."""
    with workbook(path) as book:
        front = book.add_sheet("Summary", landscape=False)
        row = _write_summary(book, front, desk, report)
        empty = []
        for table in sheets(desk, report):
            sheet = book.add_table(table, progress)
            empty += [sheet] * (not table.rows)
        for name, chart in charts_of(desk, report).items():
            table = table_of(chart.listing())
            columns = [table.columns[0], *(replace(c, summed=True) for c in table.columns[1:])]
            table = Table(name, columns, table.rows, [chart.title, chart.note])
            sheet = book.add_table(table)
            if chart.is_empty:
                empty.append(sheet)
                continue
            description = {"description": f"{chart.title}. {chart.total_in_words}"}
            front.insert_chart(row, 0, _excel_chart(book, chart, table, sheet.name), description)
            caption = f"{chart.total_in_words} {chart.note}"
            book.add_note(front, row + _CHART_ROWS, len(_WIDTHS), sum(_WIDTHS), caption)
            row += _CHART_ROWS + 2
        for sheet in empty:
            sheet.hide()
        if empty:
            hidden = f"Hidden, because they are empty: {formatting.listed(x.name for x in empty)}."
            book.add_note(front, row + 1, len(_WIDTHS), sum(_WIDTHS), hidden, font_color="#58676D")
        front.print_area(0, 0, row - 1, len(_WIDTHS) - 1)
        front.hide_gridlines(2)


def _write_summary(book: Workbook, sheet: Any, desk: Desk, report: Summary) -> int:
    """Write the summary sheet's text and figures, and return the first free row."""
    for index, width in enumerate(_WIDTHS):
        sheet.set_column(index, index, width)
    strong = {"bold": True, "font_color": ACCENT}
    book.write(sheet, 0, 0, TITLE, book.book.add_format(strong | {"font_size": 16}))
    book.write(sheet, 1, 0, formatting.dotted(desk.settings.village.name, report.periods[0]), None)
    row = 3
    note = [Section("From the clerk", report.note.splitlines())] * bool(report.note)
    for section in (report.sections[0], *note, *report.sections[1:]):
        book.write(sheet, row, 0, section.heading, book.book.add_format(strong | {"font_size": 12}))
        lines = section.shortened(len(section.lines))
        for number, line in enumerate(lines, row + 1):
            text = line if section in note else f"• {line}"
            book.add_note(sheet, number, len(_WIDTHS), sum(_WIDTHS), text)
        row += len(lines) + 2
    for index, header in enumerate(("The period in figures", *report.periods)):
        column = Column("", FieldType.WHOLE if index else FieldType.TEXT)
        book.write(sheet, row, index, header, book.cell_format(column, **HEADER, text_wrap=True))
    for number, figure in enumerate(report.figures, row + 1):
        sheet.set_row(number, None, None, {"hidden": figure.is_empty})
        for index, cell in enumerate((figure.column.header, *figure.values)):
            column = figure.column if index else Column("")
            book.write(sheet, number, index, cell, book.cell_format(column, **_RULED))
    return row + len(report.figures) + 2


def _excel_chart(book: Workbook, chart: Chart, table: Table, sheet: str) -> Any:
    """Build an Excel chart that reads its data from `table` on `sheet`."""
    is_daily = chart.step == "Day"
    first = header_row(table) + 1
    last = first + len(table.rows) - 1
    style = chart.series[0].style
    stacked = {"subtype": "stacked"} if style == "bars" else {}
    native = book.book.add_chart({"type": "column"} | stacked)
    indexes = range(1, len(table.columns))
    # The daily chart draws the open exposure, which is last: the maximum behind the minimum.
    for color, index in enumerate(indexes[::-1][:2] if is_daily else indexes):
        native.add_series(
            {
                "name": [sheet, first - 1, index],
                "categories": [sheet, first, 0, last, 0],
                "values": [sheet, first, index, last, index],
                "fill": {"color": ("#9CCBE8", COLORS[0])[color] if is_daily else COLORS[color]},
                "gap": 0 if is_daily else 50,
                "overlap": 0 if style == "beside" else 100,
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
    native.set_size({"width": 7 * sum(_WIDTHS) + 15, "height": 20 * _CHART_ROWS - 4})
    return native


def _dates_axis(table: Table) -> dict[str, object]:
    first, last = table.rows[0][0], table.rows[-1][0]
    if not (isinstance(first, date) and isinstance(last, date)):
        return {"text_axis": True, "interval_unit": -(-len(table.rows) // _MAX_MONTHS_LABELED)}
    interval = spacing(first, last, _MAX_AXIS_LABELS)
    return {
        "date_axis": True,
        "major_unit": interval.count,
        "major_unit_type": interval.unit,
        "num_format": "mmm d" if interval.unit == "days" else "mmm yyyy",
    }
