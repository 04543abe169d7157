"""Saving an import: repeats, changed rows and cancellation."""

import pytest

from erosiondesk.law.money.account import account_of
from erosiondesk.office.cases import cases, parcels
from erosiondesk.office.imports import undoing
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets import importing
from erosiondesk.spreadsheets.files.sheets import read_sheets
from erosiondesk.spreadsheets.kinds import likeliest
from tests.imports import PARCELS, SAMPLES, SURETIES, VIOLATIONS, import_job, undo_last
from tests.offices import assert_derived_rows_are_fresh, d, dump, summary_of


@pytest.mark.parametrize("kind", SAMPLES)
def test_each_kind_is_recognized_and_a_repeat_adds_nothing(desk, import_csv, save_csv, kind):
    assert likeliest(read_sheets(save_csv(SAMPLES[kind]))).id == kind
    first = import_csv(kind)
    before = dump(desk)
    again = import_csv(kind)
    assert again.added == []
    assert len(again.unchanged) == len(first.added)
    assert again.rejected == first.rejected
    assert dump(desk) == before
    assert_derived_rows_are_fresh(desk)


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_canceled_import_changes_nothing(desk, save_csv, kind):
    def cancel(done, total):
        raise InterruptedError

    job = import_job(desk, kind, save_csv(SAMPLES[kind]))
    before = dump(desk)
    with pytest.raises(InterruptedError):
        importing.run_import(desk, job, job.read(desk), cancel)
    assert dump(desk) == before


def test_a_changed_violation_or_surety_is_shown(import_csv):
    import_csv("violations")
    import_csv("sureties")
    [note] = import_csv("violations", VIOLATIONS.replace("05-04", "05-09")).rejected
    assert "Last day is Sun, May 9, 2027 in the row but Tue, May 4, 2027 on file" in note.reason
    note, _ = import_csv("sureties", SURETIES.replace(",1200,", ",1300,")).rejected
    assert "Amount is $1,300.00 in the row but $1,200.00 on file" in note.reason


def test_permits_fill_in_the_cases_that_their_sureties_opened_and_both_can_be_undone(
    desk, import_csv
):
    import_csv("sureties")
    assert len(import_csv("permits").added) == 2
    case = cases.by_number(desk, "A-1")
    assert summary_of(desk, case.id).issued == d("5/14")
    assert account_of(case.ledger).surety_held == 5000
    with pytest.raises(Refused, match="A-1 and A-2 changed since"):
        undoing.undo(desk, 1)
    undo_last(desk)
    assert summary_of(desk, case.id).issued is None
    undo_last(desk)
    assert cases.by_number(desk, "A-1") is None


def test_parcels_are_found_by_either_number_or_address_and_changed_only_when_asked(
    desk, import_csv
):
    result = import_csv("parcels")
    assert (len(result.added), len(result.set_aside)) == (1, 2)
    assert "turned the parcel number into 1.57707E+11" in result.rejected[0].reason
    expected = parcels.Parcel(
        "012-345", "4 Mill Street", "Zoë Young and Al Young", "PO Box 1, Nowhere, WI"
    )
    assert parcels.by_address(desk, "4 mill st.") == parcels.by_number(desk, "t9") == expected
    sold = PARCELS.replace("Zoë Young,Al Young", "Cy New,")
    assert "Owner is Cy New in the row" in import_csv("parcels", sold).rejected[0].reason
    import_csv("parcels", sold, update=True)
    assert parcels.by_number(desk, "012345").owner == "Cy New"
    undo_last(desk)
    assert parcels.by_number(desk, "012345") == expected
