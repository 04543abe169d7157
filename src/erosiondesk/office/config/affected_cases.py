"""Finding the cases that a change of settings can affect, so that no others are replayed."""

from collections.abc import Collection, Iterable
from datetime import date

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, false, or_, select, union

from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.calendar.holidays import SAT
from erosiondesk.law.deadlines.deadlines import Deadline
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.status import PENDING
from erosiondesk.office.config.amended_cases import amended_cases
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.settings import Settings
from erosiondesk.store import tables as t

_ROWS = t.deadline_rows.c
#: How far a calendar-day deadline can roll over weekends and holidays, under the other
#: interpretation.
_MAX_ROLLOVER = 7 * DAY


def cases_affected(
    db: Connection, old: Settings, new: Settings, open_on: date | None = None
) -> Collection[int]:
    """The ids of the cases whose derived rows may differ under the new settings.

    With `open_on`, a holiday on or after that date counts only for deadlines that are still open on
    that date.
    """
    days = {date.min, date.max, *(past.until for s in (old, new) for past in s.past_figures)}
    old_figures, new_figures = ([s.rules.figures_on(day) for day in days] for s in (old, new))
    period_figures = [rule.figure for rule in (*new.pack.clock, *new.pack.trigger) if rule.figure]
    periods_changed = any(
        getattr(a, f) != getattr(b, f)
        for a, b in zip(old_figures, new_figures, strict=True)
        for f in period_figures
    )
    if periods_changed or old.rulings != new.rulings:
        return db.scalars(select(t.cases.c.id)).all()
    found = amended_cases(db, old.pack, new.pack)
    # Offense days are stored in spans that break on each day that figures took effect.
    if (old.figures, old.past_figures) != (new.figures, new.past_figures):
        found.update(db.scalars(select(t.enforcement_rows.c.case_id)))
    closures = set(old.calendar.closures) ^ set(new.calendar.closures)
    crossings = [_crosses(new.rules, each.on, open_on) for each in closures if each.planned]
    if schedules := set(old.calendar.schedules) ^ set(new.calendar.schedules):
        since = max(min(each.since for each in schedules), date.min + _MAX_ROLLOVER)
        crossings += [_ROWS.rule.in_(new.rules.counted_back)]
        crossings += [_ROWS.due_day >= since - _MAX_ROLLOVER, _is_review_after(since)]
    if crossings:
        found.update(db.scalars(union(*(select(_ROWS.case_id).where(c) for c in crossings))))
    return found


def exempt_settled_cases(db: Connection, old: Settings, new: Settings, today: date) -> Settings:
    """Return `new`, with settled cases exempted from any holiday that was added after its date.

    A case is settled if the holiday moves none of its open deadlines. A future holiday exempts no
    case, since any case may still start a period that crosses it. A case under review is not
    exempted either, since information may still be entered with the earlier date on which it
    arrived.
    """
    added = {c for c in new.calendar.closures if c.planned and c not in old.calendar.closures}
    if not (past := {closure for closure in added if closure.on < today}):
        return new
    exempt = set()
    for case in case_loading.load(db, old.rules, cases_affected(db, old, new)):
        before = case.assessment
        after = case.under(new.rules).assessment
        was_open, is_open = (_dates(a.open_deadlines(today)) for a in (before, after))
        is_settled = (
            was_open == is_open and before.result.summary_on(today).application not in PENDING
        )
        if is_settled and _dates(before.deadlines) != _dates(after.deadlines):
            exempt.add(case.id)
    closures = (
        replace(c, spares=frozenset(exempt)) if c in past else c for c in new.calendar.closures
    )
    return replace(new, calendar=new.calendar.with_closures(closures))


def _dates(deadlines: Iterable[Deadline]) -> list[tuple[object, date]]:
    return [(deadline.key, deadline.due) for deadline in deadlines]


def _crosses(rules: Rules, day: date, open_on: date | None) -> ColumnElement[bool]:
    """SQL for whether a deadline may depend on the village hall being open that day."""
    clocks = [clock for clock in rules.pack.clock if clock.period]
    by_open_days = [c.id for c in clocks if c.period and c.period.unit.endswith("_days")]
    by_open_days += [c.id for c in rules.pack.clock if c.period_of in by_open_days]
    to_office = [c.id for c in clocks if c.state_rule == "notice_to_office"]
    saturday_notice: ColumnElement[bool] = false()
    if day.weekday() == SAT:
        saturday_notice = _ROWS.rule.in_(to_office) & (_ROWS.due_day >= day - _MAX_ROLLOVER)
    ends_after = or_(_ROWS.rule.in_(by_open_days) & (_ROWS.due_day >= day), saturday_notice)
    # These deadlines can be counted from a date earlier than the one on which they open.
    late = [rule_ids.PERMIT_EXPIRY, *rules.state_clocks, *(c.id for c in clocks if c.season)]
    opens_late = _ROWS.rule.in_(late) | _ROWS.other_reading_only
    crosses = _is_review_after(day) | ends_after | _ROWS.rule.in_(rules.counted_back)
    crosses &= (_ROWS.opens <= day) | opens_late
    return crosses & (_ROWS.closes > open_on) if open_on and open_on <= day else crosses


def _is_review_after(day: date) -> ColumnElement[bool]:
    """SQL for a review that ends on or after that day.

    The days that a review took are counted even past its deadline.
    """
    return (_ROWS.rule == rule_ids.REVIEW_DECISION) & (_ROWS.closes >= day)
