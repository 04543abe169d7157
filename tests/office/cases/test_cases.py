"""Opening, numbering and editing cases."""

from decimal import Decimal
from itertools import permutations

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.site import Site
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.cases import cases, lists
from erosiondesk.office.config import configure
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.people import editing
from erosiondesk.problems import Refused
from tests.offices import apply, case_numbers, d, due, dump, record


def test_numbers_run_by_the_year_of_the_application(desk):
    apply(desk, "12/30/26")
    apply(desk)
    apply(desk, number="EC-2027-041")
    apply(desk)
    found = case_numbers(lists.permits(desk).sorted_by(0, descending=False))
    assert found == ["EC-2026-001", "EC-2027-001", "EC-2027-041", "EC-2027-042"]


def test_an_offices_own_numbers_are_needed_and_cannot_repeat(desk):
    own = replace(desk.settings.village, numbering="own")
    configure.save(desk, replace(desk.settings, village=own))
    with pytest.raises(Refused, match="Enter the permit number"):
        apply(desk)
    apply(desk, number="21-11")
    apply(desk, number="211-1")
    with pytest.raises(Refused, match="another case's number"):
        apply(desk, number="21–11")


def test_a_form_sent_twice_opens_one_case(desk):
    sent = CaseDetails(address="1 Elm St"), [ev.ApplicationComplete(on=d("5/3"))], "token"
    assert cases.open_case(desk, *sent) == cases.open_case(desk, *sent)
    assert lists.permits(desk).count() == 1


def test_known_people_and_parcels_are_reused(desk):
    apply(desk, parties={"owner": Party("Zoë O'Neil", phone="555-0100")}, parcels=("019-04", "020"))
    second = cases.get(
        desk, apply(desk, applicant="ZOE ONEIL", address="", parcels=("019-04", "0-1904"))
    )
    assert second.parties["applicant"].phone == "555-0100"
    assert second.title == "EC-2027-002 · Parcel 019-04, 0-1904"
    assert (len(dump(desk)["parties"]), len(dump(desk)["parcels"])) == (1, 3)


def test_an_open_case_on_the_same_site_is_a_likely_duplicate(desk):
    case_id = apply(desk, address="410 North Mill Street", parcels=("019-004",))
    for same in (CaseDetails(address="410 N. Mill St"), CaseDetails(parcels=("019004",))):
        assert [case.id for case in cases.likely_duplicates(desk, same)] == [case_id]
    assert cases.likely_duplicates(desk, CaseDetails(address="41 N Mill St")) == []
    record(desk, case_id, ev.Withdrawn(on=d("5/5")))
    assert cases.likely_duplicates(desk, same) == []


def test_changing_the_area_moves_grantsburgs_review_and_is_audited(grantsburg):
    case = cases.get(grantsburg, apply(grantsburg))
    smaller = replace(case.details, site=Site(disturbed_sq_ft=Decimal(9000)))
    cases.edit(grantsburg, case, smaller)
    assert due(grantsburg) == {"review_decision": d("5/17")}
    change = audit_trail.history(grantsburg, case.id)[0]
    assert (change.who, change.summary) == ("Pat", "Area disturbed: 50,000 sq ft → 9,000 sq ft")
    with pytest.raises(StaleForm):
        cases.edit(grantsburg, case, case.details)


def test_renaming_a_party_updates_the_list_and_an_open_form_keeps_the_new_name(desk):
    case = cases.get(desk, apply(desk))
    party = case.parties["applicant"]
    editing.edit(desk, party, Party("Ann Baker"))
    assert case_numbers(lists.permits(desk, "baker")) == ["EC-2027-001"]
    with pytest.raises(StaleForm):
        editing.edit(desk, party, Party("Ann Able", phone="1"))
    cases.edit(desk, case, case.details)
    assert cases.get(desk, case.id).permittee == "Ann Baker"


@pytest.mark.parametrize("addresses", list(permutations(["12 Elm St, Waterford", "12 Elm Street"])))
def test_an_address_with_its_town_is_a_likely_duplicate(desk, addresses):
    case_id = apply(desk, address=addresses[0])
    apply(desk, address="12 Elm St Rear")
    found = cases.likely_duplicates(desk, CaseDetails(address=addresses[1]))
    assert [each.id for each in found] == [case_id]
