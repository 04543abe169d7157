"""One check for a fee and an escrow, and putting a payment right."""

from decimal import Decimal as D

from erosiondesk.law.money.fees import FeeLine
from erosiondesk.office.cases import cases
from erosiondesk.office.money import corrections, releases
from erosiondesk.office.treasury import deposits
from tests.letters import printed, send, text_of
from tests.money import LINES, account, adopt, pay, take
from tests.offices import apply, d, dump

ESCROW = FeeLine(purpose="surety", base=D(1000))


def test_one_check_at_intake_pays_the_fee_and_the_escrow(clerk, grantsburg):
    adopt(grantsburg, FeeLine(base=D(150)), ESCROW)
    clerk.open_office(grantsburg)
    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St", "Applicant": "Ann Able", "Area disturbed": "1 acre"})
    clerk.fill({"The fee is": "Paid by check", "Amount": "1150", "Check number": "77"})
    clerk.sees("The amounts applied equal the payment.")
    clerk.submit()
    found = account(grantsburg, 1)
    assert (found.owed, found.credit, found.surety_held) == (0, 0, 1000)
    assert [each.amount for each in dump(grantsburg)["receipts"]] == [1150]
    clerk.press("Receipt…")
    receipt = text_of(clerk.field("Preview").pdf)
    assert "fee $150.00 EC-2027-001 · 4 Mill St Cash escrow $1,000.00 Total $1,150.00" in receipt


def test_a_payment_splits_itself_between_the_fee_and_the_escrow(clerk, grantsburg):
    adopt(grantsburg, FeeLine(base=D(150)), ESCROW)
    clerk.open_office(grantsburg, take(grantsburg))
    clerk.press("Take a payment")
    clerk.submit({"Amount": "1150"})
    found = account(grantsburg, 1)
    assert (found.owed, found.credit, found.surety_held) == (0, 0, 1000)


def test_a_deposited_payment_is_corrected_and_moved(clerk, desk):
    adopt(desk)
    wrong = take(desk)
    pay(desk, wrong, 450, check="7")
    right = take(desk)
    deposits.make(desk, deposits.waiting(desk), on=d("5/6"))
    clerk.open_office(desk, wrong)
    clerk.tab("Money")
    clerk.press("More", "Correct a check number or payer")
    clerk.submit({"Check number": "71"})
    clerk.press("More", "Move a payment to another case")
    clerk.fill({"To permit number": "EC-2027-009"})
    clerk.sees("No case has that permit number.")
    clerk.fill({"To permit number": "EC-2027-002"})
    clerk.sees("What follows", "EC-2027-001", "EC-2027-002")
    assert account(desk, wrong).owed == 0
    clerk.submit()
    assert (account(desk, wrong).owed, account(desk, right).owed) == (450, 0)
    assert deposits.waiting(desk) == []
    [item] = deposits.slip(desk, deposits.made(desk)[0]).items
    assert (item.receipts, item.check_number, item.amount) == (["R-2027-0001"], "71", 450)


def return_a_check(clerk, desk):
    """Take a check for a fee and escrow, and record its return. Return the case's id."""
    adopt(desk)
    case_id = take(desk)
    pay(desk, case_id, 1450, escrow=1000, check="7")
    clerk.open_office(desk, case_id)
    clerk.tab("Money")
    clerk.press("More", "Record a returned check")
    clerk.submit({"The bank's reason": "Insufficient funds"})
    return case_id


def test_a_returned_check_has_a_notice_and_can_be_undone(clerk, grantsburg):
    case_id = return_a_check(clerk, grantsburg)
    assert clerk.lines("Balance")[-1] == "Owed · $480.00"
    clerk.press("Notice of a returned check…")
    notice = text_of(clerk.field("Preview").pdf)
    assert "Your payment of $1,450.00 by check 7" in notice
    assert "The total is $1,480.00." in notice
    clerk.press("Cancel")

    clerk.press("More", "Undo the return of a check")
    clerk.submit({"Reason": "The bank's error"})
    found = account(grantsburg, case_id)
    assert (found.owed, found.credit, found.surety_held) == (0, 0, 1000)
    assert "Correction about a returned check…" not in clerk.text()  # No notice went out.


