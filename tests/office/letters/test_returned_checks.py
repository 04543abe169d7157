"""What the payer is told when a check is returned, and when that turns out to be an error."""

from decimal import Decimal as D

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.money.account import account_of
from erosiondesk.office.backups import verifying
from erosiondesk.office.cases import cases
from erosiondesk.office.letters import outbox
from erosiondesk.office.money import adjustments, corrections, releases
from tests.letters import assert_in_order, printed, send, warnings
from tests.money import adopt, pay, pay_out, take
from tests.offices import d, record, work


class Check:
    """A check of March 2 for a $450 fee and $1,000 of escrow. A return costs $30."""

    def __init__(self, desk):
        adopt(desk)
        self.desk, self.case_id = desk, take(desk, "3/1")
        self.receipt = pay(desk, self.case_id, 1450, "3/2", escrow=1000, check="7")

    def comes_back(self, on):
        corrections.bounce(self.desk, self.case, self.receipt, on=d(on), reason="No funds")

    def was_good(self, on):
        corrections.undo_return(self.desk, self.case, self.receipt, on=d(on), reason="Bank error")

    def send(self, kind):
        send(self.desk, self.case_id, kind)

    @property
    def case(self):
        return cases.get(self.desk, self.case_id)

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


def test_a_return_that_is_entered_again_with_an_earlier_date_takes_the_escrow(check):
    check.comes_back("3/27")
    check.was_good("4/2")
    check.comes_back("3/22")
    account = account_of(check.case.ledger)
    assert (account.surety_held, account.shortfall, account.owed) == (0, 0, 480)
    assert_in_order(check.notice, "returned unpaid on March 22, 2027", "The total is $1,480.00.")
    assert "Paid out" not in check.notice


def draw_for_work(check, cost):
    work(check.desk, check.case_id, "3/18", cost)
    releases.draw(check.desk, check.case, 1, on=d("3/19"), amount=D(cost), reason="The work")


@pytest.mark.parametrize("returned_on", ["3/8", "3/25"])
def test_work_that_was_paid_from_a_bad_checks_escrow_is_unpaid_again(check, returned_on):
    draw_for_work(check, 900)

    def state():
        account = account_of(check.case.ledger)
        return account.surety_held, account.owed, check.case.village_work(d("6/10")).balance

    for returned, undone in ((returned_on, "4/1"), ("4/5", "4/9")):
        check.comes_back(returned)
        assert state() == (0, 480, 900)
        assert "The total is $1,480.00." in check.notice
        assert_in_order(check.notice, "Village work", "$900.00")
        check.was_good(undone)
        assert state() == (100, 0, 0)
    assert verifying.find_problems(check.desk) == []


def test_only_the_bad_checks_part_of_a_draw_is_taken_back(check):
    pay(check.desk, check.case_id, 1000, "3/3", method="cash", escrow=1000)
    draw_for_work(check, 1500)
    check.comes_back("3/25")
    assert check.case.village_work(d("6/10")).balance == 500
    assert account_of(check.case.ledger).surety_held == 0
    assert "The total is $1,480.00." in check.notice
    check.was_good("4/1")
    assert check.case.village_work(d("6/10")).balance == 0
    assert account_of(check.case.ledger).surety_held == 500


def test_a_receipt_that_is_voided_is_withdrawn_but_not_one_that_is_returned(check):
    check.send("receipt")
    check.comes_back("3/8")
    assert "withdrawal" not in [each.kind.id for each in outbox.waiting(check.desk)]
    pay(check.desk, check.case_id, 480, "3/9", method="cash")
    check.send("receipt")
    adjustments.reverse(
        check.desk, check.case, check.case.ledger[-1].order, on=d("3/9"), reason="x"
    )
    [letter] = (each for each in outbox.waiting(check.desk) if each.kind.id == "withdrawal")
    assert letter.fields["withdrawn"] == "• Receipt R-2027-0002, dated June 10, 2027."


def test_a_permit_whose_check_came_back_is_not_sent_without_a_warning(check):
    record(check.desk, check.case_id, ev.PermitIssued(on=d("3/5")), because="A test")
    assert "unpaid" not in str(warnings(check.desk, check.case_id, "permit"))
    check.comes_back("3/8")
    said = str(warnings(check.desk, check.case_id, "permit"))
    assert_in_order(said, "of its fee is unpaid", "$1,000.00 of its escrow is unpaid")
