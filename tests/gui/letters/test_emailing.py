"""E-mailing letters and reports through the user's own mail program."""

from email import message_from_bytes, policy
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from msgspec.structs import replace
from PySide6.QtGui import QDesktopServices

from erosiondesk.law import events as ev
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.cases import cases
from erosiondesk.office.config import configure
from erosiondesk.office.core import blobs
from erosiondesk.office.core.records import Party
from erosiondesk.office.core.settings import EmailSettings
from erosiondesk.office.letters import outbox, sent
from erosiondesk.pages.fields import values_in
from tests.offices import d, issue, record, set_figures, unpermitted

ANN = {"applicant": Party("Ann Able", email="Ann <ann@example.com>")}


@pytest.fixture
def drafts(monkeypatch):
    """Each draft that was opened: a message, or else a mailto link."""
    opened = []

    def open_url(url):
        is_file = url.isLocalFile()
        data = Path(url.toLocalFile()).read_bytes() if is_file else bytes(url.toEncoded().data())
        opened.append(message_from_bytes(data, policy=policy.default) if is_file else data.decode())
        return True

    monkeypatch.setattr(QDesktopServices, "openUrl", open_url)
    return opened


def use(desk, way, board=""):
    configure.save(desk, replace(desk.settings, email=EmailSettings(way, board)))


def test_a_permit_goes_with_its_form_and_is_recorded_only_once_it_went(clerk, desk, drafts):
    case_id = issue(desk, parties=ANN)
    clerk.open_office(desk, case_id)
    clerk.tab("Documents")
    clerk.press("Write a letter", "Erosion control permit")
    clerk.press("Email it")
    clerk.submit({"We send e-mail with": "A mail program"})
    clerk.press("Not sent")
    assert (sent.of_case(desk, case_id), clerk.field("Delivery").currentText()) == ([], "Mailed")

    clerk.press("Email it")
    clerk.press("It was sent")
    mail = drafts[-1]
    assert (mail["To"], mail["X-Unsent"]) == ("ann@example.com", "1")
    assert mail["Subject"] == "Erosion control permit: EC-2027-001 · 1 Elm St"
    permit, form = (each.get_content() for each in mail.iter_attachments())
    [letter] = sent.of_case(desk, case_id)
    assert (letter.served, blobs.read(desk, letter.sha256)) == ("emailed", permit)
    assert ("started_on" in values_in(form), clerk.dialogs()) == (True, [])


def test_an_emailed_notice_is_not_served_and_stays_in_the_outbox(clerk, desk, drafts):
    use(desk, "webmail")
    set_figures(desk, days_to_appeal=30)
    case_id = unpermitted(desk, "6/1")
    notice = ev.NoticeOfViolation(on=d("6/9"), served="", comply_by=d("6/30"), remedy="Stop.")
    record(desk, case_id, notice)
    clerk.open_office(desk)
    clerk.press("Outbox")
    clerk.press("Open…")
    clerk.press("Email it")
    clerk.sees("E-mail alone may not be service.")
    assert drafts == []
    clerk.fill({"Send it anyway": True})
    clerk.press("Email it")
    clerk.sees("No e-mail address is on file for Olive Owner.")
    files = clerk.field("Files to attach")
    [dragged] = files.mimeData([files.item(0)]).urls()
    assert Path(dragged.toLocalFile()).read_bytes().startswith(b"%PDF")
    assert parse_qs(urlsplit(drafts[0]).query)["subject"][0].startswith(
        "Notice of violation: V-2027-001"
    )
    clerk.press("It was sent")
    assert not Path(dragged.toLocalFile()).exists()
    assert not any(isinstance(e, ev.NoticeServed) for e in cases.get(desk, case_id).events)
    assert [each.kind.id for each in outbox.waiting(desk)] == ["notice_of_violation"]


def test_the_boards_report_goes_to_the_board(clerk, desk, drafts):
    use(desk, "program", "a@example.org; b@example.org")
    clerk.open_office(desk)
    clerk.press("Reports")
    clerk.window.current.pdf_button.click()
    clerk.wait()
    clerk.press("Email it")
    clerk.press("It was sent")
    assert drafts[0]["To"] == "a@example.org, b@example.org"
    assert audit_trail.history(desk, None)[0].action == "E-mail a document"


def test_with_no_mail_program_the_pdf_is_still_offered(clerk, desk, monkeypatch):
    use(desk, "program")
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: False)
    clerk.open_office(desk)
    clerk.choose("File", "Blank application form…")
    clerk.press("Email it")
    clerk.sees("No mail program opened the draft.")
    assert clerk.field("Files to attach").count() == 1
