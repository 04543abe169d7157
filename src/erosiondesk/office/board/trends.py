"""The data for the charts. Each is one query that returns at most one row per day or span."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Select, case, func, select, type_coerce, union

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY, Unit, elapsed
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.cases import lists
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Listing
from erosiondesk.office.enforcement.lists import is_undecided, live_days
from erosiondesk.store import tables as t

#: Query results. Money amounts in them are in whole cents.
Rows = Sequence[Sequence[Any]]
_APPLICATIONS = t.application_rows.c
_CASES = t.case_rows.c
_LEDGER = t.ledger.c
_OFFENSES = t.offense_rows.c
_REVIEWS = t.review_rows.c
_STEPS = t.step_rows.c
_VIOLATIONS = t.violation_rows.c
_PAYS_A_FEE = _LEDGER.kind.in_([kind.kind for kind in ev.PAYING_A_FEE])


def violations(desk: Desk) -> Rows:
    """Rows of (provision, first day, last day or None, days to comply)."""
    return _rows(desk, select(*_VIOLATIONS["provision", "first_day", "last_day", "days_to_comply"]))


def offenses(desk: Desk, on: date, case_id: int | None) -> Rows:
    """Rows of (first day, last day, least forfeiture, greatest, is open) for each offense span.

    The days are date ordinals, and time-barred days are left out. The forfeitures are per day.
    """
    first, last = live_days(desk, on)
    amounts = _cents(_OFFENSES.least), _cents(_OFFENSES.most)
    query = select(first, last, *amounts, is_undecided(on)).where(_OFFENSES.last_day >= first)
    return _rows(desk, query.where(_OFFENSES.case_id == case_id) if case_id else query)


def steps(desk: Desk, kinds: Sequence[type[ev.Event]], case_id: int | None) -> Rows:
    """Rows of (day, kind, count, total amount) for those kinds of enforcement step."""
    query = select(
        _STEPS.day, _STEPS.kind, func.count(), _cents(func.coalesce(func.sum(_STEPS.amount), 0))
    )
    query = query.where(_STEPS.kind.in_([kind.kind for kind in kinds])).group_by(
        _STEPS.day, _STEPS.kind
    )
    return _rows(desk, query.where(_STEPS.case_id == case_id) if case_id else query)


def permits(desk: Desk, column: str, first: date, last: date) -> Rows:
    """Rows of (day, count of permits), where `column` is "applied" or "issued"."""
    query = select(_APPLICATIONS[column], func.count()).where(_dated(desk, column, first, last))
    return _rows(desk, query.group_by(_APPLICATIONS[column]))


def reviews(desk: Desk, first: date, last: date) -> Rows:
    """Rows of (day, days allowed, count, count late, total days used, most days used)."""
    late = func.sum(case((_REVIEWS.used > _REVIEWS.allowed, 1), else_=0))
    query = select(
        _REVIEWS.day,
        _REVIEWS.allowed,
        func.count(),
        late,
        func.sum(_REVIEWS.used),
        func.max(_REVIEWS.used),
    )
    return _rows(
        desk,
        query.where(_REVIEWS.day.between(first, min(last, desk.today))).group_by(
            _REVIEWS.day, _REVIEWS.allowed
        ),
    )


class OverdueReview(NamedTuple):
    """A review that is past its limit, and has not ended."""

    case_id: int
    number: str
    name: str
    site: str
    applicant: str
    due: date
    used: int
    allowed: int


def overdue_reviews(desk: Desk, on: date) -> list[OverdueReview]:
    """The reviews that were overdue at the end of that day, or are now if it has not ended."""
    on = min(on, desk.today)
    rows, named = t.deadline_rows.c, _CASES["number", "name", "site", "applicant"]
    query = (
        select(rows.case_id, *named, rows.due_day, rows.opens)
        .join(t.case_rows, t.case_row_of(rows.case_id))
        .where(rows.rule == rule_ids.REVIEW_DECISION, ~rows.other_reading_only)
        .where(rows.opens <= on, rows.closes > on, rows.due_day < min(on + DAY, desk.today))
        .order_by(rows.due_day, rows.case_id)
    )
    unit, calendar = review_unit(desk), desk.rules.calendar
    return [
        OverdueReview(
            case_id,
            number,
            name,
            site,
            applicant,
            due,
            elapsed(opens, on, unit, calendar),
            elapsed(opens, due, unit, calendar),
        )
        for case_id, number, name, site, applicant, due, opens in _rows(desk, query)
    ]


def review_unit(desk: Desk) -> Unit:
    clocks = (c for c in reversed(desk.rules.pack.clock) if c.id == rule_ids.REVIEW_DECISION)
    return next((clock.period.unit for clock in clocks if clock.period), "days")


def fees(desk: Desk, first: date, last: date) -> Rows:
    """Rows of (day, fees paid), net of refunds and returned checks."""
    query = select(_LEDGER.booked, _cents(-func.sum(_LEDGER.owed))).where(
        _PAYS_A_FEE, _LEDGER.booked.between(first, last)
    )
    return _rows(desk, query.group_by(_LEDGER.booked))


def sureties(desk: Desk) -> Rows:
    """Rows of (day, kind of surety, change in the amount held)."""
    query = select(_LEDGER.booked, t.sureties.c.type, _cents(func.sum(_LEDGER.held))).join(
        t.sureties
    )
    return _rows(desk, query.group_by(_LEDGER.booked, t.sureties.c.type))


def cases_applied_or_issued(desk: Desk, column: str, first: date, last: date) -> Listing:
    return lists.cases_among(
        desk, select(_APPLICATIONS.case_id).where(_dated(desk, column, first, last))
    )


def cases_reviewed(desk: Desk, first: date, last: date, overdue: Collection[int]) -> Listing:
    ended = select(_REVIEWS.case_id).where(_REVIEWS.day.between(first, last))
    ids = t.cases.c.id
    return lists.cases_among(desk, select(ids).where(ids.in_(ended) | ids.in_(overdue)))


def cases_with(desk: Desk, case_ids: Collection[int]) -> Listing:
    return lists.cases_among(desk, select(t.cases.c.id).where(t.cases.c.id.in_(case_ids)))


def cases_with_steps(
    desk: Desk, kinds: Sequence[type[ev.Event]], first: date, last: date
) -> Listing:
    is_wanted = _STEPS.kind.in_([kind.kind for kind in kinds]), _STEPS.day.between(first, last)
    return lists.cases_among(desk, select(_STEPS.case_id).where(*is_wanted))


def cases_paying(desk: Desk, first: date, last: date) -> Listing:
    paying = select(_LEDGER.case_id).where(
        _PAYS_A_FEE, _LEDGER.owed != 0, _LEDGER.booked.between(first, last)
    )
    return lists.cases_among(desk, paying)


def cases_secured(desk: Desk, on: date) -> Listing:
    held = (
        select(_LEDGER.case_id)
        .where(_LEDGER.surety.is_not(None), _LEDGER.booked <= on)
        .group_by(_LEDGER.case_id)
    )
    return lists.cases_among(desk, held.having(func.sum(_LEDGER.held) > 0))


def first_day(desk: Desk) -> date:
    """The earliest date that any chart shows."""
    days = union(
        select(func.min(_CASES.begun)).where(_CASES.begun > date.min),
        *(
            select(func.min(column))
            for column in (_APPLICATIONS.applied, _VIOLATIONS.first_day, _LEDGER.booked)
        ),
    )
    with desk.read() as db:
        return min(filter(None, db.scalars(days)), default=desk.today)


def _dated(desk: Desk, column: str, first: date, last: date) -> ColumnElement[bool]:
    return _APPLICATIONS[column].between(first, min(last, desk.today))


def _cents(value: ColumnElement[Any]) -> ColumnElement[int]:
    return type_coerce(value, BigInteger)


def _rows(desk: Desk, query: Select[*tuple[Any, ...]]) -> Rows:
    with desk.read() as db:
        return db.execute(query).all()
