"""Undoing an import."""

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.core import parties
from erosiondesk.problems import Refused
from tests.imports import SAMPLES, undo_last
from tests.offices import assert_derived_rows_are_fresh, d, dump, issue, record


@pytest.mark.parametrize("kind", SAMPLES)
def test_an_undone_import_can_be_repeated(desk, import_csv, kind):
    added = len(import_csv(kind).added)
    undo_last(desk)
    left = dump(desk)
    assert left["case_rows"] == left["parcel_facts"] == left["violation_rows"] == []
    assert sum(row.held for row in left["ledger"]) == 0
    assert len(import_csv(kind).added) == added
    assert_derived_rows_are_fresh(desk)


def test_undoing_leaves_a_real_case_as_it_was(desk, import_csv):
    before = cases.get(desk, issue(desk))
    text = f"Case No,Violation Date,Violation\n{before.details.number},6/1/2027,Mud\n"
    import_csv("violations", text)
    undo_last(desk)
    assert cases.get(desk, before.id).events == before.events
    assert len(import_csv("violations", text).added) == 1


def test_an_import_whose_case_was_worked_on_cannot_be_undone(desk, import_csv):
    import_csv("permits")
    record(desk, 2, ev.Note(on=d("6/1"), text="Called"))
    before = dump(desk)
    with pytest.raises(Refused, match="A-2 changed since"):
        undo_last(desk)
    assert dump(desk) == before


def test_undoing_removes_only_the_people_that_the_import_added(desk, import_csv):
    issue(desk)
    import_csv("permits")
    undo_last(desk)
    assert [bool(parties.find(desk, name)) for name in ("Ann Able", "Bo Baker")] == [True, False]


def test_any_number_of_imports_onto_one_case_can_be_undone_in_turn(desk, import_csv):
    import_csv("sureties")
    import_csv("violations", "Case,Date\nA-1,6/1/27\n")
    import_csv("permits")
    for _ in range(3):
        undo_last(desk)
    assert dump(desk)["case_rows"] == []
