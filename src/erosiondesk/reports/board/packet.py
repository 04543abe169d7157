"""Writing the board packet as a workbook with native charts, or its summary as a PDF."""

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

_TITLE = "Erosion control: report to the board"
_NOTHING = "Nothing needs the board's attention."
_WIDTHS = (52, 24, 24)
_MAX_AXIS_LABELS = 12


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
        pdf = _summary_pdf(desk, packet)
    packets.keep(desk, meeting, first, min(last, desk.today), xlsx, pdf)


def as_pdf(desk: Desk, first: date, last: date) -> bytes:
    with desk.read_snapshot():
        return _summary_pdf(desk, summary(desk, first, last))


def _summary_pdf(desk: Desk, packet: Summary) -> bytes:
    rows = [
        [column.header, *(shown(n, column) for n in figures)] for column, *figures in packet.figures
    ]
    parts: list[printout.PagePart] = [
        printout.Heading(f"{_TITLE}, {packet.periods[0]}", 1),
        printout.Heading(_attention_heading(packet)),
        printout.Bullets(packet.attention_items)
        if packet.attention_items
        else printout.Text(_NOTHING),
        printout.Heading("The period in figures"),
        printout.Grid(("Figure", *packet.periods), _WIDTHS, (False, True, True), rows),
        printout.NewPage(),
    ]
    for chart in _charts(desk, packet):
        parts.append(printout.Heading(chart.title))
        if chart.is_empty:
            parts.append(printout.Text("There were none."))
        else:
            parts += [
                printout.Picture(svg_of(chart), _alt_text(chart)),
                printout.Text(chart.note, is_note=True),
            ]
    footer = f"Prepared {formatting.short_date(desk.today)}"
    return printout.pdf(
        desk.settings, printout.Printout(f"{_TITLE}, {packet.periods[0]}", parts, footer)
    )


def _attention_heading(packet: Summary) -> str:
    return f"For the board's attention, as of {formatting.short_date(packet.as_of)}"


def _charts(desk: Desk, packet: Summary) -> list[Chart]:
    """The packet's two charts. Violations cover at least a year, since one bar shows no trend."""
    year_ago = packet.last.replace(day=1) - relativedelta(months=11)
    spans = {violations_by_month: min(packet.first, year_ago), daily_forfeitures: packet.first}
    charts = ((make(desk, first, packet.last), first) for make, first in spans.items())
    return [
        replace(c, title=f"{c.title}, {formatting.period(first, packet.last)}")
        for c, first in charts
    ]


def _alt_text(chart: Chart) -> str:
    column = Column("", chart.field_type)
    totals = (f"{name}: {shown(total, column)}" for name, total in chart.totals().items())
    return f"{chart.title}. In all, {'; '.join(totals)}."


def _write_workbook(desk: Desk, packet: Summary, path: Path, progress: Progress) -> None:
    with workbook(path) as book:
        front = book.add_sheet("Summary", landscape=False)
        row = _write_summary(book, front, desk, packet)
        for table in sheets(desk, packet):
            book.add_table(table, progress)
        sheet_names = ("Violations by month", "Daily forfeitures")
        charts = zip(sheet_names, _charts(desk, packet), strict=True)
        for index, (name, chart) in enumerate(charts):
            table = table_of(chart.listing())
            columns = [table.columns[0], *(replace(c, summed=True) for c in table.columns[1:])]
            table = Table(name, columns, table.rows, [chart.title, chart.note])
            sheet = book.add_table(table)
            if chart.is_empty:
                book.write(front, row + 14 * index, 0, f"{chart.title}: there were none.", None)
            else:
                front.insert_chart(
                    row + 14 * index,
                    0,
                    _excel_chart(book, chart, table, sheet.name),
                    {"description": _alt_text(chart)},
                )
        front.fit_to_pages(1, 1)
        front.print_area(0, 0, row + 27, 2)
        front.hide_gridlines(2)


def _write_summary(book: Workbook, sheet: Any, desk: Desk, packet: Summary) -> int:
    """Write the summary sheet's text and figures, and return the first free row."""
    for index, width in enumerate(_WIDTHS):
        sheet.set_column(index, index, width)
    strong = {"bold": True, "font_color": ACCENT}
    book.write(sheet, 0, 0, _TITLE, book.book.add_format(strong | {"font_size": 16}))
    book.write(sheet, 1, 0, formatting.dotted(desk.settings.village.name, packet.periods[0]), None)
    book.write(
        sheet, 3, 0, _attention_heading(packet), book.book.add_format(strong | {"font_size": 12})
    )
    bullets = [f"• {item}" for item in packet.attention_items] or [_NOTHING]
    for row, bullet in enumerate(bullets, 4):
        book.add_note(sheet, row, 3, sum(_WIDTHS), bullet)
    top = 5 + len(bullets)
    for index, header in enumerate(("The period in figures", *packet.periods)):
        book.write(
            sheet,
            top,
            index,
            header,
            book.cell_format(Column("", FieldType.WHOLE if index else FieldType.TEXT), **HEADER),
        )
    for row, (column, *figures) in enumerate(packet.figures, top + 1):
        for index, cell in enumerate((column.header, *figures)):
            book.write(
                sheet,
                row,
                index,
                cell,
                book.cell_format(column if index else Column(""), bottom=1, bottom_color="#DDE3E5"),
            )
    return top + len(packet.figures) + 2


def _excel_chart(book: Workbook, chart: Chart, table: Table, sheet: str) -> Any:
    """Build an Excel chart that reads its data from `table` on `sheet`."""
    is_daily = chart.step == "Day"
    first = header_row(table) + 1
    last = first + len(table.rows) - 1
    native = book.book.add_chart(
        {"type": "column"} if is_daily else {"type": "column", "subtype": "stacked"}
    )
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
        return {"text_axis": True, "interval_unit": -(-len(table.rows) // _MAX_AXIS_LABELS)}
    interval = spacing(first, last, _MAX_AXIS_LABELS)
    return {
        "date_axis": True,
        "major_unit": interval.count,
        "major_unit_type": interval.unit,
        "num_format": "mmm d" if interval.unit == "days" else "mmm yyyy",
    }
