"""Rain, routine visits and the permittee's inspection log on active sites."""

from datetime import datetime, time
from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.rules.figures import Figures
from erosiondesk.office.cases import cases, sites, timeline
from erosiondesk.office.config import configure
from erosiondesk.office.weather import rain
from erosiondesk.problems import Refused
from tests.offices import assert_derived_rows_are_fresh, d, due, issue, record


def active_site(desk):
    """Open a Waterford case whose work starts on June 7, and return its id."""
    case_id = issue(desk)
    record(desk, case_id, ev.StartNoticeReceived(on=d("6/7")), ev.WorkStarted(on=d("6/7")))
    return case_id


class TestRain:
    def test_one_entry_starts_the_clock_on_every_active_site_and_a_correction_stops_it(self, desk):
        active = active_site(desk)
        inactive = active_site(desk)
        unstarted = issue(desk)
        record(desk, inactive, ev.SiteInactive(on=d("6/8")))
        rain.record(desk, rain.DailyRain(d("6/9"), D("0.5"), time(16, 30)))
        found = [due(desk, n).get("rain_inspection") for n in (active, inactive, unstarted)]
        assert found == [datetime(2027, 6, 10, 16, 30), None, None]
        assert "rain_inspection" in due(desk, active_site(desk))
        with pytest.raises(Refused, match=r"already has 0\.50 in"):
            rain.record(desk, rain.DailyRain(d("6/9"), D(1)))
        [reading] = rain.daily_rain(desk)
        rain.record(desk, replace(reading, inches=D("0.4999")), reading, "Misread")
        assert "rain_inspection" not in due(desk)
        assert_derived_rows_are_fresh(desk)

    def test_a_site_can_deny_runoff(self, desk):
        case_id = active_site(desk)
        rain.record(desk, rain.DailyRain(d("6/8"), D(1)))
        record(desk, case_id, ev.NoRunoff(on=d("6/9")))
        assert "rain_inspection" not in due(desk)


def test_setting_the_visit_policy_puts_active_sites_on_the_calendar(desk):
    active_site(desk)
    configure.save(desk, replace(desk.settings, figures=Figures(routine_visit_days=14)))
    assert due(desk)["routine_visit"] == d("6/21")


def test_several_log_lines_are_saved_together_or_not_at_all(desk):
    case = cases.get(desk, active_site(desk))
    with pytest.raises(Refused, match="already logged"):
        sites.log_inspections(
            desk, case, [ev.SelfInspection(on=d(on)) for on in ("6/8", "6/9", "6/8")]
        )
    assert due(desk)["weekly_inspection"] == d("6/14")
    sites.log_inspections(desk, case, [ev.SelfInspection(on=d(on)) for on in ("6/9", "6/8")])
    assert due(desk)["weekly_inspection"] == d("6/16")


def test_work_that_resumes_on_a_stabilized_site_must_be_recorded_as_a_start(desk):
    case_id = issue(desk)
    record(desk, case_id, ev.FinalStabilization(on=d("6/1"), equivalent=True))
    [said] = timeline.preview(desk, cases.get(desk, case_id), ev.WorkResumed(on=d("6/5"))).warnings
    assert "use “Record the start of work” instead" in said