def test_a_notice_of_a_return_that_was_an_error_is_corrected(clerk, grantsburg):
    case_id = return_a_check(clerk, grantsburg)
    send(grantsburg, case_id, "returned_check")
    clerk.wait()
    clerk.press("More", "Undo the return of a check")
    clerk.submit({"Reason": "The bank's error"})
    clerk.press("Correction about a returned check…")
    letter = text_of(clerk.field("Preview").pdf)
    assert "Your payment of $1,450.00 by check 7" in letter
    assert "The payment stands, and any fee for its return is canceled." in letter


def test_a_credit_becomes_escrow(clerk, grantsburg):
    adopt(grantsburg, *LINES, ESCROW)
    case_id = take(grantsburg)
    pay(grantsburg, case_id, 1450)
    clerk.open_office(grantsburg, case_id)
    clerk.tab("Money")
    clerk.press("More", "Apply the credit")
    clerk.submit()
    found = account(grantsburg, case_id)
    assert (found.credit, found.surety_held) == (0, 1000)


def test_the_use_of_a_credit_can_be_reversed(clerk, grantsburg):
    adopt(grantsburg)
    case_id = take(grantsburg)
    pay(grantsburg, case_id, 480)
    deposits.make(grantsburg, deposits.waiting(grantsburg), on=d("5/6"))
    other = take(grantsburg)
    clerk.open_office(grantsburg, case_id)
    clerk.tab("Money")
    clerk.press("More", "Apply the credit")
    clerk.submit()  # The other case's fee comes before escrow that nothing calls for.
    assert account(grantsburg, other).owed == 420
    assert "Credit on the case $30.00 Total $480.00" in printed(grantsburg, case_id, "receipt")
    clerk.click_line("Account", "Credit used elsewhere")
    clerk.press("Reverse…")
    clerk.submit({"Reason": "She wants it back"})
    assert (account(grantsburg, case_id).credit, account(grantsburg, other).owed) == (30, 450)


def test_a_payment_moved_to_someone_else_leaves_no_trace_for_the_first(clerk, desk):
    adopt(desk)
    wrong = take(desk)
    pay(desk, wrong, 450, payer="Bo Builder", check="7")
    right = take(desk)
    apply(desk, applicant="Cy Carter")
    clerk.open_office(desk, wrong)
    clerk.tab("Money")
    clerk.press("More", "Move a payment to another case")
    clerk.fill({"To permit number": "EC-2027-003"})
    clerk.fill({"Go ahead anyway": True})
    clerk.fill({"To permit number": "EC-2027-002"})
    clerk.sees("The payment is from Bo Builder, but that case is for Ann Able.")
    assert not clerk.field("Go ahead anyway").isChecked()
    clerk.submit({"Go ahead anyway": True})
    assert "Bo Builder" not in printed(desk, wrong, "invoice")
    clerk.press("More", "Record a returned check")
    clerk.sees("This case has no check payment that could be returned.")
    clerk.press("OK")

    clerk.window.open_case(right)
    clerk.sees("The fee that it lacked was settled on Wed, May 5, 2027.")
    clerk.press("Mark complete")
    clerk.submit()
    assert cases.get(desk, right).entries[-1].event.on == d("5/5")


def test_a_refund_whose_check_came_back_has_no_voucher(clerk, grantsburg):
    adopt(grantsburg)
    case_id = take(grantsburg)
    receipt = pay(grantsburg, case_id, 1450, escrow=1000, check="7")
    releases.release(grantsburg, cases.get(grantsburg, case_id), 1, on=d("6/1"), amount=D(1000))
    case = cases.get(grantsburg, case_id)
    corrections.bounce(grantsburg, case, receipt, on=d("6/2"), reason="No funds")
    clerk.open_office(grantsburg, case_id)
    clerk.sees("The money to refund $1,000.00 to Ann Able is gone. Withdraw the request.")
    clerk.press("Fees and ledger")
    clerk.tab("Refunds")
    clerk.press("Voucher…")
    clerk.sees("is not printed. Its money is no longer there.")
