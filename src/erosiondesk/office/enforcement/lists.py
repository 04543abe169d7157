"""The lists of enforcement: its cases, violations and appeals."""

from collections.abc import Collection
from datetime import date
from decimal import Decimal
from typing import Any

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Subquery, and_, case, func, or_, select, type_coerce

from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.violations import first_citable
from erosiondesk.law.explain.ladder import RESOLVED
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.figures import NOT_SET
from erosiondesk.office.cases.lists import SITE_NAME
from erosiondesk.office.core import records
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

_C, _E, _V, _O, _S = (
    x.c for x in (t.case_rows, t.enforcement_rows, t.violation_rows, t.offense_rows, t.step_rows)
)
_NUMBER = ListingField(Column("Case", width=14), _C.number, _C.number_order)
_SITE = ListingField(
    Column("Site", width=24, elastic=True), SITE_NAME, _C.address_order, case_id=_C.case_id
)
#: The three figures that are not exposure, by the kind of event that adds to each.
SUMS: dict[str, type[ev.Event]] = {
    "Cited": ev.Citation,
    "Adjudged": ev.Judgment,
    "Paid": ev.ForfeiturePaid,
}


def cases(desk: Desk, *, open_only: bool = False, on: date | None = None) -> Listing:
    """The figures are as of `on`, or today."""
    on = on or desk.today
    exposure = _exposure(desk, on, _O.case_id)

    def total(kind: type[ev.Event]) -> ColumnElement[Any]:
        its = (_S.case_id == _E.case_id, _S.kind == kind.kind, _S.day <= on)
        return type_coerce(select(func.sum(_S.amount)).where(*its).scalar_subquery(), t.Hundredths)

    fields = (
        _NUMBER,
        _SITE,
        ListingField(Column("Responsible party", width=20, elastic=True), _E.responsible),
        ListingField(Column("Opened", FieldType.DATE, 13, shown=False), _E.opened),
        ListingField(Column("Stage", width=17), _E.stage),
        *_exposure_fields(exposure),
        *(
            ListingField(Column(n, FieldType.MONEY, 10, summed=True), total(kind))
            for n, kind in SUMS.items()
        ),
    )
    ids = select(_E.case_id).join(t.case_rows, _is_case(_E.case_id)).where(_E.opened <= on)
    ids = ids.outerjoin(exposure, exposure.c.case_id == _E.case_id)
    ids = ids.where(_E.stage != RESOLVED) if open_only else ids
    order = (_E.stop_work.desc(), _E.stage == RESOLVED, _E.opened.desc(), _E.case_id)
    return Listing(desk, "Enforcement", fields, ids, order)


def with_forfeitures(desk: Desk, on: date) -> Listing:
    """The cases in which any of the four figures is not nothing."""
    every = cases(desk, on=on)
    figures = (f.value != 0 for f in every.fields if f.column.is_figure)
    return replace(every, ids=every.ids.where(or_(*figures)))


def violations(desk: Desk, *, open_only: bool = False, on: date | None = None) -> Listing:
    on = on or desk.today
    exposure = _exposure(desk, on, _O.case_id, _O.violation)
    titles = {each.id: each.title for each in desk.rules.pack.provision}
    is_over = _V.last_day <= on
    fields = (
        _NUMBER,
        _SITE,
        ListingField(Column("Parcel", width=19, shown=False), _C.parcels),
        ListingField(Column("Provision", width=14, elastic=True), _V.provision),
        ListingField(Column("Violation", width=22, elastic=True), _V.provision, convert=titles.get),
        ListingField(
            Column("Responsible party", width=20, shown=False, elastic=True), _V.responsible
        ),
        ListingField(Column("First day", FieldType.DATE, 13), _V.first_day),
        ListingField(Column("Last day", FieldType.DATE, 13), case((is_over, _V.last_day))),
        ListingField(Column("Status", width=7), case((is_over, "Ended"), else_="Open")),
        *_exposure_fields(exposure),
        ListingField(
            Column("Days cited", FieldType.WHOLE, 11, shown=False, summed=True), exposure.c.cited
        ),
        ListingField(
            Column("Days time-barred", FieldType.WHOLE, 16, shown=False, summed=True),
            exposure.c.barred,
        ),
        ListingField(
            Column("Evidence", FieldType.LONG_TEXT, 40, shown=False, elastic=True), _V.evidence
        ),
    )
    is_its = and_(exposure.c.case_id == _V.case_id, exposure.c.violation == _V.position)
    ids = select(_V.case_id).join(t.case_rows, _is_case(_V.case_id)).outerjoin(exposure, is_its)
    ids = ids.where(_V.first_day <= on)
    ids = ids.where(or_(_V.last_day.is_(None), ~is_over)) if open_only else ids
    order = (_V.first_day.desc(), _V.case_id, _V.position)
    return Listing(desk, "Violations", fields, ids, order, ties=(_V.position,))


def begun(listing: Listing, first: date, last: date, provisions: Collection[str] = ()) -> Listing:
    """Of a list of violations, those that began in the period."""
    ids = listing.ids.where(_V.first_day.between(first, last))
    return replace(listing, ids=ids.where(_V.provision.in_(provisions)) if provisions else ids)


