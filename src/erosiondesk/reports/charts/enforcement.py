"""The charts of violations and forfeitures."""

from datetime import date

import pandas as pd

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import NEVER
from erosiondesk.office.board import trends
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Listing
from erosiondesk.office.enforcement import lists
from erosiondesk.reports.charts.chart import (
    COLORS,
    Chart,
    Series,
    by_month,
    days,
    frame_of,
    month_of,
    months,
    per_day,
    span,
)

_NO_VIOLATION = "No violation {} in this period. Choose a longer one, or record one on its case."
_NO_DAYS = (
    "No offense day in this period has been cited or can still be cited. Choose another period."
)
_NOT_SET = "The forfeiture range is not set, so this counts offense days. Enter it in Settings."
_EXPOSURE_NOTE = (
    "This is not owed. It is the range that a court could order if every day of violation that is "
    "not yet decided were cited. Days that are now time-barred are left out."
)
_OTHERS = "All others"
_DURATIONS = {
    "1 day": range(1, 2),
    "2 to 3 days": range(2, 4),
    "4 to 7 days": range(4, 8),
    "8 to 14 days": range(8, 15),
    "15 to 30 days": range(15, 31),
    "31 to 90 days": range(31, 91),
    "Over 90 days": range(91, 10**6),
}
#: The steps that are marked on a chart.
_MARKED = (
    ev.NoticeOfViolation,
    ev.StopWorkPosted,
    ev.StopWorkRetracted,
    ev.Revoked,
    ev.ReferredToAttorney,
    ev.CeaseAndDesist,
    ev.Injunction,
    ev.NoticeOfIntent,
    ev.VillageWork,
    ev.Citation,
    ev.Judgment,
)


def violations_by_month(desk: Desk, first: date, last: date) -> Chart:
    found = _violations(desk)
    found = found[found["first"].between(first, last)]
    most_common = (
        found["provision"]
        .value_counts()
        .sort_index()
        .sort_values(ascending=False, kind="stable")
        .index
    )
    named = most_common if len(most_common) <= len(COLORS) else most_common[: len(COLORS) - 1]
    stacks = {desk.rules.provision_name(each): [each] for each in named}
    if len(named) < len(most_common):
        stacks[_OTHERS] = list(most_common[len(named) :])
    index = months(first, last)
    counts = {
        name: month_of(found["first"][found["provision"].isin(each)]).value_counts()
        for name, each in stacks.items()
    }
    frame = pd.DataFrame({n: c.reindex(index, fill_value=0) for n, c in counts.items()}, index)

    def cases_behind(row: int, name: str | None) -> Listing:
        return lists.begun(
            lists.violations(desk), *span(index, row, first, last), stacks.get(name or "", ())
        )

    return Chart(
        "Violations by month",
        frame,
        [Series(name, "bars", color) for color, name in enumerate(stacks)],
        FieldType.WHOLE,
        "Violations",
        "Each is counted once, in the month of its first day.",
        _NO_VIOLATION.format("began"),
        cases_behind,
    )


def open_violations(desk: Desk, first: date, last: date) -> Chart:
    found = _violations(desk)
    ordinals = {
        end: [(day or NEVER).toordinal() for day in found[end]] for end in ("first", "last")
    }
    frame = per_day(pd.DataFrame(ordinals), 1, first, last).to_frame("Open violations")
    return Chart(
        "Open violations",
        frame,
        [Series("Open violations", "band")],
        FieldType.WHOLE,
        "Violations",
        "A violation is open from its first day through its last.",
        _NO_VIOLATION.format("was open"),
        lambda row, _: lists.running(lists.violations(desk), *span(frame.index, row, first, last)),
        is_balance=True,
    )


def days_to_compliance(desk: Desk, first: date, last: date) -> Chart:
    found = _violations(desk).dropna()
    took = found["took"][found["last"].between(first, last)]
    counts = [took.between(each.start, each.stop - 1).sum() for each in _DURATIONS.values()]
    median = f" The median is {took.median():g}." if len(took) else ""
    return Chart(
        "Days to compliance",
        pd.DataFrame({"Violations": counts}, pd.Index(list(_DURATIONS), name="Lasted")),
        [Series("Violations", "bars")],
        FieldType.WHOLE,
        "Violations",
        f"Violations that ended in the period, counting their first and last days.{median}",
        _NO_VIOLATION.format("ended"),
        lambda row, _: lists.ended(
            lists.violations(desk), first, last, list(_DURATIONS.values())[row]
        ),
    )


