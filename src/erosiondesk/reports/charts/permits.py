"""The charts of permits, reviews, inspections, fees and sureties."""

from datetime import date

import pandas as pd

from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.municipality import worded
from erosiondesk.office.board import registers, trends
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Listing
from erosiondesk.reports.charts.chart import (
    Chart,
    Series,
    by_month,
    frame_of,
    month_of,
    months,
    span,
)

_CLEAN, _DEFICIENT = "Nothing wrong", "Deficiency or violation"
_IN_THIS_PERIOD = "in this period. Choose a longer one."


def permits_by_month(desk: Desk, first: date, last: date) -> Chart:
    columns = {"Applied for": "applied", "Issued": "issued"}
    frame = pd.DataFrame(
        {n: by_month(trends.permits(desk, c, first, last), first, last) for n, c in columns.items()}
    )
    return Chart(
        "Permits by month",
        frame,
        [Series(name, "beside", color) for color, name in enumerate(columns)],
        FieldType.WHOLE,
        "Permits",
        "A plan that is deemed approved counts as issued.",
        f"No permit was applied for or issued {_IN_THIS_PERIOD}",
        lambda row, name: trends.cases_applied_or_issued(
            desk, columns.get(name or "", "applied"), *span(frame.index, row, first, last)
        ),
    )


def review_time(desk: Desk, first: date, last: date) -> Chart:
    """Review times by month, with separate series for each time limit, which can vary by site."""
    end = min(last, desk.today)
    overdue = trends.overdue_reviews(desk, end) if end >= first else []
    rows = [
        *((*row, 0) for row in trends.reviews(desk, first, last)),
        *((end, x.allowed, 1, 1, x.used, x.used, 1) for x in overdue),
    ]
    found = frame_of(rows, "day", "limit", "n", "late", "used", "most", "open")
    frame = pd.DataFrame(index=months(first, last))
    series = []
    limits = sorted(set(found["limit"]))
    for color, limit in enumerate(limits):
        matching = found[found["limit"] == limit]
        sums = matching.groupby(month_of(matching["day"])).agg(
            {"n": "sum", "late": "sum", "open": "sum", "used": "sum", "most": "max"}
        )
        suffix = f", of {limit}" if len(limits) > 1 else ""
        frame[f"Average{suffix}"] = sums["used"] / sums["n"]
        frame[f"Longest{suffix}"] = sums["most"]
        frame[f"Limit{suffix}"] = limit
        frame[f"Decisions{suffix}"] = sums["n"] - sums["open"]
        frame[f"Late{suffix}"] = sums["late"]
        frame[f"Late and undecided{suffix}"] = sums["open"]
        series += [
            Series(f"Average{suffix}", "beside", 2 * color),
            Series(f"Longest{suffix}", "dots", 2 * color + 1),
            Series(f"Limit{suffix}", "dashes", 5 if len(limits) == 1 else 2 * color),
        ]

    def cases_behind(row: int, name: str | None) -> Listing:
        start, stop = span(frame.index, row, first, last)
        undecided = [each.case_id for each in overdue if start <= end <= stop]
        return trends.cases_reviewed(desk, start, stop, undecided)

    note = "Each round of review, in the month of its decision or deemed approval."
    if overdue:
        note += f" The latest month includes {len(overdue):,} overdue and undecided, as late."
    return Chart(
        "Review time against the legal limit",
        frame,
        series,
        FieldType.NUMBER,
        trends.review_unit(desk).replace("_", " ").capitalize(),
        note,
        f"No review ended {_IN_THIS_PERIOD}",
        cases_behind,
        summed=[name for name in frame.columns if name.startswith(("Decisions", "Late"))],
    )


def inspections_by_month(desk: Desk, first: date, last: date) -> Chart:
    visits = registers.events_between(desk, [ev.VillageInspection], first, min(last, desk.today))
    groups: dict[str, list[registers.CaseEvent]] = {_CLEAN: [], _DEFICIENT: []}
    for each in visits:
        groups.setdefault(_result_of(each.event), []).append(each)
    counts = {name: [(x.event.on, 1) for x in group] for name, group in groups.items()}
    frame = pd.DataFrame({name: by_month(rows, first, last) for name, rows in counts.items()})

    def cases_behind(row: int, name: str | None) -> Listing:
        start, stop = span(frame.index, row, first, last)
        behind = groups.get(name or "", visits)
        return trends.cases_with(desk, {x.case_id for x in behind if start <= x.event.on <= stop})

    return Chart(
        "Inspections by month",
        frame,
        [Series(name, "bars", color) for color, name in enumerate(groups)],
        FieldType.WHOLE,
        "Inspections",
        worded(
            "The village's own visits, by what they found. Permittees' inspections are not counted."
        ),
        worded(f"The village made no inspection {_IN_THIS_PERIOD}"),
        cases_behind,
    )


def _result_of(visit: ev.Event) -> str:
    assert isinstance(visit, ev.VillageInspection)
    is_deficient = any(finding.is_deficient for finding in visit.findings)
    if is_deficient or visit.lapses or visit.violations or visit.concerns:
        return _DEFICIENT
    return "Site not seen" if visit.saw_nothing else _CLEAN


def fees_collected(desk: Desk, first: date, last: date) -> Chart:
    frame = by_month(trends.fees(desk, first, last), first, last).to_frame("Fees collected")
    return Chart(
        "Fees collected",
        frame,
        [Series("Fees collected", "bars", 2)],
        FieldType.MONEY,
        "Dollars",
        worded(
            "Less refunds and returned checks. Escrow, village work and forfeitures are not fees."
        ),
        f"No fee was paid {_IN_THIS_PERIOD}",
        lambda row, _: trends.cases_paying(desk, *span(frame.index, row, first, last)),
    )


def surety_held(desk: Desk, first: date, last: date) -> Chart:
    found = [row for row in trends.sureties(desk) if row[0] <= last]
    kinds = [kind for kind in ev.SURETY_TYPES if any(row[1] == kind for row in found)]
    frame = pd.DataFrame(index=months(first, last))
    for kind in kinds:
        changes = [(max(day, first), cents) for day, row_kind, cents in found if row_kind == kind]
        frame[ev.SURETY_TYPES[kind]] = by_month(changes, first, last).cumsum()
    return Chart(
        "Surety held",
        frame,
        [Series(name, "bars", color) for color, name in enumerate(frame.columns)],
        FieldType.MONEY,
        "Dollars",
        "At the end of each month.",
        f"No surety was held {_IN_THIS_PERIOD}",
        lambda row, _: trends.cases_secured(desk, span(frame.index, row, first, last)[1]),
        is_balance=True,
    )
