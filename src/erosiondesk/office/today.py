"""The day's work, in order: the village's move, then others', then what is allowed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from sqlalchemy import func, select

from erosiondesk.law.counting import DAY
from erosiondesk.law.pack import Clock
from erosiondesk.law.permit import DEEMED
from erosiondesk.office import agenda
from erosiondesk.office.agenda import Item, Wanted
from erosiondesk.office.desk import Desk
from erosiondesk.store import tables as t

#: How many days ahead Today looks for what others owe. The village's own deadlines show from the
#: day they start, unless their clock has `warn_days`.
LOOKAHEAD = 30
#: Within this many days, an approval by silence goes ahead of everything else.
NEAR = 21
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
    on, clocks = desk.today, agenda.clocks(desk.rules).values()

    def group(of: Iterable[Clock], days_ahead: int | None = None) -> Group:
        last = date.max if days_ahead is None else on + timedelta(days_ahead)
        wanted = Wanted([clock.id for clock in of], last=last)
        found = agenda.items(desk, wanted, on, MOST)
        return Group(found, len(found) if len(found) < MOST else agenda.count(desk, wanted, on))

    silence = group(filter(_is_silence, clocks))
    ours = [clock for clock in clocks if _is_ours(clock) and not _is_silence(clock)]
    owed = [group((c for c in ours if c.warn_days == n), n) for n in {c.warn_days for c in ours}]
    # The nearest approval by silence always leads. Ones that are weeks off take their turn by date.
    leading = max(sum((item.warn_on - on).days <= NEAR for item in silence.items), 1)
    nearest, now = sorted(silence.items, key=lambda item: item.warn_on), desk.now
    rest = [*nearest[leading:], *(item for each in owed for item in each.items)]
    rest.sort(key=lambda item: (not item.is_overdue(now), item.warn_on, item.series))
    return Today(
        village=Group(nearest[:leading] + rest, sum(each.total for each in (silence, *owed))),
        others=group((c for c in clocks if c.owed_by != "village" and not c.routine), LOOKAHEAD),
        routine=group((clock for clock in clocks if clock.routine), 1),
        allowed=group(clock for clock in clocks if clock.kind == "allowance"),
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
