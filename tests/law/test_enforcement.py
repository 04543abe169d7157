"""Expected dates and sums are worked by hand from the ordinances."""

from datetime import datetime, time, timedelta
from decimal import Decimal as D

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import days_between, end_of_day
from erosiondesk.law.explain.ladder import RungStatus, ladder, possible_violations
from erosiondesk.law.explain.next_steps import next_steps
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.replay.assessment import assess
from erosiondesk.law.rules.figures import Figures, PastFigures
from erosiondesk.law.rules.rules import Rules
from tests.offices import CALENDAR, SITE, d

W, G = (Rules(load_pack(name), CALENDAR) for name in ("waterford", "grantsburg"))
PERMIT = (
    ev.ApplicationComplete(on=d("5/3")),
    ev.Approved(on=d("5/12")),
    ev.SuretyPosted(on=d("5/13"), amount=D(2500), surety=1),
    ev.PermitIssued(on=d("5/14")),
)
STOP = ev.StopWorkPosted(on=d("8/30"), at=time(15))
FOUND = "Grading went on"


def numbered(events):
    return [replace(event, order=n) for n, event in enumerate(events, 1)]


def story(rules, *events):
    return assess(SITE, numbered(events), rules)


def irregular(assessment):
    return [step.event.kind for step in assessment.result.steps if step.refusals]


def warnings(assessment):
    return " ".join(str(w) for step in assessment.result.steps for w in step.warnings)


def due(assessment, clock, on="12/31/30"):
    return found.due if (found := assessment.latest(d(on)).get(clock)) else None


def with_figures(rules, **figures):
    return replace(rules, figures=Figures(**figures))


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
    revoked = story(G, *PERMIT, STOP, ev.Revoked(on=d(on), at=at, finding=FOUND))
    assert irregular(revoked) == ([] if is_regular else ["revoked"])
    assert revoked.result.summary_on(d("9/1")).status == "revoked"


def test_waterford_has_no_wait_but_needs_a_finding():
    assert irregular(story(W, *PERMIT, STOP, ev.Revoked(on=d("8/30"), finding=FOUND))) == []
    assert irregular(story(W, *PERMIT, STOP, ev.Revoked(on=d("9/9")))) == ["revoked"]


def test_a_wait_over_a_sunday_is_warned_of_by_the_later_reading():
    saturday = ev.StopWorkPosted(on=d("8/28"), at=time(15))
    found = story(G, *PERMIT, saturday, ev.Revoked(on=d("8/30"), at=time(9), finding=FOUND))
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
    found = story(G, *PERMIT, ev.NoticeOfViolation(on=d("6/2"), at=time(9)), *cure, STOP)
    assert due(found, "revocation_allowed") == datetime(2027, 8, 31, 15)


def test_a_later_violations_last_day_cures_no_earlier_order():
    later = ev.Violation(on=d("9/1"), provision="x", through=d("9/1"))
    assert irregular(story(G, *PERMIT, STOP, later, ev.Revoked(on=d("9/9"), finding=FOUND))) == []


def test_a_notice_of_intent_does_not_carry_over_to_a_later_order():
    earlier = (STOP, ev.NoticeOfIntent(on=d("9/2")), ev.StopWorkRetracted(on=d("9/3")))
    assert "village_work_allowed" not in {
        x.clock.id for x in story(G, *earlier).open_deadlines(d("9/9"))
    }
    later = (ev.StopWorkPosted(on=d("6/1/28")), ev.VillageWork(on=d("6/1/28"), amount=D(5)))
    assert irregular(story(G, *earlier, *later)) == ["village_work"]


def test_the_next_step_is_never_to_complete_an_application_that_nobody_made():
    unpermitted = ev.Violation(on=d("5/1"), provision="250-9A")
    for more, step in (([ev.Compliance(on=d("5/2"))], ev.Closed), (PERMIT, ev.Compliance)):
        events = numbered([unpermitted, *more])
        assert next_steps(SITE, events, W, assess(SITE, events, W), d("6/1")) == (step,)


