"""Days of the year, seasons, months, and counting back."""

import pytest

from erosiondesk.law.calendar.counting import Period, count_back
from erosiondesk.law.calendar.seasons import DayOfYear, Season
from tests.offices import CALENDAR, d


@pytest.mark.parametrize("text", ["October 15", "oct. 15th", " 10/15 ", "10-15"])
def test_a_day_of_the_year_as_people_type_it(text):
    assert DayOfYear.parse(text) == DayOfYear(10, 15)


@pytest.mark.parametrize("text", ["February 30", "15/10", "Ju 4", "fall", "10/15/2027"])
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match=r"There is no|is not a month and a day"):
        DayOfYear.parse(text)


@pytest.mark.parametrize(
    ("day", "first", "last"),
    [
        ("2/28", "11/1/26", "2/28"),
        ("3/1", "11/1", "2/29/28"),
        ("12/31", "11/1", "2/29/28"),
        ("2/29/28", "11/1", "2/29/28"),
    ],
)
def test_a_season_runs_over_new_years_day(day, first, last):
    winter = Season(DayOfYear(11, 1), DayOfYear(2, 29))
    assert winter.at_or_after(d(day)) == (d(first), d(last))


@pytest.mark.parametrize(
    ("count", "unit", "end", "start"),
    [
        (10, "working_days", "9/10", "8/26"),  # Labor Day is skipped.
        (1, "business_days", "6/1", "5/28"),  # So is Memorial Day.
        (2, "weeks", "6/1", "5/18"),
        (1, "months", "3/31", "2/28"),
    ],
)
def test_counting_back(count, unit, end, start):
    assert count_back(d(end), Period(count, unit), CALENDAR) == d(start)
