"""Interest on the village's work. Expected amounts come from the ordinances."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.rules.figures import Figures, PastFigures
from tests.law.assessing import W, assessed, with_figures
from tests.offices import d

YEARLY = with_figures(W, interest_percent=D(12), interest_per="year")
MONTHLY = with_figures(W, interest_percent=D(1), interest_per="month_or_part")


def work(on, amount):
    return ev.VillageWork(on=d(on), amount=D(amount))


def paid(on, amount, **more):
    return ev.Payment(on=d(on), amount=D(amount), **more)


def account(rules, on, *events):
    return assessed(rules, *events).result.village_work(d(on))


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
    assert account(YEARLY, "2/1", *events).credit == 100
    assert account(YEARLY, "2/1", *events).balance == 0
    assert account(YEARLY, "5/27", *events, work("3/15", 600)).balance == D(512)


def test_a_cost_keeps_the_rate_of_its_date():
    rules = replace(
        YEARLY,
        figures=Figures(interest_percent=D(18), interest_per="year"),
        past_figures=(PastFigures(d("2/1"), YEARLY.figures),),
    )
    assert account(rules, "5/27", work("1/1", 1000), work("3/15", 1000)).interest == D(48) + D(36)


def test_a_payment_is_a_credit_once_its_only_cost_is_voided():
    assert account(W, "9/30", paid("9/20", 1000)).credit == 1000
    assert account(W, "9/30", ev.SuretyDraw(on=d("9/20"), amount=D(400))).credit == 400


def test_a_refund_is_owed_again_once_the_cost_turns_out_higher():
    refunded = ev.WorkRefunded(on=d("10/1"), amount=D(300))
    found = account(W, "10/2", work("9/15", 1000), paid("9/20", 1000), refunded)
    assert (found.owed, found.credit) == (300, 0)
