"""The case file that is gathered for the attorney or a records request."""

import re
from zipfile import ZipFile

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, documents, timeline
from erosiondesk.office.money import adjustments
from erosiondesk.problems import Refused
from erosiondesk.reports import case_record
from erosiondesk.reports.case_record import Choices
from tests.letters import send, text_of
from tests.money import adopt, pay, take
from tests.offices import d, record, unpermitted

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
        ev.NoticeOfViolation(on=d("6/3"), served="mailed", remedy="Clear the drive of Ms. Nosey."),
        ev.StopWorkPosted(on=d("6/4")),
    )
    for kind in ("notice_of_violation", "stop_work"):
        send(desk, case_id, kind)
    for name in ("from_nosey.txt", "plan.txt", "other.txt"):
        (tmp_path / name).write_text(name)
        documents.attach(desk, case_id, [tmp_path / name])
    return cases.get(desk, case_id)


def test_the_attorney_gets_everything_indexed(desk, case, tmp_path):
    folder = tmp_path / "For the attorney"
    case_record.write(desk, case, Choices(), folder)
    text = text_of((folder / "Case file.pdf").read_bytes())
    for expected in (
        *SECRETS,
        "Contents",
        "Deadlines and how they were calculated",
        "Total $5,000.00 $10,000.00",
        "Nothing is withheld",
    ):
        assert expected in text
    assert len(list(folder.glob("Letters/*.pdf"))) == 2
    assert len(list(folder.glob("Attachments/*"))) == 3
    with pytest.raises(Refused, match="never overwritten"):
        case_record.write(desk, case, Choices(), folder)


def test_what_is_withheld_is_in_no_file_and_is_listed(desk, case, tmp_path):
    last = documents.of_case(desk, case.id)[-1].id
    path = tmp_path / "request.zip"
    case_record.write(desk, case, Choices(False, False, [last]), path)
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert list(files) == [
        "Case file.pdf",
        "Letters/02 2027-06-10 Stop-work placard.pdf",
        "Attachments/02 plan.txt",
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
    [(_, [pdf])] = case_record.files_of(desk, cases.get(desk, case_id), Choices())
    text = text_of(pdf)
    assert "$900.00" not in text
    ledger = text[text.rindex("Ledger") :]
    assert re.findall(r"R-2027-\d+|check \d", ledger) == [
        *("R-2027-0001", "check 7") * 2,
        *("R-2027-0002", "check 8"),
    ]
