"""The SQL behind the agenda. Each statement is built once, since that costs more than running it.

They take `on`, `first`, `last`, `rules`, `ours` and `routine`, and some of them `case` and `most`.
"""

from functools import cache
from typing import Any, Literal

from sqlalchemy import (
    ColumnElement,
    Date,
    Integer,
    Select,
    Subquery,
    and_,
    bindparam,
    case,
    func,
    null,
    or_,
    select,
    union_all,
)

from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.store import tables as t

Query = Select[*tuple[Any, ...]]
Grouping = Literal["day", "rule"]

#: Within a day: approval by silence, the village's, others', routine duties, and what is over.
DEEMED_APPROVAL, OURS, OTHERS, ROUTINE, FINISHED = range(5)

_D, _R = t.deadline_rows.c, t.reminders.c
_ON, _FIRST, _LAST = (bindparam(name, type_=Date) for name in ("on", "first", "last"))
_CASE, _MOST = (bindparam(name, type_=Integer) for name in ("case", "most"))
_RULES, _OURS, _ROUTINE = (
    bindparam(name, type_=_D.rule.type, expanding=True) for name in ("rules", "ours", "routine")
)
#: Keeps the planner off the index by rule, which would read every year's deadlines.
_UNINDEXED_RULE = _D.rule + ""
_IS_OPEN = _D.closes > _ON
_DAY = case((and_(_IS_OPEN, _D.warn_day >= _ON), _D.warn_day), else_=_D.due_day)
_RANK = case(
    (~_IS_OPEN, FINISHED),
    (_D.rule == rule_ids.DEEMED_APPROVAL, DEEMED_APPROVAL),
    (_D.rule.in_(_OURS), OURS),
    (_D.rule.in_(_ROUTINE), ROUTINE),
    else_=OTHERS,
)


@cache
def deadlines(*, of_a_case: bool, finished_too: bool, limited: bool) -> Query:
    """Soonest first."""
    found = _matching(of_a_case, finished_too)
    first = select(found).order_by(*found.c["day", "rank", "case_id"]).limit(_MOST)
    return _in_full(first.subquery() if limited else found)


@cache
def first_of_each(grouping: Grouping, *, of_a_case: bool, finished_too: bool) -> Query:
    found = _matching(of_a_case, finished_too)
    order = found.c["day", "rank", "case_id"]
    place = func.row_number().over(partition_by=found.c[grouping], order_by=order)
    placed = select(found, place.label("place")).subquery()
    return _in_full(select(placed).where(placed.c.place <= _MOST).subquery())


@cache
def count_of_each(grouping: Grouping, *, of_a_case: bool, finished_too: bool) -> Query:
    group = _matching(of_a_case, finished_too).c[grouping]
    return select(group, func.count()).group_by(group)


@cache
def reminders(*, of_a_case: bool, finished_too: bool) -> Query:
    is_open = or_(_R.done_on.is_(None), _R.done_on > _ON)
    query = select(_R.id, _R.text, _R.due, is_open).where(
        _R.added_on <= _ON, _R.due.between(_FIRST, _LAST)
    )
    query = query if finished_too else query.where(is_open)
    return _with_case(query.where(_R.case_id == _CASE) if of_a_case else query, _R.case_id)


def _matching(of_a_case: bool, finished_too: bool) -> Subquery:
    """Only columns of the index of open deadlines, so that no other row is read."""
    found = select(_D.case_id, _D.position, _D.rule, _DAY.label("day"), _RANK.label("rank"))
    found = found.where(_D.opens <= _ON, *([_D.case_id == _CASE] if of_a_case else []))
    still_open = found.where(_D.rule.in_(_RULES), _IS_OPEN, _DAY.between(_FIRST, _LAST))
    if not finished_too:
        return still_open.subquery()
    # A term that an extension replaced, or a date that never applied, is not worth showing.
    finished = found.where(
        _UNINDEXED_RULE.in_(_RULES),
        _D.due_day.between(_FIRST, _LAST),
        ~_IS_OPEN,
        _D.outcome != Outcome.REPLACED.value,
        ~_D.other_reading_only,
    )
    return union_all(still_open, finished).subquery()


def _in_full(found: Subquery) -> Query:
    query = select(
        *found.c["day", "rank"],
        *_D["position", "rule", "thread", "due_day", "due_time", "warn_day", "other_reading_only"],
        case((_IS_OPEN, null()), else_=_D.outcome),
    ).join_from(
        found, t.deadline_rows, and_(_D.case_id == found.c.case_id, _D.position == found.c.position)
    )
    return _with_case(query, _D.case_id)


def _with_case(query: Query, case_id: ColumnElement[Any]) -> Query:
    """Adds what a case's title is made of."""
    rows, enforced = t.case_rows, t.enforcement_rows
    return (
        query.add_columns(case_id, enforced.c.stop_work)
        .add_columns(*rows.c["number", "name", "address", "parcels"])
        .outerjoin(rows, t.case_row_of(case_id))
        .outerjoin(enforced, enforced.c.case_id == case_id)
    )
