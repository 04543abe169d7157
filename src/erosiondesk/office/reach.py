"""Which cases a change of settings can reach, so that no other has to be replayed."""

from collections.abc import Collection
from datetime import date

from sqlalchemy import ColumnElement, Connection, false, or_, select, union

from erosiondesk.law.counting import DAY
from erosiondesk.law.holidays import SAT
from erosiondesk.law.permit import EXPIRY, REVIEW
from erosiondesk.law.rules import Rules
from erosiondesk.office.settings import Settings
from erosiondesk.store import tables as t

_ROWS = t.deadline_rows.c
#: A count in calendar days can roll this far over a weekend and holidays, on the other reading.
_ROLL = 7 * DAY


def cases_reached(
    db: Connection, old: Settings, new: Settings, open_on: date | None = None
) -> Collection[int]:
    """With `open_on`, less those where only a holiday still to come moves a settled deadline."""
    days = {date.min, date.max, *(past.until for s in (old, new) for past in s.past_figures)}
    was, now = ([s.rules.figures_on(day) for day in days] for s in (old, new))
    counted = [clock.figure for clock in new.pack.clock if clock.figure]
    recounts = any(
        getattr(a, f) != getattr(b, f) for a, b in zip(was, now, strict=True) for f in counted
    )
    if recounts or (old.pack, old.rulings) != (new.pack, new.rulings):
        return db.scalars(select(t.cases.c.id)).all()
    enforced = db.scalars(select(t.enforcement_rows.c.case_id)).all() if was != now else []
    closures = set(old.calendar.closures) ^ set(new.calendar.closures)
    crossings = [_crosses(new.rules, each.on, open_on) for each in closures if each.planned]
    if schedules := set(old.calendar.schedules) ^ set(new.calendar.schedules):
        since = max(min(each.since for each in schedules), date.min + _ROLL)
        crossings += [_ROWS.due_day >= since - _ROLL, _is_review_after(since)]
    if not crossings:
        return enforced
    return {*enforced, *db.scalars(union(*(select(_ROWS.case_id).where(c) for c in crossings)))}


def _crosses(rules: Rules, day: date, open_on: date | None) -> ColumnElement[bool]:
    """Whether a deadline's count may depend on the hall's being open that day."""
    clocks = [clock for clock in rules.pack.clock if clock.period]
    by_open_days = [c.id for c in clocks if c.period and c.period.unit.endswith("_days")]
    to_office = [c.id for c in clocks if c.state_rule == "notice_to_office"]
    ends_after = or_(
        _ROWS.rule.in_(by_open_days) & (_ROWS.due_day >= day),
        _ROWS.rule.in_(to_office) & (_ROWS.due_day >= day - _ROLL)
        if day.weekday() == SAT
        else false(),
    )
    # These can be counted from a day before the one on which they open.
    opens_late = _ROWS.rule.in_([EXPIRY, *rules.watched]) | _ROWS.other_reading_only
    crosses = _is_review_after(day) | ends_after
    crosses &= (_ROWS.opens <= day) | opens_late
    return crosses & (_ROWS.closes > open_on) if open_on and open_on <= day else crosses


def _is_review_after(day: date) -> ColumnElement[bool]:
    """The days that a review took are counted too, even past its deadline."""
    return (_ROWS.rule == REVIEW) & (_ROWS.closes >= day)
