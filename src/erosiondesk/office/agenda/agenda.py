"""What is due: deadlines, tasks and reminders, for Today, the calendar and the command line."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime
from operator import attrgetter
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection

from erosiondesk import formatting
from erosiondesk.law.calendar.counting import is_past, moment
from erosiondesk.law.deadlines.deadlines import Deadline, Outcome
from erosiondesk.law.events import DeemedApproved
from erosiondesk.law.explain.explanation import Explanation, explain
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Clock
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.agenda import queries
from erosiondesk.office.core import records
from erosiondesk.office.core.desk import Desk

#: Stands where a pack's clock would, so that a reminder lists and filters like any deadline.
REMINDER = Clock(
    id="reminder",
    title="Reminder",
    owed_by="village",
    warn_days=30,
    summary="A reminder that staff added.",
    source="office_policy",
)


class AgendaItem(Struct, frozen=True):
    case_id: int | None
    number: str
    case_title: str
    clock: Clock
    title: str
    due: date
    #: Earlier than `due` while an unsettled reading would have the village act sooner.
    warn_on: date
    #: Where it goes on a calendar: on the warning until that has passed, then on the deadline.
    day: date
    #: Its place among the items of that day.
    rank: int
    #: A reminder's id, or a deadline's place in its case's assessment.
    handle: int
    series: int
    outcome: Outcome | None  # None while it is open
    other_reading_only: bool = False

    @property
    def uid(self) -> str:
        """Names it for good: this stays the same when the date moves."""
        return f"{self.clock.id}.{self.case_id or 0}.{self.series}"

    def is_overdue(self, now: datetime) -> bool:
        is_owed = not (self.outcome or self.other_reading_only) and self.clock.kind == "deadline"
        return is_owed and is_past(self.due, now)


class AgendaFilter(Struct, frozen=True):
    """Which items. By default, everything that is open."""

    rules: Collection[str] | None = None
    first: date = date.min
    last: date = date.max
    case_id: int | None = None
    finished_too: bool = False


def clocks(rules: Rules) -> dict[str, Clock]:
    """Every kind of item, by rule id."""
    return {clock.id: clock for clock in (*rules.pack.clock, REMINDER)}


def items(desk: Desk, wanted: AgendaFilter, on: date, limit: int | None = None) -> list[AgendaItem]:
    """Soonest first, and within a day the village's own first."""
    query = queries.deadlines(
        of_a_case=bool(wanted.case_id), finished_too=wanted.finished_too, limited=bool(limit)
    )
    with desk.read() as db:
        search = _Search(db, desk.rules, wanted, on, limit)
        return _in_order(search.deadlines(query) + search.reminders())[:limit]


def grouped(
    desk: Desk, wanted: AgendaFilter, on: date, by: queries.Grouping, most: int
) -> dict[Any, tuple[list[AgendaItem], int]]:
    """For each day or each rule, its first `most` items and how many it has in all."""
    group_of = attrgetter("day" if by == "day" else "clock.id")
    first, count = (
        query(by, of_a_case=bool(wanted.case_id), finished_too=wanted.finished_too)
        for query in (queries.first_of_each, queries.count_of_each)
    )
    with desk.read() as db:
        search = _Search(db, desk.rules, wanted, on, most)
        reminders, totals = search.reminders(), Counter(dict(search.rows(count)))
        found = _in_order((search.deadlines(first) if totals else []) + reminders)
    totals.update(map(group_of, reminders))
    groups = defaultdict(list)
    for item in found:
        groups[group_of(item)].append(item)
    return {group: (its[:most], max(totals[group], len(its))) for group, its in groups.items()}


def explanations(desk: Desk, wanted: Sequence[AgendaItem], on: date) -> list[Explanation]:
    ids = {item.case_id for item in wanted if item.case_id and item.clock is not REMINDER}
    with desk.read() as db:
        deadlines = {c.id: c.assessment.deadlines for c in records.load(db, desk.rules, ids)}
    return [_explain(item, deadlines.get(item.case_id or 0, ()), on) for item in wanted]


def _explain(item: AgendaItem, deadlines: Sequence[Deadline], on: date) -> Explanation:
    if item.clock is REMINDER:
        return Explanation(
            "Reminder", item.title, "Added by staff", (f"For {formatting.full_date(item.due)}.",)
        )
    for deadline in deadlines[item.handle : item.handle + 1]:
        if (deadline.clock.id, deadline.due) == (item.clock.id, item.due):
            return explain(_cause_of(deadline, deadlines), on)
    return Explanation(item.title, "The case has just been changed, and this date with it.", "")


def _cause_of(deadline: Deadline, deadlines: Sequence[Deadline]) -> Deadline:
    """A task that approval by silence brought about is explained by the count that ran out."""
    ran_out = (
        d
        for d in deadlines
        if d.clock.id == rule_ids.DEEMED_APPROVAL and d.closed_by is deadline.trigger
    )
    is_task = deadline.clock.kind == "task" and isinstance(deadline.trigger, DeemedApproved)
    return next(ran_out, deadline) if is_task else deadline


def _in_order(found: list[AgendaItem]) -> list[AgendaItem]:
    return sorted(found, key=lambda item: (item.day, item.rank, item.case_id or 0, item.handle))


class _Search:
    """Runs the agenda's statements for one `AgendaFilter`, and makes items of their rows."""

    def __init__(
        self, db: Connection, rules: Rules, wanted: AgendaFilter, on: date, most: int | None
    ) -> None:
        self._db, self._wanted, self._clocks = db, wanted, clocks(rules)
        self._rules = list(self._clocks if wanted.rules is None else wanted.rules)
        asked = [self._clocks[name] for name in self._rules if name in self._clocks]
        self._values = {
            "on": on,
            "first": wanted.first,
            "last": wanted.last,
            "case": wanted.case_id,
            "most": most,
            "rules": self._rules,
            "ours": [clock.id for clock in asked if clock.owed_by == "village"],
            "routine": [clock.id for clock in asked if clock.routine],
        }

    def rows(self, query: queries.Query) -> Sequence[Any]:
        return self._db.execute(query, self._values).all()

    def deadlines(self, query: queries.Query) -> list[AgendaItem]:
        return list(map(self._deadline, self.rows(query)))

    def reminders(self) -> list[AgendaItem]:
        if REMINDER.id not in self._rules:
            return []
        wanted = self._wanted
        query = queries.reminders(of_a_case=bool(wanted.case_id), finished_too=wanted.finished_too)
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

    def _deadline(self, row: Sequence[Any]) -> AgendaItem:
        # In the order of `agenda_queries._in_full`, since reading a row by name is slow.
        day, rank, handle, rule, series, due_day, due_time, warn_on, only, outcome, *case = row
        clock = self._clocks[rule]
        return AgendaItem(
            *_case_fields(*case),
            clock=clock,
            title=clock.title,
            due=moment(due_day, due_time),
            warn_on=warn_on,
            day=day,
            rank=rank,
            handle=handle,
            series=series,
            outcome=outcome and Outcome(outcome),
            other_reading_only=only,
        )


def _case_fields(case_id: int | None, stop_work: bool, *naming: str) -> tuple[int | None, str, str]:
    return case_id, naming[0] or "", records.marked(records.title(*naming), stop_work)
