"""Importing old records from the window, and undoing an import."""

from erosiondesk.office.cases import cases
from erosiondesk.office.core import parties
from tests.imports import PARCELS, VIOLATIONS, run_import
from tests.offices import summary_of


def import_file(clerk, path, text, button):
    path.write_text(text, encoding="utf-8")
    clerk.will_choose_file(path)
    clerk.window.import_log.trigger()
    clerk.wait()
    clerk.wait()
    clerk.press(button)
    clerk.press("OK")


def test_parcels_fill_in_an_application(clerk, desk, tmp_path):
    clerk.open_office(desk)
    import_file(clerk, tmp_path / "county.csv", PARCELS, "Import 1 parcel")
    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St"})
    assert clerk.field("Parcel numbers").text() == "012-345"
    clerk.fill({"Site address": "5 Mill St"})
    assert clerk.field("Parcel numbers").text() == clerk.field("Owner").text() == ""
    clerk.submit({"Site address": "", "Parcel numbers": "012345"})
    assert cases.get(desk, 1).details.address == "4 Mill Street"
    assert parties.find(desk, "Zoë Young and Al Young").address == "PO Box 1, Nowhere, WI"


def test_violations_are_imported_and_undone(clerk, desk, tmp_path):
    clerk.open_office(desk)
    import_file(clerk, tmp_path / "old.csv", VIOLATIONS, "Import 3 violations")
    clerk.window.open_case(cases.by_number(desk, "V-OLD-70").id)
    clerk.window.undo_import.trigger()
    clerk.submit()
    assert (cases.by_number(desk, "V-OLD-70"), clerk.window.current.case) == (None, None)


def test_undoing_sureties_that_opened_their_own_cases_leaves_the_window_working(
    clerk, desk, tmp_path
):
    path = tmp_path / "bonds.csv"
    path.write_text("Permit No,Amount,Posted on\nP-1,500,5/13/2027\n")
    run_import(desk, "sureties", path)
    clerk.open_office(desk)
    clerk.sees("Surety held", "$500")
    clerk.choose("File", "Undo an import…")
    clerk.submit()
    assert "$500" not in clerk.text()


def test_the_clerk_adds_two_fee_columns_and_says_what_a_status_means(clerk, desk, tmp_path):
    path = tmp_path / "old.csv"
    path.write_text("Permit No,Fee,Sundry,Status\nA-1,100,$25,Mothballed\nA-2,200,$0,Finaled\n")
    clerk.open_office(desk)
    clerk.will_choose_file(path)
    clerk.window.import_log.trigger()
    clerk.wait()
    clerk.wait()
    clerk.sees("Mothballed (1)", "holding money: “Sundry”")
    clerk.press("Add another column to Fee")
    clerk.fill({"Fee, column 2": "Sundry", "The status Mothballed": "Withdrawn"})
    clerk.press("Import 2 permits")
    clerk.press("OK")
    summary = summary_of(desk, cases.by_number(desk, "A-1").id)
    assert (summary.fee, summary.status.value) == (125, "withdrawn")
