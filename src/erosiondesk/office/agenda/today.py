"""The Today screen's lists: what the village owes, what others owe, and what is allowed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from datetime import date, timedelta
from decimal import Decimal

from msgspec import Struct
from sqlalchemy import func, select

from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.events import ZERO, DeemedApproved
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Clock
from erosiondesk.law.status import Status
from erosiondesk.office.agenda import agenda, queries
from erosiondesk.office.agenda.agenda import AgendaFilter, AgendaItem
from erosiondesk.office.core.desk import Desk
from erosiondesk.store import tables as t
from erosiondesk.store.batches import highest_id

#: How many days ahead Today looks for what others owe. The village's own deadlines show from the
#: day they start, unless their clock has `warn_days`.
LOOKAHEAD_DAYS = 30
#: Within this many days, a deemed approval is listed ahead of everything else.
DEEMED_APPROVAL_LEAD_DAYS = 21
#: The most items shown for one rule. The rest are counted, and the calendar's agenda lists them.
MAX_ITEMS_PER_RULE = 20


class TodayGroup(Struct, frozen=True):
    """One section of Today: the items that are shown, and how many there are in all."""

    items: Sequence[AgendaItem]
    total: int


class Today(Struct, frozen=True):
    """The sections of the Today screen."""

    village: TodayGroup
    others: TodayGroup
    #: Routine duties that nobody has logged in time. The village learns of them only by checking.
    routine: TodayGroup
    allowed: TodayGroup


def today(desk: Desk) -> Today:
    now = desk.now
    clocks = agenda.clocks(desk.rules)
    by_last_day = defaultdict(list)
    found: dict[str, tuple[list[AgendaItem], int]] = {}
    for name, clock in clocks.items():
        by_last_day[_last_day(clock, now.date())].append(name)
    for last, rules in by_last_day.items():
        found |= agenda.grouped(
            desk, AgendaFilter(rules, last=last), now.date(), "rule", MAX_ITEMS_PER_RULE
        )

    def group(belongs: Callable[[Clock], bool]) -> TodayGroup:
        matching = [each for name, each in found.items() if belongs(clocks[name])]
        items = sorted(
            (item for items, _ in matching for item in items), key=lambda i: (i.warn_on, i.uid)
        )
        return TodayGroup(items, sum(total for _, total in matching))

    deemed = group(_is_deemed_approval)
    owed = group(lambda clock: clock.is_office_duty and not _is_deemed_approval(clock))
    # The nearest deemed approval is always first. Others that are weeks away are sorted by date.
    leading = max(
        sum((item.warn_on - now.date()).days <= DEEMED_APPROVAL_LEAD_DAYS for item in deemed.items),
        1,
    )
    rest = [*deemed.items[leading:], *owed.items]
    rest.sort(key=lambda item: (not item.is_overdue(now), item.warn_on, item.uid))
    return Today(
        village=TodayGroup([*deemed.items[:leading], *rest], deemed.total + owed.total),
        others=group(lambda clock: clock.owed_by != "village" and not clock.routine),
        routine=group(lambda clock: clock.routine),
        allowed=group(lambda clock: clock.is_permission),
    )


def urgent_count(desk: Desk) -> int:
    """How many of the village's deadlines and reminders are due or late.

    A deemed approval counts from a week ahead.
    """
    on = desk.today
    rows = t.deadline_rows.c
    reminders = t.reminders.c
    ours = [c.id for c in desk.rules.pack.clock if c.is_office_duty and c.kind == "deadline"]
    is_near = (rows.warn_day <= on) | (
        (rows.rule == rule_ids.DEEMED_APPROVAL) & (rows.warn_day <= on + 7 * DAY)
    )
    deadlines = select(func.count()).where(
        rows.closes > on, rows.opens <= on, rows.rule.in_(ours), is_near, queries.IS_NO_REPEAT
    )
    due_reminders = select(func.count()).where(reminders.due <= on, reminders.done_on.is_(None))
    with desk.read() as db:
        return sum(db.scalar(query, {"on": on}) or 0 for query in (deadlines, due_reminders))


def surety_held(desk: Desk) -> Decimal:
    with desk.read() as db:
        return (
            db.scalar(select(func.sum(t.ledger.c.held)).where(t.ledger.c.surety.is_not(None)))
            or ZERO
        )


def fingerprint(desk: Desk) -> tuple[date, int, int]:
    """A value that changes whenever screens need a refresh.

    That is on a new day, on a saved change, and when a deadline's time of day passes.
    """
    now = desk.now
    rows = t.deadline_rows.c
    passed = select(func.count()).where(rows.due_day == now.date(), rows.due_time < now.time())
    with desk.read() as db:
        return now.date(), highest_id(db, t.audit), db.scalar(passed) or 0


def _last_day(clock: Clock, on: date) -> date:
    """The latest date for which Today shows that clock's deadlines."""
    if clock.owed_by == "village":
        return on + timedelta(clock.warn_days) if clock.warn_days else date.max
    return on + timedelta(1 if clock.routine else LOOKAHEAD_DAYS)


def _is_deemed_approval(clock: Clock) -> bool:
    return clock.id == rule_ids.DEEMED_APPROVAL or DeemedApproved.kind in clock.starts_with


def status_counts(desk: Desk, statuses: Collection[Status]) -> dict[Status, int]:
    rows = t.case_rows.c
    wanted = rows.status.in_([status.value for status in statuses])
    query = select(rows.status, func.count()).where(wanted, t.case_row_on(desk.today))
    with desk.read() as db:
        found = dict(db.execute(query.group_by(rows.status)).all())
    return {status: found.get(status.value, 0) for status in statuses}


def has_no_cases(desk: Desk) -> bool:
    with desk.read() as db:
        return db.scalar(select(t.case_rows.c.case_id).limit(1)) is None


def unanswered_requests(desk: Desk) -> list[tuple[str, date]]:
    """Who made each records request that is still open, and when. The oldest is first."""
    requests = t.records_requests.c
    query = select(requests.requester, requests.received_on).where(requests.answered_on.is_(None))
    with desk.read() as db:
        rows = db.execute(query.order_by(requests.received_on, requests.id))
        return [(requester, received_on) for requester, received_on in rows]
