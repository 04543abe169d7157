"""Filling in the forms with two PDF libraries, and reading them back through the command line."""

import json
from datetime import time
from decimal import Decimal
from io import BytesIO

import pytest
from pypdf import PdfReader

from erosiondesk.cli.main import main
from erosiondesk.fillable import entries, reading
from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.cases import cases
from erosiondesk.office.documents import documents
from erosiondesk.office.inbox.filing import Arrival
from erosiondesk.pages import text
from erosiondesk.reports import fillable_forms
from erosiondesk.reports.letters import printing
from erosiondesk.reports.output import printout
from tests.drawings import locked_pdf, pdf, saved
from tests.letters import draft, text_of
from tests.messages import eml, filled_by_pdfium, filled_by_pypdf
from tests.money import adopt
from tests.offices import d, dump, issue, record, summary_of
from tests.paths import FORMATS

ANSWERS = {
    "applicant": "Zoë O'Neil & Sons",
    "phone": "555-0100",
    "email": "zoe@example.com",
    "address": "12 Elm St",
    "parcel": "012-345, 012-346",
    "area": "1.5 acres",
    "agricultural": True,
    "checklist_0": True,
    "signed_by": "Zoë O'Neil",
}
both_viewers = pytest.mark.parametrize("fill", [filled_by_pypdf, filled_by_pdfium])


def blank_application(desk):
    return printout.pdf(desk.settings, fillable_forms.application(desk.settings, desk.today))


def form_in(desk, path):
    [form] = reading.forms_in(desk, Arrival(path))
    return form


@pytest.fixture
def run(desk, capsys, monkeypatch):
    """Run a command on `desk`, on its day. Returns the exit code, the output and the errors."""
    monkeypatch.setattr("erosiondesk.office.opening.open_office.__defaults__", (desk.clock, print))

    def run(*arguments):
        code = main([*map(str, arguments), "--db", str(desk.location)])
        return code, *capsys.readouterr()

    return run


@both_viewers
def test_an_application_comes_in_once_as_received(desk, run, tmp_path, fill):
    adopt(desk)
    assert run("form", "application", "--out", tmp_path / "blank.pdf")[0] == 0
    path = saved(tmp_path / "filled.pdf", fill((tmp_path / "blank.pdf").read_bytes(), ANSWERS))
    before = dump(desk)
    assert json.loads(run("import", "forms", path, "--dry-run", "--json")[1])["added"] == 1
    assert dump(desk) == before
    assert [json.loads(run("import", "forms", path, "--json")[1])["added"] for _ in "12"] == [1, 0]
    case = cases.get(desk, 1)
    applicant = case.parties["applicant"]
    assert (applicant.name, applicant.phone, applicant.email) == tuple(ANSWERS.values())[:3]
    assert (case.details.address, case.details.parcels) == ("12 Elm St", ("012-345", "012-346"))
    assert (case.site.disturbed_sq_ft, case.site.agricultural) == (Decimal(65_340), True)
    assert summary_of(desk, 1).status is Status.INCOMPLETE
    assert [each.name for each in documents.of_case(desk, 1)] == ["filled.pdf"]


def test_an_emailed_application_has_the_emails_date_and_keeps_what_was_unread(desk, run, tmp_path):
    form = filled_by_pypdf(blank_application(desk), ANSWERS | {"area": "about 2", "months": "n/a"})
    code, out, errors = run(
        "import", "forms", eml(tmp_path / "a.eml", files={"a.pdf": form}), "--json"
    )
    assert (code, json.loads(out)["unread"]) == (0, ["area"])
    assert "Area disturbed: “about 2” is not an area" in errors
    case = cases.get(desk, 1)
    assert (summary_of(desk, 1).applied, case.site.disturbed_sq_ft) == (d("6/7"), None)
    assert "about 2" in case.events[-1].text


def test_the_application_has_the_offices_own_questions_fees_and_checklist(desk, grantsburg):
    adopt(desk)
    ours, theirs = map(blank_application, (desk, grantsburg))
    fields = [PdfReader(BytesIO(each)).get_fields() for each in (ours, theirs)]
    assert ["pipe_ft" in each for each in fields] == [False, True]
    assert not any("village_finding" in each for each in fields)
    assert desk.settings.fee_schedules[0].lines[0].formula in text_of(ours)
    assert "Ask the village hall what the fee is." in text_of(theirs)
    assert "Depth to groundwater. (§ 250-10A(3)(h))" in text_of(ours)


def test_what_is_not_a_filled_in_form_says_what_it_is(desk, run, tmp_path):
    blank = blank_application(desk)
    for data, reason in (
        (blank, "is a form with nothing filled in"),
        (filled_by_pdfium(blank, ANSWERS, flatten=True), "has no fields"),
        (pdf(""), "has no fields"),
        (locked_pdf(), "is locked with a password"),
        (blank[:5000], "is damaged"),
    ):
        code, _, errors = run("import", "forms", saved(tmp_path / "form.pdf", data))
        assert (code, f"form.pdf {reason}" in errors) == (1, True), errors
    assert cases.all_numbers(desk) == {}


