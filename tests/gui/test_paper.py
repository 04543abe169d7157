"""Letters and reports, through the real widgets."""

from zipfile import ZipFile

import icalendar
import openpyxl
import pytest
from PySide6.QtGui import QImage
from PySide6.QtPrintSupport import QPrintDialog

from erosiondesk.law import events as ev
from erosiondesk.office.core import blobs
from erosiondesk.office.letters import sent
from tests.letters import text_of
from tests.money import adopt
from tests.offices import apply, d, issue, noon, record, unpermitted


@pytest.fixture
def printer(monkeypatch, tmp_path):
    """The file that takes what is printed."""

    def choose(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", choose)
    return tmp_path / "printed.pdf"


def test_a_recorded_action_offers_its_letter_which_is_then_frozen(clerk, desk, tmp_path):
    case_id = unpermitted(desk, "6/1")
    clerk.sit_at(desk, case_id)
    clerk.press("Issue a notice of violation")
    clerk.submit({"Comply by": "6/17"})
    clerk.press("Notice of violation…")
    clerk.sees("Add the village hall's address and the signer under Settings, Letters.")
    clerk.field("Wording").appendPlainText("\nCall me. {{ site }}")
    clerk.fill({"Delivery": "Hand delivered"})
    clerk.will_choose_file(tmp_path / "gone" / "notice.pdf")
    clerk.press("Save as PDF…")
    assert ("There is no folder" in clerk.text(), sent.of_case(desk, case_id)) == (True, [])
    path = clerk.save_as(tmp_path / "notice.pdf", "Try again")
    for said in (
        "comply no later than June 17, 2027",
        "$500 to $1,000 for each day",
        "Call me. {{ site }}",
    ):
        assert said in text_of(path.read_bytes())
    assert blobs.read(desk, sent.of_case(desk, case_id)[0].sha256) == path.read_bytes()
    assert "How: Hand delivered" in clerk.lines("What has happened")[0]

    clerk.click_line("What has happened", "Notice of violation")
    clerk.press("Correct…")
    clerk.fill({"Comply by": "6/18"})
    assert "This affects a letter that was already sent" in clerk.text()
    clerk.submit({"Why": "Misheard"})
    clerk.tab("Documents")
    assert "corrected since" in clerk.lines("Letters sent")[0]


def test_the_offices_own_letterhead_and_wording_are_printed(clerk, desk, printer, tmp_path):
    case_id = issue(desk)
    QImage(40, 30, QImage.Format.Format_RGB32).save(str(tmp_path / "seal.png"))
    clerk.sit_at(desk)
    clerk.press("Settings")
    clerk.tab("Letters")
    clerk.press("Change…")
    clerk.will_choose_file(tmp_path / "seal.png")
    clerk.press("Add a seal or logo…")
    clerk.submit({"Address": "1 Hall St", "Letters are signed by": "Pat Clerk"})
    clerk.click_line("Standard wording", "Site placard")
    clerk.press("Edit…")
    clerk.fill({"Standard wording": "Good until {{ expires_on }}."})
    clerk.press("Save")
    assert "no merge field “expires_on”. Did you mean “expires”?" in clerk.text()
    clerk.fill({"Standard wording": ""})
    clerk.front.panel.fields.opened.emit("{{ expires }}")
    assert clerk.field("Standard wording").toPlainText() == "{{ expires }}"
    clerk.submit({"Standard wording": "Good until {{expires}}."})

    clerk.window.open_case(case_id)
    clerk.tab("Documents")
    clerk.press("Write a letter", "Site placard")
    clerk.submit()
    pdf = blobs.read(desk, sent.of_case(desk, case_id)[0].sha256)
    assert [
        s
        for s in ("1 Hall St", "Pat Clerk", "Good until November 10, 2027.")
        if s not in text_of(pdf)
    ] == []
    assert b"/Image" in pdf
    assert printer.stat().st_size > 10_000


def test_the_board_packet_and_the_other_reports(clerk, desk, tmp_path):
    issue(desk)
    clerk.sit_at(desk)
    clerk.press("Reports")
    assert "Permits issued · 1  (a year before: 0)" in clerk.lines("The summary")
    book = openpyxl.load_workbook(clerk.save_as(tmp_path / "packet.xlsx", "Create the workbook…"))
    assert book["Permits"]["A5"].value == "EC-2027-001"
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


def test_reminders_go_in_one_batch_once(clerk, desk, tmp_path):
    for name in ("Ann Able", "Bo Builder"):
        issue(desk, applicant=name)
    desk.clock = noon("10/20")
    clerk.sit_at(desk)
    clerk.press("Reports")
    clerk.tab("Reminders")
    text = text_of(clerk.save_as(tmp_path / "all.pdf", "Save them as one PDF…").read_bytes())
    assert ("Dear Ann Able" in text, "Dear Bo Builder" in text) == (True, True)
    assert clerk.lines("Reminders to send") == []


def test_a_records_request(clerk, desk, tmp_path):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.Complaint(on=d("6/1"), complainant="Nettie Nosey"))
    clerk.sit_at(desk, case_id)
    clerk.tab("Documents")
    clerk.press("Gather the case file…")
    clerk.fill({"Prepared for": "A records request"})
    with ZipFile(clerk.save_as(tmp_path / "case.zip", "Save the case file…")) as archive:
        text = text_of(archive.read("Case file.pdf"))
    assert ("Nosey" in text, "Reported by: [withheld]" in text) == (False, True)


def test_the_calendar_prints_and_goes_to_outlook_with_ids_that_last(clerk, desk, printer, tmp_path):
    case_id = apply(desk, "5/20")
    clerk.sit_at(desk)
    clerk.press("Calendar")
    for view, said in (
        ("Month", "Deadlines, June 2027"),
        ("Agenda", "Fri, Jun 18, 2027 Decide on the application"),
    ):
        clerk.press(view)
        clerk.press("Export", "Print…")
        assert said in text_of(clerk.field("Preview").pdf)
        clerk.press("Print…")
        clerk.press("Close")
    assert printer.exists()

    def exported():
        path = clerk.save_as(tmp_path / "due.ics", "Export", "Every open deadline, for Outlook…")
        return {
            str(e["uid"]): e["dtstart"].dt
            for e in icalendar.Calendar.from_ical(path.read_bytes()).events
        }

    before = exported()
    record(desk, case_id, ev.InformationRequested(on=d("6/1")), ev.InformationReceived(on=d("6/2")))
    after = exported()
    assert (after.keys() == before.keys(), after != before, len(after)) == (True, True, 2)


def test_the_fee_schedule_prints_for_the_public(clerk, desk):
    adopt(desk)
    clerk.sit_at(desk)
    clerk.press("Fees and ledger")
    clerk.tab("Fee schedules")
    clerk.press("Print…")
    assert "Returned check $30.00" in text_of(clerk.field("Preview").pdf)
