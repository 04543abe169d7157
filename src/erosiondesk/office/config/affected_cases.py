"""Which cases a change of settings can reach, so that no other has to be replayed."""

from collections.abc import Collection, Iterable
from datetime import date

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, false, or_, select, union

from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.calendar.holidays import SAT
from erosiondesk.law.deadlines.deadlines import Deadline
from erosiondesk.law.replay.assessment import assess
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.status import PENDING
from erosiondesk.office.core import records
from erosiondesk.office.core.settings import Settings
from erosiondesk.store import tables as t

_ROWS = t.deadline_rows.c
#: A count in calendar days can roll this far over a weekend and holidays, on the other reading.
_ROLL = 7 * DAY


def cases_affected(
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


def exempt_settled_cases(db: Connection, old: Settings, new: Settings, today: date) -> Settings:
    """A holiday that is added after its day leaves alone a case where it moves nothing open.

    A holiday still to come spares no case, since any may yet start a count across it. Nor is a case
    under review spared: information may yet be entered with the earlier day on which it came.
    """
    added = {c for c in new.calendar.closures if c.planned and c not in old.calendar.closures}
    if not (past := {closure for closure in added if closure.on < today}):
        return new
    spared = set()
    for case in records.load(db, old.rules, cases_affected(db, old, new)):
        before = case.assessment
        after = assess(case.details.site, case.events, new.rules.for_case(case.id))
        was_open, is_open = (_dates(a.open_deadlines(today)) for a in (before, after))
        is_settled = was_open == is_open and before.result.summary_on(today).status not in PENDING
        if is_settled and _dates(before.deadlines) != _dates(after.deadlines):
            spared.add(case.id)
    closures = (
        replace(c, spares=frozenset(spared)) if c in past else c for c in new.calendar.closures
    )
    return replace(new, calendar=new.calendar.with_closures(closures))


def _dates(deadlines: Iterable[Deadline]) -> list[tuple[object, date]]:
    return [(deadline.key, deadline.due) for deadline in deadlines]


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
    opens_late = (
        _ROWS.rule.in_([rule_ids.PERMIT_EXPIRY, *rules.state_clocks]) | _ROWS.other_reading_only
    )
    crosses = _is_review_after(day) | ends_after
    crosses &= (_ROWS.opens <= day) | opens_late
    return crosses & (_ROWS.closes > open_on) if open_on and open_on <= day else crosses


def _is_review_after(day: date) -> ColumnElement[bool]:
    """The days that a review took are counted too, even past its deadline."""
    return (_ROWS.rule == rule_ids.REVIEW_DECISION) & (_ROWS.closes >= day)
