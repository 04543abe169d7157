"""What the payer is told when a check is returned, and when that turns out to be an error."""

from decimal import Decimal as D

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.letters import outbox
from erosiondesk.office.money import corrections, releases
from tests.letters import assert_in_order, printed, send
from tests.money import adopt, pay, pay_out, take
from tests.offices import d, record


class Check:
    """A check of March 2 for a $450 fee and $1,000 of escrow. A return costs $30."""

    def __init__(self, desk):
        adopt(desk)
        self.desk, self.case_id = desk, take(desk, "3/1")
        self.receipt = pay(desk, self.case_id, 1450, "3/2", escrow=1000, check="7")

    def comes_back(self, on):
        case = cases.get(self.desk, self.case_id)
        corrections.bounce(self.desk, case, self.receipt, on=d(on), reason="No funds")

    def was_good(self, on):
        case = cases.get(self.desk, self.case_id)
        corrections.undo_return(self.desk, case, self.receipt, on=d(on), reason="Bank error")

    def send(self, kind):
        send(self.desk, self.case_id, kind)

    @property
    def notice(self):
        return printed(self.desk, self.case_id, "returned_check")

    @property
    def waiting(self):
        return [x.kind.id for x in outbox.waiting(self.desk) if x.kind.id.startswith("return")]


@pytest.fixture
def check(grantsburg):
    return Check(grantsburg)


@pytest.mark.parametrize("withdrawn_on", ["6/1", "6/3"])
def test_a_withdrawn_applicant_is_not_asked_for_escrow(check, withdrawn_on):
    check.comes_back("6/2")
    record(check.desk, check.case_id, ev.Withdrawn(on=d(withdrawn_on)))
    assert "The total is $480.00." in check.notice


def test_escrow_that_was_posted_again_in_cash_is_not_asked_for_after_a_second_return(check):
    check.comes_back("6/1")
    pay(check.desk, check.case_id, 1480, "6/2", method="cash", escrow=1000)
    check.was_good("6/3")
    check.comes_back("6/4")
    assert "The total is $30.00." in check.notice


def test_each_notice_that_was_an_error_calls_for_its_own_correction(check):
    for returned, undone in (("6/1", "6/2"), ("6/3", "6/4")):
        check.comes_back(returned)
        assert check.waiting == ["returned_check"]
        check.send("returned_check")
        check.was_good(undone)
        assert check.waiting == ["return_undone"]
        check.send("return_undone")
        assert check.waiting == []


def test_a_correction_waits_on_a_case_that_ended_long_ago(check):
    record(check.desk, check.case_id, ev.Withdrawn(on=d("3/4")))
    check.comes_back("3/8")
    check.send("returned_check")
    check.was_good("6/9")
    assert check.waiting == ["return_undone"]


def test_an_invoice_does_not_call_refunded_escrow_a_fee(check):
    record(check.desk, check.case_id, ev.Withdrawn(on=d("3/4")))
    case = cases.get(check.desk, check.case_id)
    releases.release(check.desk, case, 1, on=d("3/4"), amount=D(1000))
    pay_out(check.desk, check.case_id, d("3/5"))
    check.comes_back("3/8")
    invoice = printed(check.desk, check.case_id, "invoice")
    assert_in_order(invoice, "total $1,480.00", "Of that total, $1,000.00 is not a fee.")
