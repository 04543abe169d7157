"""Dropping e-mails and forms on the window."""

from PySide6.QtWidgets import QListWidget

from erosiondesk.gui.reports.case_file_forms import ResponseForm
from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.cases import cases
from erosiondesk.office.cases.records_requests import RecordsRequest
from erosiondesk.office.documents import documents
from erosiondesk.reports.letters import printing
from tests.drawings import pdf, picture, saved
from tests.fillable.test_round_trip import ANSWERS, blank_application
from tests.letters import draft
from tests.messages import eml, filled_by_pdfium, filled_by_pypdf
from tests.offices import apply, d, due, issue, record, summary_of


def test_an_answer_finds_its_case_and_starts_the_clock_only_when_confirmed(clerk, desk, tmp_path):
    apply(desk, address="5 Ash Ln")
    case_id = apply(desk)
    record(desk, case_id, ev.InformationRequested(on=d("5/10")))
    clerk.open_office(desk)
    for name, button in (("first", "Not this"), ("second", "Record")):
        assert "review_decision" not in due(desk, case_id)
        clerk.drop(
            eml(tmp_path / "a.eml", "RE: EC-2027-002", f"<b>{name}</b>", files={"p.pdf": pdf("")})
        )
        if name == "first":
            assert clerk.lines("Cases") == ["EC-2027-002 · 1 Elm St · By its number"]
            clerk.submit()
        else:  # The case is now in view.
            clerk.sees("The case already has p.pdf.")
            clerk.press("OK")
        clerk.sees("Receive information", "Nothing more is recorded unless you press Record.")
        clerk.press(button)
    assert cases.get(desk, case_id).events[-1].on == d("6/7")
    assert summary_of(desk, case_id).status is Status.UNDER_REVIEW
    clerk.sees("From Ann Able <ann@example.com>. The subject is “RE: EC-2027-002”. <b>first</b>")

    clerk.drop(tmp_path / "a.eml")
    clerk.sees("The case already has the message in a.eml.")
    clerk.press("OK")
    clerk.tab("Documents")
    clerk.press("View")
    assert clerk.field("Message").toPlainText().endswith("<b>first</b>")


def test_a_message_that_names_another_case_or_none_is_asked_about(clerk, desk, tmp_path):
    here, there = apply(desk), apply(desk, address="5 Ash Ln")
    clerk.open_office(desk, here)
    clerk.drop(eml(tmp_path / "a.eml", "EC-2027-002"), saved(tmp_path / "b.txt", b"x"))
    clerk.press("File it")
    clerk.sees("Choose the case.", "You dropped it here")
    clerk.fill({"Find another case": "ash"})
    clerk.click_line("Cases", "5 Ash Ln")
    clerk.submit()
    assert [[x.name for x in documents.of_case(desk, n)] for n in (here, there)] == [
        ["b.txt"],
        ["a.eml"],
    ]


def test_a_damaged_message_is_refused_by_name(clerk, desk, tmp_path):
    clerk.open_office(desk)
    clerk.drop(saved(tmp_path / "broken.msg", b"junk"))
    clerk.sees("broken.msg is damaged")


def test_an_application_goes_from_its_email_to_a_case_with_nothing_retyped(clerk, desk, tmp_path):
    files = {"form.pdf": filled_by_pdfium(blank_application(desk), ANSWERS), "plan.pdf": pdf("")}
    clerk.open_office(desk)
    clerk.drop(eml(tmp_path / "a.eml", files=files))
    clerk.sees("Filled in from form.pdf.")
    assert (cases.all_numbers(desk), clerk.field("Farming or gardening").isChecked()) == ({}, True)
    clerk.submit()
    case = clerk.window.current.case
    assert (case.parties["applicant"].phone, case.site.disturbed_sq_ft) == ("555-0100", 65_340)
    assert (summary_of(desk, case.id).applied, len(documents.of_case(desk, case.id))) == (
        d("6/7"),
        3,
    )
    clerk.press("Today")
    clerk.drop(tmp_path / "a.eml")
    clerk.sees("The case already has the message")
    assert len(cases.all_numbers(desk)) == 1