def test_grantsburg_refers_only_a_site_that_never_had_a_permit():
    referral = ev.ReferredToAttorney(on=d("9/2"), finding=FOUND)
    assert irregular(story(G, *PERMIT, STOP, referral)) == ["referred_to_attorney"]
    assert irregular(story(W, *PERMIT, STOP, referral)) == []


def test_a_lifted_revocation_gives_back_only_what_is_left_of_the_term():
    revoked = (*PERMIT, STOP, ev.Revoked(on=d("9/1"), finding=FOUND))
    assert "permit_expiry" not in story(W, *revoked).overdue(end_of_day(d("12/1")))
    for lifted, status in (("11/10", "issued"), ("11/11", "expired")):
        found = story(W, *revoked, ev.RevocationRetracted(on=d(lifted)))
        assert found.result.summary_on(d(lifted)).status == status


@pytest.mark.parametrize(
    ("outcome", "lifts", "stands"),
    [
        ("affirmed", False, True),
        ("modified", False, True),
        ("reversed", False, False),
        ("variance", True, False),
    ],
)
def test_what_a_decision_does_to_the_order(outcome, lifts, stands):
    filed = ev.AppealFiled(on=d("9/1"), against="stop_work_posted")
    decided = ev.AppealDecided(on=d("9/20"), outcome=outcome, lifts_order=lifts)
    assert story(W, *PERMIT, STOP, filed, decided).result.summary_on(d("9/20")).stop_work is stands


def test_an_appeal_warns_of_a_stay_until_peril_is_certified_and_never_blocks():
    appealed = (*PERMIT, STOP, ev.AppealFiled(on=d("9/1"), against="stop_work_posted"))
    found = story(G, *appealed, ev.NoticeOfIntent(on=d("9/3")))
    assert ("may stay (put on hold) enforcement" in warnings(found), irregular(found)) == (True, [])
    assert due(found, "appeal_hearing") == d("9/16")
    assert "appeal_hearing" not in found.overdue(end_of_day(d("12/1")))
    certified = story(G, *appealed, ev.PerilCertified(on=d("9/2")), ev.NoticeOfIntent(on=d("9/3")))
    assert warnings(certified) == ""


def test_waterford_hears_no_appeal_from_a_cease_and_desist_order():
    events = (
        ev.CeaseAndDesist(on=d("9/1")),
        ev.AppealFiled(on=d("9/2"), against="cease_and_desist"),
    )
    assert (irregular(story(W, *events)), irregular(story(G, *events))) == (["appeal_filed"], [])


@pytest.mark.parametrize(
    ("filed", "last_day"), [("9/1", "10/1"), ("8/5", "9/7"), ("10/12", "11/12"), ("9/9", "10/12")]
)
def test_court_review_passes_over_weekends_and_state_holidays_then_lapses(filed, last_day):
    found = story(W, ev.AppealFiled(on=d("7/1")), ev.AppealDecided(on=d(filed)))
    assert due(found, "court_review") == d(last_day)
    assert (found.overdue(end_of_day(d("12/1"))), found.open_deadlines(d("12/1"))) == ([], [])


def test_the_time_to_appeal_is_the_offices_to_set():
    assert [name for name, _ in story(W, STOP).result.not_set] == ["appeal_filing"]
    late = ev.AppealFiled(on=d("9/20"), against="stop_work_posted")
    found = story(with_figures(W, days_to_appeal=20), STOP, late)
    assert due(found, "appeal_filing") == d("9/19")
    assert "ended on Sun, Sep 19" in warnings(found)


def test_a_case_with_an_order_in_force_does_not_close():
    assert irregular(story(W, STOP, ev.Closed(on=d("9/9")))) == ["closed"]
    assert (
        irregular(story(W, STOP, ev.StopWorkRetracted(on=d("9/1")), ev.Closed(on=d("9/9")))) == []
    )


def test_withdrawing_the_application_does_not_end_enforcement():
    found = story(W, PERMIT[0], ev.Violation(on=d("5/4"), provision="x"), ev.Withdrawn(on=d("5/5")))
    assert "limitation" in {each.clock.id for each in found.open_deadlines(d("6/1"))}


