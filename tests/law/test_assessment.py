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
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.replay.assessment import assess
from erosiondesk.law.rules.readings import Ruling
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from tests.offices import CALENDAR, SITE, d
from tests.strategies import days, events

W, G = (Rules(load_pack(name), CALENDAR) for name in ("waterford", "grantsburg"))
COMPLETE = ev.ApplicationComplete(on=d("5/3"))
ISSUED = (COMPLETE, ev.Approved(on=d("5/12")), ev.PermitIssued(on=d("5/14")))
ASKED = (COMPLETE, ev.InformationRequested(on=d("5/14")))


def case(*story, rules=W, site=SITE):
    return assess(site, [replace(event, order=n) for n, event in enumerate(story, 1)], rules)


def ruled(reading, choice):
    return replace(W, rulings={reading: Ruling(choice=choice, by="The board", on=d("1/1"))})


def owed_by_village(assessment, on):
    return [x for x in assessment.open_deadlines(d(on)) if x.clock.owed_by == "village"]


def last_step(assessment):
    return next(step for step in reversed(assessment.result.steps) if step.event.order > 0)


@given(st.lists(events(), max_size=14), days, st.sampled_from([W, G]))
def test_later_events_never_change_an_earlier_date(story, on, rules):
    def view(assessment):
        opened = [(x.key, x.due, x.warn_on, x.only_if) for x in assessment.open_deadlines(on)]
        latest = {name: deadline.due for name, deadline in assessment.latest(on).items()}
        verdicts = [bool(step.refusals) for step in assessment.result.steps_through(on)]
        return assessment.result.summary_on(on), opened, latest, verdicts

    story = [replace(event, order=n) for n, event in enumerate(story, 1)]
    earlier = [event for event in story if event.on <= on]
    assert view(assess(SITE, story, rules)) == view(assess(SITE, earlier, rules))


@pytest.mark.parametrize(
    ("on", "status"),
    [
        *(("5/2", "none"), ("6/15", "under_review"), ("6/16", "deemed_approved")),
        *(("12/13", "deemed_approved"), ("12/14", "expired")),
    ],
)
def test_silence_alone_approves_and_then_expires(on, status):
    assert case(COMPLETE).result.summary_on(d(on)).status == status


def test_a_decision_on_the_thirtieth_day_is_in_time_but_late():
    found = case(COMPLETE, ev.Disapproved(on=d("6/15"), reasons="No map"))
    assert found.result.summary_on(d("9/1")).status == "disapproved"
    assert found.latest(d("9/1"))["review_decision"].outcome is Outcome.MET_LATE


def test_a_new_application_after_disapproval_starts_afresh():
    refused = ev.Disapproved(on=d("5/14"), reasons="No map")
    latest = case(COMPLETE, refused, ev.ApplicationComplete(on=d("5/24"))).latest(d("6/1"))
    assert (latest["review_decision"].due, latest["deemed_approval"].due) == (d("6/22"), d("7/7"))


def test_marking_complete_twice_does_not_put_off_approval_by_silence():
    found = case(COMPLETE, ev.ApplicationComplete(on=d("6/1")))
    assert found.result.summary_on(d("6/16")).status == "deemed_approved"


@pytest.mark.parametrize("ending", [ev.Withdrawn, ev.Closed])
def test_an_ended_application_is_never_approved(ending):
    found = case(COMPLETE, ending(on=d("5/20")))
    assert found.result.summary_on(d("9/1")).issued is None
    assert found.open_deadlines(d("9/1")) == []


def test_a_stabilized_permit_never_expires():
    found = case(*ISSUED, ev.FinalStabilization(on=d("10/1"), cover_percent=Decimal(70)))
    assert found.result.summary_on(d("1/1/30")).status == "stabilized"
    assert not last_step(found).refusals


