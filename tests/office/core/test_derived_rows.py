"""Stored derived rows always equal a fresh derivation."""

from decimal import Decimal

from erosiondesk.law import events as ev
from erosiondesk.law.site import Site
from erosiondesk.office.cases import cases, search
from erosiondesk.office.core.records import ROLES, CaseDetails, Party
from tests.offices import (
    apply,
    assert_derived_rows_are_fresh,
    d,
)


def test_a_new_case_is_found_by_its_parties_as_they_are_on_file(desk):
    apply(desk, parties={"owner": Party("Zoë O'Neil", contact="Kim Keeper")})
    people = {role: Party(f" The  {role} ") for role in reversed(ROLES)}
    details = CaseDetails(
        parcels=("9-9", "1-1", "9-9"),
        site=Site(disturbed_sq_ft=Decimal("50000.50")),
        parties=people | {"applicant": Party("ZOE ONEIL", contact="Somebody else")},
    )
    events = [
        ev.Violation(on=d("5/4"), provision="250-9A", responsible="zoe o'neil"),
        ev.ApplicationComplete(on=d("5/3"), remarks="By hand"),
        ev.Transferred(on=d("5/5"), new_owner="Nora Newcomer"),
    ]
    cases.open_case(desk, details, events)
    assert_derived_rows_are_fresh(desk)
    assert [search.find(desk, each).party_count for each in ("keeper", "somebody")] == [1, 0]
