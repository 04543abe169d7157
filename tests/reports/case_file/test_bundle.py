"""The case file that is gathered for the attorney or a records request."""

import re
from zipfile import ZipFile

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, records_requests, sites, timeline
from erosiondesk.office.core.records import Party
from erosiondesk.office.documents import documents
from erosiondesk.office.documents.photos import PhotoEntry
from erosiondesk.office.money import adjustments, corrections
from erosiondesk.problems import Refused
from erosiondesk.reports.case_file import bundle, response
from erosiondesk.reports.case_file.withholding import Choices
from erosiondesk.reports.output import printout
from tests.drawings import photo
from tests.letters import assert_in_order, case_file_text, pages_of, printed, send, text_of
from tests.money import adopt, pay, pay_toward_work, take
from tests.offices import apply, d, record, unpermitted, work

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


def test_the_file_shows_corrections_what_was_appealed_and_the_dates_given(desk, case):
    notice = next(each for each in case.entries if isinstance(each.event, ev.NoticeOfViolation))
    timeline.correct(desk, case, notice.id, replace(notice.event, comply_by=d("6/25")), "Misread")
    appeal = ev.AppealFiled(on=d("6/8"), against=notice.event.kind, appellant="Olive Owner")
    record(desk, case.id, appeal)
    assert_in_order(
        case_file_text(desk, case.id),
        "A star marks one that was corrected.",
        "Jun 3, 2027 Notice of violation*",
        "Against: Notice of violation",
        "Deadlines and how they were calculated",
        "Jun 25, 2027",
        "The ordinance does not set this date.",
        "Full timeline",
    )


def test_deadlines_are_listed_by_their_dates_however_early_they_are_warned_of(desk):
    record(
        desk,
        case_id := apply(desk, "5/3"),
        ev.InformationRequested(on=d("5/10")),
        ev.InformationReceived(on=d("5/12")),
        ev.Violation(on=d("6/1"), provision="Tracking"),
        ev.NoticeOfViolation(on=d("6/3"), served="mailed", comply_by=d("6/21")),
        because="A test",
    )
    *_, deadlines = case_file_text(desk, case_id).split("Deadlines and how they were calculated")
    # Silence approves 30 business days from May 12. Counted from May 3, it is warned of on June 15.
    assert_in_order(deadlines, "Jun 21, 2027", "Jun 24, 2027 Deemed approval", "Full timeline")


def test_the_chronology_has_a_returned_check_but_not_a_payment_that_never_came(desk):
    work(desk, case_id := unpermitted(desk, "6/1"), "6/2", 3000)
    pay_toward_work(desk, case_id, 700, "6/3")
    case = cases.get(desk, case_id)
    adjustments.reverse(desk, case, case.ledger[-1].order, on=d("6/3"), reason="Never came")
    check = pay_toward_work(desk, case_id, 1000, "6/4")
    corrections.bounce(desk, cases.get(desk, case_id), check, on=d("6/8"))
    chronology = case_file_text(desk, case_id).partition("Parties and witnesses Party")[0]
    assert_in_order(chronology, "Jun 4, 2027 Payment", "Jun 8, 2027 Check returned · $1,000.00")
    assert "$700.00" not in chronology


def test_the_file_gives_the_number_that_the_first_notices_bore(desk):
    record(desk, case_id := unpermitted(desk, "6/1"), ev.ApplicationReceived(on=d("6/3")))
    assert_in_order(case_file_text(desk, case_id), "EC-2027-001", "Earlier number V-2027-001")


def test_the_plan_review_is_in_the_file(desk):
    case_id = apply(desk)
    record(desk, case_id, ev.Disapproved(on=d("5/12"), reasons="No fence is shown."))
    text = case_file_text(desk, case_id).partition("Parties and witnesses Party")[2]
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
    text = case_file_text(desk, case_id)
    assert "$900.00" not in text
    ledger = text[text.rindex("Ledger") : text.rindex("Full timeline")]
    assert re.findall(r"R-2027-\d+|check \d", ledger) == [
        *("R-2027-0001", "check 7") * 2,
        *("R-2027-0002", "check 8"),
    ]


