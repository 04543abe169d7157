"""What is due: deadlines, tasks and reminders, for Today, the calendar and the command line."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime
from operator import attrgetter
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection

from erosiondesk.law.calendar.counting import day_of, is_past, moment
from erosiondesk.law.deadlines.deadlines import Outcome, with_detail
from erosiondesk.law.rules.pack import Clock
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.agenda import queries
from erosiondesk.office.core import records
from erosiondesk.office.core.desk import Desk

#: A placeholder clock, so that a reminder is listed and filtered like any deadline.
REMINDER = Clock(
    id="reminder",
    title="Reminder",
    owed_by="village",
    warn_days=30,
    summary="A reminder that staff added.",
    source="office_policy",
)


class AgendaItem(Struct, frozen=True):
    """One deadline, task or reminder on the agenda."""

    case_id: int | None
    number: str
    case_title: str
    clock: Clock
    title: str
    due: date
    #: Earlier than `due` if an undecided interpretation would require the village to act sooner.
    warn_on: date
    #: Its day on the calendar: `warn_on` until that has passed, and then the due date.
    day: date
    #: Its sort order among the items of that day. The ranks are in `queries`.
    rank: int
    #: A reminder's id, or a deadline's index in its case's assessment.
    handle: int
    series: int
    outcome: Outcome | None  # None while it is open
    other_reading_only: bool = False

    @property
    def uid(self) -> str:
        """A permanent identifier, which stays the same when the date moves."""
        return f"{self.clock.id}.{self.case_id or 0}.{self.series}"

    @property
    def when(self) -> date:
        """The date to go by, with any time: the earlier one while an interpretation is open."""
        return self.due if self.day == day_of(self.due) else self.day

    def is_overdue(self, now: datetime) -> bool:
        is_owed = not (self.outcome or self.other_reading_only) and self.clock.kind == "deadline"
        return is_owed and is_past(self.due, now)


class AgendaFilter(Struct, frozen=True):
    """Which agenda items to find. The default is everything that is open."""

    rules: Collection[str] | None = None
    first: date = date.min
    last: date = date.max
    case_id: int | None = None
    finished_too: bool = False


def clocks(rules: Rules) -> dict[str, Clock]:
    """The clock of every kind of item, including reminders, by rule id."""
    return {clock.id: clock for clock in (*rules.pack.clock, REMINDER)}


def items(
    desk: Desk, agenda_filter: AgendaFilter, on: date, limit: int | None = None
) -> list[AgendaItem]:
    """The matching items as of `on`: soonest first, and within a day the village's own first."""
    query = queries.deadlines(
        of_a_case=bool(agenda_filter.case_id),
        finished_too=agenda_filter.finished_too,
        limited=bool(limit),
    )
    with desk.read() as db:
        search = _Search(db, desk.rules, agenda_filter, on, limit)
        return _in_order([*map(search.deadline, search.rows(query)), *search.reminders()])[:limit]


def grouped(
    desk: Desk, agenda_filter: AgendaFilter, on: date, by: queries.Grouping, most: int
) -> dict[Any, tuple[list[AgendaItem], int]]:
    """For each day or each rule, its first `most` items and how many it has in all."""
    group_of = attrgetter("day" if by == "day" else "clock.id")
    query = queries.first_of_each(
        by, of_a_case=bool(agenda_filter.case_id), finished_too=agenda_filter.finished_too
    )
    with desk.read() as db:
        search = _Search(db, desk.rules, agenda_filter, on, most)
        reminders = search.reminders()
        counted = [(search.deadline(row), total) for *row, total in search.rows(query)]
    totals = Counter({group_of(item): total for item, total in counted})
    totals.update(map(group_of, reminders))
    groups = defaultdict(list)
    for item in _in_order([*(item for item, _ in counted), *reminders]):
        groups[group_of(item)].append(item)
    return {group: (members[:most], totals[group]) for group, members in groups.items()}


def _in_order(found: list[AgendaItem]) -> list[AgendaItem]:
    return sorted(found, key=lambda item: (item.day, item.rank, item.case_id or 0, item.handle))


class _Search:
    """Runs the agenda's queries for one `AgendaFilter`, and turns their rows into items."""

    def __init__(
        self, db: Connection, rules: Rules, agenda_filter: AgendaFilter, on: date, most: int | None
    ) -> None:
        self._db = db
        self._filter = agenda_filter
        self._clocks = clocks(rules)
        self._rules = list(self._clocks if agenda_filter.rules is None else agenda_filter.rules)
        selected = [self._clocks[name] for name in self._rules if name in self._clocks]
        self._values = {
            "on": on,
            "first": agenda_filter.first,
            "last": agenda_filter.last,
            "case": agenda_filter.case_id,
            "most": most,
            "rules": self._rules,
            "ours": [clock.id for clock in selected if clock.owed_by == "village"],
            "routine": [clock.id for clock in selected if clock.routine],
        }

    def rows(self, query: queries.Query) -> Sequence[Any]:
        return self._db.execute(query, self._values).all()

    def reminders(self) -> list[AgendaItem]:
        if REMINDER.id not in self._rules:
            return []
        query = queries.reminders(
            of_a_case=bool(self._filter.case_id), finished_too=self._filter.finished_too
        )
        return [
            AgendaItem(
                *_case_fields(*case),
                clock=REMINDER,
                title=text,
                due=due,
                warn_on=due,
                day=due,
                rank=queries.OURS if is_open else queries.FINISHED,
                handle=handle,
                series=handle,
                outcome=None if is_open else Outcome.MET,
            )
            for handle, text, due, is_open, *case in self.rows(query)
        ]

    def deadline(self, row: Sequence[Any]) -> AgendaItem:
        # Unpacked in the column order of `queries._with_details`, since access by name is slow.
        day, rank, handle, rule, series, due_day, due_time, warn_on, other_only, *rest = row
        detail, outcome, *case = rest
        clock = self._clocks[rule]
        return AgendaItem(
            *_case_fields(*case),
            clock=clock,
            title=with_detail(clock.title, detail),
            due=moment(due_day, due_time),
            warn_on=warn_on,
            day=day,
            rank=rank,
            handle=handle,
            series=series,
            outcome=outcome and Outcome(outcome),
            other_reading_only=other_only,
        )


def _case_fields(
    case_id: int | None, stop_work: bool, *title_parts: str
) -> tuple[int | None, str, str]:
    """An item's `case_id`, `number` and `case_title`."""
    return (
        case_id,
        title_parts[0] or "",
        records.with_stop_work_label(records.title(*title_parts), stop_work),
    )