def test_the_ladder_says_what_is_allowed_from_when_and_why_not():
    events = numbered([*PERMIT, STOP])
    rungs = ladder(SITE, events, assess(SITE, events, G), datetime(2027, 8, 31, 14))
    by_id = {rung.rule.id: rung for rung in rungs}
    assert by_id["stop_work_posted"].status is RungStatus.IN_FORCE
    assert (by_id["revoked"].status, by_id["revoked"].wait.due.hour) == (RungStatus.WAITING, 15)
    assert by_id["injunction"].status is by_id["notice_of_intent"].status is RungStatus.ALLOWED
    assert "No notice of intent" in by_id["village_work"].why_not


def test_a_missed_duty_is_a_lead_until_it_is_recorded():
    started = (*PERMIT, ev.WorkStarted(on=d("6/7"), at=time(8)))
    now = datetime(2027, 6, 12, 9)
    assert [(x.provision, x.first) for x in possible_violations(story(W, *started), now)] == [
        ("250-9E(1)", d("6/10"))
    ]
    assert (
        possible_violations(
            story(W, *started, ev.Violation(on=d("6/10"), provision="250-9E(1)")), now
        )
        == []
    )


# Forfeitures


def test_a_february_29_offense_is_barred_after_february_28():
    found = story(W, ev.Violation(on=d("2/28/28"), provision="x", through=d("3/1/28")))
    days = [
        found.result.forfeitures(d(on)).exposure().days for on in ("2/28/30", "3/1/30", "3/2/30")
    ]
    assert days == [3, 1, 0]


@pytest.mark.parametrize(
    ("on", "barred"), [("8/9/29", []), ("8/10/29", ["8/9"]), ("8/11/29", ["8/9", "8/10"])]
)
def test_the_evidence_sheet_bars_a_day_only_after_its_second_anniversary(on, barred):
    found = story(W, ev.Violation(on=d("8/9"), provision="x", through=d("8/11")))
    forfeitures = found.result.forfeitures(d(on))
    days = list(forfeitures.sheet(forfeitures.violations[0]))
    assert [each.limitation for each in days] == [d("8/9/29"), d("8/10/29"), d("8/11/29")]
    assert [each.day for each in days if each.state == "Time-barred"] == list(map(d, barred))
    assert sum(each.range[0] for each in days) == 500 * (3 - len(barred))


def test_a_citation_through_today_leaves_tomorrow_to_start_the_limitation():
    cited = (ev.Violation(on=d("8/9"), provision="x"), ev.Citation(on=d("8/12")))
    assert [due(story(W, *cited), "limitation", on) for on in ("8/12", "8/13")] == [
        d("8/9/29"),
        d("8/13/29"),
    ]
    cured = story(W, *cited, ev.Compliance(on=d("8/12")))
    assert (due(cured, "limitation"), cured.overdue(end_of_day(d("1/1/30")))) == (d("8/9/29"), [])


def test_a_range_that_changes_applies_from_its_day():
    old = Figures(forfeiture_min=D(50), forfeiture_max=D(100), forfeiture_per="day")
    rules = replace(
        G, figures=replace(old, forfeiture_max=D(300)), past_figures=(PastFigures(d("8/11"), old),)
    )
    found = story(rules, ev.Violation(on=d("8/9"), provision="x", through=d("8/12")))
    assert str(found.result.forfeitures(d("9/1")).exposure()) == "$200 to $800"


def test_a_range_for_each_violation_counts_once_and_needs_saying():
    violation = ev.Violation(on=d("8/9"), provision="x", through=d("8/12"))
    for per, said in ((None, "not set"), ("violation", "$50 to $100"), ("day", "$200 to $400")):
        rules = with_figures(G, forfeiture_min=D(50), forfeiture_max=D(100), forfeiture_per=per)
        exposure = story(rules, violation).result.forfeitures(d("9/1")).exposure()
        assert (exposure.days, str(exposure)) == (4, said)


def test_only_a_visit_that_saw_the_violation_makes_a_day_observed():
    found = story(
        W,
        ev.VillageInspection(on=d("8/9")),
        ev.Violation(on=d("8/9"), provision="250-9A", through=d("8/12"), visits=(d("8/9"),)),
        ev.VillageInspection(on=d("8/10")),
        ev.VillageInspection(on=d("8/11"), violations=("§ 250-9a",)),
    ).result.forfeitures(d("9/1"))
    assert [bool(day.visit) for day in found.sheet(found.violations[0])] == [
        True,
        False,
        True,
        False,
    ]


