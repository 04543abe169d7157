"""A gauge that is read in the morning mostly reports the day before's rain."""

from datetime import time
from decimal import Decimal

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.weather import rain
from tests.offices import d, due, issue, record


@pytest.mark.parametrize(
    ("came", "is_owed"), [("After the rain", False), ("Before the rain", True)]
)
def test_an_inspection_on_the_day_before_the_reading_is_put_to_the_user(clerk, desk, came, is_owed):
    case_id = issue(desk)
    record(desk, case_id, ev.WorkStarted(on=d("6/1")), ev.SelfInspection(on=d("6/7")))
    rain.record(desk, rain.DailyRain(d("6/8"), Decimal("0.8"), time(7), is_gauge_total=True))
    before = set(due(desk))
    assert "rain_timing" in before
    clerk.open_office(desk, case_id)
    action = "Say if their inspection followed the rain"
    clerk.press(action)
    clerk.submit({"The inspection came": came})
    after = set(due(desk))
    assert (before - after, len(after - before)) == ({"rain_timing"}, is_owed)
