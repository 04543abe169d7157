"""The office's list of permits."""

from collections.abc import Collection
from datetime import date
from typing import Any

from msgspec.structs import replace
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    case,
    func,
    literal,
    select,
    true,
    type_coerce,
)

from erosiondesk.fields import FieldType
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.pack import Fact
from erosiondesk.law.status import Status
from erosiondesk.office.cases import search
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import (
    STOPPED_WITH_LOTS,
    Column,
    Listing,
    ListingField,
)
from erosiondesk.store import tables as t

_ROWS = t.case_rows.c
SITE = ListingField(
    Column("Site", width=22, elastic=True, is_newer=True),
    _ROWS.site,
    (_ROWS.name_order, _ROWS.address_order),
    case_id=_ROWS.case_id,
)
NEXT_STEP = ListingField(
    Column("Next step", width=22, elastic=True, is_newer=True), _ROWS.next_step
)
#: Selects the ids of the cases on which something is unpaid or overpaid for village work.
_WITH_WORK_UNSETTLED = (
    select(_ROWS.case_id).where(_ROWS.has_work_unsettled == true()).correlate(None)
)
_PERMIT_FIELDS = (
    ListingField(Column("Permit number", width=14), _ROWS.number, _ROWS.number_order),
    ListingField(
        Column("Project", width=18, elastic=True, shown=False), _ROWS.name, _ROWS.name_order
    ),
    ListingField(
        Column("Applicant", width=24, elastic=True), _ROWS.applicant, _ROWS.applicant_order
    ),
    ListingField(
        Column("Owner", width=24, elastic=True, shown=False), _ROWS.owner, _ROWS.owner_order
    ),
    SITE,
    ListingField(
        Column("Address", width=19, elastic=True, shown=False),
        _ROWS.address,
        _ROWS.address_order,
        case_id=_ROWS.case_id,
    ),
    ListingField(Column("Parcel", width=19, shown=False), _ROWS.parcels),
    ListingField(Column("Area (sq ft)", FieldType.NUMBER, 12, shown=False), _ROWS.sq_ft),
    ListingField(Column("Applied", FieldType.DATE, 13), _ROWS.applied),
    ListingField(Column("Issued", FieldType.DATE, 13, shown=False), _ROWS.issued),
    ListingField(Column("Expires", FieldType.DATE, 13), _ROWS.expires),
    ListingField(
        Column("Status", width=21), _ROWS.status, (_ROWS.status, _ROWS.until, _ROWS.since), Status
    ),
    NEXT_STEP,
    ListingField(Column("Fee", FieldType.MONEY, 11, shown=False, summed=True), _ROWS.fee),
    ListingField(
        Column("Stop-work order", shown=False),
        _ROWS.case_id.in_(STOPPED_WITH_LOTS),
        convert=lambda is_stopped: "In force" if is_stopped else "",
    ),
)


def permits(
    desk: Desk, typed: str = "", statuses: Collection[Status] = (), year: int | None = None
) -> Listing:
    """The list of permits. `year` is the year of the application or, if unknown, of issue."""
    ids = select(_ROWS.case_id)
    if typed.strip():
        ids = ids.where(_ROWS.case_id.in_(search.matching(t.case_search_rows, typed)))
    ids = ids.where(t.case_row_on(desk.today))
    if statuses:
        ids = ids.where(_ROWS.status.in_([status.value for status in statuses]))
    if year:
        ids = ids.where(_ROWS.begun.between(date(year, 1, 1), date(year, 12, 31)))
    balances = (
        ListingField(
            Column(header, FieldType.MONEY, 12, summed=True, is_newer=True), _if_any(value)
        )
        for header, value in (("Owed", _owed(desk)), ("Surety held", _ROWS.surety_held))
    )
    own = map(_own_fact, facts.own_facts(desk.rules.pack, retired_too=True))
    order = _ROWS.begun.desc(), _ROWS.case_id.desc()
    return Listing(desk, "Permits", (*_PERMIT_FIELDS, *balances, *own), ids, order)


def _own_fact(fact: Fact) -> ListingField:
    rows = t.fact_rows.c
    text, number = (
        select(column).where(rows.case_id == _ROWS.case_id, rows.fact == fact.id).scalar_subquery()
        for column in (rows.text, rows.number)
    )
    field_type = FieldType.TEXT if fact.spec.choices else fact.spec.field_type
    column = Column(fact.title, field_type, shown=False, is_newer=True)
    return ListingField(column, text, (number, text), lambda x: fact.with_value(x).value)


def _owed(desk: Desk) -> ColumnElement[Any]:
    """Fees, and village work with its interest as of today."""
    with desk.read() as db:
        worked = case_loading.load(db, desk.rules, set(db.scalars(_WITH_WORK_UNSETTLED)))
        owed = {c.id: literal(c.village_work(desk.today).owed, t.Hundredths) for c in worked}
    for_work = case(owed, value=_ROWS.case_id, else_=0) if owed else literal(0)
    return type_coerce(_ROWS.fees_owed, BigInteger) + type_coerce(for_work, BigInteger)


def _if_any(amount: ColumnElement[Any]) -> ColumnElement[Any]:
    """The amount, left blank if it is zero."""
    return type_coerce(func.nullif(amount, 0), t.Hundredths)


def cases_among(desk: Desk, case_ids: Select[Any]) -> Listing:
    """The permit list, limited to the cases whose ids that query selects."""
    all_permits = permits(desk)
    return replace(
        all_permits, title="Cases", ids=all_permits.ids.where(_ROWS.case_id.in_(case_ids))
    )


def years(desk: Desk) -> range:
    """The years from the latest application or permit back to the earliest."""
    ends = (select(end(_ROWS.begun)).where(_ROWS.begun > date.min) for end in (func.min, func.max))
    with desk.read() as db:
        first, last = db.execute(select(*(end.scalar_subquery() for end in ends))).one()
    return range(last.year, first.year - 1, -1) if first else range(0)
