"""The office's lists of permits and of people."""

from collections.abc import Collection
from datetime import date
from functools import reduce
from itertools import pairwise
from operator import add
from typing import Any

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Select, case, distinct, func, or_, select

from erosiondesk.fields import FieldType
from erosiondesk.law.status import Status
from erosiondesk.office.core import keys, parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import STOPPED, Column, Listing, ListingField
from erosiondesk.store import tables as t

_ROWS = t.case_rows.c
_MAX_ROWS_RANKED = 1000
_MAX_WORDS_RANKED = 8
#: What a list calls a site: its address, or else its project name, or else its parcels.
SITE_NAME = func.coalesce(
    func.nullif(_ROWS.address, ""), func.nullif(_ROWS.name, ""), _ROWS.parcels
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
    ListingField(
        Column("Address", width=19, elastic=True),
        _ROWS.address,
        _ROWS.address_order,
        case_id=_ROWS.case_id,
    ),
    ListingField(Column("Parcel", width=19), _ROWS.parcels),
    ListingField(Column("Area (sq ft)", FieldType.NUMBER, 12, shown=False), _ROWS.sq_ft),
    ListingField(Column("Applied", FieldType.DATE, 13), _ROWS.applied),
    ListingField(Column("Issued", FieldType.DATE, 13), _ROWS.issued),
    ListingField(Column("Expires", FieldType.DATE, 13), _ROWS.expires),
    ListingField(
        Column("Status", width=18), _ROWS.status, (_ROWS.status, _ROWS.until, _ROWS.since), Status
    ),
    ListingField(Column("Fee", FieldType.MONEY, 11, summed=True), _ROWS.fee),
    ListingField(
        Column("Stop-work order", shown=False),
        _ROWS.case_id.in_(STOPPED),
        convert=lambda is_stopped: "In force" if is_stopped else "",
    ),
)


def permits(
    desk: Desk, search: str = "", statuses: Collection[Status] = (), year: int | None = None
) -> Listing:
    """The list of permits. `year` is the year of the application or, if unknown, of issue."""
    ids = select(_ROWS.case_id)
    if search.strip():  # This filter goes first because it excludes the most rows.
        for term in keys.search_terms(search) or ["?"]:
            ids = ids.where(or_(*(_ROWS.words.like(f"%{each}%") for each in keys.spellings(term))))
    ids = ids.where(t.case_row_on(desk.today))
    if statuses:
        ids = ids.where(_ROWS.status.in_([status.value for status in statuses]))
    if year:
        ids = ids.where(_ROWS.begun.between(date(year, 1, 1), date(year, 12, 31)))
    is_ranked = keys.key(search) and _has_few_rows(desk, ids)
    order = (
        *(_best_match_first(search) if is_ranked else ()),
        _ROWS.begun.desc(),
        _ROWS.case_id.desc(),
    )
    return Listing(desk, "Permits", _PERMIT_FIELDS, ids, order)


def _has_few_rows(desk: Desk, ids: Select[Any]) -> bool:
    """Ranking reads every match, and is no help with a search that is still so broad."""
    with desk.read() as db:
        return db.scalar(ids.offset(_MAX_ROWS_RANKED).limit(1)) is None


def _best_match_first(search: str) -> list[ColumnElement[Any]]:
    """The sort order of search results, best match first, since Enter opens the first result.

    A search also finds cases that only mention the text. So the case with exactly that number is
    first, then any with exactly that name, address, parcel or party. The rest are ranked by how
    many of the typed words appear whole, and side by side, in their number, name and address.
    """
    key = keys.key(search)
    texts = " " + _ROWS.words + " "
    matches_number = texts.like(f" {key} %")
    matches_whole_field = or_(*(texts.like(f"% {k} %") for k in (key, keys.address_key(search))))

    heading = (
        " " + _ROWS.number_order + " | " + _ROWS.name_order + " | " + _ROWS.address_order + " "
    )
    typed = keys.sort_key(search).split()[:_MAX_WORDS_RANKED]
    phrases = [*typed, *map(" ".join, pairwise(typed))]
    scores = [case((heading.like(f"% {phrase} %"), 1), else_=0) for phrase in phrases]
    return [matches_number.desc(), matches_whole_field.desc(), reduce(add, scores).desc()]


def cases_among(desk: Desk, case_ids: Select[Any]) -> Listing:
    """The permit list, limited to the cases whose ids that query selects."""
    all_permits = permits(desk)
    return replace(
        all_permits, title="Cases", ids=all_permits.ids.where(_ROWS.case_id.in_(case_ids))
    )


def status_counts(desk: Desk, statuses: Collection[Status]) -> dict[Status, int]:
    wanted = _ROWS.status.in_([status.value for status in statuses])
    query = select(_ROWS.status, func.count()).where(wanted, t.case_row_on(desk.today))
    with desk.read() as db:
        found = dict(db.execute(query.group_by(_ROWS.status)).all())
    return {status: found.get(status.value, 0) for status in statuses}


def years(desk: Desk) -> range:
    """The years from the latest application or permit back to the earliest."""
    ends = (select(end(_ROWS.begun)).where(_ROWS.begun > date.min) for end in (func.min, func.max))
    with desk.read() as db:
        first, last = db.execute(select(*(end.scalar_subquery() for end in ends))).one()
    return range(last.year, first.year - 1, -1) if first else range(0)


def people(desk: Desk, search: str = "") -> Listing:
    party = t.parties.c
    links = t.case_parties.c
    case_count = select(func.count(distinct(links.case_id))).where(links.party_id == party.id)
    fields = (
        ListingField(Column("Name", width=30, elastic=True), party.name, party.key),
        ListingField(Column("Contact person", width=20), party.contact),
        ListingField(Column("Phone", width=15), party.phone),
        ListingField(Column("Email", width=28, elastic=True), party.email),
        ListingField(Column("Mailing address", width=36, elastic=True), party.address),
        ListingField(Column("Cases", FieldType.WHOLE, 7), case_count.scalar_subquery()),
    )
    conditions = parties.named_like(search)
    return Listing(desk, "People", fields, select(party.id).where(*conditions), (party.key,))
