"""Putting a payment right, and whose money a credit is."""

from decimal import Decimal as D

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.money import (
    adjustments,
    corrections,
    fees,
    payments,
    previews,
    receipts,
    sureties,
)
from erosiondesk.office.treasury import deposits
from erosiondesk.problems import Refused
from tests.money import account, adopt, pay, refund, states, take
from tests.offices import apply, d, due, dump, record


@pytest.fixture
def desk(grantsburg):
    adopt(grantsburg)
    return grantsburg


def charge(desk, case_id, amount, on):
    fees.charge_by_hand(desk, cases.get(desk, case_id), "other", d(on), D(amount), "Copies", "")


def overpay(desk, case_id, amount, on="5/5", payer="Ann Able", check="7"):
    receipt = receipts.Receipt(amount=D(amount), on=d(on), payer=payer, check_number=check)
    return payments.take(desk, cases.get(desk, case_id), receipt, [])


def on_file(desk, receipt_id):
    with desk.read() as db:
        return receipts.get(db, receipt_id)


def bounce(desk, case_id, receipt_id, on="5/12"):
    corrections.bounce(desk, cases.get(desk, case_id), receipt_id, on=d(on))


def undo_return(desk, case_id, receipt_id, on="5/20"):
    corrections.undo_return(desk, cases.get(desk, case_id), receipt_id, on=d(on), reason="Error")


def test_a_check_on_two_receipts_is_deposited_and_returned_as_one(desk):
    case_id = take(desk, fee="check", check_number="7")
    second = pay(desk, case_id, 1000, escrow=1000, check="7", confirmed=True)
    assert [(x.numbers, x.amount) for x in deposits.waiting(desk)] == [
        (["R-2027-0001", "R-2027-0002"], 1450)
    ]
    bounce(desk, case_id, second)
    assert (account(desk, case_id).owed, account(desk, case_id).surety_held) == (450 + 30, 0)
    with pytest.raises(Refused, match="already"):
        bounce(desk, case_id, 1)
    undo_return(desk, case_id, 1)
    assert (states(desk, case_id), account(desk, case_id).surety_held) == (
        ["Paid", "Reversed"],
        1000,
    )
    assert "returned_check" not in due(desk)


def test_the_rest_of_a_deposited_check_cannot_go_in_another_deposit(desk):
    case_id = take(desk, fee="check", check_number="7")
    deposits.make(desk, deposits.waiting(desk), on=d("5/4"))
    with pytest.raises(Refused, match="cannot be in two deposits"):
        pay(desk, case_id, 1000, escrow=1000, check="7", confirmed=True)
    other = pay(desk, case_id, 1000, escrow=1000, check="8")
    with pytest.raises(Refused, match="cannot be in two deposits"):
        corrections.correct(
            desk, on_file(desk, other), method="check", check_number="7", payer="Ann Able"
        )


def test_a_payment_on_the_wrong_case_moves_even_after_its_credit_was_used(desk):
    wrong, right = apply(desk), take(desk)
    receipt = overpay(desk, wrong, 450, "5/9", payer=cases.get(desk, wrong).permittee)
    charge(desk, wrong, 100, "5/10")
    assert states(desk, wrong) == ["Paid"]
    deposit = deposits.make(desk, deposits.waiting(desk), on=d("5/9"))

    def move():
        corrections.move(desk, cases.get(desk, wrong), receipt, cases.get(desk, right))

    before = dump(desk)
    assert previews.of(desk, move) == [
        "EC-2027-001 · 1 Elm St: fees owed from $0.00 to $100.00; credit from $350.00 to $0.00.",
        "EC-2027-002 · 1 Elm St: fees owed from $450.00 to $0.00.",
    ]
    assert dump(desk) == before
    move()
    assert (states(desk, wrong), states(desk, right)) == (["Unpaid"], ["Paid"])
    assert cases.get(desk, right).ledger[-1].on == d("5/9")
    assert receipts.paid_by(desk, receipt) == [("EC-2027-002 · 1 Elm St", "Application fee", 450)]
    assert (deposits.waiting(desk), deposits.made(desk)) == ([], [deposit])


@pytest.mark.parametrize("reverse_first", [False, True])
def test_a_receipt_is_voided_on_its_own_day_whatever_used_its_credit(desk, reverse_first):
    case_id = apply(desk)
    overpay(desk, case_id, 450, "5/9", payer=cases.get(desk, case_id).permittee)
    charge(desk, case_id, 100, "5/10")
    payment, _, used = cases.get(desk, case_id).ledger
    for entry, on in [(used, "6/10")] * reverse_first + [(payment, "5/9")]:
        adjustments.reverse(desk, cases.get(desk, case_id), entry.order, on=d(on), reason="Slip")
    found = account(desk, case_id)
    assert (found.owed, found.credit, deposits.waiting(desk)) == (100, 0, [])


