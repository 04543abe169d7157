"""Following up a letter whose entry is voided or corrected after it went out."""

from decimal import Decimal as D

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.letters import checks, outbox, outdated, sent
from erosiondesk.office.money import adjustments, releases, sureties
from tests.letters import addressed, draft, mail, send, warnings
from tests.money import post
from tests.offices import d, issue, noon, record, unpermitted, void_latest


def waiting(desk, kind="withdrawal"):
    return [each for each in outbox.waiting(desk) if each.kind.id == kind]


def correct_latest(desk, case_id, kind, **changes):
    case = cases.get(desk, case_id)
    *_, entry = (each for each in case.entries if isinstance(each.event, kind))
    timeline.correct(desk, case, entry.id, replace(entry.event, **changes), "Misread", "Test")


def extended(desk, case_id, on):
    desk.clock = noon(on)
    record(desk, case_id, ev.PermitExtended(on=d(on), days=30))
    send(desk, case_id, "extension")
    send(desk, case_id, "placard")


def test_a_voided_extension_is_withdrawn_once_and_gets_a_new_placard(desk):
    case_id = issue(desk)  # It expires on November 10.
    extended(desk, case_id, "6/10")
    assert waiting(desk) == waiting(desk, "placard") == []
    void_latest(desk, case_id)
    [letter] = waiting(desk)
    assert letter.addressee == "Ann Able"
    assert "• Extension of the permit, dated June 10, 2027.\n" in letter.text
    assert "valid through November 10, 2027" in letter.text
    assert checks.objections(addressed(letter)) == []
    [placard] = waiting(desk, "placard")
    mail(letter)
    mail(placard)
    assert waiting(desk) == waiting(desk, "placard") == []
    *_, withdrawal, _ = sent.of_case(desk, case_id)
    assert outdated.differences(desk, cases.get(desk, case_id), withdrawal) == []


def test_of_two_extensions_only_the_voided_one_is_withdrawn(desk):
    case_id = issue(desk)
    extended(desk, case_id, "6/1")
    extended(desk, case_id, "6/8")
    void_latest(desk, case_id)
    [letter] = waiting(desk)
    assert "June 8, 2027. We also sent you one dated June 1, 2027, which" in letter.text
    assert "valid through December 10, 2027" in letter.text
    outbox.skip(desk, [letter], "Told at the counter")
    assert waiting(desk) == []
    void_latest(desk, case_id)
    [letter] = waiting(desk)
    assert letter.fields["withdrawn"].count("•") == 2


def test_a_withdrawal_waits_though_the_voiding_ends_an_old_case(desk):
    case_id = issue(desk)
    extended(desk, case_id, "6/1")
    desk.clock = noon("11/20")
    void_latest(desk, case_id)
    [letter] = waiting(desk)
    assert "because the permit has expired" in letter.text
    assert "valid through" not in letter.text


def test_a_voided_permit_is_withdrawn_with_its_placard_but_not_its_successor(desk):
    case_id = issue(desk)
    for kind in ("permit", "placard"):
        send(desk, case_id, kind)
    void_latest(desk, case_id)
    [letter] = waiting(desk)
    assert "permit, dated June 10, 2027.\n• Site placard, dated" in letter.text
    assert "because no permit has been issued" in letter.text
    mail(letter)
    record(desk, case_id, ev.PermitIssued(on=d("6/10")))
    send(desk, case_id, "permit")
    assert waiting(desk) == []


def noticed(desk, *names):
    case_id = unpermitted(desk, "6/1")
    notice = ev.NoticeOfViolation(
        on=d("6/9"), to=names[0], also_to=names[1:], remedy="Fence it.", comply_by=d("6/20")
    )
    record(desk, case_id, notice, because="Test")
    correct_latest(desk, case_id, ev.Violation, responsible="")
    for which in range(len(names)):
        mail(draft(desk, case_id, "notice_of_violation", which))
    return case_id


def test_a_voided_notice_is_withdrawn_from_each_who_got_it(desk):
    case_id = noticed(desk, "Olive Owner", "Dirt Co.")
    void_latest(desk, case_id, ev.NoticeOfViolation)
    first, second = waiting(desk)
    assert {first.addressee, second.addressee} == {"Olive Owner", "Dirt Co."}
    mail(first)
    assert [each.addressee for each in waiting(desk)] == [second.addressee]


