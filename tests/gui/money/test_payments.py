"""Taking payments, and returned checks."""

from decimal import Decimal

import openpyxl
import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from tests.money import account, adopt, pay, take
from tests.offices import d, due, dump, record, summary_of, unpermitted


def test_a_split_check_that_bounces(clerk, grantsburg, tmp_path):
    adopt(grantsburg)
    clerk.open_office(grantsburg, take(grantsburg))
    clerk.press("Take a payment")
    clerk.fill({"Amount": "3,000", "Cash escrow deposit": "2,500", "Received from": "Bo Builder"})
    assert "$50.00 is left over, and becomes a credit" in clerk.text()
    clerk.submit({"Check number": "77", "Received on": "5/5"})
    assert "R-2027-0001" in clerk.text()
    clerk.press("OK")
    clerk.tab("Money")
    assert "Credit balance · $50.00" in clerk.lines("Balance")
    assert "Posted by Bo Builder" in clerk.lines("Sureties")[0]

    clerk.press("More", "Record a returned check")
    clerk.submit()
    assert clerk.lines("Balance")[-1] == "Owed · $480.00"
    assert (
        "A returned check left $450.00 owed again and $2,500.00 of escrow to post again."
        in clerk.text()
    )
    clerk.press("Fees and ledger")
    clerk.press("Make a deposit…")
    clerk.submit({"Deposited on": "5/6"})
    clerk.press("Close")
    clerk.will_choose_file(tmp_path / "deposit.xlsx")
    clerk.press("Export to Excel")
    clerk.press("Done")
    assert list(openpyxl.load_workbook(tmp_path / "deposit.xlsx").active.values)[-1][-1] == 3000
    clerk.tab("Who owes what")
    assert clerk.rows() == [
        ["Ann Able", "EC-2027-001", "1 Elm St", "$30.00", "$450.00", "$0.00", "$0.00", "$480.00"]
    ]
    clerk.tab("Ledger")
    clerk.fill({"From": "5/1", "To": "5/31", "Find": "100"})
    assert "Cash in, less cash out: $450.00" in clerk.text()
    clerk.fill({"To": "", "Find": "returned 77"})
    assert sorted(row[5] for row in clerk.rows()) == ["-$2,500.00", "-$450.00", "-$50.00"]


@pytest.mark.parametrize(
    ("typed", "error"),
    [("ten", "not an amount"), ("1.005", "fraction of a cent"), ("-5", "at least")],
)
def test_a_bad_amount_is_refused_beside_its_field(clerk, desk, typed, error):
    adopt(desk)
    clerk.open_office(desk, take(desk))
    clerk.press("Take a payment")
    clerk.fill({"Amount": typed})
    clerk.press("Record the payment")
    assert error in clerk.field("Amount").accessibleDescription()
    assert dump(desk)["receipts"] == []


def test_a_likely_duplicate_payment_must_be_confirmed(clerk, desk):
    adopt(desk)
    case_id = take(desk)
    pay(desk, case_id, 450, on="6/10")
    clerk.open_office(desk, case_id)
    clerk.record_step("Take a payment")
    clerk.fill({"Amount": "450"})
    clerk.press("Record the payment")
    assert "looks like a duplicate of receipt R-2027-0001" in clerk.text()
    clerk.submit({"Yes, this is not a duplicate": True})
    assert account(desk, case_id).credit == 450


@pytest.mark.parametrize(
    ("values", "status"),
    [
        ({}, "under_review"),
        ({"Amount": "449"}, "incomplete"),
        ({"Mark EC-2027-001 complete, and start its review": False}, "incomplete"),
    ],
)
def test_paying_the_fee_that_an_application_lacked_starts_its_review(clerk, desk, values, status):
    adopt(desk)
    clerk.open_office(desk, take(desk))
    clerk.sees("The application is missing the fee.", "$450.00 owed")
    clerk.press("Take a payment")
    clerk.submit({"Received on": "6/1", **values})
    assert summary_of(desk, 1).status == status
    assert due(desk).get("review_decision") == (d("6/29") if status == "under_review" else None)


def test_cash_has_no_check_number(clerk, desk):
    adopt(desk)
    clerk.open_office(desk, take(desk))
    clerk.press("Take a payment")
    clerk.fill({"Check number": "77", "Paid by": "Cash"})
    assert not clerk.field("Check number").isEnabled()
    clerk.submit()
    assert dump(desk)["tenders"][0].check_number == ""


def test_a_later_violation_by_another_party_leaves_the_bill_with_whoever_had_it(clerk, desk):
    case_id = unpermitted(desk, "6/1")
    work = ev.VillageWork(on=d("6/2"), amount=Decimal(800))
    bill = ev.BillSent(on=d("6/3"), pay_by=d("7/3"), to="Bo Builder", also_to=("Olive Owner",))
    tracking = ev.Violation(on=d("6/9"), provision="Tracking", responsible="Tom Trucker")
    record(desk, case_id, work, bill, tracking, because="A test")
    clerk.open_office(desk, case_id)
    for payer, amount in (("Bo Builder", "350"), ("Olive Owner", "250")):
        clerk.record_step("Take a payment")
        clerk.submit({"Received from": payer, "Amount": amount})
        clerk.press("OK")
    assert cases.get(desk, case_id).village_work(desk.today).owed == 200
    clerk.press("Fees and ledger")
    clerk.tab("Who owes what")
    assert "Bo Builder and Olive Owner" in clerk.rows()[0]
