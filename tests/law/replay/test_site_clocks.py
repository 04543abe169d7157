"""Deadlines on an active site: inspections, rain, stockpiles and findings."""

from datetime import datetime, time
from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import end_of_day
from erosiondesk.law.explain.site_log import log_marks
from erosiondesk.law.replay.bmps import bmps_of
from erosiondesk.law.rules.figures import Figures
from tests.law.assessing import G, W, assessed
from tests.law.enforcement.histories import PERMIT
from tests.offices import d

STARTED = (*PERMIT, ev.StartNoticeReceived(on=d("6/7")), ev.WorkStarted(on=d("6/7"), at=time(8)))


def rain(on, at=None, **more):
    return ev.Rain(on=d(on), at=at, inches=D("0.5"), **more)


@pytest.mark.parametrize(
    ("history", "is_met"),
    [
        ((ev.SelfInspection(on=d("6/9")), rain("6/9", time(16))), True),
        ((ev.SelfInspection(on=d("6/9"), at=time(9)), rain("6/9")), True),
        ((ev.SelfInspection(on=d("6/9"), at=time(16)), rain("6/9", time(16))), True),
        ((ev.SelfInspection(on=d("6/9"), at=time(9)), rain("6/9", time(16))), False),
        ((rain("6/9", time(16)), ev.SelfInspection(on=d("6/9"), at=time(9))), False),
        ((ev.SelfInspection(on=d("6/8")), rain("6/9")), False),
    ],
)
def test_an_inspection_counts_for_rain_unless_it_is_known_to_be_earlier(history, is_met):
    assert assessed(W, *STARTED, *history).overdue(end_of_day(d("6/12"))) == (
        [] if is_met else ["rain_inspection"]
    )


def test_rain_counts_only_between_the_start_of_work_and_stabilization():
    done = ev.FinalStabilization(on=d("6/8"), equivalent=True)
    found = assessed(W, rain("6/6"), *STARTED, rain("6/7", time(6)), done, rain("6/9"))
    assert "rain_inspection" not in found.latest(d("7/1"))


def test_an_inactive_site_owes_nothing_in_waterford_but_does_in_grantsburg():
    history = (*STARTED, ev.SiteInactive(on=d("6/8")), rain("6/20", runoff=False), rain("6/21"))
    assert assessed(W, *history).overdue(end_of_day(d("7/1"))) == []
    assert assessed(G, *history).overdue(end_of_day(d("6/21"))) == [
        "rain_inspection",
        "weekly_inspection",
    ]
    resumed = assessed(W, *history, ev.WorkResumed(on=d("7/1")))
    assert resumed.latest(d("7/1"))["weekly_inspection"].due == d("7/8")


def test_grantsburgs_clocks_end_as_the_ordinance_says():
    starts = (
        ev.GroundIdle(on=d("6/7")),
        ev.StockpilePlaced(on=d("6/7")),
        ev.SedimentFound(on=d("6/11")),
    )
    assert assessed(G, *starts).latest(d("6/11"))["sediment_cleanup"].due == d("6/11")
    assert assessed(G, *starts).overdue(end_of_day(d("7/8"))) == [
        "idle_ground",
        "sediment_cleanup",
        "stockpile",
    ]
    ends = (
        ev.VarianceGranted(on=d("6/12")),
        ev.StockpileRemoved(on=d("6/12")),
        ev.SedimentCleaned(on=d("6/12")),
    )
    assert assessed(G, *starts, *ends).overdue(end_of_day(d("7/8"))) == []
    assert assessed(W, *starts).deadlines == []


def test_the_site_log_marks_each_week_and_storm():
    found = assessed(W, *STARTED, rain("6/9"), ev.SelfInspection(on=d("6/12")), rain("6/23"))
    assert [str(mark) for mark in log_marks(found, datetime(2027, 6, 30, 12))] == [
        "0.5 in of rain on Jun 9: logged late",
        "Week to Jun 14: logged",
        "Week to Jun 21: not logged with us",
        "0.5 in of rain on Jun 23: not logged with us",
        "Week to Jun 28: not logged with us",
        "Week to Jul 5: not due yet",
    ]


