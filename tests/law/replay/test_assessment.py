"""A permit's status and deadlines, replayed from its events."""

from datetime import datetime, time
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import Period, end_of_day
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.explain.explanation import explain
from erosiondesk.law.replay.assessment import assess
from erosiondesk.law.rules.readings import Ruling
from erosiondesk.law.site import Site
from tests.law.assessing import G, W, assessed, numbered
from tests.law.replay.histories import COMPLETE, INFO_REQUESTED, ISSUED, last_step
from tests.offices import SITE, d
from tests.strategies import days, events


def with_ruling(reading, choice):
    return replace(W, rulings={reading: Ruling(choice=choice, by="The board", on=d("1/1"))})


def owed_by_village(assessment, on):
    return [x for x in assessment.open_deadlines(d(on)) if x.clock.owed_by == "village"]


@given(st.lists(events(), max_size=14), days, st.sampled_from([W, G]))
def test_later_events_never_change_an_earlier_date(history, on, rules):
    def view(assessment):
        opened = [(x.key, x.due, x.warn_on, x.only_if) for x in assessment.open_deadlines(on)]
        latest = {name: deadline.due for name, deadline in assessment.latest(on).items()}
        verdicts = [bool(step.refusals) for step in assessment.result.steps_through(on)]
        return assessment.result.summary_on(on), opened, latest, verdicts

    history = numbered(history)
    earlier = [event for event in history if event.on <= on]
    assert view(assess(SITE, history, rules)) == view(assess(SITE, earlier, rules))


@pytest.mark.parametrize(
    ("on", "status"),
    [
        ("5/2", "none"),
        ("6/15", "under_review"),
        ("6/16", "deemed_approved"),
        ("12/13", "deemed_approved"),
        ("12/14", "expired"),
    ],
)
def test_with_no_decision_a_plan_is_deemed_approved_and_later_expires(on, status):
    assert assessed(W, COMPLETE).result.summary_on(d(on)).status == status


def test_a_decision_on_the_thirtieth_day_is_late_but_prevents_deemed_approval():
    found = assessed(W, COMPLETE, ev.Disapproved(on=d("6/15"), reasons="No map"))
    assert found.result.summary_on(d("9/1")).status == "disapproved"
    assert found.latest(d("9/1"))["review_decision"].outcome is Outcome.MET_LATE


def test_a_new_application_after_disapproval_restarts_the_clocks():
    refused = ev.Disapproved(on=d("5/14"), reasons="No map")
    latest = assessed(W, COMPLETE, refused, ev.ApplicationComplete(on=d("5/24"))).latest(d("6/1"))
    assert (latest["review_decision"].due, latest["deemed_approval"].due) == (d("6/22"), d("7/7"))


def test_marking_complete_twice_does_not_delay_deemed_approval():
    found = assessed(W, COMPLETE, ev.ApplicationComplete(on=d("6/1")))
    assert found.result.summary_on(d("6/16")).status == "deemed_approved"


@pytest.mark.parametrize("ending", [ev.Withdrawn, ev.Closed])
def test_an_ended_application_is_never_approved(ending):
    found = assessed(W, COMPLETE, ending(on=d("5/20")))
    assert found.result.summary_on(d("9/1")).issued is None
    assert found.open_deadlines(d("9/1")) == []


def test_a_stabilized_permit_never_expires():
    found = assessed(W, *ISSUED, ev.FinalStabilization(on=d("10/1"), cover_percent=Decimal(70)))
    assert found.result.summary_on(d("1/1/30")).status == "stabilized"
    assert not last_step(found).refusals


def test_an_extension_revives_an_expired_permit_only_if_it_reaches_today():
    for added, status in ((30, "issued"), (5, "expired")):
        found = assessed(W, *ISSUED, ev.PermitExtended(on=d("12/1"), days=added))
        assert found.result.summary_on(d("11/30")).status == "expired"
        assert found.result.summary_on(d("12/1")).status == status


def test_one_notice_covers_the_bmps_installed_before_it():
    installed = [ev.BmpInstalled(on=d(day)) for day in ("5/17", "5/20", "6/3")]
    found = assessed(W, *ISSUED, *installed, ev.BmpNoticeReceived(on=d("6/2")))
    outcomes = [x.outcome for x in found.deadlines if x.clock.id == "bmp_notice"]
    assert outcomes == [Outcome.MET_LATE, Outcome.MET, None]


