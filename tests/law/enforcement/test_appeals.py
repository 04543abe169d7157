"""Appeals and court review. Expected dates come from the ordinances."""

from decimal import Decimal as D

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import end_of_day
from tests.law.assessing import G, W, assessed, due, irregular, warnings, with_figures
from tests.law.enforcement.histories import PERMIT, STOP
from tests.offices import d


@pytest.mark.parametrize(
    ("outcome", "lifts", "remains"),
    [
        ("affirmed", False, True),
        ("modified", False, True),
        ("reversed", False, False),
        ("variance", True, False),
    ],
)
def test_what_a_decision_does_to_the_order(outcome, lifts, remains):
    filed = ev.AppealFiled(on=d("9/1"), against="stop_work_posted")
    decided = ev.AppealDecided(on=d("9/20"), outcome=outcome, lifts_order=lifts)
    assert (
        assessed(W, *PERMIT, STOP, filed, decided).result.summary_on(d("9/20")).stop_work is remains
    )


def test_a_decision_on_a_bill_puts_no_condition_on_the_permit():
    result = assessed(
        W,
        *PERMIT,
        STOP,
        ev.AppealFiled(on=d("9/1"), against="stop_work_posted"),
        ev.AppealDecided(on=d("9/2"), outcome="modified", conditions="Mulch the slope"),
        ev.VillageWork(on=d("9/20"), amount=D(900)),
        ev.BillSent(on=d("9/21"), pay_by=d("10/21")),
        ev.AppealFiled(on=d("9/22"), concerns=(9,)),
        ev.AppealDecided(on=d("10/5"), outcome="modified", conditions="Reduce the bill"),
    ).result
    assert [x.conditions for x in result.added_conditions(result.permits[0])] == ["Mulch the slope"]


def test_an_appeal_warns_of_a_stay_until_peril_is_certified_and_never_blocks():
    appealed = (*PERMIT, STOP, ev.AppealFiled(on=d("9/1"), against="stop_work_posted"))
    found = assessed(G, *appealed, ev.NoticeOfIntent(on=d("9/3")))
    assert "may stay (put on hold) enforcement" in warnings(found)
    assert irregular(found) == []
    assert due(found, "appeal_hearing") == d("9/16")
    assert "appeal_hearing" not in found.overdue(end_of_day(d("12/1")))
    certified = assessed(
        G, *appealed, ev.PerilCertified(on=d("9/2")), ev.NoticeOfIntent(on=d("9/3"))
    )
    assert warnings(certified) == ""


def test_waterford_hears_no_appeal_from_a_cease_and_desist_order():
    events = (
        ev.CeaseAndDesist(on=d("9/1")),
        ev.AppealFiled(on=d("9/2"), against="cease_and_desist"),
    )
    assert (irregular(assessed(W, *events)), irregular(assessed(G, *events))) == (
        ["appeal_filed"],
        [],
    )


@pytest.mark.parametrize(
    ("filed", "last_day"), [("9/1", "10/1"), ("8/5", "9/7"), ("10/12", "11/12"), ("9/9", "10/12")]
)
def test_court_review_skips_weekends_and_state_holidays_then_lapses(filed, last_day):
    found = assessed(W, ev.AppealFiled(on=d("7/1")), ev.AppealDecided(on=d(filed)))
    assert due(found, "court_review") == d(last_day)
    assert (found.overdue(end_of_day(d("12/1"))), found.open_deadlines(d("12/1"))) == ([], [])


def test_the_office_sets_the_time_to_appeal():
    assert [name for name, _ in assessed(W, STOP).result.not_set] == ["appeal_filing"]
    late = ev.AppealFiled(on=d("9/20"), against="stop_work_posted")
    found = assessed(with_figures(W, days_to_appeal=20), STOP, late)
    assert due(found, "appeal_filing") == d("9/19")
    assert "ended on Sun, Sep 19" in warnings(found)


def test_no_violation_on_the_appeal_of_a_revocation_leaves_no_offense_days():
    found = assessed(
        W,
        *PERMIT,
        ev.Violation(on=d("6/1"), provision="250-7A"),
        ev.Revoked(on=d("6/5"), finding="Grading went on"),
        ev.AppealFiled(on=d("6/6"), against="revoked"),
        ev.AppealDecided(on=d("6/20"), outcome="reversed", sets_aside=True),
    )
    assert [found.result.forfeitures(d(x)).exposure().days for x in ("6/19", "6/30")] == [19, 0]
