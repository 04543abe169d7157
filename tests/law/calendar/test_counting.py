"""Counting periods, with holidays and office hours."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from erosiondesk.law.calendar.calendar import Calendar, Closure, OfficeHours
from erosiondesk.law.calendar.counting import Period, count, end_of_day, is_past
from erosiondesk.law.calendar.holidays import USUAL_CLOSURES, state_holidays
from tests.offices import CALENDAR, d

CHICAGO = ZoneInfo("America/Chicago")
days = st.dates(date(2026, 1, 1), date(2028, 12, 31))
weeks = st.sets(st.integers(0, 6), min_size=1)


def due(start, number, unit, state_rule="never", calendar=CALENDAR):
    return count(start, Period(number, unit), calendar, CHICAGO, state_rule).due


@pytest.mark.parametrize(("years", "last"), [(1, date(2029, 2, 28)), (4, date(2032, 2, 29))])
def test_years_from_a_leap_day(years, last):
    assert due(date(2028, 2, 29), years, "years") == last


@given(days, st.integers(1, 60), weeks, st.sets(days, max_size=200), st.booleans())
def test_open_days_agree_with_numpy(start, number, week, closed, by_office_hours):
    calendar = Calendar(
        (OfficeHours(tuple(week)),), tuple(Closure(day, "Holiday") for day in closed)
    )
    mask = [day in week if by_office_hours else day < 5 for day in range(7)]
    # Rolling back first makes the next open day after a closed one day 1.
    expected = np.busday_offset(start, number, "backward", mask, sorted(closed)).item()
    period = Period(number, "business_days" if by_office_hours else "working_days")
    found = count(start, period, calendar, CHICAGO)
    assert found.due == expected
    numbered = list(found.numbered_days())
    assert numbered[-1] == (expected, number)
    assert all(np.is_busday(day, mask, sorted(closed)) for day, _ in numbered)


@given(st.datetimes(datetime(2026, 1, 1), datetime(2028, 1, 1)), st.integers(0, 200))
def test_hours_are_elapsed_time(start, hours):
    start = start.replace(fold=0)
    elapsed = start.replace(tzinfo=CHICAGO).astimezone(UTC) + timedelta(hours=hours)
    assert due(start, hours, "hours") == elapsed.astimezone(CHICAGO).replace(tzinfo=None)


@pytest.mark.parametrize(
    ("start", "state_rule", "expected"),
    [
        (datetime(2027, 3, 12, 14), "never", datetime(2027, 3, 14, 15)),  # clocks go forward
        (d("5/28"), "never", datetime(2027, 5, 30, 23, 59)),
        (datetime(2027, 6, 6, 10), "applies", datetime(2027, 6, 9, 0)),  # from a Sunday
        (datetime(2027, 6, 4, 10), "notice_to_office", datetime(2027, 6, 7, 10)),  # Saturday counts
        (datetime(2027, 11, 5, 14), "applies", datetime(2027, 11, 8, 14)),  # the 25-hour Sunday
    ],
)
def test_48_hours(start, state_rule, expected):
    assert due(start, 48, "hours", state_rule) == expected


def test_the_state_rule_skips_saturday_only_for_a_notice_to_a_closed_hall():
    six_days = Calendar((OfficeHours((0, 1, 2, 3, 4, 5)),))
    assert due(d("5/1"), 14, "days", "applies") == d("5/15")
    assert due(d("5/1"), 14, "days", "notice_to_office") == d("5/17")
    assert due(d("5/1"), 14, "days", "notice_to_office", six_days) == d("5/15")


def test_a_year_from_february_29():
    assert due(d("2/29/28"), 2, "years") == d("2/28/30")


def test_on_its_last_night_only_a_timed_deadline_is_past():
    assert not is_past(d("6/15"), end_of_day(d("6/15")))
    assert is_past(datetime(2027, 6, 15, 23, 59), end_of_day(d("6/15")))


def test_state_holidays():
    odd_year = "1/1 1/18 2/15 5/31 6/19 7/4 7/5 9/6 10/11 11/11 11/25 12/25"
    assert sorted(state_holidays(2027)) == [d(day) for day in odd_year.split()]
    assert {d("8/8/28"), d("11/7/28")} <= state_holidays(2028).keys()
    assert d("11/8/22") in state_holidays(2022)  # November 1 was a Tuesday


def test_the_villages_holidays_are_observed_on_the_nearest_weekday():
    calendar = Calendar((OfficeHours(holidays=USUAL_CLOSURES[:-1]),))
    assert calendar.holiday(d("3/26")) == "Good Friday"
    assert calendar.holiday(d("6/18")) == "Juneteenth, observed"
    assert calendar.holiday(d("11/26")) == "Day after Thanksgiving"
    assert calendar.holiday(d("12/31")) == "New Year's Day, observed"


def test_a_snow_day_moves_nothing():
    snowed = CALENDAR.with_closures([Closure(d("2/2"), "Snow", planned=False)])
    assert due(d("2/1"), 1, "business_days", calendar=snowed) == d("2/2")


def test_new_hours_apply_only_from_their_date():
    four_days = CALENDAR.with_schedule(OfficeHours((0, 1, 2, 3), since=d("2/8")))
    assert due(d("2/4"), 6, "business_days", calendar=four_days) == d("2/15")