def test_the_start_notice_may_come_first():
    found = assessed(W, *ISSUED, ev.StartNoticeReceived(on=d("5/20")), ev.WorkStarted(on=d("5/28")))
    assert found.overdue(end_of_day(d("6/1"))) == []
    assert found.latest(d("6/1"))["start_notice"].due == datetime(2027, 5, 30, 23, 59)


def test_an_unknown_area_gets_grantsburgs_shorter_period_and_says_so():
    review = assessed(G, COMPLETE, site=Site()).latest(d("5/4"))["review_decision"]
    assert review.due == d("5/17")
    assert "Not known: area disturbed" in str(explain(review, d("5/4")))


def test_a_rules_version_is_the_one_in_force_when_its_clock_starts():
    amended = replace(W.pack.clock[0], since=d("5/4"), period=Period(5, "business_days"))
    rules = replace(W, pack=replace(W.pack, clock=(*W.pack.clock, amended)))
    for start, expected in (("5/3", "6/1"), ("5/4", "5/11")):
        found = assessed(rules, ev.ApplicationComplete(on=d(start)))
        assert found.latest(d("5/5"))["review_decision"].due == d(expected)


class TestUnsettledReadings:
    def test_the_village_is_warned_by_the_earlier_date(self):
        found = assessed(W, *INFO_REQUESTED, ev.InformationReceived(on=d("5/24")))
        deemed = found.latest(d("6/1"))["deemed_approval"]
        assert (deemed.due, deemed.warn_on) == (d("7/7"), d("6/15"))
        assert "the date is Tue, Jun 15, 2027" in explain(deemed, d("6/1")).other_reading
        assert [status for _, status in found.other_statuses(d("6/16"))] == ["deemed_approved"]

    def test_a_clock_that_runs_only_on_the_other_reading_is_still_tracked(self):
        [deadline] = owed_by_village(assessed(W, *INFO_REQUESTED), "6/1")
        assert (deadline.due, deadline.only_if.id) == (d("6/15"), "information_request")

    def test_a_recorded_ruling_drops_the_other_reading(self):
        found = assessed(with_ruling("information_request", "stops_clock"), *INFO_REQUESTED)
        assert owed_by_village(found, "6/1") == []

    def test_a_permittees_deadline_shows_the_other_date(self):
        found = assessed(W, *ISSUED, ev.WorkStarted(on=d("5/28"), at=time(10)))
        assert found.latest(d("5/29"))["start_notice"].other.due == datetime(2027, 6, 1, 10)

    def test_a_refusal_says_when_the_other_reading_would_allow_it(self):
        twice = [ev.PermitExtended(on=d("11/1"), days=n) for n in (120, 90)]
        assert "this is allowed" in last_step(assessed(W, *ISSUED, *twice)).refusals[0].message
        settled = assessed(with_ruling("extension_cap", "cumulative"), *ISSUED, *twice)
        assert "this is allowed" not in last_step(settled).refusals[0].message


def test_a_permit_after_the_fact_on_a_stabilized_site_never_expires():
    found = assessed(W, ev.FinalStabilization(on=d("5/1"), equivalent=True), *ISSUED)
    assert found.result.summary_on(d("1/1/29")).status == "stabilized"
    assert found.overdue(end_of_day(d("1/1/29"))) == []


def test_possible_deemed_approval_stays_open_until_the_review_is_over():
    found = assessed(W, *INFO_REQUESTED, ev.Withdrawn(on=d("9/1")))
    assert [x.due for x in owed_by_village(found, "8/31")] == [d("6/15")]
    assert found.open_deadlines(d("9/1")) == []


def test_paying_the_fee_of_an_incomplete_application_prompts_the_village():
    found = assessed(W, ev.ApplicationReceived(on=d("5/3")), ev.FeePaid(on=d("5/4")))
    assert [x.clock.id for x in found.open_deadlines(d("5/4"))] == [
        "finish_application",
        "check_complete",
    ]