@both_viewers
def test_the_permittees_form_can_be_added_to_and_sent_again(desk, run, tmp_path, fill):
    case_id = issue(desk)
    blank = printing.pdf_of(draft(desk, case_id, "permittee_form"))
    first = {
        "started_on": "5/20/27",
        "bmp_0": "Silt fence",
        "installed_0": "May 19",
        "on_0": "5/27",
    }
    second = first | {"on_1": "6/3/2027", "at_1": "2:30 pm", "inspector_1": "Bo"}
    for values, date in ((first, "28 May 2027 09:00 -0500"), (second, "4 Jun 2027 09:00 -0500")):
        mail = eml(tmp_path / "log.eml", date=date, files={"log.pdf": fill(blank, values)})
        assert run("import", "forms", mail)[0] == 0
    recorded = [
        (type(e), e.on) for e in cases.get(desk, case_id).events if isinstance(e, ev.SiteWork)
    ]
    assert recorded == [
        (ev.BmpInstalled, d("5/19")),
        (ev.WorkStarted, d("5/20")),
        (ev.SelfInspection, d("5/27")),
        (ev.StartNoticeReceived, d("5/28")),
        (ev.BmpNoticeReceived, d("5/28")),
        (ev.SelfInspection, d("6/3")),
    ]


@both_viewers
def test_a_field_sheet(desk, run, tmp_path, fill):
    case_id = issue(desk)
    run("form", "field-sheet", "--case", "ec-2027-001", "--out", tmp_path / "sheet.pdf")
    blank = (tmp_path / "sheet.pdf").read_bytes()
    values = {
        "on": "6/9/27",
        "at": "9 am",
        "inspector": "Ida",
        "visit--rain": True,
        "site_seen--all": True,
    }
    values |= {"result_0--deficient": True, "note_0": "Down", "message": "Fix it.\nSoon."}
    unclear = saved(tmp_path / "a.pdf", fill(blank, values | {"result_0--good": True}))
    code, _, errors = run("import", "forms", unclear)
    assert (code, "Found, line 1: “In order” and “Needs repair” are checked." in errors) == (
        1,
        True,
    )
    assert run("import", "forms", saved(tmp_path / "b.pdf", fill(blank, values)))[0] == 0
    visit = cases.get(desk, case_id).events[-1]
    assert (visit.on, visit.at, visit.visit, visit.site_seen) == (d("6/9"), time(9), "rain", "all")
    assert (visit.findings, visit.message) == (
        (ev.Finding("Silt fence", "deficient", "Down"),),
        "Fix it. Soon.",
    )


@pytest.mark.parametrize(
    "path", sorted((FORMATS / "forms").glob("*.pdf")), ids=lambda path: path.name
)
def test_a_form_of_an_earlier_version_still_reads(grantsburg, path):
    """Every text field and check box of each was filled in, apart from rival choices."""
    form = form_in(grantsburg, path)
    assert (form.unread, form.warnings, len(form.answers) > 10) == ({}, [], True)


def test_attach_takes_emails_and_adds_nothing_twice(desk, run, tmp_path):
    issue(desk)
    mail = eml(tmp_path / "a.eml", files={"plan.pdf": pdf("")})
    outputs = [run("attach", mail, "--case", "EC-2027-001")[1] for _ in "12"]
    assert outputs == [
        f"{n} documents and {m} added to EC-2027-001.\n"
        for n, m in ((2, "1 e-mail"), (0, "0 e-mails"))
    ]
    assert run("attach", mail, "--case", "EC-9")[::2] == (1, "No case has the number EC-9.\n")


def test_search_gets_what_was_typed_and_not_the_forms_own_data(desk):
    found = text.text_of(filled_by_pypdf(blank_application(desk), ANSWERS))
    assert "zoe@example.com" in found
    assert '"form"' not in found


def test_an_old_form_that_is_sent_again_adds_nothing(desk):
    case_id = issue(desk)
    answers = {"bmp_0": "Silt fence", "installed_0": d("5/17")}
    answers |= {"on_0": d("5/20"), "inspector_0": "Al", "on_1": d("5/20"), "inspector_1": "Bea"}
    events = entries.permittee_events(answers, cases.get(desk, case_id), d("5/21"))
    assert [e.inspector for e in events if isinstance(e, ev.SelfInspection)] == ["Al", "Bea"]
    record(
        desk, case_id, *events, ev.BmpInstalled(on=d("6/1"), practice="Silt fence"), because="So"
    )
    case = cases.get(desk, case_id)
    assert entries.permittee_events(answers, case, d("6/3")) == []
    assert list(entries.permittee_differences(answers, case)) == []