def test_what_could_not_be_read_is_marked_and_stops_the_save(clerk, desk, tmp_path):
    form = filled_by_pypdf(blank_application(desk), ANSWERS | {"area": "2"})
    clerk.open_office(desk)
    clerk.drop(saved(tmp_path / "form.pdf", form), saved(tmp_path / "plan.pdf", pdf("")))
    assert clerk.field("The page").is_drawn
    clerk.press("Take the application")
    clerk.sees("Is that 2 acres or sq ft?")
    clerk.submit({"Area disturbed": "2 acres"})
    assert [each.name for each in documents.of_case(desk, 1)] == ["form.pdf", "plan.pdf"]


def test_a_flattened_or_scanned_application_is_shown_beside_the_form(clerk, desk, tmp_path):
    flat = filled_by_pdfium(blank_application(desk), ANSWERS, flatten=True)
    clerk.open_office(desk)
    for name, data in (("flat.pdf", flat), ("scan.png", picture("PNG"))):
        clerk.press("Today")
        clerk.drop(saved(tmp_path / name, data))
        if name == "scan.png":
            clerk.press("It is a new application…")
        clerk.sees(f"{name} has no fields")
        assert clerk.field("The page").is_drawn
        clerk.submit({"Site address": f"1 {name} St"})
        assert [x.name for x in documents.of_case(desk, clerk.window.current.case.id)] == [name]


def test_the_permittees_form_and_the_field_sheet_go_to_their_own_case(clerk, desk, tmp_path):
    other, case_id = apply(desk), issue(desk)
    log, sheet = (
        printing.pdf_of(draft(desk, case_id, kind)) for kind in ("permittee_form", "field_sheet")
    )
    clerk.open_office(desk, other)
    clerk.drop(
        saved(
            tmp_path / "log.pdf", filled_by_pypdf(log, {"started_on": "5/20/27", "on_0": "Tuesday"})
        )
    )
    clerk.sees("Date, line 1: “Tuesday” is not a date.")
    clerk.fill({"Date 1": "5/25"})
    clerk.sees(
        "Work started · Thu, May 20, 2027", "Start-of-work notice received · Thu, Jun 10, 2027"
    )
    clerk.submit()
    values = {
        "on": "6/9",
        "inspector": "Ida",
        "visit--routine": True,
        "result_1--good": True,
        "note_2": "Clogged",
    }
    clerk.drop(saved(tmp_path / "sheet.pdf", filled_by_pdfium(sheet, values)))
    clerk.sees("Line 3 of the findings lacks its BMP or its result: Inlet protection · Clogged.")
    clerk.submit()
    *_, logged, _, visit = cases.get(desk, case_id).events
    assert (logged.on, visit.on, visit.findings) == (
        d("5/25"),
        d("6/9"),
        (ev.Finding("Tracking pad", "good"),),
    )

    clerk.tab("Documents")
    clerk.press("More", "Type it in as", "The permittee's notices and log…")
    clerk.sees("Filled in from log.pdf.")


def test_each_application_in_one_email_gets_its_own_case(clerk, desk, tmp_path):
    blank = blank_application(desk)
    fillers = {"owner": "Same as applicant", "contractor": "TBD", "email": "cy at example"}
    files = {
        f"lot{n}.pdf": filled_by_pypdf(blank, {"applicant": "Cy", "address": f"{n} Pine Ct"} | more)
        for n, more in ((1, fillers), (2, {}))
    }
    clerk.open_office(desk)
    clerk.drop(eml(tmp_path / "a.eml", files=files))
    clerk.sees("The form is not signed.", "“cy at example” is not an e-mail address.")
    clerk.submit()
    clerk.sees("Filled in from lot2.pdf.")
    clerk.submit()
    assert [[x.name for x in documents.of_case(desk, n)] for n in (1, 2)] == [
        ["a.eml", "lot1.pdf"],
        ["a.eml", "lot2.pdf"],
    ]
    named = {role: party.name for role, party in cases.get(desk, 1).parties.items()}
    assert named == {"applicant": "Cy", "owner": "Cy"}


