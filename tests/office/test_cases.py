from decimal import Decimal

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.site import Site
from erosiondesk.law.status import Status
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.cases import cases, lists
from erosiondesk.office.config import configure
from erosiondesk.office.core import parties
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.problems import Refused
from tests.offices import apply, d, due, dump, noon, record


def numbers(listing):
    return [cells[0] for _, cells in listing.rows()]


def test_numbers_run_by_the_year_of_the_application(desk):
    apply(desk, "12/30/26")
    apply(desk)
    apply(desk, number="EC-2027-041")
    apply(desk)
    found = numbers(lists.permits(desk).sorted_by(0, descending=False))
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
    case_id = apply(desk, address="410 North Mill Street", parcels=("19-04",))
    for same in (CaseDetails(address="410 N. Mill St"), CaseDetails(parcels=("1904",))):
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


def test_renaming_a_party_reaches_the_list_and_outdates_open_forms(desk):
    case = cases.get(desk, apply(desk))
    seen = case.parties["applicant"]
    parties.edit(desk, seen, Party("Ann Baker"))
    assert numbers(lists.permits(desk, "baker")) == ["EC-2027-001"]
    with pytest.raises(StaleForm):
        parties.edit(desk, seen, Party("Ann Able", phone="1"))
    with pytest.raises(StaleForm):
        cases.edit(desk, case, case.details)


@pytest.mark.parametrize(
    "typed",
    [
        "ec2027001",
        "EC 2027 001",
        "rene",
        "SMITH JONES",
        "smith–jones",
        "0190455",
        "019-04",
        "mill street",
        "mill st",
        "culvert",
    ],
)
def test_search_forgives_case_accents_and_dashes(desk, typed):
    case_id = apply(
        desk, applicant="René Smith-Jones", address="4 Mill Street", parcels=("019 04 55",)
    )
    record(desk, case_id, ev.Note(on=d("5/4"), text="Asked about the Culvert."))
    apply(desk, "12/1/26")
    assert numbers(lists.permits(desk, typed)) == ["EC-2027-001"]


@pytest.mark.parametrize("typed", ["%", "_", "'; DROP TABLE cases; --"])
def test_search_text_is_only_text(desk, typed):
    apply(desk)
    assert numbers(lists.permits(desk, typed)) == []


def test_the_list_changes_status_overnight_with_nothing_saved(desk):
    apply(desk)
    before = dump(desk)
    for day, status in (
        ("6/15", "under_review"),
        ("6/16", "deemed_approved"),
        ("12/14", "expired"),
    ):
        desk.clock = noon(day)
        assert lists.permits(desk, statuses=[Status(status)]).count() == 1
        assert lists.permits(desk).count() == 1
    assert dump(desk) == before


def test_addresses_sort_by_house_number_and_pages_do_not_overlap(desk):
    for address in ("10 Elm St", "9 Elm St", "9 Elm St", "100 Elm St"):
        apply(desk, address=address)
    listing = lists.permits(desk).sorted_by(4, descending=False)
    assert [row_id for start in (0, 2) for row_id, _ in listing.rows(start, 2)] == [2, 3, 1, 4]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("EC-2027-002", 2),
        ("ec2027002", 2),
        ("Lot 1", 2),
        ("lot 2", 3),
        ("oak lot 1", 2),
        ("2 Elm St", 1),
        ("2 elm street", 1),
        ("2 Elm", 1),
        ("12 Elm St", 3),
        ("40-1", 1),
    ],
)
def test_the_case_that_was_named_is_found_first(desk, typed, first):
    apply(desk, address="2 Elm St", parcels=("40-1",))
    apply(desk, name="Oak Hills Lot 1", address="6 Elm St", parcels=("40-11",))
    apply(desk, name="Oak Hills Lot 2", address="12 Elm St")
    newest = apply(desk, name="Oak Hills Lot 12", address="112 Elm St")
    record(desk, newest, ev.Note(on=d("5/4"), text="Shares a bond with EC-2027-002 and 40-1"))
    found = [case_id for case_id, _ in lists.permits(desk, typed).rows()]
    assert (found[0], newest in found) == (first, True)
