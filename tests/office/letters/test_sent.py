"""Sending letters, and what is kept of them."""

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import blobs
from erosiondesk.office.letters import drafts, sent
from erosiondesk.problems import Refused
from tests.letters import assert_in_order, draft, mail, pages_of, send, text_of
from tests.offices import d, dump, issue, record, unpermitted


def test_a_correction_says_which_letter_it_affects_and_the_letter_stays(desk):
    case_id = issue(desk)
    send(desk, case_id, "permit")
    case = cases.get(desk, case_id)
    entry = case.entries[-1]
    later = replace(entry.event, on=d("5/17"))
    [warning] = sent.affected(desk, case, case.with_event(entry.event.order, later))
    assert "It says “November 10, 2027”, where the record now has “November 13, 2027”" in warning
    assert (
        list(
            sent.affected(
                desk, case, case.with_event(entry.event.order, replace(entry.event, remarks="x"))
            )
        )
        == []
    )
    timeline.correct(desk, case, entry.id, later, "Misread")
    [letter] = sent.of_case(desk, case_id)
    assert "November 10, 2027" in text_of(blobs.read(desk, letter.sha256))
    assert sent.differences(desk, cases.get(desk, case_id), letter)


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


def test_the_same_draft_cannot_serve_a_notice_twice(desk):
    case_id = unpermitted(desk, "6/1")
    record(
        desk, case_id, ev.NoticeOfViolation(on=d("6/9"), comply_by=d("6/20"), remedy="Fence it.")
    )
    letter = draft(desk, case_id, "notice_of_violation")
    mail(letter)
    with pytest.raises(Refused, match="This case"):
        mail(letter)