def test_an_extension_revives_an_expired_permit_only_if_it_reaches_today():
    for added, status in ((30, "issued"), (5, "expired")):
        found = case(*ISSUED, ev.PermitExtended(on=d("12/1"), days=added))
        assert found.result.summary_on(d("11/30")).status == "expired"
        assert found.result.summary_on(d("12/1")).status == status


def test_one_notice_covers_the_practices_before_it():
    installed = [ev.BmpInstalled(on=d(day)) for day in ("5/17", "5/20", "6/3")]
    found = case(*ISSUED, *installed, ev.BmpNoticeReceived(on=d("6/2")))
    outcomes = [x.outcome for x in found.deadlines if x.clock.id == "bmp_notice"]
    assert outcomes == [Outcome.MET_LATE, Outcome.MET, None]


def test_the_start_notice_may_come_first():
    found = case(*ISSUED, ev.StartNoticeReceived(on=d("5/20")), ev.WorkStarted(on=d("5/28")))
    assert found.overdue(end_of_day(d("6/1"))) == []
    assert found.latest(d("6/1"))["start_notice"].due == datetime(2027, 5, 30, 23, 59)


def test_an_unknown_area_gets_grantsburgs_shorter_period_and_says_so():
    review = case(COMPLETE, rules=G, site=Site()).latest(d("5/4"))["review_decision"]
    assert review.due == d("5/17")
    assert "area disturbed is not known" in str(explain(review, d("5/4")))


def test_a_rules_version_is_the_one_in_force_when_its_clock_starts():
    amended = replace(W.pack.clock[0], since=d("5/4"), period=Period(5, "business_days"))
    rules = replace(W, pack=replace(W.pack, clock=(*W.pack.clock, amended)))
    for start, expected in (("5/3", "6/1"), ("5/4", "5/11")):
        found = case(ev.ApplicationComplete(on=d(start)), rules=rules)
        assert found.latest(d("5/5"))["review_decision"].due == d(expected)


class TestUnsettledReadings:
    def test_the_village_is_warned_by_the_earlier_date(self):
        found = case(*ASKED, ev.InformationReceived(on=d("5/24")))
        deemed = found.latest(d("6/1"))["deemed_approval"]
        assert (deemed.due, deemed.warn_on) == (d("7/7"), d("6/15"))
        assert "the date is Tue, Jun 15, 2027" in explain(deemed, d("6/1")).other_reading
        assert [status for _, status in found.other_statuses(d("6/16"))] == ["deemed_approved"]

    def test_a_clock_that_runs_only_on_the_other_reading_is_still_watched(self):
        [watched] = owed_by_village(case(*ASKED), "6/1")
        assert (watched.due, watched.only_if.id) == (d("6/15"), "information_request")

    def test_a_recorded_choice_ends_the_doubt(self):
        found = case(*ASKED, rules=ruled("information_request", "stops_clock"))
        assert owed_by_village(found, "6/1") == []

    def test_a_permittees_deadline_shows_the_other_date(self):
        found = case(*ISSUED, ev.WorkStarted(on=d("5/28"), at=time(10)))
        assert found.latest(d("5/29"))["start_notice"].other.due == datetime(2027, 6, 1, 10)

    def test_a_refusal_says_when_the_other_reading_would_allow_it(self):
        twice = [ev.PermitExtended(on=d("11/1"), days=n) for n in (120, 90)]
        assert "this is allowed" in last_step(case(*ISSUED, *twice)).refusals[0].message
        settled = case(*ISSUED, *twice, rules=ruled("extension_cap", "cumulative"))
        assert "this is allowed" not in last_step(settled).refusals[0].message


