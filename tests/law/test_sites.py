from datetime import datetime, time
from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import end_of_day
from erosiondesk.law.explain.site_log import log_marks
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.replay.assessment import assess
from erosiondesk.law.replay.bmps import bmps_of
from erosiondesk.law.review.applicability import determine
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from tests.offices import CALENDAR, SITE, d

W = Rules(load_pack("waterford"), CALENDAR, figures=Figures(permit_threshold_sq_ft=D(43_560)))
G = Rules(load_pack("grantsburg"), CALENDAR)
SMALL = Site(D(100), D(1), D(0), D(1))
STARTED = (ev.StartNoticeReceived(on=d("6/7")), ev.WorkStarted(on=d("6/7"), at=time(8)))


def site(*story, rules=W):
    return assess(SITE, [replace(event, order=n) for n, event in enumerate(story, 1)], rules)


def rain(on, at=None, **more):
    return ev.Rain(on=d(on), at=at, inches=D("0.5"), **more)


@pytest.mark.parametrize(
    ("rules", "facts", "answer", "cite"),
    [
        (G, replace(SMALL, plat=True), "yes", "A(1)"),
        (G, Site(certified_survey=True), "yes", "A(2)"),
        (G, replace(SMALL, cut_fill_cu_yd=D(400)), "yes", "A(4)"),
        (G, replace(SMALL, pipe_ft=D(300), agricultural=True), "yes", "A(6)"),
        (G, replace(SMALL, slope_percent=D(12)), "yes", "A(7)"),
        (G, Site(D(9000), pipe_ft=D(0), agricultural=True), "no", "A(1)"),
        (G, Site(D(9000), agricultural=True, building=True), "yes", "A(3)"),
        (G, Site(D(9000), state_agency=True), "yes", "A(3)"),
        (G, Site(D(9000), county_or_state=True), "no", "Applicability"),
        (W, Site(D(43_560)), "yes", "250-5A(1)"),
        (W, Site(D(43_559)), "no", "250-5A(1)"),
        (W, Site(D(9000), common_plan_sq_ft=D(43_560)), "yes", "250-5A(1)"),
        (W, Site(D(217_800), routine_maintenance=True), "yes", "250-5A(1)"),
        (W, Site(routine_maintenance=True, village_finding=True), "unknown", "250-5A(2)(e)"),
        (W, Site(village_finding=True, dwelling_code=True), "no", "250-5A(2)(a)"),
        (W, Site(state_agency=True), "no", "250-5C"),
    ],
)
def test_who_needs_a_permit(rules, facts, answer, cite):
    found = determine(rules, facts, d("5/1"))
    assert found.answer == answer
    assert cite in found.grounds[0].citation


def test_an_unknown_answer_names_what_is_missing():
    [ground] = determine(G, replace(SMALL, slope_percent=None), d("5/1")).grounds
    assert "steepest slope" in str(ground)
    assert "is not set" in str(determine(replace(W, figures=Figures()), SITE, d("5/1")).grounds[0])


@pytest.mark.parametrize(
    ("story", "is_met"),
    [
        ((ev.SelfInspection(on=d("6/9")), rain("6/9", time(16))), True),
        ((ev.SelfInspection(on=d("6/9"), at=time(9)), rain("6/9")), True),
        ((ev.SelfInspection(on=d("6/9"), at=time(16)), rain("6/9", time(16))), True),
        ((ev.SelfInspection(on=d("6/9"), at=time(9)), rain("6/9", time(16))), False),
        ((rain("6/9", time(16)), ev.SelfInspection(on=d("6/9"), at=time(9))), False),
        ((ev.SelfInspection(on=d("6/8")), rain("6/9")), False),
    ],
)
def test_an_inspection_answers_rain_if_it_is_not_known_to_be_earlier(story, is_met):
    assert site(*STARTED, *story).overdue(end_of_day(d("6/12"))) == (
        [] if is_met else ["rain_inspection"]
    )


def test_rain_counts_only_between_the_start_of_work_and_stabilization():
    done = ev.FinalStabilization(on=d("6/8"), equivalent=True)
    found = site(rain("6/6"), *STARTED, rain("6/7", time(6)), done, rain("6/9"))
    assert "rain_inspection" not in found.latest(d("7/1"))


