"""The enforcement lists: cases, violations and appeals."""

from collections.abc import Collection
from datetime import date
from decimal import Decimal
from typing import Any

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Subquery, and_, case, func, or_, select, type_coerce

from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.offenses import first_citable
from erosiondesk.law.explain.ladder import RESOLVED
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import NOT_SET
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import (
    Cells,
    Column,
    InMemoryListing,
    Listing,
    ListingField,
    StopWorkText,
)
from erosiondesk.office.core.records import Case
from erosiondesk.store import tables as t

_CASES = t.case_rows.c
_ENFORCEMENT = t.enforcement_rows.c
_VIOLATIONS = t.violation_rows.c
_OFFENSES = t.offense_rows.c
_STEPS = t.step_rows.c
_NUMBER = ListingField(Column("Case", width=14), _CASES.number, _CASES.number_order)
_SITE = ListingField(
    Column("Site", width=24, elastic=True),
    _CASES.site,
    (_CASES.address_order, _CASES.name_order),
    case_id=_CASES.case_id,
)
#: The headers of the two ends of each range.
OPEN_EXPOSURE = {"least": "Possible, least", "most": "Possible, most"}
EXPOSURE = {"least": "Exposure, least", "most": "Exposure, most"}
#: The forfeiture totals other than exposure, each with the kind of event that adds to it.
SUMS: dict[str, type[ev.Event]] = {
    "Cited": ev.Citation,
    "Adjudged": ev.Judgment,
    "Paid": ev.ForfeiturePaid,
}


def cases(desk: Desk, *, open_only: bool = False, on: date | None = None) -> Listing:
    """The list of enforcement cases, with amounts as of `on`, or else today."""
    on = on or desk.today
    exposure = _exposure(desk, on, _OFFENSES.case_id)

    def total(kind: type[ev.Event]) -> ColumnElement[Any]:
        conditions = (
            _STEPS.case_id == _ENFORCEMENT.case_id,
            _STEPS.kind == kind.kind,
            _STEPS.day <= on,
        )
        return type_coerce(
            select(func.sum(_STEPS.amount)).where(*conditions).scalar_subquery(), t.Hundredths
        )

    fields = (
        _NUMBER,
        _SITE,
        ListingField(Column("Responsible party", width=20, elastic=True), _ENFORCEMENT.responsible),
        ListingField(Column("Opened", FieldType.DATE, 13, shown=False), _ENFORCEMENT.opened),
        ListingField(Column("Stage", width=17), _ENFORCEMENT.stage),
        *_exposure_fields(exposure),
        *(
            ListingField(Column(header, FieldType.MONEY, 10, summed=True), total(kind))
            for header, kind in SUMS.items()
        ),
    )
    ids = (
        select(_ENFORCEMENT.case_id)
        .join(t.case_rows, t.case_row_of(_ENFORCEMENT.case_id))
        .where(_ENFORCEMENT.opened <= on)
    )
    ids = ids.outerjoin(exposure, exposure.c.case_id == _ENFORCEMENT.case_id)
    if open_only:
        ids = ids.where(_ENFORCEMENT.stage != RESOLVED)
    order = (
        _ENFORCEMENT.stop_work.desc(),
        _ENFORCEMENT.stage == RESOLVED,
        _ENFORCEMENT.opened.desc(),
        _ENFORCEMENT.case_id,
    )
    return Listing(desk, "Enforcement", fields, ids, order)


def with_forfeitures(desk: Desk, on: date) -> Listing:
    """The cases with any exposure, or any amount cited, adjudged or paid."""
    all_cases = cases(desk, on=on)
    is_nonzero = (f.value != 0 for f in all_cases.fields if f.column.is_figure)
    return replace(all_cases, ids=all_cases.ids.where(or_(*is_nonzero)))


