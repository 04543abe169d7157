"""How changed holidays, office hours and rulings move deadlines."""

from decimal import Decimal

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.calendar import Closure, OfficeHours
from erosiondesk.law.calendar.counting import days_between
from erosiondesk.law.rules.readings import TIME_COMPUTATION, Ruling
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.backups.verifying import find_problems
from erosiondesk.office.config import configure
from erosiondesk.office.core.change import StaleForm
from tests.offices import (
    CALENDAR,
    apply,
    assert_derived_rows_are_fresh,
    d,
    due,
    issue,
    record,
    set_figures,
    summary_of,
    unpermitted,
)


def with_holiday(desk, day):
    calendar = desk.rules.calendar
    return replace(desk.settings, calendar=calendar.with_closures([*calendar.closures, day]))


@pytest.mark.parametrize("holiday", ["6/9", "6/15"], ids=["past", "future"])
def test_a_count_that_starts_after_a_holiday_was_added_skips_it(desk, holiday):
    case_id = apply(desk, "6/1")
    record(desk, case_id, ev.InformationRequested(on=d("6/3"), needed="Contours"))
    ruling = {"information_request": Ruling(choice="stops_clock", on=d("6/1"), by="The attorney")}
    configure.save(desk, replace(desk.settings, rulings=ruling))
    configure.save(desk, with_holiday(desk, Closure(d(holiday), "Fair")))
    record(desk, case_id, ev.InformationReceived(on=d("6/7")))
    # Four weeks from Monday, June 7 is July 5. The hall is closed then, and for the fair.
    assert due(desk, case_id)["review_decision"] == d("7/7")


@pytest.mark.parametrize("ordinance", ["waterford", "grantsburg"])
def test_a_holiday_on_any_day_updates_every_affected_case(offices, ordinance):
    with offices.open(ordinance, demo=True) as desk:
        six_days = CALENDAR.with_schedule(OfficeHours(open_days=tuple(range(6))))
        ruling = {TIME_COMPUTATION.id: Ruling(choice="state", on=d("6/1"), by="The attorney")}
        configure.save(desk, replace(desk.settings, calendar=six_days, rulings=ruling))
        for day in list(days_between(d("4/3"), d("7/17")))[::5]:
            configure.save(desk, with_holiday(desk, Closure(day, "Fair")))
            assert_derived_rows_are_fresh(desk)
        configure.save(desk, replace(desk.settings, calendar=six_days))
        assert_derived_rows_are_fresh(desk)


class TestSettings:
    def test_a_holiday_moves_open_deadlines_and_says_which(self, desk):
        apply(desk)
        apply(desk, "1/4")
        new = replace(
            desk.settings, calendar=desk.rules.calendar.with_closures([Closure(d("6/11"), "Fair")])
        )
        [moved] = configure.preview(desk, new)
        assert (moved.case, moved.consequence.after) == (
            "EC-2027-001 · 1 Elm St",
            "Wed, Jun 16, 2027",
        )
        configure.save(desk, new)
        assert due(desk, 1)["deemed_approval"] == d("6/16")
        with pytest.raises(StaleForm):
            configure.save(desk, new)

    def test_a_forgotten_holiday_leaves_a_finished_case_as_it_was(self, desk):
        finished, still_open = apply(desk, "1/4"), apply(desk, "1/4")
        record(desk, finished, ev.WorkStarted(on=d("2/16")), ev.Closed(on=d("5/3")))
        calendar = desk.rules.calendar.with_closures([Closure(d("1/18"), "King Day")])
        configure.save(desk, replace(desk.settings, calendar=calendar))
        assert [summary_of(desk, n).issued for n in (finished, still_open)] == [
            d("2/16"),
            d("2/17"),
        ]
        assert_derived_rows_are_fresh(desk)

    def test_shorter_hours_from_today_do_not_undo_an_earlier_deemed_approval(self, desk):
        old, new = apply(desk, "1/4"), apply(desk, "6/9")
        calendar = desk.rules.calendar.with_schedule(OfficeHours((0, 1, 2, 3), since=desk.today))
        configure.save(desk, replace(desk.settings, calendar=calendar))
        assert summary_of(desk, old).issued == d("2/16")
        assert due(desk, new)["review_decision"] == d("7/14")

    def test_a_recorded_reading_rebuilds_the_deadlines(self, desk):
        record(desk, issue(desk), ev.BmpInstalled(on=d("5/29")))
        ruling = Ruling(choice="state", by="The attorney", on=desk.today)
        assert due(desk)["bmp_notice"] == d("6/12")
        configure.save(desk, replace(desk.settings, rulings={"time_computation": ruling}))
        assert due(desk)["bmp_notice"] == d("6/14")
        assert "The attorney" in audit_trail.history(desk, None)[0].summary


def test_the_same_figures_saved_from_a_new_date_leave_the_records_in_order(desk):
    case_id = unpermitted(desk, "2/1")
    record(desk, case_id, ev.Violation(on=d("2/1"), provision="250-9A"))
    configure.save(desk, desk.settings.with_figures(desk.settings.figures, d("3/1")))
    assert find_problems(desk) == []


def test_backdating_one_figure_leaves_the_history_of_the_others(grantsburg):
    def change(since, **figures):
        settings = grantsburg.settings
        new = settings.with_figures(replace(settings.figures, **figures), d(since))
        configure.save(grantsburg, new)

    set_figures(
        grantsburg, forfeiture_min=Decimal(50), forfeiture_max=Decimal(100), forfeiture_per="day"
    )
    change("6/1", forfeiture_max=Decimal(500))
    change("4/1", interest_percent=Decimal(18), interest_per="year")
    on = [grantsburg.rules.figures_on(d(day)) for day in ("3/31", "5/15", "6/1")]
    assert [(x.forfeiture_max, x.interest_percent) for x in on] == [
        (100, None),
        (100, 18),
        (500, 18),
    ]
