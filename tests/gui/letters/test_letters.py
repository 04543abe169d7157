"""Writing, sending and customizing letters."""

from decimal import Decimal as D

import pytest
from PySide6.QtGui import QImage

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.core import blobs
from erosiondesk.office.core.records import Party
from erosiondesk.office.letters import outdated, sent
from tests.letters import pages_of, send, text_of
from tests.offices import apply, d, dump, issue, record, set_figures, unpermitted


def test_a_recorded_action_offers_its_letter_which_is_then_frozen(clerk, desk, tmp_path):
    case_id = unpermitted(desk, "6/1")
    clerk.open_office(desk, case_id)
    clerk.press("Issue a notice of violation")
    clerk.submit({"Comply by": "6/17", "What must be done": "Fence it."})
    clerk.press("Notice of violation…")
    clerk.sees("Add the village hall's address and the signers under Settings, Letters.")
    clerk.field("Wording").appendPlainText("\nCall me. {{ site }}")
    clerk.fill({"Delivery": "Hand delivered", "Output": "Save it as a PDF"})
    clerk.fill({"Send it anyway": True})  # The days to appeal are not set.
    clerk.will_choose_file(tmp_path / "gone" / "notice.pdf")
    clerk.press("Save and send…")
    assert "There is no folder" in clerk.text()
    assert sent.of_case(desk, case_id) == []
    path = clerk.save_as(tmp_path / "notice.pdf", "Try again")
    for expected in (
        "no later than June 17, 2027",
        "$500 to $1,000 for each violation",
        "Call me. {{ site }}",
    ):
        assert expected in text_of(path.read_bytes())
    assert blobs.read(desk, sent.of_case(desk, case_id)[0].sha256) == path.read_bytes()
    letter, service, *_ = clerk.lines("What has happened")
    assert letter == "Jun 10 · Sent: Notice of violation · Hand delivered, to Olive Owner."
    assert "Hand delivered." in service

    clerk.click_line("What has happened", "must comply by")
    clerk.press("Correct…")
    clerk.fill({"Comply by": "6/18"})
    assert "This affects a letter that was already sent" in clerk.text()
    clerk.submit({"Why": "Misheard"})
    clerk.tab("Documents")
    assert "corrected since" in clerk.lines("Letters sent")[0]


def test_the_offices_own_letterhead_and_wording_are_printed(clerk, desk, printer, tmp_path):
    case_id = issue(desk)
    QImage(40, 30, QImage.Format.Format_RGB32).save(str(tmp_path / "seal.png"))
    clerk.open_office(desk)
    clerk.press("Settings")
    clerk.tab("Letters")
    clerk.press("Change…")
    clerk.will_choose_file(tmp_path / "seal.png")
    clerk.press("Add a seal or logo…")
    clerk.submit({"Address": "1 Hall St"})
    for name, position in (("Ivy Spect", "Building Inspector"), ("Pat Clerk", "Clerk")):
        clerk.press("Add…")
        clerk.submit({"Name": name, "Position": position})
    assert "Signed by Ivy Spect" in next(
        x for x in clerk.lines("Standard wording") if "Site pl" in x
    )
    clerk.click_line("Standard wording", "Site placard")
    clerk.press("Edit…")
    clerk.fill({"Standard wording": "Good until {{ expires_on }}."})
    clerk.press("Save")
    assert "no merge field “expires_on”. Did you mean “expires”?" in clerk.text()
    clerk.fill({"Standard wording": ""})
    clerk.front.panel.fields.opened.emit("{{ expires }}")
    assert clerk.field("Standard wording").toPlainText() == "{{ expires }}"
    clerk.submit({"Standard wording": "Good until {{expires}}.", "Signed by": "Pat Clerk"})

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


def test_the_form_names_what_a_notice_lacks_and_leads_to_it(clerk, desk, tmp_path):
    set_figures(desk, days_to_appeal=30)
    case_id = issue(desk)
    record(desk, case_id, ev.NoticeOfViolation(on=d("6/10"), comply_by=d("6/20")), because="Test")
    clerk.open_office(desk, case_id)
    clerk.tab("Documents")
    clerk.press("Write a letter", "Notice of violation")
    before = dump(desk)
    clerk.press("Print and send…")
    clerk.sees("It cannot be sent until", "There is no mailing address for Ann Able.")
    clerk.save_as(tmp_path / "draft.pdf", "Draft", "Save a draft as PDF…")
    assert "NOT SENT" in text_of((tmp_path / "draft.pdf").read_bytes())
    assert dump(desk) == before

    clerk.press("Record the violation…")
    clerk.submit({"Provision": "Controls not maintained", "Evidence": "The fence is down."})
    clerk.press("Correct the entry…")
    clerk.submit({"What must be done": "Repair it.", "Why": "Left out"})
    clerk.press("Add a recipient or a copy")
    clerk.fill(
        {"Mailing address": "PO Box 1", "To 2": "First Bank", "Mailing address 2": "PO Box 2"}
    )
    assert "Send it anyway" not in clerk.text()
    ours, copy = pages_of(clerk.send_as_pdf(tmp_path / "notice.pdf"))
    assert [x for x in ("PO Box 1", "The fence is down.", "Repair it.") if x not in ours] == []
    assert "First Bank PO Box 2" in copy
    clerk.tab("Overview")
    assert (
        sum(
            "Notice of violation" in x and "First Bank" in x
            for x in clerk.lines("What has happened")
        )
        == 1
    )


