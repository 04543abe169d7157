"""Sending letters, and what is kept of them."""

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import blobs, parties
from erosiondesk.office.letters import drafts, outbox, outdated, sent
from erosiondesk.office.people import overview
from erosiondesk.problems import Refused
from tests.letters import assert_in_order, draft, mail, pages_of, send, text_of
from tests.money import adopt, pay, take
from tests.offices import d, dump, issue, record, unpermitted


def test_a_correction_says_which_letter_it_affects_and_the_letter_stays(desk):
    case_id = issue(desk)
    send(desk, case_id, "permit")
    case = cases.get(desk, case_id)
    entry = case.entries[-1]
    later = replace(entry.event, on=d("5/17"))
    [warning] = outdated.affected(desk, case, case.with_event(entry.event.order, later))
    assert "It says “November 10, 2027”, where the record now has “November 13, 2027”" in warning
    assert (
        list(
            outdated.affected(
                desk, case, case.with_event(entry.event.order, replace(entry.event, remarks="x"))
            )
        )
        == []
    )
    timeline.correct(desk, case, entry.id, later, "Misread")
    [letter] = sent.of_case(desk, case_id)
    assert "November 10, 2027" in text_of(blobs.read(desk, letter.sha256))
    assert outdated.differences(desk, cases.get(desk, case_id), letter)


def test_a_letter_that_cannot_be_delivered_is_not_kept(desk):
    def fail(pdf):
        raise Refused("The printer is off.")

    letter = draft(desk, issue(desk), "permit")
    before = dump(desk)
    with pytest.raises(Refused):
        mail(letter, fail)
    assert dump(desk) == before


def test_a_letter_is_dated_the_day_that_it_is_sent(desk):
    case_id = issue(desk)
    mail(drafts.redrafted(draft(desk, case_id, "approval"), d("5/13")))
    [letter] = sent.of_case(desk, case_id)
    assert letter.sent_on == d("5/13")
    text = text_of(blobs.read(desk, letter.sha256))
    assert "May 13, 2027" in text
    assert "June 10" not in text
    for day in ("5/11", "6/11"):
        with pytest.raises(Refused, match="before the letter's event, or after today"):
            mail(drafts.redrafted(draft(desk, case_id, "approval"), d(day)))


def test_each_recipient_gets_a_page_and_a_copy_serves_nobody(desk):
    case_id = unpermitted(desk, "6/1")
    record(
        desk, case_id, ev.NoticeOfViolation(on=d("6/9"), comply_by=d("6/20"), remedy="Fence it.")
    )
    letter = draft(desk, case_id, "notice_of_violation")
    copy = drafts.Recipient("First Bank", "2 Bank St, Testing, WI", is_copy=True)
    delivered = []
    to = replace(letter.recipients[0], address="9 Oak St")
    mail(letter, delivered.append, recipients=(to, copy))
    first, second = pages_of(delivered[0])
    assert_in_order(first, "Olive Owner 9 Oak St", "Dear Olive Owner,", "Copy to: First Bank")
    assert_in_order(
        second, "Your copy of a letter to Olive Owner", "First Bank 2 Bank St", "Dear Olive"
    )
    assert [x.delivery for x in sent.of_case(desk, case_id)] == [
        "Mailed, to Olive Owner",
        "Mailed, copy to First Bank",
    ]
    case = cases.get(desk, case_id)
    assert [e.to for e in case.events if isinstance(e, ev.NoticeServed)] == ["Olive Owner"]
    assert case.parties["owner"].address == "9 Oak St"


def test_an_address_typed_for_a_bank_is_offered_again_once_the_bank_has_paid(desk):
    bank = drafts.Recipient("Example Bank", "5 Vault Ln")
    mail(draft(desk, issue(desk), "approval"), recipients=(bank,))
    adopt(desk)
    pay(desk, take(desk), 450, payer=bank.name)
    assert parties.find(desk, bank.name)
    assert drafts.Recipient.on_file(desk, bank.name).address == bank.address


