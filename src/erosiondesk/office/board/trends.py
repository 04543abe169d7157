"""What the charts are drawn from. Each is one query, with a row a day or a span at the most."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, case, func, select, type_coerce, union

from erosiondesk.law import events as ev
from erosiondesk.office.cases import lists
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Listing
from erosiondesk.office.enforcement.lists import live_days
from erosiondesk.store import tables as t

#: Money in these is in whole cents.
Rows = Sequence[Sequence[Any]]
_C, _L, _O, _R, _S, _V = (
    x.c
    for x in (t.case_rows, t.ledger, t.offense_rows, t.review_rows, t.step_rows, t.violation_rows)
)
_PAYS_A_FEE = _L.kind.in_([kind.kind for kind in (ev.FeePaid, ev.CreditUsed, ev.Refunded)])


def violations(desk: Desk) -> Rows:
    """Provision, first day, last day or None, and days to comply."""
    return _rows(desk, select(*_V["provision", "first_day", "last_day", "days_to_comply"]))


def offenses(desk: Desk, on: date, case_id: int | None) -> Rows:
    """The first and last ordinal of each span that is not time-barred, and its range."""
    first, last = live_days(desk, on)
    query = select(first, last, _cents(_O.least), _cents(_O.most)).where(_O.last_day >= first)
    return _rows(desk, query.where(_O.case_id == case_id) if case_id else query)


def steps(desk: Desk, kinds: Sequence[type[ev.Event]], case_id: int | None) -> Rows:
    """Day, kind, how many, and their amount."""
    query = select(_S.day, _S.kind, func.count(), _cents(func.coalesce(func.sum(_S.amount), 0)))
    query = query.where(_S.kind.in_([kind.kind for kind in kinds])).group_by(_S.day, _S.kind)
    return _rows(desk, query.where(_S.case_id == case_id) if case_id else query)


def permits(desk: Desk, column: str, first: date, last: date) -> Rows:
    """How many were `applied` for, or `issued`, each day."""
    query = select(_C[column], func.count()).where(*_dated(desk, column, first, last))
    return _rows(desk, query.group_by(_C[column]))


def reviews(desk: Desk, first: date, last: date) -> Rows:
    """Day, days allowed, how many, how many late, days used in all, and the most used."""
    late = func.sum(case((_R.used > _R.allowed, 1), else_=0))
    query = select(_R.day, _R.allowed, func.count(), late, func.sum(_R.used), func.max(_R.used))
    return _rows(desk, query.where(_R.day.between(first, last)).group_by(_R.day, _R.allowed))


def fees(desk: Desk, first: date, last: date) -> Rows:
    """What was paid on fees each day, less refunds and returned checks."""
    query = select(_L.day, _cents(-func.sum(_L.owed))).where(
        _PAYS_A_FEE, _L.day.between(first, last)
    )
    return _rows(desk, query.group_by(_L.day))


def sureties(desk: Desk) -> Rows:
    """Day, kind of surety, and the change in what is held."""
    query = select(_L.day, t.sureties.c.type, _cents(func.sum(_L.held))).join(t.sureties)
    return _rows(desk, query.group_by(_L.day, t.sureties.c.type))


def cases_applied_or_issued(desk: Desk, column: str, first: date, last: date) -> Listing:
    return lists.cases_among(
        desk, select(_C.case_id).where(*_dated(desk, column, first, last)).correlate(None)
    )


def cases_reviewed(desk: Desk, first: date, last: date) -> Listing:
    return lists.cases_among(desk, select(_R.case_id).where(_R.day.between(first, last)))


def cases_paying(desk: Desk, first: date, last: date) -> Listing:
    paying = select(_L.case_id).where(_PAYS_A_FEE, _L.owed != 0, _L.day.between(first, last))
    return lists.cases_among(desk, paying)


def cases_secured(desk: Desk, on: date) -> Listing:
    held = select(_L.case_id).where(_L.surety.is_not(None), _L.day <= on).group_by(_L.case_id)
    return lists.cases_among(desk, held.having(func.sum(_L.held) > 0))


def first_day(desk: Desk) -> date:
    """Of anything that a chart shows."""
    days = union(
        select(func.min(_C.begun)).where(_C.begun > date.min),
        *(select(func.min(column)) for column in (_V.first_day, _L.day)),
    )
    with desk.read() as db:
        return min(filter(None, db.scalars(days)), default=desk.today)


def _dated(desk: Desk, column: str, first: date, last: date) -> tuple[ColumnElement[bool], ...]:
    return _C[column].between(first, last), t.case_row_on(desk.today)


def _cents(value: ColumnElement[Any]) -> ColumnElement[int]:
    return type_coerce(value, BigInteger)


def _rows(desk: Desk, query: Select[*tuple[Any, ...]]) -> Rows:
    with desk.read() as db:
        return db.execute(query).all()
