"""Writing, sending and customizing letters."""

from PySide6.QtGui import QImage

from erosiondesk.office.core import blobs
from erosiondesk.office.letters import sent
from tests.letters import text_of
from tests.offices import issue, unpermitted


def test_a_recorded_action_offers_its_letter_which_is_then_frozen(clerk, desk, tmp_path):
    case_id = unpermitted(desk, "6/1")
    clerk.open_office(desk, case_id)
    clerk.press("Issue a notice of violation")
    clerk.submit({"Comply by": "6/17"})
    clerk.press("Notice of violation…")
    clerk.sees("Add the village hall's address and the signer under Settings, Letters.")
    clerk.field("Wording").appendPlainText("\nCall me. {{ site }}")
    clerk.fill({"Delivery": "Hand delivered"})
    clerk.will_choose_file(tmp_path / "gone" / "notice.pdf")
    clerk.press("Save as PDF…")
    assert "There is no folder" in clerk.text()
    assert sent.of_case(desk, case_id) == []
    path = clerk.save_as(tmp_path / "notice.pdf", "Try again")
    for expected in (
        "comply no later than June 17, 2027",
        "$500 to $1,000 for each day",
        "Call me. {{ site }}",
    ):
        assert expected in text_of(path.read_bytes())
    assert blobs.read(desk, sent.of_case(desk, case_id)[0].sha256) == path.read_bytes()
    assert "How: Hand delivered" in clerk.lines("What has happened")[0]

    clerk.click_line("What has happened", "Comply by")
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
