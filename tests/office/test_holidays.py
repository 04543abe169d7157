import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.calendar import Closure, OfficeHours
from erosiondesk.law.calendar.counting import days_between
from erosiondesk.law.rules.readings import TIME_COMPUTATION, Ruling
from erosiondesk.office.config import configure
from tests.offices import CALENDAR, apply, assert_derived_rows_are_fresh, d, due, record


def with_holiday(desk, day):
    calendar = desk.rules.calendar
    return replace(desk.settings, calendar=calendar.with_closures([*calendar.closures, day]))


@pytest.mark.parametrize("holiday", ["6/9", "6/15"], ids=["past", "to come"])
def test_a_count_that_starts_after_a_holiday_was_added_passes_over_it(desk, holiday):
    case_id = apply(desk, "6/1")
    record(desk, case_id, ev.InformationRequested(on=d("6/3"), needed="Contours"))
    ruling = {"information_request": Ruling(choice="stops_clock", on=d("6/1"), by="The attorney")}
    configure.save(desk, replace(desk.settings, rulings=ruling))
    configure.save(desk, with_holiday(desk, Closure(d(holiday), "Fair")))
    record(desk, case_id, ev.InformationReceived(on=d("6/7")))
    # Four weeks from Monday, June 7 is July 5. That is closed for the Fourth, as is the fair's day.
    assert due(desk, case_id)["review_decision"] == d("7/7")


@pytest.mark.parametrize("ordinance", ["waterford", "grantsburg"])
def test_a_holiday_on_any_day_reaches_every_case_that_it_moves(offices, ordinance):
    with offices.open(ordinance, demo=True) as desk:
        six_days = CALENDAR.with_schedule(OfficeHours(open_days=tuple(range(6))))
        ruling = {TIME_COMPUTATION.id: Ruling(choice="state", on=d("6/1"), by="The attorney")}
        configure.save(desk, replace(desk.settings, calendar=six_days, rulings=ruling))
        for day in list(days_between(d("4/3"), d("7/17")))[::5]:
            configure.save(desk, with_holiday(desk, Closure(day, "Fair")))
            assert_derived_rows_are_fresh(desk)
        configure.save(desk, replace(desk.settings, calendar=six_days))
        assert_derived_rows_are_fresh(desk)