def test_a_party_taken_off_a_notice_gets_a_withdrawal_which_serves_nothing(desk):
    case_id = noticed(desk, "Olive Owner", "Dirt Co.")
    correct_latest(desk, case_id, ev.NoticeOfViolation, also_to=())
    [letter] = waiting(desk)
    assert letter.addressee == "Dirt Co."
    events = cases.get(desk, case_id).events
    mail(letter)
    assert cases.get(desk, case_id).events == events


def test_a_notice_waits_again_when_a_correction_of_its_violation_makes_it_wrong(desk):
    case_id = noticed(desk, "Olive Owner")
    correct_latest(desk, case_id, ev.Violation, remarks="Called her.")
    assert waiting(desk, "notice_of_violation") == []
    correct_latest(desk, case_id, ev.Violation, on=d("6/3"))
    [again] = waiting(desk, "notice_of_violation")
    assert again.text.startswith("This corrects and replaces our letter of June 10, 2027.")
    assert waiting(desk) == []


def test_a_later_recipient_of_a_notice_of_intent_is_not_shorted_in_silence(grantsburg):
    desk, case_id = grantsburg, unpermitted(grantsburg, "6/1")
    intent = ev.NoticeOfIntent(on=d("6/8"), to="Olive Owner", also_to=("Dirt Co.",), work="Fence")
    record(desk, case_id, ev.StopWorkPosted(on=d("6/2"), served="posted"), intent, because="Test")
    desk.clock = noon("6/8")  # A Tuesday, so that the wait ends on Friday.
    assert "less than" not in warnings(desk, case_id, "notice_of_intent")
    mail(draft(desk, case_id, "notice_of_intent", 1))
    assert "less than" not in warnings(desk, case_id, "notice_of_intent")
    desk.clock = noon("6/10")
    short = "Olive Owner gets less than 3 working days. To give them the whole time, start no work "
    assert f"{short}before Tue, Jun 15, 2027" in warnings(desk, case_id, "notice_of_intent")
    send(desk, case_id, "notice_of_intent")
    desk.clock = noon("6/15")
    for day, is_short in (("6/14", True), ("6/15", False)):
        work = ev.VillageWork(on=d(day), amount=D(100))
        said = timeline.preview(desk, cases.get(desk, case_id), work).warnings
        assert (short in " ".join(said)) == is_short


def test_of_two_extensions_of_one_day_the_withdrawal_says_which_and_the_other_goes_again(desk):
    case_id = issue(desk)
    for _ in range(2):
        extended(desk, case_id, "6/10")
    case = cases.get(desk, case_id)
    timeline.void(desk, case, case.entries[-2].id, "Entered twice")
    assert "June 10, 2027 (the first one of that date)." in waiting(desk)[0].text
    [again] = waiting(desk, "extension")
    assert "valid through December 10, 2027" in again.text


def test_a_permit_goes_again_and_says_so_when_a_late_entry_changes_it(desk):
    case_id = issue(desk)
    send(desk, case_id, "permit")
    assert waiting(desk, "permit") == []
    record(desk, case_id, ev.PermitExtended(on=d("6/1"), days=30))
    [again] = waiting(desk, "permit")
    assert again.text.startswith("This corrects and replaces the permit that we sent on June 10")
    assert "through December 10, 2027" in again.text


def test_the_letter_of_a_release_that_is_reversed_is_withdrawn(desk):
    case_id, other = issue(desk), issue(desk)
    bond = post(desk, case_id, 7000)
    case, sharer = cases.get(desk, case_id), cases.get(desk, other)
    sureties.share(desk, case, bond, sharer, on=d("5/6"), amount=D(3000))
    releases.release(desk, cases.get(desk, case_id), bond, on=desk.today, amount=D(400))
    text = draft(desk, case_id, "surety_release").text
    assert "$3,600.00 of it is still held for this permit" in text
    assert "Another $3,000.00 of it is still held for other permits" in text
    send(desk, case_id, "surety_release")
    case = cases.get(desk, case_id)
    adjustments.reverse(desk, case, case.ledger[-1].order, on=desk.today, reason="Meant $4,000")
    [letter] = waiting(desk)
    assert "• Release of a surety, dated June 10, 2027." in letter.text