def test_a_finding_and_its_deadline_remain_until_a_visit_finds_it_corrected():
    def visit(on, *findings, **more):
        return ev.VillageInspection(on=d(on), findings=findings, **more)

    history = (
        ev.PracticesPlanned(on=d("6/1"), practices="Tracking pad\nSilt fence"),
        ev.BmpInstalled(on=d("6/2"), practice="silt  fence"),
        ev.BmpNoticeReceived(on=d("6/3")),
        visit("6/8", ev.Finding("Silt fence", "deficient"), comply_by=d("6/11")),
        visit("6/12", ev.Finding("Tracking pad", "good")),
    )
    fence, pad = bmps_of(history)
    assert fence.name == "Silt fence"
    assert fence.installed == d("6/2")
    assert fence.notified == d("6/3")
    assert pad.installed == d("6/12")  # It was first seen in order that day.
    assert assessed(W, *history).overdue(end_of_day(d("6/12"))) == ["comply_by", "follow_up_visit"]
    assert (
        assessed(W, *history, visit("6/13", ev.Finding("Silt fence", "good"))).overdue(
            end_of_day(d("6/14"))
        )
        == []
    )


def test_routine_visits_are_scheduled_only_by_the_offices_policy():
    assert "routine_visit" not in assessed(W, *STARTED).latest(d("6/30"))
    monthly = replace(W, figures=Figures(routine_visit_days=30))
    visited = assessed(monthly, *STARTED, ev.VillageInspection(on=d("6/20")))
    assert [visited.latest(d(on))["routine_visit"].due for on in ("6/19", "6/20")] == [
        d("7/7"),
        d("7/20"),
    ]


def test_removing_one_named_pile_leaves_the_others_clock_running():
    piles = [
        ev.StockpilePlaced(on=d(on), pile=pile)
        for on, pile in (("5/4", "North"), ("5/10", "South"))
    ]
    found = assessed(G, *piles, ev.StockpileRemoved(on=d("5/12"), pile="north"))
    assert [deadline.due for deadline in found.open_deadlines(d("6/30"))] == [d("6/9")]


def test_going_inactive_does_not_erase_an_inspection_already_owed():
    found = assessed(W, *STARTED, rain("6/8"), ev.SiteInactive(on=d("6/9")))
    assert found.overdue(end_of_day(d("6/30"))) == ["rain_inspection"]


def test_a_finding_with_no_deadline_stays_open():
    found = assessed(
        W, ev.VillageInspection(on=d("6/8"), findings=(ev.Finding("Fence", "missing"),))
    )
    assert [deadline.clock.id for deadline in found.open_deadlines(d("7/1"))] == ["open_findings"]


def open_ids(assessment, on):
    return {each.clock.id for each in assessment.open_deadlines(d(on))}


@pytest.mark.parametrize(
    ("no_runoff", "still_owed"),
    [
        (ev.NoRunoff(on=d("6/14")), "6/10"),
        (ev.NoRunoff(on=d("6/16")), "6/10"),
        (ev.NoRunoff(on=d("6/14"), concerns=(-501,)), "6/14"),
    ],
)
def test_no_runoff_excuses_one_storm(no_runoff, still_owed):
    rules = replace(W, storms=(rain("6/10", order=-501), rain("6/14", order=-502)))
    deadlines = assessed(rules, *STARTED, no_runoff).open_deadlines(d("6/17"))
    assert [x.trigger.on for x in deadlines if x.clock.id == "rain_inspection"] == [d(still_owed)]


FOUND = ev.VillageInspection(
    on=d("6/9"), comply_by=d("6/20"), findings=(ev.Finding("Silt fence", "deficient"),)
)


def test_withdrawing_an_application_leaves_unpermitted_work_its_deadlines():
    early = ev.WorkStarted(on=d("6/1")), ev.ApplicationComplete(on=d("6/2"))
    left = open_ids(assessed(W, *early, FOUND, ev.Withdrawn(on=d("6/10"))), "6/11")
    assert ("comply_by" in left, "review_decision" in left) == (True, False)


def test_removing_all_the_controls_ends_their_findings():
    done = (
        ev.FinalStabilization(on=d("6/10"), cover_percent=D(80)),
        ev.ControlsRemoved(on=d("6/11")),
    )
    assert "comply_by" not in open_ids(assessed(W, *STARTED, FOUND, *done), "6/30")


def test_a_site_that_is_stabilized_during_review_does_not_expire_when_deemed_approved():
    stable = ev.FinalStabilization(on=d("3/15"), cover_percent=D(80))
    found = assessed(W, ev.WorkStarted(on=d("3/1")), ev.ApplicationComplete(on=d("3/2")), stable)
    assert found.result.summary_on(d("12/1")).status == "stabilized"
