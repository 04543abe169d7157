"""Completing a case that has an address but no parcel, or the reverse, from the county's list."""

from collections.abc import Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import or_, select

from erosiondesk.office.cases import cases, parcels
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.store import tables as t

MOST_AT_ONCE = 200


class Completion(Struct, frozen=True):
    """A case, and its details with the gap filled.

    The owner is never filled in: the list has today's owner, who may not have been the owner then.
    """

    case: Case
    details: CaseDetails

    def __str__(self) -> str:
        if self.case.details.address:
            return f"{self.details.address} is parcel {self.details.parcels[0]}"
        return f"Parcel {self.details.parcels[0]} is {self.details.address}"


def of_case(desk: Desk, case: Case) -> Completion | None:
    """What the list has for the case's gap. None if it has no answer, or more than one."""
    details = replace(case.details, site=case.site)
    if details.address and not details.parcels:
        if found := parcels.by_address(desk, details.address):
            return Completion(case, replace(details, parcels=(found.number,)))
    elif len(details.parcels) == 1 and not details.address:
        listed = parcels.listed(desk, details.parcels[0])
        if len(listed) == 1 and listed[0].address:
            return Completion(case, replace(details, address=listed[0].address))
    return None


def of_office(desk: Desk) -> list[Completion]:
    """The newest `MOST_AT_ONCE` cases that the list can complete."""
    rows = t.case_rows.c
    has_one = or_(
        (rows.address == "") & (rows.parcels != ""), (rows.address != "") & (rows.parcels == "")
    )
    query = select(rows.case_id).where(has_one, t.case_row_on(desk.today))
    with desk.read_snapshot(), desk.read() as db:
        gaps = list(case_loading.load(db, desk.rules, db.scalars(query).all()))
        found = filter(None, (of_case(desk, case) for case in reversed(gaps)))
        return list(islice(found, MOST_AT_ONCE))


def save(desk: Desk, completions: Sequence[Completion]) -> None:
    with desk.change("Complete from the parcel list"):
        for each in completions:
            cases.edit(desk, each.case, each.details)
