"""The agenda's SQL. Each statement is cached, since building it costs more than running it.

The statements take the parameters `on`, `first`, `last`, `rules`, `ours` and `routine`. Some also
take `case` and `most`.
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
from erosiondesk.office.core.listing import STOPPED_WITH_LOTS
from erosiondesk.store import tables as t

Query = Select[*tuple[Any, ...]]
Grouping = Literal["day", "rule"]

#: The ranks that order a day's items: deemed approvals, the village's deadlines, other parties'
#: deadlines, routine duties, and finished items.
DEEMED_APPROVAL, OURS, OTHERS, ROUTINE, FINISHED = range(5)

_DEADLINES = t.deadline_rows.c
_REMINDERS = t.reminders.c
_ON, _FIRST, _LAST = (bindparam(name, type_=Date) for name in ("on", "first", "last"))
_CASE, _MOST = (bindparam(name, type_=Integer) for name in ("case", "most"))
_RULES, _OURS, _ROUTINE = (
    bindparam(name, type_=_DEADLINES.rule.type, expanding=True)
    for name in ("rules", "ours", "routine")
)
#: Stops the query planner from using the index on `rule`, which would read every year's deadlines.
_UNINDEXED_RULE = _DEADLINES.rule + ""
_IS_OPEN = _DEADLINES.closes > _ON
_DAY = case(
    (and_(_IS_OPEN, _DEADLINES.warn_day >= _ON), _DEADLINES.warn_day), else_=_DEADLINES.due_day
)
_RANK = case(
    (~_IS_OPEN, FINISHED),
    (_DEADLINES.rule == rule_ids.DEEMED_APPROVAL, DEEMED_APPROVAL),
    (_DEADLINES.rule.in_(_OURS), OURS),
    (_DEADLINES.rule.in_(_ROUTINE), ROUTINE),
    else_=OTHERS,
)
_TWINS = t.deadline_rows.alias().c
_TWIN = select(_TWINS.case_id).where(
    _TWINS.surety == _DEADLINES.surety,
    _TWINS.case_id < _DEADLINES.case_id,
    _TWINS.rule + "" == _DEADLINES.rule,
    _TWINS.opens <= _ON,
    or_(and_(_IS_OPEN, _TWINS.closes > _ON), _TWINS.closes == _DEADLINES.closes),
    or_(_TWINS.due_day == _DEADLINES.due_day, _DEADLINES.rule != rule_ids.SURETY_EXPIRY),
)
#: A surety that covers several cases is listed once, under the oldest of them.
IS_NO_REPEAT = or_(_DEADLINES.surety.is_(None), ~_TWIN.exists())


@cache
def deadlines(*, of_a_case: bool, finished_too: bool, limited: bool) -> Query:
    """Select the matching deadlines. If `limited`, select only the soonest `most`."""
    found = _matching(of_a_case, finished_too)
    first = select(found).order_by(*found.c["day", "rank", "case_id"]).limit(_MOST)
    return _with_details(first.subquery() if limited else found)


@cache
def first_of_each(grouping: Grouping, *, of_a_case: bool, finished_too: bool) -> Query:
    """Select the first `most` matching deadlines of each day or each rule.

    The last column is how many that day or rule has in all.
    """
    found = _matching(of_a_case, finished_too)
    order = found.c["day", "rank", "case_id"]
    row_number = func.row_number().over(partition_by=found.c[grouping], order_by=order)
    total = func.count().over(partition_by=found.c[grouping])
    numbered = select(found, row_number.label("number"), total.label("total")).subquery()
    return _with_details(numbered).add_columns(numbered.c.total).where(numbered.c.number <= _MOST)


@cache
def reminders(*, of_a_case: bool, finished_too: bool) -> Query:
    is_open = or_(_REMINDERS.done_on.is_(None), _REMINDERS.done_on > _ON)
    query = select(_REMINDERS.id, _REMINDERS.text, _REMINDERS.due, is_open).where(
        _REMINDERS.added_on <= _ON, _REMINDERS.due.between(_FIRST, _LAST)
    )
    if not finished_too:
        query = query.where(is_open)
    if of_a_case:
        query = query.where(_REMINDERS.case_id == _CASE)
    return _with_case(query, _REMINDERS.case_id)


def _matching(of_a_case: bool, finished_too: bool) -> Subquery:
    """The matching deadlines, using only columns of the open-deadlines index to avoid row reads."""
    found = select(
        _DEADLINES.case_id,
        _DEADLINES.position,
        _DEADLINES.rule,
        _DAY.label("day"),
        _RANK.label("rank"),
    )
    found = found.where(_DEADLINES.opens <= _ON)
    found = found.where(_DEADLINES.case_id == _CASE if of_a_case else IS_NO_REPEAT)
    still_open = found.where(_DEADLINES.rule.in_(_RULES), _IS_OPEN, _DAY.between(_FIRST, _LAST))
    if not finished_too:
        return still_open.subquery()
    # A term that an extension replaced, or a date that never applied, is not worth showing.
    finished = found.where(
        _UNINDEXED_RULE.in_(_RULES),
        _DEADLINES.due_day.between(_FIRST, _LAST),
        ~_IS_OPEN,
        _DEADLINES.outcome != Outcome.REPLACED.value,
        ~_DEADLINES.other_reading_only,
    )
    return union_all(still_open, finished).subquery()


def _with_details(found: Subquery) -> Query:
    query = select(
        *found.c["day", "rank"],
        *_DEADLINES[
            "position", "rule", "thread", "due_day", "due_time", "warn_day", "other_reading_only"
        ],
        _DEADLINES.detail,
        case((_IS_OPEN, null()), else_=_DEADLINES.outcome),
    ).join_from(
        found,
        t.deadline_rows,
        and_(_DEADLINES.case_id == found.c.case_id, _DEADLINES.position == found.c.position),
    )
    return _with_case(query, _DEADLINES.case_id)


def _with_case(query: Query, case_id: ColumnElement[Any]) -> Query:
    """Add the columns that a case's title is built from."""
    rows = t.case_rows
    return (
        query.add_columns(case_id, case_id.in_(STOPPED_WITH_LOTS).label("stop_work"))
        .add_columns(*rows.c["number", "name", "address", "parcels"])
        .outerjoin(rows, t.case_row_of(case_id))
    )
