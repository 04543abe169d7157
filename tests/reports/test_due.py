"""Calendar files."""

from datetime import timedelta

import icalendar

from erosiondesk.law import events as ev
from erosiondesk.office.agenda import agenda
from erosiondesk.reports import due
from tests.offices import apply, d, record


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
