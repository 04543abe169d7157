"""The day's work, in order: the village's move, then others', then what is allowed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from decimal import Decimal

from msgspec import Struct
from sqlalchemy import func, select

from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.events import ZERO, DeemedApproved
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Clock
from erosiondesk.office.agenda import agenda
from erosiondesk.office.agenda.agenda import AgendaFilter, AgendaItem
from erosiondesk.office.core.desk import Desk
from erosiondesk.store import tables as t

#: How many days ahead Today looks for what others owe. The village's own deadlines show from the
#: day they start, unless their clock has `warn_days`.
LOOKAHEAD = 30
#: Within this many days, an approval by silence goes ahead of everything else.
NEAR = 21
#: The most lines of one kind. The rest are counted, and the calendar's agenda lists them.
MOST = 20


class TodayGroup(Struct, frozen=True):
    items: Sequence[AgendaItem]
    total: int


class Today(Struct, frozen=True):
    village: TodayGroup
    others: TodayGroup
    #: Duties that the village only learns of by looking, and that nobody has logged in time.
    routine: TodayGroup
    allowed: TodayGroup


def today(desk: Desk) -> Today:
    now, clocks = desk.now, agenda.clocks(desk.rules)
    by_last_day = defaultdict(list)
    found: dict[str, tuple[list[AgendaItem], int]] = {}
    for name, clock in clocks.items():
        by_last_day[_last_day(clock, now.date())].append(name)
    for last, rules in by_last_day.items():
        found |= agenda.grouped(desk, AgendaFilter(rules, last=last), now.date(), "rule", MOST)

    def group(fits: Callable[[Clock], bool]) -> TodayGroup:
        theirs = [each for name, each in found.items() if fits(clocks[name])]
        items = sorted(
            (item for items, _ in theirs for item in items), key=lambda i: (i.warn_on, i.uid)
        )
        return TodayGroup(items, sum(total for _, total in theirs))

    deemed, owed = (
        group(_is_deemed_approval),
        group(lambda clock: _is_ours(clock) and not _is_deemed_approval(clock)),
    )
    # The nearest approval by silence always leads. Ones that are weeks off take their turn by date.
    leading = max(sum((item.warn_on - now.date()).days <= NEAR for item in deemed.items), 1)
    rest = [*deemed.items[leading:], *owed.items]
    rest.sort(key=lambda item: (not item.is_overdue(now), item.warn_on, item.uid))
    return Today(
        village=TodayGroup([*deemed.items[:leading], *rest], deemed.total + owed.total),
        others=group(lambda clock: clock.owed_by != "village" and not clock.routine),
        routine=group(lambda clock: clock.routine),
        allowed=group(lambda clock: clock.is_permission),
    )


def urgent_count(desk: Desk) -> int:
    """How many of the village's deadlines are due or late, or within a week of silent approval."""
    on, rows, reminders = desk.today, t.deadline_rows.c, t.reminders.c
    ours = [c.id for c in desk.rules.pack.clock if _is_ours(c) and c.kind == "deadline"]
    is_near = (rows.warn_day <= on) | (
        (rows.rule == rule_ids.DEEMED_APPROVAL) & (rows.warn_day <= on + 7 * DAY)
    )
    deadlines = select(func.count()).where(
        rows.closes > on, rows.opens <= on, rows.rule.in_(ours), is_near
    )
    reminded = select(func.count()).where(reminders.due <= on, reminders.done_on.is_(None))
    with desk.read() as db:
        return sum(db.scalar(query) or 0 for query in (deadlines, reminded))


def surety_held(desk: Desk) -> Decimal:
    with desk.read() as db:
        return (
            db.scalar(select(func.sum(t.ledger.c.held)).where(t.ledger.c.surety.is_not(None)))
            or ZERO
        )


def fingerprint(desk: Desk) -> tuple[date, int | None, int]:
    """Changes whenever a screen would: a new day, a saved change, a timed deadline passing."""
    now, rows = desk.now, t.deadline_rows.c
    passed = select(func.count()).where(rows.due_day == now.date(), rows.due_time < now.time())
    with desk.read() as db:
        return now.date(), db.scalar(select(func.max(t.audit.c.id))), db.scalar(passed) or 0


def _last_day(clock: Clock, on: date) -> date:
    if clock.owed_by == "village":
        return on + timedelta(clock.warn_days) if clock.warn_days else date.max
    return on + timedelta(1 if clock.routine else LOOKAHEAD)


def _is_ours(clock: Clock) -> bool:
    return clock.owed_by == "village" and not clock.is_permission


def _is_deemed_approval(clock: Clock) -> bool:
    return clock.id == rule_ids.DEEMED_APPROVAL or DeemedApproved.kind in clock.starts_with
