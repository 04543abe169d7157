"""Calendar files."""

from datetime import timedelta

import icalendar

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.office.agenda import agenda
from erosiondesk.reports import away, due
from tests.money import adopt, pay, take
from tests.offices import apply, d, noon, record


def exported(desk, path):
    due.write_calendar(
        desk, agenda.items(desk, agenda.AgendaFilter(), desk.today), desk.today, path
    )
    return {str(x["uid"]): x for x in icalendar.Calendar.from_ical(path.read_bytes()).events}


def test_a_deadline_has_alarms_and_is_canceled_once_it_is_met(desk, tmp_path):
    case_id = apply(desk, "6/7")
    before = exported(desk, tmp_path / "due.ics")
    [uid] = [uid for uid, entry in before.items() if "Decide" in entry["summary"]]
    assert before[uid]["status"] == "CONFIRMED"
    assert [alarm["trigger"].dt for alarm in before[uid].walk("VALARM")] == [
        timedelta(days=-7, hours=9),
        timedelta(days=-1, hours=9),
    ]
    record(desk, case_id, ev.Approved(on=d("6/10")))
    after = exported(desk, tmp_path / "due.ics")
    assert [after[each]["status"] for each in before] == ["CANCELLED"] * len(before)
    assert after[uid].walk("VALARM") == []
    assert after[uid]["sequence"] >= before[uid]["sequence"]


def test_the_printed_agenda_has_the_date_that_the_screen_has(demo):
    items = agenda.items(demo, agenda.AgendaFilter(), demo.today)
    early = next(
        each for each in items if each.clock.id == "deemed_approval" and each.day < each.due
    )
    [row] = due.agenda_printout(demo, [early], "Agenda").parts[1].rows
    assert row[0] == formatting.full_date(early.day)


def test_what_happened_since_includes_a_payment_that_was_entered_late(desk):
    adopt(desk)
    desk.clock = noon("6/1")
    case_id = take(desk)
    desk.clock = noon("6/10")
    pay(desk, case_id, 450, on="6/4")
    assert "Payment, $450.00" in str(away.since(desk, d("6/7")).parts)
