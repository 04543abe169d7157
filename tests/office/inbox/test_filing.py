"""Filing messages, finding their cases, and searching them."""

from datetime import time

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.backups import verifying
from erosiondesk.office.cases import cases, search, timeline
from erosiondesk.office.core.records import Party
from erosiondesk.office.documents import documents
from erosiondesk.office.inbox import filing, suggesting
from erosiondesk.problems import Refused
from erosiondesk.reports.case_file import bundle
from erosiondesk.reports.case_file.withholding import Choices
from tests.drawings import pdf, saved, words
from tests.letters import text_of
from tests.messages import eml
from tests.offices import apply, d, due, dump, issue, record, unpermitted

PLAN = pdf(words("Turbidity barrier at Muskrat Creek", 100, 100))


def file(desk, case_id, *paths):
    return filing.file(desk, case_id, filing.read(paths))


def test_a_message_is_dated_in_the_village_and_starts_no_clock(desk, tmp_path):
    case_id = apply(desk)
    record(desk, case_id, ev.InformationRequested(on=d("5/10")))
    before = due(desk)
    late_at_night = "Tue, 08 Jun 2027 02:30:00 +0000"
    file(
        desk,
        case_id,
        eml(tmp_path / "a.eml", "Plan", "x " * 20_000, date=late_at_night, files={"p.pdf": PLAN}),
    )
    email = cases.get(desk, case_id).events[-1]
    assert (email.on, email.at, email.sender) == (
        d("6/7"),
        time(21, 30),
        "Ann Able <ann@example.com>",
    )
    assert email.text.endswith("[The rest is in the original.]")
    assert [each.title for each in documents.of_case(desk, case_id)] == ["E-mail: Plan", "p.pdf"]
    assert (due(desk), verifying.find_problems(desk)) == (before, [])


@pytest.mark.parametrize("date", [None, "1 Jan 2030 10:00 +0000"])
def test_a_message_with_no_usable_date_says_so(desk, tmp_path, date):
    filed = file(desk, apply(desk), eml(tmp_path / "a.eml", date=date))
    [(_, email)] = filed.emails
    assert (email.on, "no usable date" in email.remarks, len(filed.notes)) == (d("6/10"), True, 1)


def test_the_same_message_saved_twice_adds_nothing_unless_it_was_voided(desk, tmp_path):
    case_id = apply(desk)
    first, second = (eml(tmp_path / name, files={"p.pdf": PLAN}) for name in ("a.eml", "b.eml"))
    assert first.read_bytes() != second.read_bytes()  # Their boundaries differ.
    assert len(file(desk, case_id, first, second).emails) == 1
    case = cases.get(desk, case_id)
    timeline.void(desk, case, case.entries[-1].id, "A slip")
    assert len(file(desk, case_id, first).emails) == 1
    assert len(documents.of_case(desk, case_id)) == 2


def test_a_message_filed_again_brings_back_its_removed_files(desk, tmp_path):
    case_id = apply(desk)
    message = eml(tmp_path / "a.eml", files={"p.pdf": PLAN})
    file(desk, case_id, message)
    for document in documents.of_case(desk, case_id):
        documents.remove(desk, document, "A slip")
    assert file(desk, case_id, message).emails == []
    assert len(documents.of_case(desk, case_id)) == 2


@pytest.mark.parametrize("subject", ["Fence at N6520 Lake Rd", "Plan for EC-2027-002"])
def test_a_subject_that_names_another_case_outweighs_what_is_quoted(desk, tmp_path, subject):
    in_view = cases.get(desk, apply(desk))
    apply(desk, address="N6520 Lake Rd")
    message = eml(tmp_path / "a.eml", subject=subject, text="> Permit EC-2027-001 is ready")
    assert suggesting.points_elsewhere(suggesting.cases_for(desk, filing.read([message])), in_view)


