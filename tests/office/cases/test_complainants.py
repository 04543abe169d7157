"""What is withheld to protect a complainant, and what is not."""

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, complainants
from tests.offices import apply, d, record


def complained_of(desk, name, contact=""):
    case_id = apply(desk)
    record(desk, case_id, ev.Complaint(on=d("6/1"), complainant=name, contact=contact))
    return cases.get(desk, case_id)


@pytest.mark.parametrize(
    ("name", "contact", "text", "released"),
    [
        ("Jo Doe", "262-555-0123, 14 Birch Lane", "At 14 Birch Lane.", "At #."),
        ("Jo Doe", "N65 W220 Lake Rd; 555-0123", "At N65 W220 Lake Rd.", "At #."),
        ("Jo Doe", "Call after 5:00 PM", "Posted at 3:00 PM.", "Posted at 3:00 PM."),
        ("Jo Doe", "860 Iris Ln", "Lives at 860 Iris Lane.", "Lives at #."),
        ("Jo Doe", "12 North Oak Street", "At 12 N. Oak St. today", "At #. today"),
        ("José O'Brien-Lund", "", "Jose OBrien, or Mr. Lund.", "# #, or Mr. #."),
        ("Maria Kowalski", "", "On the Kowalskis' lawn.", "On the #' lawn."),
        ("Tom Jones", "", "The Joneses called.", "The # called."),
        ("Li Wu", "", "Mr. Wu called.", "Mr. # called."),
        ("bob kowalski", "", "Mr. Kowalski called.", "Mr. # called."),
        ("Mrs. Tim O'Hara", "", "Mrs. O’Hara called.", "Mrs. # called."),
        ("a neighbor across the road", "", "Mud in the road.", "Mud in the road."),
        ("May Olson", "", "On May 3, May said we may call.", "On May 3, # said we may call."),
    ],
)
def test_a_complainant_is_found_as_people_write(desk, name, contact, text, released):
    redact = complainants.redactor(complained_of(desk, name, contact))
    assert redact(text) == released.replace("#", complainants.WITHHELD)


def test_two_cases_complainants_with_one_surname_are_both_withheld_whole(desk):
    both = (
        complained_of(desk, "Nettie Nosey"),
        complained_of(desk, "Al Nosey", "al.nosey@x.example"),
    )
    redact = complainants.redactor(*both)
    assert redact("Al Nosey, al.nosey@x.example") == "[withheld], [withheld]"