def test_a_payment_moves_to_a_fee_that_was_charged_after_it(desk):
    wrong, right = apply(desk), take(desk, "5/20")
    receipt = overpay(desk, wrong, 500, payer="Bo Builder")
    corrections.move(desk, cases.get(desk, wrong), receipt, cases.get(desk, right))
    assert (states(desk, right), account(desk, right).credit) == (["Paid"], 50)


def test_what_was_deposited_or_refunded_cannot_be_voided(desk):
    case_id = apply(desk)
    overpay(desk, case_id, 100)
    deposit = deposits.make(desk, deposits.waiting(desk), on=d("5/5"))
    refund(desk, case_id, d("5/6"))

    def void():
        case = cases.get(desk, case_id)
        adjustments.reverse(desk, case, case.ledger[0].order, on=d("5/7"), reason="Slip")

    with pytest.raises(Refused, match="is in a deposit"):
        void()
    deposits.undo(desk, deposit, "Not taken")
    with pytest.raises(Refused, match="has been refunded"):
        void()


def test_correcting_the_payer_moves_the_escrow_and_keeps_the_number(desk):
    case_id = take(desk)
    receipt = pay(desk, case_id, 1450, escrow=1000, check="7")
    corrections.correct(
        desk, on_file(desk, receipt), method="check", check_number="71", payer="Bo Builder"
    )
    assert str(on_file(desk, receipt)) == "Check 71 · $1,450.00 · Bo Builder · R-2027-0001"
    held = sureties.of_case(desk, cases.get(desk, case_id))
    assert [(x.surety.depositor, x.share.held) for x in held] == [
        ("Ann Able", 0),
        ("Bo Builder", 1000),
    ]


def test_a_return_that_is_undone_after_the_fee_was_paid_again_leaves_a_credit(desk):
    case_id = take(desk, fee="check", check_number="7")
    bounce(desk, case_id, 1)
    pay(desk, case_id, 480, on="5/14", method="cash")
    undo_return(desk, case_id, 1)
    assert (account(desk, case_id).owed, account(desk, case_id).credit) == (0, 480)
    bounce(desk, case_id, 1, "5/25")  # The bank was right after all.
    assert account(desk, case_id).credit - account(desk, case_id).owed == 0


def test_a_credit_becomes_escrow_or_pays_elsewhere_and_still_bounces_with_its_check(desk):
    first = take(desk)
    receipt = pay(desk, first, 450 + 1000 + 450 + 60, check="7")
    second = take(desk, "5/6")
    record(desk, first, ev.VillageWork(on=d("5/7"), amount=D(60)), because="An emergency")
    for wanted, amount in (
        ("Application fee", None),
        ("Village work", None),
        ("Cash escrow", D(1000)),
    ):
        case = cases.get(desk, first)
        debt = next(x for x in payments.debts(desk, case) if x.description.startswith(wanted))
        adjustments.use_credit(desk, case, receipt, debt, on=d("5/8"), amount=amount)
    one = account(desk, first)
    assert (one.credit, one.surety_held, states(desk, second)) == (0, 1000, ["Paid"])
    assert cases.get(desk, first).village_work(desk.today).balance == 0
    bounce(desk, first, receipt)
    one = account(desk, first)
    assert (one.credit, one.surety_held, one.owed, account(desk, second).owed) == (0, 0, 480, 450)
    assert cases.get(desk, first).village_work(desk.today).balance == 60


def test_one_partys_credit_never_pays_anothers_charge_by_itself(desk):
    case_id = take(desk, fee="cash")
    theirs = overpay(desk, case_id, 70, payer="Bo Builder")
    overpay(desk, case_id, 20, on="5/6", check="8")
    charge(desk, case_id, 50, "5/7")
    case = cases.get(desk, case_id)
    assert account(desk, case_id).owed == 30
    assert [(x.payer, amount) for x, amount in receipts.credit_on(desk, case)] == [
        ("Bo Builder", 70)
    ]
    adjustments.use_credit(desk, case, theirs, next(payments.debts_of(case)), on=d("5/8"))
    assert (account(desk, case_id).owed, account(desk, case_id).credit) == (0, 40)


def test_a_sellers_credit_does_not_pay_the_buyers_fee(desk):
    case_id = take(desk)
    pay(desk, case_id, 500)
    record(desk, case_id, ev.Transferred(on=d("5/10"), new_owner="Cy Buyer"), because="Sold")
    charge(desk, case_id, 50, "5/11")
    assert (account(desk, case_id).owed, account(desk, case_id).credit) == (50, 50)