@pytest.mark.parametrize(
    ("rules", "story", "cite"),
    [
        (W, (COMPLETE, ev.PermitIssued(on=d("5/5"))), "250-9A"),
        (W, (*ISSUED[:2], ev.SuretyRequired(on=d("5/12")), ISSUED[2]), "250-9D"),
        (W, (COMPLETE, ev.Disapproved(on=d("5/5"), reasons=" ")), "250-9C(3)"),
        (W, (*ISSUED, ev.PermitExtended(on=d("6/1"), days=181)), "250-9G"),
        (W, (COMPLETE, ev.PermitExtended(on=d("6/1"), days=1)), "Office policy"),
        (W, (*ISSUED, ev.WorkStarted(on=d("11/11"))), "250-9A"),
        (W, (*ISSUED, ev.PlanAmended(on=d("6/1"))), "250-9E(3)"),
        (
            W,
            (*ISSUED, ev.AmendmentPermitted(on=d("6/1")), *[ev.PlanAmended(on=d("6/2"))] * 2),
            "250-9E(3)",
        ),
        (W, (*ISSUED, ev.FinalStabilization(on=d("9/1"), cover_percent=Decimal(69))), "250-6"),
        (
            W,
            (*ISSUED, ev.FinalStabilization(on=d("9/1"), equivalent=True, work_done=False)),
            "250-6",
        ),
        (G, (COMPLETE, ev.InformationRequested(on=d("5/5"), in_writing=False)), "Permits, C"),
        (G, (COMPLETE, ev.BuildingPermitCleared(on=d("5/5"))), "Permits, C(3)"),
        (
            G,
            (ev.SuretyPosted(on=d("5/3"), amount=Decimal(5), surety=1), ev.Closed(on=d("5/5"))),
            "Office policy",
        ),
    ],
)
def test_a_gate_refuses_with_its_citation(rules, story, cite):
    [refusal] = last_step(case(*story, rules=rules)).refusals
    assert cite in refusal.citation


def test_a_second_request_for_information_is_warned_of_but_not_refused():
    again = (ev.InformationReceived(on=d("5/20")), ev.InformationRequested(on=d("5/25")))
    step = last_step(case(*ASKED, *again))
    assert not step.refusals
    assert "250-9C(4)" in step.warnings[0].citation


def test_the_working_names_the_rule_and_the_days_passed_over():
    text = str(explain(case(COMPLETE).latest(d("5/4"))["deemed_approval"], d("5/4")))
    for part in ("30 business days", "Ordinance, § 250-9C(5)", "Memorial Day (May 31)", "Jun 15"):
        assert part in text


def test_a_permit_issued_after_withdrawal_is_irregular_but_takes_effect():
    found = case(COMPLETE, ev.Withdrawn(on=d("5/5")), ev.PermitIssued(on=d("5/10")))
    standing = found.result.summary_on(d("6/1"))
    assert (standing.status, standing.expires) == ("issued", d("11/6"))
    assert last_step(found).refusals


def test_marking_complete_again_does_not_undo_an_approval():
    found = case(*ISSUED[:2], ev.ApplicationComplete(on=d("5/13")), ISSUED[2])
    assert not last_step(found).refusals


def test_issuing_twice_points_to_an_extension():
    assert "extend it" in last_step(case(*ISSUED, ev.PermitIssued(on=d("12/1")))).no_effect


def test_a_permit_after_the_fact_on_a_stabilized_site_never_expires():
    found = case(ev.FinalStabilization(on=d("5/1"), equivalent=True), *ISSUED)
    assert found.result.summary_on(d("1/1/29")).status == "stabilized"
    assert found.overdue(end_of_day(d("1/1/29"))) == []


def test_possible_approval_by_silence_stays_in_view_until_the_review_is_over():
    found = case(*ASKED, ev.Withdrawn(on=d("9/1")))
    assert [x.due for x in owed_by_village(found, "8/31")] == [d("6/15")]
    assert found.open_deadlines(d("9/1")) == []


def test_paying_the_fee_of_an_incomplete_application_prompts_the_village():
    found = case(ev.ApplicationReceived(on=d("5/3")), ev.FeePaid(on=d("5/4")))
    assert [x.clock.id for x in found.open_deadlines(d("5/4"))] == [
        "finish_application",
        "check_complete",
    ]
