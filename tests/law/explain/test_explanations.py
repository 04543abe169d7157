"""Explanations for staff: calculations, next steps and the enforcement ladder."""

from datetime import datetime, time

from erosiondesk.law import events as ev
from erosiondesk.law.explain.explanation import explain
from erosiondesk.law.explain.ladder import RungStatus, ladder
from erosiondesk.law.explain.next_steps import next_steps
from erosiondesk.law.explain.possible_violations import possible_violations
from erosiondesk.law.replay.assessment import assess
from tests.law.assessing import G, W, assessed, numbered
from tests.law.enforcement.histories import PERMIT, STOP
from tests.law.replay.histories import COMPLETE
from tests.offices import SITE, d


def test_the_explanation_names_the_rule_and_the_skipped_days():
    text = str(explain(assessed(W, COMPLETE).latest(d("5/4"))["deemed_approval"], d("5/4")))
    for part in ("30 business days", "Ordinance, § 250-9C(5)", "Memorial Day (May 31)", "Jun 15"):
        assert part in text


def test_the_next_step_is_never_to_complete_an_application_that_nobody_made():
    unpermitted = ev.Violation(on=d("5/1"), provision="250-9A")
    for more, step in (([ev.Compliance(on=d("5/2"))], ev.Closed), ([], ev.NoticeOfViolation)):
        events = numbered([unpermitted, *more])
        assert next_steps(assess(SITE, events, W), d("6/1")) == (step,)


def test_releasing_the_surety_is_not_the_next_step_while_a_violation_is_open():
    violation = ev.Violation(on=d("8/2"), provision="Tracking")
    steps = *PERMIT, violation, ev.NoticeOfViolation(on=d("8/2")), ev.Revoked(on=d("8/20"))
    assert ev.SuretyReleased not in next_steps(assessed(W, *steps), d("8/23"))
    assert ev.SuretyReleased in next_steps(
        assessed(W, *steps, ev.Compliance(on=d("8/23"))), d("8/23")
    )


def test_the_notices_that_are_due_for_two_bmps_each_name_their_own():
    installed = (ev.BmpInstalled(on=d("6/1"), practice=name) for name in ("Silt fence", "Basin"))
    due = assessed(W, *PERMIT, *installed).open_deadlines(d("6/2"))
    assert {each.detail for each in due if each.clock.id == "bmp_notice"} == {"Silt fence", "Basin"}


def test_the_ladder_says_what_is_allowed_from_when_and_why_not():
    events = numbered([*PERMIT, STOP])
    rungs = ladder(assess(SITE, events, G), datetime(2027, 8, 31, 14))
    by_id = {rung.rule.id: rung for rung in rungs}
    assert by_id["stop_work_posted"].status is RungStatus.IN_FORCE
    assert (by_id["revoked"].status, by_id["revoked"].wait.due.hour) == (RungStatus.WAITING, 15)
    assert by_id["injunction"].status is by_id["notice_of_intent"].status is RungStatus.ALLOWED
    assert "No notice of intent" in by_id["village_work"].why_not


def test_a_missed_duty_is_a_possible_violation_until_it_is_recorded():
    started = (*PERMIT, ev.WorkStarted(on=d("6/7"), at=time(8)))
    now = datetime(2027, 6, 12, 9)
    assert [(x.provision, x.first) for x in possible_violations(assessed(W, *started), now)] == [
        ("250-9E(1)", d("6/10"))
    ]
    assert (
        possible_violations(
            assessed(W, *started, ev.Violation(on=d("6/10"), provision="§ 250-9e(1)")), now
        )
        == []
    )


def test_a_duty_that_was_hours_late_is_a_possible_violation_of_that_day():
    late = ev.WorkStarted(on=d("6/7"), at=time(8)), ev.StartNoticeReceived(on=d("6/9"), at=time(14))
    [found] = possible_violations(assessed(W, *PERMIT, *late), datetime(2027, 6, 12))
    assert (found.first, found.through) == (d("6/9"), d("6/9"))