def running(listing: Listing, first: date, last: date, case_id: int | None = None) -> Listing:
    """Those that lasted on any day of the period."""
    lasted = (_V.first_day <= last, or_(_V.last_day.is_(None), _V.last_day >= first))
    ids = listing.ids.where(*lasted)
    return replace(listing, ids=ids.where(_V.case_id == case_id) if case_id else ids)


def ended(listing: Listing, first: date, last: date, days: range) -> Listing:
    """Those that ended in the period, having lasted that many days."""
    took = _V.days_to_comply.between(days.start, days.stop - 1)
    return replace(listing, ids=listing.ids.where(_V.last_day.between(first, last), took))


def appeals(desk: Desk, first: date = date.min, last: date = date.max) -> InMemoryListing:
    """Those that were pending at any time in the period, the newest first."""
    on, rows = min(last, desk.today), list[tuple[int, Cells]]()
    for each in cases_with_step(desk, ev.AppealFiled, on):
        result, p = each.assessment.result, each.details
        reviews = {
            d.trigger: d.due for d in result.deadlines if d.clock.id == rule_ids.COURT_REVIEW
        }
        site = (StopWorkText if each.is_under_stop_work else str)(p.address or p.name)
        for appeal in result.enforcement(on).appeals:
            filed, end, hearing = appeal.filed, appeal.ended, appeal.hearing
            who = (p.number, site, each.party_in(filed), ev.APPEALABLE.get(filed.against, ""))
            dates = (filed.on, appeal.heard.on if appeal.heard else hearing and hearing.hearing_on)
            ending = (end and end.on, end and reviews.get(end), appeal.conditions)
            if not end or end.on >= first:
                rows.append((each.id, (*who, *dates, appeal.state, *ending)))
    columns = [
        *(_NUMBER.column, _SITE.column, Column("Filed by", width=18, elastic=True)),
        Column("Against", width=20, elastic=True),
        *(
            Column("Filed", FieldType.DATE, 13),
            Column("Hearing", FieldType.DATE, 13),
            Column("Outcome", width=15),
        ),
        *(Column("Decided", FieldType.DATE, 13), Column("Court review by", FieldType.DATE, 15)),
        Column("Changes or conditions", FieldType.LONG_TEXT, 40, shown=False, elastic=True),
    ]
    return InMemoryListing(
        "Appeals", columns, sorted(rows, key=lambda row: row[1][4], reverse=True)
    )


def cases_with_step(desk: Desk, kind: type[ev.EnforcementEvent], on: date) -> list[Case]:
    """The cases that had had that step of enforcement by then."""
    steps = t.step_rows.c
    with desk.read() as db:
        ids = db.scalars(select(steps.case_id).where(steps.kind == kind.kind, steps.day <= on))
        return list(records.load(db, desk.rules, set(ids)))


def _is_case(case_id: ColumnElement[Any]) -> ColumnElement[bool]:
    return t.case_row_of(case_id)


def live_days(desk: Desk, on: date) -> tuple[ColumnElement[Any], ColumnElement[Any]]:
    """The ordinals of a span's first day that is not time-barred, and of its last so far."""
    citable, night = first_citable(on, desk.rules).toordinal(), on.toordinal()
    first = case((and_(~_O.is_cited, _O.first_day < citable), citable), else_=_O.first_day)
    return first, case((_O.last_day > night, night), else_=_O.last_day)


def _exposure(desk: Desk, on: date, *by: ColumnElement[Any]) -> Subquery:
    """The same sum as `law.forfeitures`, over spans of days."""
    first, last = live_days(desk, on)
    days = case((last >= first, last - first + 1), else_=0)
    is_unknown = func.max(case((and_(days > 0, _O.least.is_(None)), 1), else_=0)) == 1
    sums = {
        "days": func.sum(days),
        "cited": func.sum(case((_O.is_cited, days), else_=0)),
        "barred": func.sum(last - _O.first_day + 1 - days),
        **{
            end: type_coerce(
                case((~is_unknown, func.coalesce(func.sum(days * _O[end]), 0))), t.Hundredths
            )
            for end in ("least", "most")
        },
    }
    labeled = (value.label(name) for name, value in sums.items())
    return select(*by, *labeled).where(_O.first_day <= on.toordinal()).group_by(*by).subquery()


def _exposure_fields(exposure: Subquery) -> list[ListingField]:
    def dollars(header: str, end: str) -> ListingField:
        # With no offense day there is no row, and so nothing, which is not the same as "not set".
        value = type_coerce(
            case((exposure.c.days.is_(None), 0), else_=exposure.c[end]), t.Hundredths
        )
        return ListingField(
            Column(header, FieldType.MONEY, 14, summed=True), value, convert=_or_not_set
        )

    days = ListingField(
        Column("Offense days", FieldType.WHOLE, 12, summed=True), func.coalesce(exposure.c.days, 0)
    )
    return [days, dollars("Exposure, least", "least"), dollars("Exposure, most", "most")]


def _or_not_set(amount: Decimal | None) -> Decimal | str:
    return NOT_SET if amount is None else amount
