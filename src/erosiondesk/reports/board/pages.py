"""The board's report as two printed pages, and the charts that go with it."""

from collections.abc import Iterator, Sequence
from itertools import chain

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.office.cases import sites
from erosiondesk.office.core import officials
from erosiondesk.office.core.desk import Desk
from erosiondesk.reports.board.figures import possible_forfeitures
from erosiondesk.reports.board.summary import Summary
from erosiondesk.reports.charts.chart import Chart
from erosiondesk.reports.charts.enforcement import (
    daily_forfeitures,
    forfeitures_by_month,
    violations_by_month,
)
from erosiondesk.reports.charts.permits import inspections_by_month
from erosiondesk.reports.charts.svg import svg_of
from erosiondesk.reports.maps import sites_map
from erosiondesk.reports.output import printout
from erosiondesk.reports.output.printout import (
    Bullets,
    Grid,
    Heading,
    PagePart,
    Picture,
    Printout,
    Text,
)
from erosiondesk.reports.output.table import shown

TITLE = "Erosion control: report to the board"
_PAGES = 2
#: To fit its pages the report gives up charts first, then the map, and then lines of each list.
_LIST_LENGTHS = (40, 20, 12, 8, 5, 3)


def charts_of(desk: Desk, report: Summary) -> dict[str, Chart]:
    """By the name of each one's sheet. Months cover at least a year: one bar shows no trend."""
    year_ago = min(report.first, report.last.replace(day=1) - relativedelta(months=11))
    wanted = {
        "Forfeitures by month": (forfeitures_by_month, year_ago),
        "Violations by month": (violations_by_month, year_ago),
        "Inspections by month": (inspections_by_month, year_ago),
        "Daily forfeitures": (daily_forfeitures, report.first),
    }
    charts = {}
    for name, (make, first) in wanted.items():
        chart = make(desk, first, report.last)
        charts[name] = replace(
            chart, title=f"{chart.title}, {formatting.period(first, report.last)}"
        )
    return charts


def report_pdf(desk: Desk, report: Summary) -> bytes:
    """Every decision is always printed, even if that takes a third page."""
    charts = [c for c in charts_of(desk, report).values() if c.step == "Month" and not c.is_empty]
    at_work = {case.id: case.details.number for case in sites.active_sites(desk)}
    caption = f"Sites at work on {formatting.short_date(desk.today)}."
    drawn = [*([each] for each in sites_map(desk, at_work, caption, 240)), *map(_chart, charts)]
    attempts = [(_LIST_LENGTHS[0], drawn[:count]) for count in range(len(drawn), -1, -1)]
    attempts += [(most, []) for most in _LIST_LENGTHS[1:]]
    title = f"{TITLE}, {report.periods[0]}"
    footer = f"Prepared {formatting.short_date(desk.today)}"
    for most, pictures in attempts:
        parts = [Heading(title, 1), *_parts(desk, report, most), *chain(*pictures)]
        pdf = printout.pdf(desk.settings, Printout(title, parts, footer, size=9.5))
        if printout.page_count(pdf) <= _PAGES:
            break
    return pdf


def _parts(desk: Desk, report: Summary, most: int) -> Iterator[PagePart]:
    decisions, *others = report.sections
    yield from (Heading(decisions.heading), Bullets(decisions.lines))
    if report.note:
        clerk = officials.holder_of(desk.settings.officials, officials.CLERK)
        yield Heading(f"From {clerk.name or 'the clerk'}")
        yield from printout.prose(report.note)
    for section in others:
        yield from (Heading(section.heading), Bullets(section.shortened(most)))
    places = report.distinct_periods
    rows = [
        [row.column.header, *(shown(row.values[n], row.column) for n in places)]
        for row in report.figures
        if not (row.is_empty or row.is_possible_forfeiture)
    ]
    if rows:
        headers = ("Figure", *(report.periods[n] for n in places))
        yield Heading("In figures")
        yield Grid(headers, (2, *[1] * len(places)), (False, *[True] * len(places)), rows)
    if report.has_imported_fees:
        yield Text("Fees collected leaves out those in the imported permit log.", is_note=True)
    if possible := possible_forfeitures(report.figures):
        yield Text(possible, is_note=True)


def _chart(chart: Chart) -> Sequence[PagePart]:
    total = chart.total_in_words
    return Heading(chart.title), Picture(svg_of(chart), f"{chart.title}. {total}", total)