def test_the_outbox_mails_a_batch_and_holds_back_what_lacks_an_address(clerk, desk, tmp_path):
    for name, address in (("Ann Able", "PO Box 1"), ("Bo Builder", "PO Box 2"), ("Cy Clay", "")):
        apply(desk, "6/7", parties={"applicant": Party(name, address=address)})
    clerk.open_office(desk)
    clerk.press("Outbox")
    clerk.sees("Need attention first", "There is no mailing address for Cy Clay.")
    clerk.press("Mail a batch…")
    first, second = pages_of(clerk.send_as_pdf(tmp_path / "batch.pdf"))
    assert ("Dear Bo Builder" in first, "Dear Ann Able" in second) == (True, True)
    assert "Ready to mail" not in clerk.text()
    clerk.press("Not needed…")
    clerk.submit({"Reason": "Told at the counter"})
    assert clerk.lines("Letters to send") == []


def test_a_blank_letter_needs_a_subject_and_words(clerk, desk, tmp_path):
    clerk.open_office(desk, issue(desk))
    clerk.tab("Documents")
    clerk.press("Write a letter", "Blank letter")
    clerk.sees("Write the letter first.", "Enter the subject.")
    clerk.fill({"Subject": "Your <b>gate</b>", "Wording": "Please shut it.", "Delivery": "Hand"})
    assert "Your <b>gate</b>" in text_of(clerk.send_as_pdf(tmp_path / "blank.pdf"))


def test_an_open_letter_follows_a_setting_that_is_supplied_from_it(clerk, desk):
    case_id = unpermitted(desk, "6/1")
    clerk.open_office(desk, case_id)
    clerk.press("Issue a notice of violation")
    clerk.submit(
        {"Comply by": "6/17", "What must be done": "Fence it.", "Served": "Hand delivered"}
    )
    clerk.press("Notice of violation…")
    clerk.press("Set the days to appeal…")
    clerk.fill({"Days to appeal": "20"})
    clerk.press("Save")
    clerk.press("Save and change these deadlines")
    assert "has not set the days to appeal" not in clerk.text()
    assert "The last day to do so is June 30, 2027" in clerk.field("Wording").toPlainText()


def test_an_approval_entered_late_marks_the_permit_that_was_sent_as_deemed(clerk, desk):
    case_id = apply(desk, "3/1")
    record(desk, case_id, ev.PermitIssued(on=d("4/20")))
    send(desk, case_id, "permit")
    clerk.open_office(desk, case_id)
    clerk.record_step(ev.Approved.action)
    clerk.fill({ev.Approved.date_label: "3/25"})
    clerk.sees("This affects a letter that was already sent: Erosion control permit")
    clerk.submit()
    [letter] = sent.of_case(desk, case_id)
    assert "October 17, 2027" in " ".join(
        outdated.differences(desk, cases.get(desk, case_id), letter)
    )


@pytest.mark.parametrize(("issued", "is_named"), [("3/12", True), ("5/12", False)])
def test_ending_a_case_names_the_old_letters_that_leave_the_outbox(clerk, desk, issued, is_named):
    case_id, on = apply(desk, issued), d(issued)
    record(desk, case_id, ev.Approved(on=on), ev.PermitIssued(on=on))
    record(desk, case_id, ev.FinalStabilization(on=on, cover_percent=D(90)))
    clerk.open_office(desk, case_id)
    clerk.record_step(ev.Closed.action)
    assert ("Never sent, and no longer in the Outbox after this" in clerk.text()) is is_named


def test_voiding_an_extension_offers_to_withdraw_its_letter(clerk, desk, tmp_path):
    case_id = issue(desk)  # It expires on November 10.
    record(desk, case_id, ev.PermitExtended(on=d("6/1"), days=30))
    send(desk, case_id, "extension")
    clerk.open_office(desk, case_id)
    clerk.click_line("What has happened", "30 days")
    clerk.press("Void…")
    clerk.submit({"Why": "Wrong case"})
    clerk.press("Withdrawal of a letter to Ann Able…")
    clerk.fill({"Output": "Save it as a PDF"})
    text = text_of(clerk.save_as(tmp_path / "withdrawal.pdf", "Save and send…").read_bytes())
    assert "you may not rely on it: • Extension of the permit, dated June 10, 2027." in text
    assert "valid through November 10, 2027" in text
