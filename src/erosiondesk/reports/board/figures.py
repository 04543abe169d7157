"""The figures of the board's report, for its period and for those that it is compared with."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.rules.pack import NOT_SET, range_in_words
from erosiondesk.municipality import worded
from erosiondesk.office.board import registers, trends
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column
from erosiondesk.office.enforcement import lists as enforcement
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.treasury import audit
from erosiondesk.office.treasury import reports as money
from erosiondesk.reports.charts.enforcement import daily_forfeitures

Figure = Decimal | int | str
_COUNTED: dict[str, type[ev.Event]] = {
    "Village inspections": ev.VillageInspection,
    "Complaints": ev.Complaint,
    "Violations begun": ev.Violation,
    "Stop-work orders": ev.StopWorkPosted,
    "Citations": ev.Citation,
}
_FORFEITURES = {f"Forfeitures {name.lower()}": kind for name, kind in enforcement.SUMS.items()}
_OPEN_EXPOSURE = {
    bound: f"Open exposure at the end, {bound} (possible, not owed)" for bound in ("least", "most")
}
_ACCRUED = {bound: f"Forfeiture exposure accrued, {bound} (not owed)" for bound in _OPEN_EXPOSURE}


class FigureRow(NamedTuple):
    """One figure, with its value in each of `periods`."""

    column: Column
    values: Sequence[Figure]

    @property
    def is_possible_forfeiture(self) -> bool:
        return self.column.header in (*_OPEN_EXPOSURE.values(), *_ACCRUED.values())

    @property
    def is_empty(self) -> bool:
        return all(value in (0, NOT_SET) for value in self.values)


def periods(first: date, last: date) -> list[tuple[date, date]]:
    """The period, the same one a year before, the year to its end, and the whole year before."""
    last_year = date(last.year - 1, 1, 1), date(last.year - 1, 12, 31)
    return [(first, last), year_before(first, last), (date(last.year, 1, 1), last), last_year]


def figure_rows(desk: Desk, first: date, last: date) -> list[FigureRow]:
    spans = periods(first, last)
    found = {span: _figures(desk, *span) for span in dict.fromkeys(spans)}
    return [FigureRow(column, [found[x][column] for x in spans]) for column in found[first, last]]


def possible_forfeitures(rows: Sequence[FigureRow]) -> str:
    """The open exposure at the period's end, explained. Empty if there is none to give."""
    by_name = {row.column.header: row.values[0] for row in rows}
    least, most = (by_name[name] for name in _OPEN_EXPOSURE.values())
    if not (isinstance(least, Decimal) and isinstance(most, Decimal) and most):
        return ""
    return (
        f"At the end of the period, possible forfeitures were {range_in_words(least, most)}. That "
        "is not owed, and is not revenue. It is the range that a court could order if every day of "
        "violation that is not yet decided were cited."
    )


def year_before(first: date, last: date) -> tuple[date, date]:
    """The same period a year earlier. The end of February stays the end, even in a leap year."""
    year = relativedelta(years=1)
    return first - year, last + DAY - year - DAY


def _figures(desk: Desk, first: date, last: date) -> dict[Column, Figure]:
    end = min(last, desk.today)
    kinds: tuple[type[ev.Event], ...] = (*_COUNTED.values(), ev.Judgment, ev.ForfeiturePaid)
    events = [each.event for each in registers.events_between(desk, kinds, first, end)]
    event_counts = Counter(map(type, events))
    reviews = trends.reviews(desk, first, end)
    overdue = trends.overdue_reviews(desk, end) if first <= end else []
    counts = {
        "Applications": sum(n for _, n in trends.permits(desk, "applied", first, end)),
        "Permits issued": sum(n for _, n in trends.permits(desk, "issued", first, end)),
        "Reviews ended": sum(row[2] for row in reviews),
        "Reviews past the legal limit": sum(row[3] for row in reviews) + len(overdue),
        "Plans deemed approved": registers.deemed_approved(desk, first, end).count(),
        **{worded(name): event_counts[kind] for name, kind in _COUNTED.items()},
    }
    accrued = (
        daily_forfeitures(desk, first, last).listing().totals()
        if desk.rules.forfeiture(last)
        else {}
    )
    at_end = enforcement.cases(desk, on=end).totals() if accrued else {}
    sums = {
        "Fees collected": audit.fees_by_account(desk, first, end).totals()["Collected"],
        **{
            name: sum(
                (ev.enforcement_amount(e) or 0 for e in events if isinstance(e, kind)), ev.ZERO
            )
            for name, kind in _FORFEITURES.items()
        },
        "Certified to the tax roll": tax_roll.batch(desk, first, end).totals()["Amount"],
        worded("Owed to the village at the end"): money.receivables(desk, end).totals()["Total"],
        "Surety held at the end": money.register(desk, first, end).totals()["Closing"],
        **{
            name: at_end.get(enforcement.OPEN_EXPOSURE[bound], NOT_SET)
            for bound, name in _OPEN_EXPOSURE.items()
        },
        **{name: accrued.get(enforcement.EXPOSURE[x], NOT_SET) for x, name in _ACCRUED.items()},
    }
    return {Column(name, FieldType.WHOLE): n for name, n in counts.items()} | {
        Column(name, FieldType.MONEY): n for name, n in sums.items()
    }