stretches = st.tuples(st.dates(d("1/1"), d("3/1")), st.integers(0, 30), st.sampled_from("ab"))


@settings(max_examples=60)
@given(
    st.lists(stretches, max_size=4),
    st.lists(stretches, max_size=2),
    st.dates(d("1/1/29"), d("4/1/29")),
)
def test_spans_count_what_a_day_by_day_tally_counts(violated, cited, on):
    def pairs(found):
        return {
            (p, day) for first, n, p in found for day in days_between(first, first + timedelta(n))
        }

    events = [ev.Violation(on=f, through=f + timedelta(n), provision=p) for f, n, p in violated]
    events += [
        ev.Citation(on=d("6/1"), first=f, through=f + timedelta(n), provision=p)
        for f, n, p in cited
    ]
    alive = [x for x in pairs(violated) if x in pairs(cited) or x[1].replace(year=2029) >= on]
    exposure = story(W, *events).result.forfeitures(on).exposure()
    assert (exposure.days, exposure.most) == (len(alive), 1000 * len(alive))
    assert exposure.barred == len(pairs(violated)) - len(alive)


# Village work

YEARLY = with_figures(W, interest_percent=D(12), interest_per="year")
MONTHLY = with_figures(W, interest_percent=D(1), interest_per="month_or_part")


def work(on, amount):
    return ev.VillageWork(on=d(on), amount=D(amount))


def paid(on, amount, **more):
    return ev.Payment(on=d(on), amount=D(amount), **more)


def account(rules, on, *events):
    return story(rules, *events).result.village_work(d(on))


@pytest.mark.parametrize(
    ("on", "months"), [("1/31", 0), ("2/1", 1), ("2/28", 1), ("3/1", 2), ("3/31", 2), ("4/1", 3)]
)
def test_a_month_that_lacks_the_costs_day_ends_on_its_last(on, months):
    assert account(MONTHLY, on, work("1/31", 1000)).interest == 10 * months


def test_a_month_is_charged_on_what_was_unpaid_that_morning():
    # $10 on Sep 16 and on Oct 16; the payment leaves $520 of cost, so $5.20 on Nov 16.
    found = account(MONTHLY, "11/16", work("9/15", 1000), paid("10/16", 500))
    assert (found.interest, found.balance) == (D("25.20"), D("525.20"))


def test_unpaid_interest_earns_none_and_the_oldest_cost_is_paid_first():
    # 73 days at 12% is 2.4%: $24, of which $4 stays unpaid, and then $24 again.
    assert account(YEARLY, "5/27", work("1/1", 1000), paid("3/15", 20)).balance == D(1028)
    # $10 + $5 of interest, then $585 to January's cost: $4.15 on Feb 2 and $5 on Feb 16.
    found = account(MONTHLY, "2/16", work("1/1", 1000), work("1/15", 500), paid("1/20", 600))
    assert found.balance == D("924.15")


def test_a_returned_check_never_stopped_the_interest():
    events = (work("1/1", 1000), paid("1/1", 1000), paid("3/1", -1000, reverses=2))
    assert account(YEARLY, "2/1", *events).balance == 0
    assert account(YEARLY, "3/15", *events).balance == D(1024)


def test_an_overpayment_is_a_credit_which_pays_a_later_cost():
    events = (work("1/1", 1000), paid("1/1", 1100))
    assert (account(YEARLY, "2/1", *events).credit, account(YEARLY, "2/1", *events).balance) == (
        100,
        0,
    )
    assert account(YEARLY, "5/27", *events, work("3/15", 600)).balance == D(512)


def test_a_cost_keeps_the_rate_of_its_date():
    rules = replace(
        YEARLY,
        figures=Figures(interest_percent=D(18), interest_per="year"),
        past_figures=(PastFigures(d("2/1"), YEARLY.figures),),
    )
    assert account(rules, "5/27", work("1/1", 1000), work("3/15", 1000)).interest == D(48) + D(36)
