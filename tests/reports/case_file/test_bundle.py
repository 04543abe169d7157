"""The case file that is gathered for the attorney or a records request."""

import re
from zipfile import ZipFile

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, documents, records_requests, timeline
from erosiondesk.office.money import adjustments
from erosiondesk.problems import Refused
from erosiondesk.reports.case_file import bundle, response
from erosiondesk.reports.case_file.withholding import Choices
from tests.letters import assert_in_order, pages_of, send, text_of
from tests.money import adopt, pay, take
from tests.offices import apply, d, record, unpermitted

SECRETS = ("Nettie", "Nosey", "Nozey", "555-0123", "settle cheaply")


@pytest.fixture
def case(desk, tmp_path):
    case_id = unpermitted(desk, "6/1")
    record(
        desk,
        case_id,
        ev.Complaint(on=d("6/1"), about="Mud", complainant="Nettie Nozey", contact="cell 555-0123"),
    )
    case = cases.get(desk, case_id)
    timeline.correct(
        desk,
        case,
        case.entries[-1].id,
        replace(case.entries[-1].event, complainant="Nettie Nosey"),
        "Nosey, not Nozey",
    )
    record(
        desk,
        case_id,
        ev.Note(on=d("6/2"), text="Mrs. NOSEY called from 555-0123."),
        ev.Note(on=d("6/2"), text="They may settle cheaply.", confidential=True),
        ev.NoticeOfViolation(
            on=d("6/3"),
            served="mailed",
            comply_by=d("6/20"),
            remedy="Clear the drive of Ms. Nosey.",
        ),
        ev.StopWorkPosted(on=d("6/4"), ground="no_permit", remedy="Fence it."),
    )
    for kind in ("notice_of_violation", "stop_work"):
        send(desk, case_id, kind)
    for name in ("from_nosey.txt", "plan.txt", "other.txt"):
        (tmp_path / name).write_text(name)
        documents.attach(desk, case_id, [tmp_path / name])
    return cases.get(desk, case_id)


def text_of_file(desk, case_id):
    (_, [pdf]), *_ = bundle.gather(desk, cases.get(desk, case_id), Choices()).files
    return text_of(pdf)


def test_the_attorney_gets_a_bundle_with_numbered_exhibits(desk, case, tmp_path):
    folder = tmp_path / "For the attorney"
    files = bundle.gather(desk, case, Choices()).files
    bundle.write(files, folder)
    cover, chronology, *rest = pages_of((folder / "Case file.pdf").read_bytes())
    assert "Case number V-2027-001" in cover
    assert_in_order(chronology, "Chronology", "Violation", "Notice of violation", "Stop-work")
    assert_in_order(
        " ".join(rest),
        "Parties and witnesses",
        "Evidence against Olive Owner",
        "Jun 1 to Jun 10, 2027 10 Presumed $5,000.00 $10,000.00",
        "Total 10 $5,000.00 $10,000.00",
        "Proof of service",
        "Exhibit 1",
        "Exhibits",
        "Full timeline",
        "Not in this file",
        "Custodian's certificate",
        "with its 5 exhibits",
    )
    assert [secret for secret in SECRETS if secret not in " ".join(rest)] == []
    assert len(list(folder.glob("Exhibits/Exhibit 0[1-5] *"))) == 5
    with pytest.raises(Refused, match="never overwritten"):
        bundle.write(files, folder)


def test_the_plan_review_is_in_the_file(desk):
    case_id = apply(desk)
    record(desk, case_id, ev.Disapproved(on=d("5/12"), reasons="No fence is shown."))
    text = text_of_file(desk, case_id).partition("Parties and witnesses Party")[2]
    assert_in_order(
        text, "Plan review Round 1, from May 3, 2027", "due by Jun 1", "No fence is shown."
    )


def test_a_request_for_one_party_covers_its_cases_and_logs_what_is_withheld(desk, case, tmp_path):
    unpermitted(desk, "6/2")
    unpermitted(desk, "6/3", owner="Someone Else")
    asked = records_requests.RecordsRequest(
        requester="The Gazette", received_on=d("6/8"), asked_for="All files", party="Olive Owner"
    )
    request = records_requests.save(desk, asked, None)
    folder = tmp_path / "Response"
    with pytest.raises(Refused, match="Give the reasons"):
        response.answer(desk, request, Choices(False), "", folder)
    response.answer(desk, request, Choices(False), "Informants need privacy.", folder)
    assert sorted(each.name for each in folder.iterdir()) == [
        "01 V-2027-001",
        "02 V-2027-002",
        "Response.pdf",
    ]
    assert_in_order(
        text_of((folder / "Response.pdf").read_bytes()),
        "The Gazette",
        "On June 8, 2027",
        "We have withheld",
        "Informants need privacy.",
        "subject to review",
    )
    [logged] = records_requests.log(desk)
    assert (logged.answered_on, logged.reasons) == (desk.today, "Informants need privacy.")
    assert "V-2027-001: The name and contact details of the complainant" in logged.withheld


def test_what_is_withheld_is_in_no_file_and_is_listed(desk, case, tmp_path):
    last = documents.of_case(desk, case.id)[-1].id
    path = tmp_path / "request.zip"
    bundle.write(bundle.gather(desk, case, Choices(False, False, [last])).files, path)
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert list(files) == [
        "Case file.pdf",
        "Exhibits/Exhibit 01 2027-06-10 Stop-work placard.pdf",
        "Exhibits/Exhibit 02 plan.txt",
    ]
    text = " ".join(text_of(data) for name, data in files.items() if name.endswith(".pdf"))
    assert [secret for secret in SECRETS if secret.lower() in text.lower()] == []
    for expected in (
        "the complainant of Jun 1",
        "A confidential note of Jun 2",
        "A letter that names a complainant",
    ):
        assert expected in text
    assert text.count("An attachment that was added") == 2


def test_two_receipts_of_one_day_stay_apart(desk):
    adopt(desk)
    case_id = take(desk)
    pay(desk, case_id, 450, check="7")
    case = cases.get(desk, case_id)
    adjustments.reverse(desk, case, case.ledger[-1].order, on=d("5/5"), reason="Wrong check")
    pay(desk, case_id, 450, check="8")
    text = text_of_file(desk, case_id)
    assert "$900.00" not in text
    ledger = text[text.rindex("Ledger") : text.rindex("Full timeline")]
    assert re.findall(r"R-2027-\d+|check \d", ledger) == [
        *("R-2027-0001", "check 7") * 2,
        *("R-2027-0002", "check 8"),
    ]
