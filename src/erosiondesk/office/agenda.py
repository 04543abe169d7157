"""What is due: deadlines, tasks and reminders, for Today, the calendar and the command line."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import (
    Row,
    Select,
    Subquery,
    Time,
    and_,
    case,
    cast,
    false,
    func,
    literal,
    null,
    or_,
    select,
    union_all,
)

from erosiondesk.law import words
from erosiondesk.law.counting import is_past, moment
from erosiondesk.law.deadlines import Deadline, Outcome
from erosiondesk.law.events import DeemedApproved
from erosiondesk.law.pack import Clock
from erosiondesk.law.permit import DEEMED
from erosiondesk.law.rules import Rules
from erosiondesk.law.working import Working, working
from erosiondesk.office import records
from erosiondesk.office.desk import Desk
from erosiondesk.store import tables as t

#: Stands where a pack's clock would, so that a reminder lists and filters like any deadline.
REMINDER = Clock(
    id="reminder",
    title="Reminder",
    owed_by="village",
    warn_days=30,
    summary="A reminder that staff added.",
    source="office_policy",
)


@dataclass(frozen=True, slots=True)
class Item:
    clock: Clock
    title: str
    due: date
    #: Earlier than `due` while an unsettled reading would have the village act sooner.
    warn_on: date
    #: Where it goes on a calendar: on the warning until that has passed, then on the deadline.
    day: date
    case_id: int | None
    number: str
    case_title: str
    #: A reminder's id, or a deadline's place in its case's assessment.
    handle: int
    #: Names it for good: this stays the same when the date moves.
    series: str
    outcome: Outcome | None  # None while it is open
    other_reading_only: bool

    def is_overdue(self, now: datetime) -> bool:
        is_owed = not (self.outcome or self.other_reading_only) and self.clock.kind == "deadline"
        return is_owed and is_past(self.due, now)


@dataclass(frozen=True)
class Wanted:
    """Which items. By default, everything that is open."""

    rules: Collection[str] | None = None
    first: date = date.min
    last: date = date.max
    case_id: int | None = None
    finished_too: bool = False


def clocks(rules: Rules) -> dict[str, Clock]:
    """Every kind of item, by rule id."""
    return {clock.id: clock for clock in (*rules.pack.clock, REMINDER)}


def items(desk: Desk, wanted: Wanted, on: date, limit: int | None = None) -> list[Item]:
    """Soonest first, and within a day the village's own first."""
    found = _matching(desk, wanted, on)
    query = select(found).order_by(found.c.day, found.c.rank, found.c.case_id).limit(limit)
    return _items(desk, query.subquery())


def by_day(desk: Desk, wanted: Wanted, on: date, most: int) -> dict[date, tuple[list[Item], int]]:
    """For each day, its first `most` items and how many it has in all."""
    found = _matching(desk, wanted, on)
    place = func.row_number().over(partition_by=found.c.day, order_by=found.c.rank)
    placed = select(found, place.label("place")).subquery()
    with desk.read() as db:
        totals = db.execute(select(found.c.day, func.count()).group_by(found.c.day)).all()
    days: dict[date, tuple[list[Item], int]] = {day: ([], total) for day, total in totals}
    for item in _items(desk, select(placed).where(placed.c.place <= most).subquery()):
        days.setdefault(item.day, ([], 1))[0].append(item)
    return days


def by_rule(
    desk: Desk, last_days: Mapping[str, date], on: date, most: int
) -> dict[str, tuple[list[Item], int]]:
    """For each rule, its first `most` open items up to its last day, and how many it has in all."""
    found = _matching(desk, Wanted(), on)
    # One window for both, so that the rows are sorted once.
    window: dict[str, Any] = {
        "partition_by": found.c.rule,
        "order_by": found.c.day,
        "rows": (None, None),
    }
    place, total = func.row_number().over(**window), func.count().over(**window)
    near = found.c.day <= case(dict(last_days), value=found.c.rule)
    placed = select(found, place.label("place"), total.label("total")).where(near).subquery()
    rules: dict[str, tuple[list[Item], int]] = {}
    for item, row in _items_with_rows(
        desk, select(placed).where(placed.c.place <= most).subquery()
    ):
        rules.setdefault(row.rule, ([], row.total))[0].append(item)
    return rules


def count(desk: Desk, wanted: Wanted, on: date) -> int:
    with desk.read() as db:
        return db.scalar(select(func.count()).select_from(_matching(desk, wanted, on))) or 0


def workings(desk: Desk, wanted: Sequence[Item], on: date) -> list[Working]:
    ids = {item.case_id for item in wanted if item.case_id and item.clock is not REMINDER}
    with desk.read() as db:
        deadlines = {c.id: c.assessment.deadlines for c in records.load(db, desk.rules, ids)}
    return [_working(item, deadlines.get(item.case_id or 0, ()), on) for item in wanted]


