"""The board's report as the lines of a list."""

from collections.abc import Iterator
from datetime import date

from erosiondesk import formatting
from erosiondesk.gui.widgets.line_list import Line, heading
from erosiondesk.office.core.desk import Desk
from erosiondesk.reports.board.figures import possible_forfeitures
from erosiondesk.reports.board.summary import Section, Summary, summary
from erosiondesk.reports.output.table import shown


def board_lines(desk: Desk, first: date, last: date) -> list[Line]:
    return list(_lines(summary(desk, first, last)))


def _lines(report: Summary) -> Iterator[Line]:
    note = [Section("From the clerk", [report.note])] * bool(report.note)
    for section in (report.sections[0], *note, *report.sections[1:]):
        yield heading(section.heading)
        yield from map(Line, section.shortened(len(section.lines)))
    yield heading(report.periods[0])
    for row in report.figures:
        if not (row.is_empty or row.is_possible_forfeiture):
            others = (
                f"{report.periods[n]}: {shown(row.values[n], row.column)}"
                for n in report.distinct_periods[1:]
            )
            own = shown(row.values[0], row.column)
            yield Line(row.column.header, detail=formatting.dotted(*others), trail=own)
    if possible := possible_forfeitures(report.figures):
        yield Line(possible)
