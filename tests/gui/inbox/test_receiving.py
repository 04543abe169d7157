"""Dropping e-mails and forms on the window."""

from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.cases import cases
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
    clerk.sees(
        "From: Ann Able <ann@example.com> · Subject: RE: EC-2027-002 · Message: <b>first</b>"
    )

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
    assert (clerk.field("The page").is_drawn, clerk.field("Date 9").text()) == (True, "")