def _working(item: Item, deadlines: Sequence[Deadline], on: date) -> Working:
    if item.clock is REMINDER:
        return Working(
            "Reminder", item.title, "Added by staff", (f"For {words.full_date(item.due)}.",)
        )
    for deadline in deadlines[item.handle : item.handle + 1]:
        if (deadline.clock.id, deadline.due) == (item.clock.id, item.due):
            return working(_cause_of(deadline, deadlines), on)
    return Working(item.title, "The case has just been changed, and this date with it.", "")


def _cause_of(deadline: Deadline, deadlines: Sequence[Deadline]) -> Deadline:
    """A task that approval by silence brought about is explained by the count that ran out."""
    ran_out = (d for d in deadlines if d.clock.id == DEEMED and d.closed_by is deadline.trigger)
    is_task = deadline.clock.kind == "task" and isinstance(deadline.trigger, DeemedApproved)
    return next(ran_out, deadline) if is_task else deadline


def _matching(desk: Desk, wanted: Wanted, on: date) -> Subquery:
    return union_all(_deadlines(desk.rules, wanted, on), _reminders(wanted, on)).subquery()


def _deadlines(rules: Rules, wanted: Wanted, on: date) -> Select[*tuple[Any, ...]]:
    d = t.deadline_rows.c
    is_open = d.closes > on
    day = case((and_(is_open, d.warn_day >= on), d.warn_day), else_=d.due_day)
    ranks = {c.id: 1 if c.owed_by == "village" else 2 + c.routine for c in rules.pack.clock}
    query = select(
        d.case_id,
        d.position.label("handle"),
        d.rule,
        d.thread,
        literal("").label("text"),
        day.label("day"),
        d.due_day,
        d.due_time,
        d.warn_day,
        d.other_reading_only,
        case((is_open, null()), else_=d.outcome).label("outcome"),
        case((~is_open, 4), else_=case(ranks | {DEEMED: 0}, value=d.rule)).label("rank"),
    ).where(d.opens <= on, day.between(wanted.first, wanted.last))
    # A term that an extension replaced, or a date that never applied, is not worth showing.
    is_finished = and_(
        d.due_day.between(wanted.first, wanted.last),
        d.outcome != Outcome.REPLACED.value,
        ~d.other_reading_only,
    )
    query = query.where(or_(is_open, is_finished) if wanted.finished_too else is_open)
    if wanted.rules is not None:
        query = query.where(d.rule.in_(wanted.rules))
    return query.where(d.case_id == wanted.case_id) if wanted.case_id else query


def _reminders(wanted: Wanted, on: date) -> Select[*tuple[Any, ...]]:
    r = t.reminders.c
    is_open = or_(r.done_on.is_(None), r.done_on > on)
    query = select(
        r.case_id,
        r.id,
        literal(REMINDER.id),
        r.id.label("thread"),
        r.text,
        r.due,
        r.due.label("due_day"),
        cast(null(), Time),
        r.due.label("warn_day"),
        false(),
        case((is_open, null()), else_=Outcome.MET.value),
        case((is_open, 1), else_=4),
    ).where(r.added_on <= on, r.due.between(wanted.first, wanted.last))
    if not wanted.finished_too:
        query = query.where(is_open)
    if wanted.rules is not None and REMINDER.id not in wanted.rules:
        query = query.where(false())
    return query.where(r.case_id == wanted.case_id) if wanted.case_id else query


def _items(desk: Desk, found: Subquery) -> list[Item]:
    return [item for item, _ in _items_with_rows(desk, found)]


def _items_with_rows(desk: Desk, found: Subquery) -> list[tuple[Item, Row[*tuple[Any, ...]]]]:
    rows = t.case_rows
    is_case = and_(rows.c.case_id == found.c.case_id, rows.c.since == date.min)
    query = select(found, *rows.c["number", "name", "address", "parcels"]).outerjoin(rows, is_case)
    stopped = t.enforcement_rows
    query = query.add_columns(stopped.c.stop_work).outerjoin(
        stopped, stopped.c.case_id == found.c.case_id
    )
    with desk.read() as db:
        by_id = clocks(desk.rules)
        ordered = query.order_by(found.c.day, found.c.rank, found.c.case_id)
        return [(_item(row, by_id[row.rule]), row) for row in db.execute(ordered)]


def _item(row: Row[*tuple[Any, ...]], clock: Clock) -> Item:
    return Item(
        clock=clock,
        title=row.text or clock.title,
        due=moment(row.due_day, row.due_time),
        warn_on=row.warn_day,
        day=row.day,
        case_id=row.case_id,
        number=row.number or "",
        case_title=records.marked(
            records.title(row.number, row.name, row.address, row.parcels), row.stop_work
        ),
        handle=row.handle,
        series=f"{row.rule}.{row.case_id or 0}.{row.thread}",
        outcome=row.outcome and Outcome(row.outcome),
        other_reading_only=row.other_reading_only,
    )