def released(desk, case_id, choices):
    gathered = bundle.gather(desk, cases.get(desk, case_id), choices)
    pdfs = (b"".join(chunks) for name, chunks in gathered.files if name.endswith(".pdf"))
    return " ".join(map(text_of, pdfs)), " ".join(gathered.withheld)


def test_a_party_who_shares_the_complainants_surname_is_named_however_long_the_details(desk):
    case_id = apply(desk, parties={"owner": Party("Tom Miller")})
    case = cases.get(desk, case_id)
    cases.edit(desk, case, replace(case.details, description="Grading. " * 30))
    complaint = ev.Complaint(on=d("6/1"), about="Mud", complainant="Mary Miller")
    record(desk, case_id, complaint, ev.Note(on=d("6/2"), text="Called Tom Miller"))
    text, _ = released(desk, case_id, Choices(complainants=False))
    assert ("Called Tom Miller" in text, "Mary" in text) == (True, False)


def test_a_phone_number_is_withheld_however_it_is_typed(desk):
    case_id = unpermitted(desk, "6/1")
    typed = "Call (715) 555 0199, 555-0199, 1.715.555.0199 or 7155550199, but not 555-0198."
    complaint = ev.Complaint(on=d("6/1"), about="Mud", contact="715-555-0199")
    record(desk, case_id, complaint, ev.Note(on=d("6/2"), text=typed))
    text, _ = released(desk, case_id, Choices(complainants=False))
    assert "Call [withheld], [withheld], [withheld] or [withheld], but not 555-0198." in text


def test_what_was_written_to_the_attorney_is_withheld_with_the_confidential_notes(desk):
    case_id = unpermitted(desk, "6/1")
    referral = ev.ReferredToAttorney(
        on=d("6/9"), message="Should we settle?", remarks="We may lose"
    )
    record(desk, case_id, referral, because="It is urgent")
    send(desk, case_id, "referral")
    assert "Should we settle?" in released(desk, case_id, Choices())[0]
    text, withheld = released(desk, case_id, Choices(confidential_notes=False))
    assert ("settle" in text, "may lose" in text) == (False, False)
    assert "A memo to the village attorney" in withheld


def test_a_withheld_photo_is_not_printed_among_the_photographs(desk, tmp_path):
    case_id = unpermitted(desk, "6/1")
    visit = ev.VillageInspection(on=d("6/2"), inspector="Ida Spector", concerns=(1,))
    entries = [
        PhotoEntry(photo(tmp_path / f"{x}.jpg", color=x), f"The {x} pile") for x in ("red", "tan")
    ]
    sites.record_inspection(desk, cases.get(desk, case_id), visit, entries)
    first, _ = documents.of_case(desk, case_id)
    text, _ = released(desk, case_id, Choices(without=[first.id]))
    assert_in_order(
        text,
        "Ida Spector Made the village's visits",
        "Witness: Ida Spector",
        "Photo 2: The tan pile",
        "File Exhibit 1",
    )
    assert "red pile" not in text


def test_a_letter_that_is_sent_again_says_that_it_corrects_the_first(desk, case):
    assert "This corrects" not in printed(desk, case.id, "notice_of_violation")
    entry = case.entries[0]
    timeline.correct(desk, case, entry.id, replace(entry.event, on=d("5/30")), "Misread")
    assert "This corrects and replaces our letter of June 10, 2027." in printed(
        desk, case.id, "notice_of_violation"
    )


def test_withholding_a_name_leaves_a_pictures_data_alone():
    picture = printout.Picture("+Ed/", "Ed's yard", "From Ed")
    changed = printout.map_text([picture], lambda text: text.replace("Ed", "[withheld]"))
    assert changed == [printout.Picture("+Ed/", "[withheld]'s yard", "From [withheld]")]