def test_the_same_draft_cannot_serve_a_notice_twice(desk):
    case_id = unpermitted(desk, "6/1")
    record(
        desk, case_id, ev.NoticeOfViolation(on=d("6/9"), comply_by=d("6/20"), remedy="Fence it.")
    )
    letter = draft(desk, case_id, "notice_of_violation")
    mail(letter)
    with pytest.raises(Refused, match="This case"):
        mail(letter)


def test_a_notice_that_is_readdressed_waits_to_be_sent_again(desk):
    case_id = unpermitted(desk, "6/1")
    notice = ev.NoticeOfViolation(on=d("6/9"), to="Olive Owner", remedy="Fix", comply_by=d("6/30"))
    record(desk, case_id, notice)
    send(desk, case_id, "notice_of_violation")
    assert outbox.waiting(desk) == []
    case = cases.get(desk, case_id)
    entry = next(each for each in case.entries if each.event.kind == notice.kind)
    timeline.correct(desk, case, entry.id, replace(entry.event, to="Dig Co"), "Wrong party", "So")
    waiting = {each.addressee: each.kind.id for each in outbox.waiting(desk)}
    assert waiting == {"Dig Co": "notice_of_violation", "Olive Owner": "withdrawal"}
    [letter] = sent.of_case(desk, case_id)
    differences = outdated.differences(desk, cases.get(desk, case_id), letter)
    assert "It went to Olive Owner, where the record now has Dig Co." in differences


@pytest.mark.parametrize("is_reworded", [False, True])
def test_an_edited_letter_stops_asking_for_a_fee_that_has_been_paid(desk, is_reworded):
    adopt(desk)
    case_id = take(desk)
    letter = draft(desk, case_id, "acknowledgement")
    text = letter.text.replace("now owed", "unpaid") if is_reworded else letter.text
    pay(desk, case_id, 450)
    new = drafts.redrafted(replace(letter, text=f"{text}\n\nCall me."), desk.today)
    assert "$450.00" in text
    assert ("$450.00" in new.text, new.text.endswith("Call me.")) == (False, True)


def test_a_backdated_approval_asks_for_the_fee_that_was_unpaid_then(desk):
    adopt(desk)
    case_id = take(desk)
    record(desk, case_id, ev.Approved(on=d("5/12")))
    pay(desk, case_id, 450, on="5/20")
    assert (
        "The fee of $450.00" in drafts.redrafted(draft(desk, case_id, "approval"), d("5/12")).text
    )


def test_a_violation_that_names_nobody_is_the_permittees_of_its_day(desk):
    case_id = issue(desk)
    record(
        desk,
        case_id,
        ev.Violation(on=d("5/17"), through=d("5/18"), provision="250-7A", responsible="Dig Co"),
        ev.Violation(on=d("5/20"), provision="250-9E(1)"),
        ev.WarningGiven(on=d("5/21")),
        ev.Transferred(on=d("6/1"), new_owner="Bob Buyer"),
    )
    assert draft(desk, case_id, "warning").addressee == "Ann Able"
    assert not overview.of(desk, parties.find(desk, "Bob Buyer").id).violations


def test_a_letter_that_a_correction_makes_wrong_has_its_changed_sums_named_too(desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.NoticeOfViolation(on=d("6/2"), to="Olive Owner", served="handed"))
    record(desk, case_id, ev.ReferredToAttorney(on=d("6/10"), purpose="prosecution"))
    send(desk, case_id, "referral")
    case = cases.get(desk, case_id)
    violation = case.entries[0].event
    corrected = case.with_event(violation.order, replace(violation, on=d("6/2")))
    [warning] = outdated.affected(desk, case, corrected)
    assert_in_order(warning, "10 days", "$5,000", "9 days", "$4,500")


def test_a_referral_is_marked_when_its_violation_turns_out_to_be_another_partys(desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.ReferredToAttorney(on=d("6/10"), purpose="prosecution"))
    send(desk, case_id, "referral")
    case = cases.get(desk, case_id)
    violation = case.entries[0].event
    corrected = case.with_event(violation.order, replace(violation, responsible="Kurt Trucking"))
    [warning] = outdated.affected(desk, case, corrected)
    assert_in_order(warning, "Olive Owner: 10 days", "Kurt Trucking: 10 days")