def test_an_inactive_site_owes_nothing_in_waterford_but_does_in_grantsburg():
    story = (*STARTED, ev.SiteInactive(on=d("6/8")), rain("6/20", runoff=False), rain("6/21"))
    assert site(*story).overdue(end_of_day(d("7/1"))) == []
    assert site(*story, rules=G).overdue(end_of_day(d("6/21"))) == [
        "rain_inspection",
        "weekly_inspection",
    ]
    resumed = site(*story, ev.WorkResumed(on=d("7/1")))
    assert resumed.latest(d("7/1"))["weekly_inspection"].due == d("7/8")


def test_grantsburgs_clocks_end_as_the_ordinance_says():
    starts = (
        ev.GroundIdle(on=d("6/7")),
        ev.StockpilePlaced(on=d("6/7")),
        ev.SedimentFound(on=d("6/11")),
    )
    assert site(*starts, rules=G).latest(d("6/11"))["sediment_cleanup"].due == d("6/11")
    assert site(*starts, rules=G).overdue(end_of_day(d("7/8"))) == [
        "idle_ground",
        "sediment_cleanup",
        "stockpile",
    ]
    ends = (
        ev.VarianceGranted(on=d("6/12")),
        ev.StockpileRemoved(on=d("6/12")),
        ev.SedimentCleaned(on=d("6/12")),
    )
    assert site(*starts, *ends, rules=G).overdue(end_of_day(d("7/8"))) == []
    assert site(*starts).deadlines == []


def test_the_strip_shows_each_week_and_storm():
    found = site(*STARTED, rain("6/9"), ev.SelfInspection(on=d("6/12")), rain("6/23"))
    assert [str(mark) for mark in log_marks(found, datetime(2027, 6, 30, 12))] == [
        "0.5 in of rain on Jun 9: logged late",
        "Week to Jun 14: logged",
        "Week to Jun 21: not logged with us",
        "0.5 in of rain on Jun 23: not logged with us",
        "Week to Jun 28: not logged with us",
        "Week to Jul 5: not due yet",
    ]


def test_a_finding_and_its_date_stand_until_a_visit_finds_it_put_right():
    def visit(on, *findings, **more):
        return ev.VillageInspection(on=d(on), findings=findings, **more)

    story = (
        ev.PracticesPlanned(on=d("6/1"), practices="Tracking pad\nSilt fence"),
        ev.BmpInstalled(on=d("6/2"), practice="silt  fence"),
        ev.BmpNoticeReceived(on=d("6/3")),
        visit("6/8", ev.Finding("Silt fence", "deficient"), comply_by=d("6/11")),
        visit("6/12", ev.Finding("Tracking pad", "good")),
    )
    fence, pad = bmps_of(story)
    assert (fence.name, fence.installed, fence.notified, pad.installed) == (
        "Silt fence",
        d("6/2"),
        d("6/3"),
        None,
    )
    assert site(*story).overdue(end_of_day(d("6/12"))) == ["comply_by"]
    assert (
        site(*story, visit("6/13", ev.Finding("Silt fence", "good"))).overdue(end_of_day(d("6/14")))
        == []
    )


def test_routine_visits_are_scheduled_only_by_the_offices_policy():
    assert "routine_visit" not in site(*STARTED).latest(d("6/30"))
    monthly = replace(W, figures=Figures(routine_visit_days=30))
    visited = site(*STARTED, ev.VillageInspection(on=d("6/20")), rules=monthly)
    assert [visited.latest(d(on))["routine_visit"].due for on in ("6/19", "6/20")] == [
        d("7/7"),
        d("7/20"),
    ]


def test_removing_one_named_pile_leaves_the_others_clock_running():
    piles = [
        ev.StockpilePlaced(on=d(on), pile=pile)
        for on, pile in (("5/4", "North"), ("5/10", "South"))
    ]
    found = site(*piles, ev.StockpileRemoved(on=d("5/12"), pile="north"), rules=G)
    assert [deadline.due for deadline in found.open_deadlines(d("6/30"))] == [d("6/9")]


def test_going_inactive_does_not_erase_an_inspection_already_owed():
    found = site(*STARTED, rain("6/8"), ev.SiteInactive(on=d("6/9")))
    assert found.overdue(end_of_day(d("6/30"))) == ["rain_inspection"]


def test_a_finding_with_no_date_stays_in_view():
    found = site(ev.VillageInspection(on=d("6/8"), findings=(ev.Finding("Fence", "missing"),)))
    assert [deadline.clock.id for deadline in found.open_deadlines(d("7/1"))] == ["open_findings"]
