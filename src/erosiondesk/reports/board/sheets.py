"""The packet's detail. Free text stays out, since a complainant may be named in it."""

from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.asks import Shape
from erosiondesk.law.counting import DAY, night_of
from erosiondesk.office import agenda, registers
from erosiondesk.office.desk import Desk
from erosiondesk.office.enforcement import lists as enforcement
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.listing import AnyListing, Column, Worked
from erosiondesk.office.money import audit
from erosiondesk.office.money import reports as money
from erosiondesk.reports.board.summary import Summary
from erosiondesk.reports.due import state_of
from erosiondesk.reports.enforcement import NOT_OWED
from erosiondesk.reports.table import Table, report_of

_AHEAD = 60
_WHERE = [Column("Date", Shape.DATE), Column("Case"), Column("Site", width=26)]


def sheets(desk: Desk, summary: Summary) -> Iterator[Table]:
    first, last, period = summary.first, min(summary.last, desk.today), summary.periods[0]
    at_end = f"As of {words.short_date(last)}"

    def sheet(
        title: str, listing: AnyListing, when: str, *notes: str, also: tuple[str, ...] = ()
    ) -> Table:
        heading = [title, words.dotted(desk.settings.village.name, when)]
        return replace(report_of(listing, heading, also=also, notes=notes), title=title)

    permits = registers.permits(desk, first, last).sorted_by(0, descending=False)
    yield sheet(
        "Permits",
        permits,
        f"Applied for or issued, {period}",
        f"The status is that of {words.short_date(desk.today)}.",
    )
    yield sheet(
        "Review times",
        registers.reviews(desk, first, last),
        period,
        "Days are those that the ordinance counts for a review.",
    )
    yield sheet("Inspections", _inspections(desk, first, last), period)
    violations = enforcement.running(enforcement.violations(desk, on=last), first, last)
    yield sheet(
        "Violations",
        violations,
        f"Open at any time in {period}",
        f"Days and exposure are for each violation to the end of the period. {NOT_OWED}",
    )
    yield sheet("Enforcement", _steps(desk, first, last), period)
    yield sheet(
        "Forfeitures",
        enforcement.with_forfeitures(desk, last),
        at_end,
        f"The four figures are never added together. {NOT_OWED}",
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
        f"Certified with a cut-off in {period}",
        also=("Collected as", "Cut-off"),
    )
    ahead = f"The {_AHEAD} days from {words.short_date(summary.as_of)}, and what is overdue"
    yield sheet("Coming deadlines", _deadlines(desk, summary.as_of), ahead)


def _inspections(desk: Desk, first: date, last: date) -> Worked:
    rows = []
    for each in registers.done(desk, [ev.VillageInspection], first, last):
        visit = each.event
        assert isinstance(visit, ev.VillageInspection)
        amiss = sum(finding.result != "good" for finding in visit.findings)
        rows.append(
            (visit.on, each.number, each.site, ev.VISITS[visit.visit], amiss, visit.comply_by)
        )
    more = [
        Column("Kind"),
        Column("Found amiss", Shape.WHOLE, summed=True),
        Column("Comply by", Shape.DATE),
    ]
    return Worked("Inspections", _WHERE + more, list(enumerate(rows)))


def _steps(desk: Desk, first: date, last: date) -> Worked:
    rows = [
        (
            each.event.on,
            each.number,
            each.site,
            each.event.label,
            ev.enforcement_amount(each.event),
        )
        for each in registers.done(desk, registers.STEPS, first, last)
    ]
    return Worked(
        "Enforcement",
        [*_WHERE, Column("Step", width=30), Column("Amount", Shape.MONEY)],
        list(enumerate(rows)),
    )


def _deadlines(desk: Desk, on: date) -> Worked:
    rules = [
        c.id for c in desk.rules.pack.clock if c.kind in ("deadline", "window") and not c.routine
    ]
    items = agenda.items(desk, agenda.Wanted(rules, last=on + _AHEAD * DAY), on)
    now = min(desk.now, night_of(on))
    rows = [
        (i.day, i.title, i.case_title, i.clock.owner, state_of(i, now), i.clock.citation)
        for i in items
    ]
    columns = [
        Column("Date", Shape.DATE),
        *(Column(name) for name in ("What", "Case", "Owed by", "State", "Rule")),
    ]
    return Worked("Coming deadlines", columns, list(enumerate(rows)))
