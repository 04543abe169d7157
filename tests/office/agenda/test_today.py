"""Today's work, the agenda and reminders."""

from datetime import datetime, time

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.agenda import agenda, reminders, today
from erosiondesk.office.agenda.reminders import Reminder
from erosiondesk.office.cases import lists
from erosiondesk.office.core.change import StaleForm
from tests.offices import (
    apply,
    assert_derived_rows_are_fresh,
    d,
    due,
    issue,
    noon,
    record,
)


def rules_of(group):
    return [item.clock.id for item in group.items]


def test_deemed_approval_is_on_top_and_routine_duties_are_listed_separately(desk):
    apply(desk)
    record(desk, issue(desk), ev.WorkStarted(on=d("5/20"), at=time(8)))
    record(desk, issue(desk), ev.FinalStabilization(on=d("6/1"), equivalent=True))
    work = today.today(desk)
    assert rules_of(work.village) == ["deemed_approval", "review_decision"]
    assert rules_of(work.others) == ["start_notice"]
    assert rules_of(work.routine) == ["weekly_inspection"]
    assert rules_of(work.allowed) == ["close_allowed"]
    assert today.urgent_count(desk) == 2


def test_a_deemed_approved_plan_stays_on_top_until_the_permit_is_written(desk):
    case_id = apply(desk)
    desk.clock = noon("6/16")
    assert rules_of(today.today(desk).village) == ["deemed_permit"]
    record(desk, case_id, ev.PermitIssued(on=d("6/16")))
    assert due(desk) == {"permit_expiry": d("12/13")}


def test_the_agenda_as_of_an_earlier_date_ignores_later_events(desk):
    record(desk, issue(desk), ev.PermitExtended(on=d("6/1"), days=30))
    found = {
        on: [i.due for i in agenda.items(desk, agenda.AgendaFilter(), d(on))]
        for on in ("5/4", "5/31", "6/1")
    }
    assert found == {"5/4": [d("6/1"), d("6/15")], "5/31": [d("11/10")], "6/1": [d("12/10")]}


def test_a_deadline_in_hours_turns_overdue_by_the_clock(desk):
    record(desk, issue(desk), ev.WorkStarted(on=d("6/8"), at=time(12, 30)))
    [notice] = agenda.items(desk, agenda.AgendaFilter(["start_notice"]), desk.today)
    assert not notice.is_overdue(desk.now)
    assert notice.is_overdue(datetime(2027, 6, 10, 12, 31))


def test_a_reminder_shows_until_it_is_done(desk):
    for _ in range(2):
        reminders.add(desk, Reminder("Call the engineer", d("6/14")), "one form")
    [item] = today.today(desk).village.items
    reminder = reminders.get(desk, item.handle)
    reminders.mark_done(desk, reminder)
    assert due(desk) == {}
    with pytest.raises(StaleForm):
        reminders.edit(desk, reminder, replace(reminder, text="Write"))


@pytest.mark.parametrize("ordinance", ["waterford", "grantsburg"])
def test_the_demo_has_three_years_and_something_in_every_part_of_today(offices, ordinance):
    with offices.open(ordinance, demo=True) as demo:
        work = today.today(demo)
        assert all(group.items for group in (work.village, work.others, work.routine, work.allowed))
        assert list(lists.years(demo)) == [2027, 2026, 2025, 2024]
        assert lists.permits(demo, statuses=[Status.CLOSED]).count() > 15
        assert_derived_rows_are_fresh(demo)


def test_a_day_counts_its_reminders_and_deadlines_together(desk):
    for _ in range(3):
        apply(desk, "6/1")
    # Four weeks from Tuesday, June 1.
    reminders.add(desk, Reminder(due=d("6/29"), text="Call the engineer"))
    days = agenda.grouped(desk, agenda.AgendaFilter(last=d("6/30")), desk.today, "day", most=2)
    [(day, (first, total))] = days.items()
    assert (day, total) == (d("6/29"), 4)
    assert [(i.title, i.case_id) for i in first] == [
        ("Call the engineer", None),
        ("Decide on the application", 1),
    ]