def test_a_corrected_application_offers_its_differences(clerk, desk, tmp_path):
    case_id = apply(desk)
    before = cases.get(desk, case_id).details
    form = filled_by_pypdf(blank_application(desk), {"address": "1 Elm St", "area": "152,000"})
    clerk.open_office(desk, case_id)
    clerk.drop(saved(tmp_path / "form.pdf", form))
    clerk.press("It is for a case on file…")
    clerk.sees("Area disturbed: 152,000 sq ft")
    clerk.submit({"The earlier value": "Was a mistake"})
    case = cases.get(desk, case_id)
    assert (case.site.disturbed_sq_ft, case.parties) == (152_000, before.parties)


def test_a_log_that_contradicts_the_case_says_so_and_doubles_nothing(clerk, desk, tmp_path):
    case_id = issue(desk)
    blank = printing.pdf_of(draft(desk, case_id, "permittee_form"))
    clerk.open_office(desk, case_id)
    first = filled_by_pypdf(blank, {"started_on": "6/1", "on_0": "6/4", "repairs_0": "none"})
    clerk.drop(eml(tmp_path / "a.eml", files={"log.pdf": first}))
    clerk.sees("Filled in from log.pdf.")
    clerk.front.discard()
    clerk.tab("Documents")
    clerk.find(QListWidget, lambda each: each.count() == 2).setCurrentRow(1)
    clerk.press("More", "Type it in as", "The permittee's notices and log…")
    clerk.sees("Start-of-work notice received · Mon, Jun 7, 2027")
    clerk.submit()
    before = cases.get(desk, case_id).events
    second = filled_by_pypdf(blank, {"started_on": "6/2", "on_0": "6/4", "repairs_0": "Fence"})
    clerk.drop(saved(tmp_path / "again.pdf", second))
    clerk.sees("started on Wed, Jun 2, 2027, but the case has Tue, Jun 1", "not with the same repa")
    clerk.submit()
    assert cases.get(desk, case_id).events == before


def test_an_emailed_complaint_opens_a_case_and_marks_its_sender_private(clerk, desk, tmp_path):
    clerk.open_office(desk)
    nora = "Nora Neighbor <nora@example.net>"
    clerk.drop(eml(tmp_path / "a.eml", "A bulldozer", "It is digging.", nora))
    clerk.press("It is a new complaint…")
    clerk.submit({"Site address": "99 Nowhere Ln"})
    clerk.drop(eml(tmp_path / "b.eml", "Mud", "I want to complain.", "Ned <ned@example.net>"))
    clerk.press("Record")
    complaints = [e for e in cases.get(desk, 1).events if isinstance(e, ev.Complaint)]
    assert [(e.on, e.complainant, e.contact) for e in complaints] == [
        (d("6/7"), "Nora Neighbor", "nora@example.net"),
        (d("6/7"), "Ned", "ned@example.net"),
    ]
    request = RecordsRequest(received_on=desk.today, asked_for="All", case_ids=(1,))
    ResponseForm(clerk.window, desk, request).start()
    clerk.sees(f"not known as parties, such as Ned <ned@example.net> and {nora}")


def test_automatic_mail_suggests_no_step_and_another_address_is_asked_about(clerk, desk, tmp_path):
    case_id = apply(desk)
    apply(desk, address="2 Oak St")
    record(desk, case_id, ev.InformationRequested(on=d("5/10")))
    clerk.open_office(desk, case_id)
    clerk.drop(eml(tmp_path / "a.eml", "Undeliverable: Request for information"))
    clerk.sees("a.eml says that an e-mail was not delivered.")
    clerk.press("OK")
    clerk.drop(eml(tmp_path / "b.eml", "Automatic reply: Request for information"))
    assert not clerk.dialogs()
    clerk.drop(eml(tmp_path / "c.eml", "Mud at 2 Oak St"))
    clerk.sees("Which case is it for?", "By its address")