def forfeitures_by_month(desk: Desk, first: date, last: date, case_id: int | None = None) -> Chart:
    found = trends.steps(desk, list(lists.SUMS.values()), case_id)
    amounts = {
        name: [
            (day, cents)
            for day, each, _, cents in found
            if each == kind.kind and first <= day <= last
        ]
        for name, kind in lists.SUMS.items()
    }
    frame = pd.DataFrame({name: by_month(rows, first, last) for name, rows in amounts.items()})

    def cases_behind(row: int, name: str | None) -> Listing:
        kinds = [lists.SUMS[name]] if name else list(lists.SUMS.values())
        return trends.cases_with_steps(desk, kinds, *span(frame.index, row, first, last))

    return Chart(
        "Forfeitures cited, adjudged and paid",
        frame,
        [Series(name, "beside", color) for color, name in enumerate(lists.SUMS)],
        FieldType.MONEY,
        "Dollars",
        "Citations ask for an amount, the court adjudges one with its costs, and the defendant "
        "pays the court. These are never added together.",
        "Nothing was cited, adjudged or paid in this period. Choose a longer one.",
        cases_behind,
    )


def daily_forfeitures(desk: Desk, first: date, last: date, case_id: int | None = None) -> Chart:
    frame = _accruing(desk, first, last, case_id)
    return _forfeiture_chart(desk, "Possible forfeitures, accruing each day", frame, case_id)


def running_forfeitures(desk: Desk, first: date, last: date, case_id: int | None = None) -> Chart:
    """Cumulative forfeitures. The total starts before the period, so it matches the lists'."""
    start = min(first, trends.first_day(desk))
    frame = _accruing(desk, start, last, case_id).cumsum()
    frame = frame.iloc[(first - start).days :]
    title = "Possible forfeitures, running total"
    return _forfeiture_chart(desk, title, frame, case_id, is_total=True)


def _violations(desk: Desk) -> pd.DataFrame:
    return frame_of(trends.violations(desk), "provision", "first", "last", "took")


def _accruing(desk: Desk, first: date, last: date, case_id: int | None) -> pd.DataFrame:
    """The exposure that accrues each day, or the count of offense days if a range is not set."""
    rows = trends.offenses(desk, desk.today, case_id)
    spans = frame_of(rows, "first", "last", "least", "most", "is_open")
    spans = spans[(spans["first"] <= last.toordinal()) & (spans["last"] >= first.toordinal())]
    if spans["least"].isna().any():
        return per_day(spans, 1, first, last).to_frame("Offense days")
    undecided = spans[spans["is_open"].astype(bool)]
    ends = {
        header: per_day(counted, counted[end], first, last)
        for counted, headers in ((spans, lists.EXPOSURE), (undecided, lists.OPEN_EXPOSURE))
        for end, header in headers.items()
    }
    return pd.DataFrame(ends, days(first, last))


def _forfeiture_chart(
    desk: Desk,
    title: str,
    frame: pd.DataFrame,
    case_id: int | None,
    *,
    is_total: bool = False,
) -> Chart:
    first, last = (frame.index[end].start_time.date() for end in (0, -1))
    is_set = "Offense days" not in frame
    least, most = lists.OPEN_EXPOSURE.values()
    band = Series(most, "band", floor=least, label="Possible, least to most")
    decided = Series(lists.EXPOSURE["most"], "band", 6, floor=most, label="Days since decided")
    marks: dict[date, str] = {}
    for day, kind, count, _ in trends.steps(desk, _MARKED, case_id):
        if first <= day <= last:
            label = ev.KINDS[kind].label + (f" ({count})" if count > 1 else "")
            marks[day] = formatting.dotted(marks.get(day), label)

    def cases_behind(row: int, name: str | None) -> Listing:
        day = span(frame.index, row, first, last)[0]
        return lists.running(lists.violations(desk), date.min if is_total else day, day, case_id)

    return Chart(
        title,
        frame,
        [decided, band] if is_set else [Series("Offense days", "band")],
        FieldType.MONEY if is_set else FieldType.WHOLE,
        "Dollars" if is_set else "Offense days",
        _EXPOSURE_NOTE if is_set else _NOT_SET,
        _NO_DAYS,
        cases_behind,
        marks,
        summed=[least, most] if is_set else (),
        is_balance=is_total,
    )
