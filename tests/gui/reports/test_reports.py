"""The board packet, other reports, reminder letters and case files."""

from zipfile import ZipFile

import openpyxl

from erosiondesk.law import events as ev
from tests.letters import text_of
from tests.offices import d, issue, noon, record, unpermitted


def test_the_board_packet_and_the_other_reports(clerk, desk, tmp_path):
    issue(desk)
    clerk.open_office(desk)
    clerk.press("Reports")
    assert "Permits issued · 1  (a year before: 0)" in clerk.lines("The summary")
    workbook = openpyxl.load_workbook(
        clerk.save_as(tmp_path / "packet.xlsx", "Create the workbook…")
    )
    assert workbook["Permits"]["A5"].value == "EC-2027-001"
    clerk.press("Keep as presented…")
    clerk.submit()
    clerk.fill({"Period": "Since the last meeting"})
    assert "Jun 1 to Jun 10, 2027" in clerk.lines("The summary")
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


def test_reminders_are_sent_in_one_batch_and_only_once(clerk, desk, tmp_path):
    for name in ("Ann Able", "Bo Builder"):
        issue(desk, applicant=name)
    desk.clock = noon("10/20")
    clerk.open_office(desk)
    clerk.press("Reports")
    clerk.tab("Reminders")
    text = text_of(clerk.save_as(tmp_path / "all.pdf", "Save them as one PDF…").read_bytes())
    assert "Dear Ann Able" in text
    assert "Dear Bo Builder" in text
    assert clerk.lines("Reminders to send") == []


def test_a_records_request(clerk, desk, tmp_path):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.Complaint(on=d("6/1"), complainant="Nettie Nosey"))
    clerk.open_office(desk, case_id)
    clerk.tab("Documents")
    clerk.press("Gather the case file…")
    clerk.fill({"Prepared for": "A records request"})
    with ZipFile(clerk.save_as(tmp_path / "case.zip", "Save the case file…")) as archive:
        text = text_of(archive.read("Case file.pdf"))
    assert "Nosey" not in text
    assert "Reported by: [withheld]" in text
