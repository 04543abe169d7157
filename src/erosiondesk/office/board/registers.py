"""What was done in a period, across all cases, for reports."""

from collections.abc import Collection
from datetime import date

from msgspec import Struct
from sqlalchemy import case, or_, select

from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.board import trends
from erosiondesk.office.cases import lists, parcels
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.event_rows import EVENT_COLUMNS, events_from
from erosiondesk.office.core.listing import Column, InMemoryListing, Listing, ListingField
from erosiondesk.office.core.records import Case
from erosiondesk.store import tables as t

_CASES = t.case_rows.c
_DEADLINES = t.deadline_rows.c
_REVIEWS = t.review_rows.c
#: The kinds of enforcement event that staff can record.
STEPS: list[type[ev.Event]] = [
    kind for kind in ev.KINDS.values() if issubclass(kind, ev.EnforcementEvent) and kind.action
]


class CaseEvent(Struct, frozen=True):
    """An event, with the id, number and site of its case."""

    case_id: int
    number: str
    site: str
    event: ev.Event


def events_between(
    desk: Desk, kinds: Collection[type[ev.Event]], first: date, last: date
) -> list[CaseEvent]:
    """The period's events of those kinds, oldest first.

    Each is its latest corrected version. Voided events are left out.
    """
    events = t.events.c
    later = t.events.alias()
    query = (
        select(*EVENT_COLUMNS, events.case_id, _CASES.number, _CASES.site)
        .join(t.case_rows, t.case_row_of(events.case_id))
        .where(
            events.kind.in_([kind.kind for kind in kinds]),
            events.day.between(first, last),
            ~events.is_void,
        )
        .where(~select(later.c.id).where(later.c.replaces_id == events.id).exists())
    )
    with desk.read() as db:
        rows = db.execute(query.order_by(events.day, events.id)).all()
        return [
            CaseEvent(row.case_id, row.number, row.site, event)
            for row, event in zip(rows, events_from(db, rows), strict=True)
        ]


def permits(desk: Desk, first: date, last: date) -> Listing:
    """The permits that were applied for or issued in the period."""
    rows = t.application_rows.c
    last = min(last, desk.today)
    dated = or_(rows.applied.between(first, last), rows.issued.between(first, last))
    return lists.cases_among(desk, select(rows.case_id).where(dated))


def permits_issued(desk: Desk, first: date, last: date, most: int) -> list[tuple[date, Case]]:
    """The first `most` permits of the period, each with its date."""
    rows = t.application_rows.c
    query = select(rows.issued, rows.case_id).where(
        rows.issued.between(first, min(last, desk.today))
    )
    with desk.read() as db:
        issued = db.execute(query.order_by(rows.issued, rows.case_id).limit(most)).all()
        found = {
            c.id: c for c in case_loading.load(db, desk.rules, {case_id for _, case_id in issued})
        }
    return [(day, found[case_id]) for day, case_id in issued]


def under_enforcement(desk: Desk, first: date, last: date, most: int) -> tuple[list[Case], int]:
    """The first `most` cases with a step or an open violation in the period, and how many in all.

    Those under a stop-work order come first, and then the newest.
    """
    if last < first:
        return [], 0
    steps, violations, rows = t.step_rows.c, t.violation_rows.c, t.enforcement_rows.c
    acted = select(steps.case_id).where(steps.day.between(first, last))
    violated = select(violations.case_id).where(
        violations.first_day <= last,
        or_(violations.last_day.is_(None), violations.last_day >= first),
    )
    query = select(rows.case_id).where(rows.case_id.in_(acted) | rows.case_id.in_(violated))
    with desk.read() as db:
        ids = db.scalars(
            query.order_by(rows.stop_work.desc(), rows.opened.desc(), rows.case_id)
        ).all()
        found = list(case_loading.load(db, desk.rules, ids[:most]))
    return sorted(found, key=lambda each: ids.index(each.id)), len(ids)


def reviews(desk: Desk, first: date, last: date) -> InMemoryListing:
    """The reviews that ended in the period, and then those that were overdue at its end."""
    fields = (
        ListingField(Column("Permit number"), _CASES.number),
        ListingField(Column("Site", width=24), _CASES.site),
        ListingField(Column("Applicant", width=24), _CASES.applicant),
        ListingField(Column("Review ended", FieldType.DATE), _REVIEWS.day),
        ListingField(Column("Days taken", FieldType.WHOLE), _REVIEWS.used),
        ListingField(Column("Days allowed", FieldType.WHOLE), _REVIEWS.allowed),
        ListingField(
            Column("In time"), case((_REVIEWS.used > _REVIEWS.allowed, "Late"), else_="Yes")
        ),
    )
    ids = select(_REVIEWS.case_id).join(t.case_rows, t.case_row_of(_REVIEWS.case_id))
    ids = ids.where(_REVIEWS.day.between(first, last))
    ended = Listing(desk, "Review times", fields, ids, (_REVIEWS.day, _REVIEWS.case_id))
    overdue = [
        (x.case_id, (x.number, x.site, x.applicant, None, x.used, x.allowed, "Late, undecided"))
        for x in trends.overdue_reviews(desk, last)
    ]
    return InMemoryListing(ended.title, ended.columns, [*ended.rows(), *overdue])


def deemed_approved(desk: Desk, first: date, last: date) -> Listing:
    lapsed = (
        _DEADLINES.rule == rule_ids.DEEMED_APPROVAL,
        _DEADLINES.outcome == Outcome.LAPSED.value,
        _DEADLINES.closes.between(first, last),
    )
    return lists.cases_among(desk, select(_DEADLINES.case_id).where(*lapsed))


def sites_at_work(desk: Desk, first: date, last: date) -> int:
    """How many sites had work started by the end of the period and not ended before its start."""
    starts = events_between(desk, [ev.WorkStarted], date.min, last)
    started = {each.case_id: each.event.on for each in starts}  # the latest start of each
    endings = events_between(
        desk, [ev.FinalStabilization, ev.Closed, ev.Withdrawn], date.min, first
    )
    ended = {x.case_id for x in endings if started.get(x.case_id, date.max) <= x.event.on < first}
    return len(started.keys() - ended)


def on_parcel(desk: Desk, parcel: str) -> list[Case]:
    with desk.read() as db:
        ids = db.scalars(parcels.cases_at("", [parcel])).all()
        return list(case_loading.load(db, desk.rules, ids))
