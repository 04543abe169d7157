"""Stop-work orders and revocation. Expected dates come from the ordinances."""

from datetime import datetime, time
from decimal import Decimal as D

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import end_of_day
from erosiondesk.law.explain.actions import Actions
from tests.law.assessing import G, W, assessed, due, irregular, warnings
from tests.law.enforcement.histories import FINDING, PERMIT, STOP
from tests.offices import d


@pytest.mark.parametrize(
    ("on", "at", "is_regular"),
    [
        ("8/31", time(14, 59), False),
        ("8/31", time(15), True),
        ("8/31", None, False),
        ("9/1", None, True),
    ],
)
def test_revoking_waits_24_hours_and_needs_its_time_on_the_last_day(on, at, is_regular):
    revoked = assessed(G, *PERMIT, STOP, ev.Revoked(on=d(on), at=at, finding=FINDING))
    assert irregular(revoked) == ([] if is_regular else ["revoked"])
    assert revoked.result.summary_on(d("9/1")).status == "revoked"


def test_waterford_has_no_wait_but_needs_a_finding():
    assert irregular(assessed(W, *PERMIT, STOP, ev.Revoked(on=d("8/30"), finding=FINDING))) == []
    assert irregular(assessed(W, *PERMIT, STOP, ev.Revoked(on=d("9/9")))) == ["revoked"]


def test_a_wait_over_a_sunday_warns_with_the_later_reading():
    saturday = ev.StopWorkPosted(on=d("8/28"), at=time(15))
    found = assessed(G, *PERMIT, saturday, ev.Revoked(on=d("8/30"), at=time(9), finding=FINDING))
    wait = found.latest(d("8/30"))["revocation_allowed"]
    assert (wait.due, wait.warn_on) == (datetime(2027, 8, 29, 15), d("8/30"))
    assert irregular(found) == []
    assert "not allowed until Mon, Aug 30, 2027 at 3:00 PM" in warnings(found)


@pytest.mark.parametrize(
    "cure",
    [
        (ev.Violation(on=d("6/1"), provision="x", through=d("6/4")),),
        (ev.Violation(on=d("6/1"), provision="x"), ev.Compliance(on=d("6/4"))),
    ],
)
def test_a_cured_notice_starts_no_later_wait(cure):
    found = assessed(G, *PERMIT, ev.NoticeOfViolation(on=d("6/2"), at=time(9)), *cure, STOP)
    assert due(found, "revocation_allowed") == datetime(2027, 8, 31, 15)


def test_a_later_violations_last_day_cures_no_earlier_order():
    later = ev.Violation(on=d("9/1"), provision="x", through=d("9/1"))
    assert (
        irregular(assessed(G, *PERMIT, STOP, later, ev.Revoked(on=d("9/9"), finding=FINDING))) == []
    )


def test_a_notice_of_intent_does_not_carry_over_to_a_later_order():
    earlier = (STOP, ev.NoticeOfIntent(on=d("9/2")), ev.StopWorkRetracted(on=d("9/3")))
    assert "village_work_allowed" not in {
        x.clock.id for x in assessed(G, *earlier).open_deadlines(d("9/9"))
    }
    later = (ev.StopWorkPosted(on=d("6/1/28")), ev.VillageWork(on=d("6/1/28"), amount=D(5)))
    assert irregular(assessed(G, *earlier, *later)) == ["village_work"]


def test_grantsburg_refers_only_a_site_that_never_had_a_permit():
    referral = ev.ReferredToAttorney(on=d("9/2"), finding=FINDING)
    assert irregular(assessed(G, *PERMIT, STOP, referral)) == ["referred_to_attorney"]
    assert irregular(assessed(W, *PERMIT, STOP, referral)) == []


def test_a_lifted_revocation_restores_only_the_rest_of_the_term():
    revoked = (*PERMIT, STOP, ev.Revoked(on=d("9/1"), finding=FINDING))
    assert "permit_expiry" not in assessed(W, *revoked).overdue(end_of_day(d("12/1")))
    for lifted, status in (("11/10", "issued"), ("11/11", "expired")):
        found = assessed(W, *revoked, ev.RevocationRetracted(on=d(lifted)))
        assert found.result.summary_on(d(lifted)).status == status


def test_a_case_with_an_order_in_force_does_not_close():
    assert irregular(assessed(W, STOP, ev.Closed(on=d("9/9")))) == ["closed"]
    assert (
        irregular(assessed(W, STOP, ev.StopWorkRetracted(on=d("9/1")), ev.Closed(on=d("9/9"))))
        == []
    )


def test_withdrawing_the_application_does_not_end_enforcement():
    found = assessed(
        W, PERMIT[0], ev.Violation(on=d("5/4"), provision="x"), ev.Withdrawn(on=d("5/5"))
    )
    assert "limitation" in {each.clock.id for each in found.open_deadlines(d("6/1"))}


@pytest.mark.parametrize("rules", [W, G])
def test_a_notice_of_intent_that_was_served_does_not_carry_over_either(rules):
    first = (
        ev.Violation(on=d("6/1"), provision="Maintenance"),
        ev.StopWorkPosted(on=d("6/1"), served="posted"),
        ev.NoticeOfIntent(on=d("6/2"), served="mailed"),
        ev.Compliance(on=d("6/3")),
        ev.StopWorkRetracted(on=d("6/3")),
    )
    work = ev.VillageWork(on=d("9/1"), amount=D(900))
    assert "village_work" in irregular(assessed(rules, *PERMIT, *first, STOP, work))


def test_one_dismissal_can_end_the_citations_of_two_defendants():
    found = assessed(
        W,
        *(ev.Violation(on=d("5/1"), provision="250-7A", responsible=name) for name in "AB"),
        *(ev.Citation(on=d("5/10"), to=name, served="handed") for name in "AB"),
        ev.CitationDismissed(on=d("6/1"), concerns=(3, 4)),
    )
    assert [len(found.result.enforcement(d(day)).court.pending) for day in ("5/31", "6/1")] == [
        2,
        0,
    ]
    assert Actions(found.result, d("5/31")).why_not(ev.CitationDismissed) is None