def test_a_street_address_finds_a_case_that_has_its_town_too(desk, tmp_path):
    case_id = apply(desk, address="77 Ash Ln, Example, WI 53100")
    message = eml(tmp_path / "a.eml", subject="Fence at 77 Ash Lane", text="It is up.")
    assert [x.case.id for x in suggesting.cases_for(desk, filing.read([message]))] == [case_id]


def test_one_damaged_message_files_nothing(desk, tmp_path):
    case_id = apply(desk)
    before = dump(desk)
    with pytest.raises(Refused, match=r"b\.msg is damaged"):
        file(desk, case_id, eml(tmp_path / "a.eml"), saved(tmp_path / "b.msg", b"junk"))
    assert dump(desk) == before


@pytest.mark.parametrize(
    ("subject", "text", "sender", "expected"),
    [
        ("RE: ec 2027-002.", "About 1 Elm St", "x@example.org", [2, 1]),
        ("Fence", "It is up at 12 North Oak Street, thanks", "bo@example.com", [3, 2]),
        ("Fence", "Hi", "Bo <BO@example.com>", [3, 2]),
        ("Fwd: Fence", "From: bo@example.com", "ida@example.org", [3, 2]),
        ("Fence", "21 Elm St, EC-2027-0011", "jimbo@example.com", []),
    ],
)
def test_the_likely_cases(desk, tmp_path, subject, text, sender, expected):
    apply(desk)
    for address in ("5 Ash Ln", "12 N Oak St"):
        apply(desk, address=address, parties={"applicant": Party("Bo", email="bo@example.com")})
    arrivals = filing.read([eml(tmp_path / "a.eml", subject, text, sender)])
    assert [each.case.id for each in suggesting.cases_for(desk, arrivals)] == expected


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("Can we get an extension?", ev.ExtensionRequested),
        ("We started digging today.", ev.StartNoticeReceived),
        ("Thanks!\n> You may ask for an extension.", None),
    ],
)
def test_the_likely_step_under_a_permit(desk, tmp_path, text, step):
    [arrival] = filing.read([eml(tmp_path / "a.eml", text=text)])
    assert suggesting.step_for(desk, cases.get(desk, issue(desk)), arrival.message) is step


def test_search_covers_messages_and_pdfs_after_the_cases_own_words(desk, tmp_path):
    named, other = apply(desk, name="Muskrat Run"), apply(desk, address="2 Ash Ln")
    file(
        desk,
        other,
        eml(tmp_path / "a.eml", text="Call Quentin at q@example.net", files={"p.pdf": PLAN}),
    )

    def found(typed):
        return [(each.case_id, each.why) for each in search.find(desk, typed).best]

    assert found("muskrat") == [
        (named, "Project: Muskrat Run"),
        (other, "In p.pdf: Turbidity barrier at Muskrat Creek"),
    ]
    assert [[n for n, _ in found(typed)] for typed in ("quentin", "q@example.net")] == [[other]] * 2
    documents.remove(desk, documents.of_case(desk, other)[-1], "Wrong case")
    assert found("turbidity") == []


def test_a_records_request_withholds_a_message_as_it_does_a_document(desk, tmp_path):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.Complaint(on=d("6/1"), about="Mud", complainant="Nettie Nosey"))
    file(
        desk,
        case_id,
        eml(
            tmp_path / "a.eml",
            "Mud again",
            "I live in the blue house.",
            "Nettie Nosey <n@example.net>",
        ),
        eml(tmp_path / "b.eml", "Our plan", "Trade secrets attached.", files={"p.pdf": PLAN}),
        eml(tmp_path / "c.eml", "Lunch", "Nothing private."),
    )
    plan = next(each for each in documents.of_case(desk, case_id) if each.name == "p.pdf")
    gathered = bundle.gather(desk, cases.get(desk, case_id), Choices(False, without=[plan.id]))
    (_, [cover]), *exhibits = gathered.files
    assert [name for name, _ in exhibits] == ["Exhibits/Exhibit 01 c.eml"]
    said = [
        text in text_of(cover)
        for text in ("blue house", "n@example.net", "Trade secrets", "Nothing private")
    ]
    assert said == [False, False, False, True]
