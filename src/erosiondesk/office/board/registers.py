"""What was done in a period, across all cases, for reports."""

from collections.abc import Collection
from datetime import date

from msgspec import Struct
from sqlalchemy import case, or_, select

from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.cases import cases, lists
from erosiondesk.office.cases.lists import SITE_NAME
from erosiondesk.office.core import records
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column, Listing, ListingField
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.store import tables as t

_C, _D, _R = t.case_rows.c, t.deadline_rows.c, t.review_rows.c
STEPS: list[type[ev.Event]] = [
    kind for kind in ev.KINDS.values() if issubclass(kind, ev.EnforcementEvent) and kind.action
]


class CaseEvent(Struct, frozen=True):
    case_id: int
    number: str
    site: str
    event: ev.Event


def events_between(
    desk: Desk, kinds: Collection[type[ev.Event]], first: date, last: date
) -> list[CaseEvent]:
    """As last corrected, without those voided, oldest first."""
    e, later = t.events.c, t.events.alias()
    query = (
        select(t.events, _C.number, SITE_NAME.label("site"))
        .join(t.case_rows, t.case_row_of(e.case_id))
        .where(e.kind.in_([kind.kind for kind in kinds]), e.day.between(first, last), ~e.is_void)
        .where(~select(later.c.id).where(later.c.replaces_id == e.id).exists())
    )
    with desk.read() as db:
        rows = db.execute(query.order_by(e.day, e.id))
        return [
            CaseEvent(row.case_id, row.number, row.site, records.event_from(row)) for row in rows
        ]


def permits(desk: Desk, first: date, last: date) -> Listing:
    """Applied for or issued in the period."""
    dated = or_(_C.applied.between(first, last), _C.issued.between(first, last))
    return lists.cases_among(desk, select(_C.case_id).where(dated).correlate(None))


def reviews(desk: Desk, first: date, last: date) -> Listing:
    fields = (
        ListingField(Column("Permit number"), _C.number),
        ListingField(Column("Site", width=24), SITE_NAME),
        ListingField(Column("Applicant", width=24), _C.applicant),
        ListingField(Column("Review ended", FieldType.DATE), _R.day),
        ListingField(Column("Days taken", FieldType.WHOLE), _R.used),
        ListingField(Column("Days allowed", FieldType.WHOLE), _R.allowed),
        ListingField(Column("In time"), case((_R.used > _R.allowed, "Late"), else_="Yes")),
    )
    ids = select(_R.case_id).join(t.case_rows, t.case_row_of(_R.case_id))
    return Listing(
        desk, "Review times", fields, ids.where(_R.day.between(first, last)), (_R.day, _R.case_id)
    )


def deemed_approved(desk: Desk, first: date, last: date) -> Listing:
    lapsed = (
        _D.rule == rule_ids.DEEMED_APPROVAL,
        _D.outcome == Outcome.LAPSED.value,
        _D.closes.between(first, last),
    )
    return lists.cases_among(desk, select(_D.case_id).where(*lapsed))


def sites_at_work(desk: Desk, first: date, last: date) -> int:
    """Where work had started by the end of the period, and was not over before its start."""
    started = {each.case_id for each in events_between(desk, [ev.WorkStarted], date.min, last)}
    endings = events_between(
        desk, [ev.FinalStabilization, ev.Closed, ev.Withdrawn], date.min, first
    )
    return len(started - {each.case_id for each in endings if each.event.on < first})


def on_parcel(desk: Desk, parcel: str) -> list[Case]:
    with desk.read() as db:
        ids = db.scalars(cases.at_same_site(CaseDetails(parcels=(parcel,)))).all()
        return list(records.load(db, desk.rules, ids))