def violations(desk: Desk, *, open_only: bool = False, on: date | None = None) -> Listing:
    on = on or desk.today
    exposure = _exposure(desk, on, _OFFENSES.case_id, _OFFENSES.violation)
    titles = {each.id: each.title for each in desk.rules.pack.provision}
    has_ended = _VIOLATIONS.last_day <= on
    fields = (
        _NUMBER,
        _SITE,
        ListingField(Column("Parcel", width=19, shown=False), _CASES.parcels),
        ListingField(Column("Provision", width=14, elastic=True), _VIOLATIONS.provision),
        ListingField(
            Column("Violation", width=22, elastic=True), _VIOLATIONS.provision, convert=titles.get
        ),
        ListingField(
            Column("Responsible party", width=20, shown=False, elastic=True),
            _VIOLATIONS.responsible,
        ),
        ListingField(Column("First day", FieldType.DATE, 13), _VIOLATIONS.first_day),
        ListingField(
            Column("Last day", FieldType.DATE, 13), case((has_ended, _VIOLATIONS.last_day))
        ),
        ListingField(Column("Status", width=7), case((has_ended, "Ended"), else_="Open")),
        *_exposure_fields(exposure),
        ListingField(
            Column("Days cited", FieldType.WHOLE, 11, shown=False, summed=True), exposure.c.cited
        ),
        ListingField(
            Column("Days time-barred", FieldType.WHOLE, 16, shown=False, summed=True),
            exposure.c.barred,
        ),
        ListingField(
            Column("Evidence", FieldType.LONG_TEXT, 40, shown=False, elastic=True),
            _VIOLATIONS.evidence,
        ),
    )
    same_violation = and_(
        exposure.c.case_id == _VIOLATIONS.case_id, exposure.c.violation == _VIOLATIONS.position
    )
    ids = (
        select(_VIOLATIONS.case_id)
        .join(t.case_rows, t.case_row_of(_VIOLATIONS.case_id))
        .outerjoin(exposure, same_violation)
    )
    ids = ids.where(_VIOLATIONS.first_day <= on)
    if open_only:
        ids = ids.where(or_(_VIOLATIONS.last_day.is_(None), ~has_ended))
    order = (_VIOLATIONS.first_day.desc(), _VIOLATIONS.case_id, _VIOLATIONS.position)
    return Listing(desk, "Violations", fields, ids, order, ties=(_VIOLATIONS.position,))


def begun(listing: Listing, first: date, last: date, provisions: Collection[str] = ()) -> Listing:
    """Narrow a list of violations to those that began in the period."""
    ids = listing.ids.where(_VIOLATIONS.first_day.between(first, last))
    return replace(
        listing, ids=ids.where(_VIOLATIONS.provision.in_(provisions)) if provisions else ids
    )


def running(listing: Listing, first: date, last: date, case_id: int | None = None) -> Listing:
    """Narrow a list of violations to those that were open on any day of the period."""
    lasted = (
        _VIOLATIONS.first_day <= last,
        or_(_VIOLATIONS.last_day.is_(None), _VIOLATIONS.last_day >= first),
    )
    ids = listing.ids.where(*lasted)
    return replace(listing, ids=ids.where(_VIOLATIONS.case_id == case_id) if case_id else ids)


def ended(listing: Listing, first: date, last: date, days: range) -> Listing:
    """Narrow a list of violations to those that ended in the period and lasted that many days."""
    took = _VIOLATIONS.days_to_comply.between(days.start, days.stop - 1)
    return replace(listing, ids=listing.ids.where(_VIOLATIONS.last_day.between(first, last), took))


def appeals(desk: Desk, first: date = date.min, last: date = date.max) -> InMemoryListing:
    """The appeals that were pending at any time in the period, newest first."""
    on = min(last, desk.today)
    rows: list[tuple[int, Cells]] = []
    for each in cases_with_step(desk, ev.AppealFiled, on):
        result = each.assessment.result
        court_review_by = {
            d.trigger: d.due for d in result.deadlines if d.clock.id == rule_ids.COURT_REVIEW
        }
        site = each.site_name
        if each.is_under_stop_work:
            site = StopWorkText(site)
        for appeal in result.enforcement(on).appeals.values():
            end = appeal.ended
            if end and end.on < first:
                continue
            cells = (
                each.details.number,
                site,
                appeal.filed.appellant,
                ev.APPEALABLE.get(appeal.against, ""),
                appeal.filed.on,
                appeal.heard.on if appeal.heard else appeal.hearing and appeal.hearing.hearing_on,
                appeal.state,
                end and end.on,
                end and court_review_by.get(end),
                appeal.conditions,
            )
            rows.append((each.id, cells))
    columns = [
        _NUMBER.column,
        _SITE.column,
        Column("Filed by", width=18, elastic=True),
        Column("Against", width=20, elastic=True),
        Column("Filed", FieldType.DATE, 13),
        Column("Hearing", FieldType.DATE, 13),
        Column("Outcome", width=15),
        Column("Decided", FieldType.DATE, 13),
        Column("Court review by", FieldType.DATE, 15),
        Column("Changes or conditions", FieldType.LONG_TEXT, 40, shown=False, elastic=True),
    ]
    return InMemoryListing(
        "Appeals", columns, sorted(rows, key=lambda row: row[1][4], reverse=True)
    )


