"""Sending letters and reminders, and what is kept of them."""

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import blobs
from erosiondesk.office.letters import sent
from erosiondesk.problems import Refused
from tests.letters import draft, send, text_of
from tests.offices import d, dump, issue, noon, record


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
        sent.send(desk, letter, b"%PDF", "mailed", desk.today, fail)
    assert dump(desk) == before


def test_a_reminder_is_sent_once_per_expiration_date(desk):
    case_id = issue(desk)
    desk.clock = noon("10/10")
    assert sent.reminders_due(desk) == []
    desk.clock = noon("10/11")
    batch = [(letter, b"%PDF") for letter in sent.reminders_due(desk)]
    sent.send_reminders(desk, batch, lambda: None)
    assert (len(batch), sent.reminders_due(desk)) == (1, [])
    with pytest.raises(Refused, match="already been sent"):
        sent.send_reminders(desk, batch, lambda: None)
    record(desk, case_id, ev.PermitExtended(on=desk.today, days=20))
    desk.clock = noon("11/1")
    assert "November 30, 2027" in sent.reminders_due(desk)[0].text
