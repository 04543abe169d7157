"""The board packet's detail sheets. They omit free text, which may name a complainant."""

from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY, end_of_day
from erosiondesk.office.agenda import agenda
from erosiondesk.office.board import registers
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import AnyListing, Column, InMemoryListing
from erosiondesk.office.enforcement import lists as enforcement
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.treasury import audit
from erosiondesk.office.treasury import reports as money
from erosiondesk.reports.board.summary import Summary
from erosiondesk.reports.due import state_of
from erosiondesk.reports.enforcement import NOT_OWED
from erosiondesk.reports.output.table import Table, report_of

_DAYS_AHEAD = 60
_CASE_COLUMNS = [Column("Date", FieldType.DATE), Column("Case"), Column("Site", width=26)]


def sheets(desk: Desk, summary: Summary) -> Iterator[Table]:
    first = summary.first
    last = min(summary.last, desk.today)
    period = summary.periods[0]
    at_end = f"As of {formatting.short_date(last)}"

    def sheet(
        title: str, listing: AnyListing, when: str, *notes: str, also: tuple[str, ...] = ()
    ) -> Table:
        heading = [title, formatting.dotted(desk.settings.village.name, when)]
        return replace(report_of(listing, heading, also=also, notes=notes), title=title)

    permits = registers.permits(desk, first, last).sorted_by(0, descending=False)
    yield sheet(
        "Permits",
        permits,
        f"Applied for or issued, {period}",
        f"The status is as of {formatting.short_date(desk.today)}.",
    )
    yield sheet(
        "Review times",
        registers.reviews(desk, first, last),
        period,
        "Days are counted the way the ordinance counts them for a review.",
    )
    yield sheet("Inspections", _inspections(desk, first, last), period)
    violations = enforcement.running(enforcement.violations(desk, on=last), first, last)
    yield sheet(
        "Violations",
        violations,
        f"Open at any time in {period}",
        f"Days and exposure are for each violation to the end of the period. {NOT_OWED}",
        also=tuple(enforcement.EXPOSURE.values()),
    )
    yield sheet("Enforcement", _steps(desk, first, last), period)
    yield sheet(
        "Forfeitures",
        enforcement.with_forfeitures(desk, last),
        at_end,
        f"These figures are never added together. {NOT_OWED} Exposure includes decided days.",
        also=tuple(enforcement.EXPOSURE.values()),
    )
    yield sheet("Fees", audit.fees_by_account(desk, first, last), period)
    yield sheet("Receivables", money.receivables(desk, last), at_end)
    yield sheet("Sureties", money.register(desk, first, last), period)
    yield sheet(
        "Appeals", enforcement.appeals(desk, first, last), f"Pending at any time in {period}"
    )
    yield sheet(
        "Tax roll",
        tax_roll.batch(desk, first, last),
        f"Certified with a cutoff in {period}",
        also=("Collected as", "Cut-off"),
    )
    ahead = (
        f"The {_DAYS_AHEAD} days from {formatting.short_date(summary.as_of)}, and what is overdue"
    )
    yield sheet("Coming deadlines", _deadlines(desk, summary.as_of), ahead)


def _inspections(desk: Desk, first: date, last: date) -> InMemoryListing:
    rows = []
    for each in registers.events_between(desk, [ev.VillageInspection], first, last):
        visit = each.event
        assert isinstance(visit, ev.VillageInspection)
        deficiencies = sum(finding.is_deficient for finding in visit.findings)
        rows.append(
            (
                visit.on,
                each.number,
                each.site,
                ev.VISITS[visit.visit],
                deficiencies,
                visit.comply_by,
            )
        )
    more = [
        Column("Kind"),
        Column("Deficiencies", FieldType.WHOLE, summed=True),
        Column("Comply by", FieldType.DATE),
    ]
    return InMemoryListing("Inspections", _CASE_COLUMNS + more, list(enumerate(rows)))


def _steps(desk: Desk, first: date, last: date) -> InMemoryListing:
    rows = [
        (
            each.event.on,
            each.number,
            each.site,
            each.event.label,
            ev.enforcement_amount(each.event),
        )
        for each in registers.events_between(desk, registers.STEPS, first, last)
    ]
    return InMemoryListing(
        "Enforcement",
        [*_CASE_COLUMNS, Column("Step", width=30), Column("Amount", FieldType.MONEY)],
        list(enumerate(rows)),
    )


def _deadlines(desk: Desk, on: date) -> InMemoryListing:
    rules = [
        c.id for c in desk.rules.pack.clock if c.kind in ("deadline", "window") and not c.routine
    ]
    items = agenda.items(desk, agenda.AgendaFilter(rules, last=on + _DAYS_AHEAD * DAY), on)
    now = min(desk.now, end_of_day(on))
    rows = [
        (i.day, i.title, i.case_title, i.clock.owner, state_of(i, now), i.clock.citation)
        for i in items
    ]
    columns = [
        Column("Date", FieldType.DATE),
        *(Column(name) for name in ("What", "Case", "Owed by", "State", "Rule")),
    ]
    return InMemoryListing("Coming deadlines", columns, list(enumerate(rows)))
