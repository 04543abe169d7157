"""The letters that are waiting to be sent."""

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.letters import outbox
from tests.letters import mail, send
from tests.offices import apply, d, issue, noon, record, unpermitted


def waiting(desk, *kinds):
    return [x for x in outbox.waiting(desk) if not kinds or x.kind.id in kinds]


def test_an_unsent_letter_waits_while_other_things_are_recorded(desk):
    first, second = apply(desk), apply(desk, applicant="Bo Builder")
    record(desk, first, ev.Disapproved(on=d("5/12"), reasons="No fence."))
    record(desk, second, ev.Disapproved(on=d("5/13"), reasons="No pond."))
    assert [x.addressee for x in waiting(desk, "disapproval")] == ["Bo Builder", "Ann Able"]
    send(desk, second, "disapproval")
    assert [x.addressee for x in waiting(desk, "disapproval")] == ["Ann Able"]
    case = cases.get(desk, first)
    timeline.void(desk, case, case.entries[-1].id, "Wrong case")
    assert waiting(desk, "disapproval") == []


def test_a_notice_waits_for_each_addressee_until_there_is_compliance(desk):
    case_id = unpermitted(desk, "6/1")
    to = ("Olive Owner", "Dirt Co.")
    record(
        desk, case_id, ev.NoticeOfViolation(on=d("6/9"), to=to[0], also_to=to[1:]), because="Test"
    )
    letters = waiting(desk, "notice_of_violation")
    assert sorted(x.addressee for x in letters) == sorted(to)
    outbox.skip(desk, letters[:1], "Told at the counter")
    assert [x.addressee for x in waiting(desk, "notice_of_violation")] == [letters[1].addressee]
    record(desk, case_id, ev.Compliance(on=d("6/10")))
    assert waiting(desk, "notice_of_violation") == []


def test_a_reminder_is_sent_once_per_expiration_date(desk):
    case_id = issue(desk)  # It expires on November 10.
    desk.clock = noon("10/10")
    assert waiting(desk, "expiry_reminder") == []
    desk.clock = noon("10/11")
    [letter] = waiting(desk, "expiry_reminder")
    mail(letter)
    assert waiting(desk, "expiry_reminder") == []
    record(desk, case_id, ev.PermitExtended(on=desk.today, days=20))
    desk.clock = noon("11/1")
    assert "November 30, 2027" in waiting(desk, "expiry_reminder")[0].text


def test_an_extension_letter_waits_again_once_a_correction_makes_it_wrong(desk):
    case_id = issue(desk)
    record(desk, case_id, ev.PermitExtended(on=d("6/1"), days=30))
    send(desk, case_id, "extension")

    def correct(**changes):
        case = cases.get(desk, case_id)
        entry = case.entries[-1]
        timeline.correct(desk, case, entry.id, replace(entry.event, **changes), "Misread")

    correct(remarks="By phone.")
    assert waiting(desk, "extension") == []
    correct(days=10)
    [again] = waiting(desk, "extension")
    assert "November 20, 2027" in again.text
    mail(again)
    assert waiting(desk, "extension") == []
