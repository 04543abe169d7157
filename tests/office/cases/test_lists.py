"""Searching and sorting the list of permits."""

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.cases import lists
from tests.offices import apply, case_numbers, d, dump, noon, record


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
def test_search_ignores_case_accents_and_dashes(desk, typed):
    case_id = apply(
        desk, applicant="René Smith-Jones", address="4 Mill Street", parcels=("019 04 55",)
    )
    record(desk, case_id, ev.Note(on=d("5/4"), text="Asked about the Culvert."))
    apply(desk, "12/1/26")
    assert case_numbers(lists.permits(desk, typed)) == ["EC-2027-001"]


@pytest.mark.parametrize("typed", ["%", "_", "'; DROP TABLE cases; --"])
def test_search_treats_wildcards_and_sql_as_plain_text(desk, typed):
    apply(desk)
    assert case_numbers(lists.permits(desk, typed)) == []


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
    listing = lists.permits(desk).sorted_by(5, descending=False)
    assert [row_id for start in (0, 2) for row_id, _ in listing.rows(start, 2)] == [2, 3, 1, 4]