def cases_with_step(desk: Desk, kind: type[ev.EnforcementEvent], on: date) -> list[Case]:
    """The cases in which that enforcement step was taken by that date."""
    steps = t.step_rows.c
    with desk.read() as db:
        ids = db.scalars(select(steps.case_id).where(steps.kind == kind.kind, steps.day <= on))
        return list(case_loading.load(db, desk.rules, set(ids)))


def live_days(desk: Desk, on: date) -> tuple[ColumnElement[Any], ColumnElement[Any]]:
    """SQL for an offense span's first day that is not time-barred, and its last day through `on`.

    Both are date ordinals.
    """
    citable = first_citable(on, desk.rules).toordinal()
    as_of = on.toordinal()
    first = case(
        (and_(~_OFFENSES.is_cited, _OFFENSES.first_day < citable), citable),
        else_=_OFFENSES.first_day,
    )
    return first, case((_OFFENSES.last_day > as_of, as_of), else_=_OFFENSES.last_day)


def is_undecided(on: date) -> ColumnElement[bool]:
    """SQL for whether an offense span counts toward the open exposure on that date."""
    return or_(_OFFENSES.closed.is_(None), _OFFENSES.closed > on)


def _exposure(desk: Desk, on: date, *by: ColumnElement[Any]) -> Subquery:
    """The offense days and forfeiture exposure, grouped by those columns.

    It is the same calculation as in `law.enforcement.forfeitures`, done in SQL over spans of days.
    """
    first, last = live_days(desk, on)
    days = case((last >= first, last - first + 1), else_=0)
    open_days = case((is_undecided(on), days), else_=0)

    def dollars(count: ColumnElement[Any], end: str) -> ColumnElement[Any]:
        is_known = func.max(case((and_(count > 0, _OFFENSES.least.is_(None)), 1), else_=0)) == 0
        total = func.coalesce(func.sum(count * _OFFENSES[end]), 0)
        return type_coerce(case((is_known, total)), t.Hundredths)

    sums = {
        "days": func.sum(days),
        "cited": func.sum(case((_OFFENSES.is_cited, days), else_=0)),
        "barred": func.sum(last - _OFFENSES.first_day + 1 - days),
        **{end: dollars(days, end) for end in ("least", "most")},
        **{f"open_{end}": dollars(open_days, end) for end in ("least", "most")},
    }
    labeled = (value.label(name) for name, value in sums.items())
    return (
        select(*by, *labeled).where(_OFFENSES.first_day <= on.toordinal()).group_by(*by).subquery()
    )


def _exposure_fields(exposure: Subquery) -> list[ListingField]:
    def dollars(header: str, end: str, *, shown: bool) -> ListingField:
        # With no offense days there is no row. That means zero, while a null means "not set".
        value = type_coerce(
            case((exposure.c.days.is_(None), 0), else_=exposure.c[end]), t.Hundredths
        )
        is_newer = header in OPEN_EXPOSURE.values()
        column = Column(header, FieldType.MONEY, 15, shown, summed=True, is_newer=is_newer)
        return ListingField(column, value, convert=_or_not_set)

    days = ListingField(
        Column("Offense days", FieldType.WHOLE, 12, summed=True), func.coalesce(exposure.c.days, 0)
    )
    return [
        days,
        *(dollars(header, f"open_{end}", shown=True) for end, header in OPEN_EXPOSURE.items()),
        *(dollars(header, end, shown=False) for end, header in EXPOSURE.items()),
    ]


def _or_not_set(amount: Decimal | None) -> Decimal | str:
    return NOT_SET if amount is None else amount
