"""The day's work, in order: the village's move, then others', then what is allowed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from sqlalchemy import func, select

from erosiondesk.law.counting import DAY
from erosiondesk.law.pack import Clock
from erosiondesk.law.permit import DEEMED
from erosiondesk.office import agenda
from erosiondesk.office.agenda import REMINDER, Item, Wanted
from erosiondesk.office.desk import Desk
from erosiondesk.store import tables as t

#: How far ahead Today looks for reminders and for what others owe. The village's own deadlines
#: show from the day they start.
LOOKAHEAD = timedelta(30)
#: The most lines of one kind. The rest are counted, and the calendar's agenda lists them.
MOST = 100


@dataclass(frozen=True)
class Group:
    items: Sequence[Item]
    total: int


@dataclass(frozen=True)
class Today:
    village: Group
    others: Group
    #: Duties that the village only learns of by looking, and that nobody has logged in time.
    routine: Group
    allowed: Group


def today(desk: Desk) -> Today:
    on = desk.today

    def group(fits: Callable[[Clock], bool], last: date = date.max) -> Group:
        wanted = Wanted(_rules(desk, fits), last=last)
        found = agenda.items(desk, wanted, on, MOST)
        return Group(found, len(found) if len(found) < MOST else agenda.count(desk, wanted, on))

    silence = group(_is_silence)
    owed = group(lambda c: _is_ours(c) and not _is_silence(c) and c is not REMINDER)
    reminders = group(lambda clock: clock is REMINDER, on + LOOKAHEAD)
    rest = sorted([*owed.items, *reminders.items], key=lambda item: item.warn_on)
    return Today(
        village=Group([*silence.items, *rest], silence.total + owed.total + reminders.total),
        others=group(lambda c: c.owed_by != "village" and not c.routine, on + LOOKAHEAD),
        routine=group(lambda clock: clock.routine, on),
        allowed=group(lambda clock: clock.kind == "allowance"),
    )


def pressing(desk: Desk) -> int:
    """How many of the village's deadlines are due or late, or within a week of silent approval."""
    on = desk.today
    ours = Wanted(_rules(desk, lambda c: _is_ours(c) and c.kind == "deadline" and c.id != DEEMED))
    silence = Wanted([DEEMED], last=on + 7 * DAY)
    return agenda.count(desk, replace(ours, last=on), on) + agenda.count(desk, silence, on)


def fingerprint(desk: Desk) -> tuple[date, int | None, int]:
    """Changes whenever a screen would: a new day, a saved change, a timed deadline passing."""
    now, rows = desk.now, t.deadline_rows.c
    passed = select(func.count()).where(rows.due_day == now.date(), rows.due_time < now.time())
    with desk.read() as db:
        return now.date(), db.scalar(select(func.max(t.audit.c.id))), db.scalar(passed) or 0


def _rules(desk: Desk, fits: Callable[[Clock], bool]) -> list[str]:
    return [name for name, clock in agenda.clocks(desk.rules).items() if fits(clock)]


def _is_ours(clock: Clock) -> bool:
    return clock.owed_by == "village" and clock.kind != "allowance"


def _is_silence(clock: Clock) -> bool:
    return clock.id == DEEMED or "deemed_approved" in clock.starts_with
