"""The board packet, other reports, case files and records requests."""

from zipfile import ZipFile

import openpyxl

from erosiondesk.law import events as ev
from tests.letters import text_of
from tests.offices import d, issue, record, unpermitted


def test_the_board_packet_and_the_other_reports(clerk, desk, tmp_path):
    issue(desk)
    clerk.open_office(desk)
    clerk.press("Reports")
    clerk.press("Clerk's note…")
    clerk.submit({"Note": "A quiet month."})
    clerk.sees("A quiet month.", "May 14: 1 Elm St (EC-2027-001), to Ann Able")
    workbook = openpyxl.load_workbook(
        clerk.save_as(tmp_path / "packet.xlsx", "Create the workbook…")
    )
    assert workbook["Permits"]["A5"].value == "EC-2027-001"
    clerk.press("Keep as presented…")
    clerk.submit()
    clerk.fill({"Period": "Since the last meeting"})
    assert "Jun 1 to Jun 10, 2027" in clerk.text()
    clerk.press("PDF")
    assert "May 2027" in text_of(clerk.save_as(tmp_path / "kept.pdf", "Save as PDF…").read_bytes())
    clerk.press("Close")
    clerk.tab("Other reports")
    for name, values in (("auditor", {}), ("counts", {}), ("Parcel", {"Parcel number": "1/2"})):
        clerk.click_line("Other reports", name)
        clerk.press("Create…")
        clerk.fill(values)
        assert (
            "Testing"
            in openpyxl.load_workbook(clerk.save_as(tmp_path / f"{name}.xlsx", "Create…"))
            .active["A2"]
            .value
        )


def test_a_records_request_is_logged_with_what_was_withheld(clerk, desk, tmp_path):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.Complaint(on=d("6/1"), complainant="Nettie Nosey"))
    clerk.open_office(desk, case_id)
    clerk.tab("Documents")
    clerk.press("Gather the case file…")
    with ZipFile(clerk.save_as(tmp_path / "attorney.zip", "Save the case file…")) as archive:
        assert "Nosey" in text_of(archive.read("Case file.pdf"))
    clerk.press("Gather the case file…")
    clerk.press("It is for a records request…")
    clerk.submit({"Requested by": "The Gazette"})
    clerk.press("Save the response…")
    clerk.sees("Give the reasons for what is withheld.")
    clerk.fill({"Reasons for withholding": "Informants need privacy."})
    with ZipFile(clerk.save_as(tmp_path / "case.zip", "Save the response…")) as archive:
        text = text_of(archive.read("01 V-2027-001/Case file.pdf"))
    assert "Nosey" not in text
    assert "Reported by [withheld]" in text
    clerk.press("Reports")
    clerk.tab("Records requests")
    clerk.sees("The Gazette", "Answered", "Informants need privacy.")


def test_a_request_for_several_cases_names_a_number_that_is_wrong(clerk, desk):
    issue(desk)
    issue(desk)
    clerk.open_office(desk)
    clerk.press("Reports")
    clerk.tab("Records requests")
    clerk.press("Log a request…")
    clerk.fill({"What was asked for": "Both files", "Case numbers": "EC-2027-001, EC-2027-020"})
    clerk.press("Save")
    clerk.sees("No case has the number EC-2027-020.")
    clerk.submit({"Case numbers": "EC-2027-001, EC-2027-002"})
    clerk.press("Gather the records…")
    clerk.sees("It covers 2 cases.")
