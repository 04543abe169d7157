"""Money, through the real widgets."""

from decimal import Decimal as D

import openpyxl
import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.site import Site
from erosiondesk.office.cases import cases
from erosiondesk.office.money import adjustments
from tests.money import account, adopt, pay, post, states, take
from tests.offices import SITE, d, due, dump, issue, record, summary_of


def test_adopt_a_schedule_and_see_it_quoted_at_intake(clerk, desk):
    clerk.sit_at(desk)
    clerk.press("Fees and ledger")
    clerk.press("New…")
    clerk.press("Add a line…")
    clerk.fill({"Flat amount": "$250", "Plus a rate on": "Acres", "Account code": "100-44300"})
    clerk.submit(
        {
            "Rate": "50",
            "After the first": "1",
            "Round a partial unit up": True,
            "Multiplier for starting without a permit": "2",
        }
    )
    clerk.fill({"Area disturbed": "87,121"})
    assert clerk.lines("What the sample site would pay")[0].endswith("$350.00")
    clerk.submit({"In force from": "1/1/27", "Board resolution": "Resolution 26-9"})

    clerk.press("New application")
    clerk.fill(
        {"Site address": "4 Mill St", "Applicant": "Ann Able", "Area disturbed": "2.5 acres"}
    )
    assert "Application fee: $350.00" in clerk.text()
    clerk.fill({"Work began before the application": True, "The fee is": "Paid by check"})
    assert "Application fee: $700.00" in clerk.text()
    clerk.submit({"Check number": "1001", "The erosion control plan is in": True})
    assert (summary_of(desk, 1).status, states(desk, 1)) == ("under_review", ["Paid"])

    clerk.press("Fees and ledger")
    assert not clerk.button("Edit…").isEnabled()
    clerk.press("Copy as new…")
    clerk.submit({"Board resolution": "Resolution 27-4"})
    assert [line.split(" · ")[0] for line in clerk.lines("Fee schedules")] == [
        "Upcoming",
        "In force",
    ]
    clerk.tab("Deposit list")
    assert clerk.lines("Deposit list")[0] == "Account 100-44300 · $700.00"
    assert clerk.lines("For the bank")[0] == "Check 1001 · Ann Able · $700.00"


def test_a_split_check_that_bounces(clerk, grantsburg, tmp_path):
    adopt(grantsburg)
    clerk.sit_at(grantsburg, take(grantsburg))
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
    clerk.sit_at(desk, take(desk))
    clerk.press("Take a payment")
    clerk.fill({"Amount": typed})
    clerk.press("Record the payment")
    assert error in clerk.field("Amount").accessibleDescription()
    assert dump(desk)["receipts"] == []


def test_a_second_like_payment_must_be_confirmed(clerk, desk):
    adopt(desk)
    pay(desk, case_id := take(desk), 450, on="6/10")
    clerk.sit_at(desk, case_id)
    clerk.press("Record", "Money", "Take a payment")
    clerk.fill({"Amount": "450"})
    clerk.press("Record the payment")
    assert "looks like a duplicate of receipt R-2027-0001" in clerk.text()
    clerk.submit({"Yes, this is a second payment": True})
    assert account(desk, case_id).credit == 450


def test_charge_waive_refund_write_off_and_reverse(clerk, desk):
    adopt(desk)
    clerk.sit_at(desk, case_id := take(desk, fee="cash"))
    clerk.tab("Money")
    clerk.press("Charge…")
    assert "Re-inspection fee: not set" in clerk.text()
    clerk.submit({"Amount": "60"})
    why = {"Reason": "Our mistake", "On whose authority": "The board"}
    clerk.press("More", "Waive a fee")
    clerk.submit({"Amount": "10", **why})
    clerk.press("More", "Write off a debt")
    clerk.submit(why)
    clerk.press("More", "Make a refund")
    clerk.submit({"Amount": "100", "Reason": "Asked for"})
    assert account(desk, case_id).owed == 100
    clerk.click_line("Account", "Refund: Application fee")
    clerk.press("Reverse…")
    clerk.submit({"Reason": "Never sent"})
    assert (account(desk, case_id).owed, states(desk, case_id)[0]) == (0, "Paid")


def test_an_extension_shows_its_fee_beforehand(clerk, desk):
    case_id = issue(desk)
    adopt(desk)
    clerk.sit_at(desk, case_id)
    clerk.press("Record", "Permit", "Extend the permit")
    clerk.fill({"Days added": "30"})
    assert "Extension fee: $50.00" in clerk.text()
    clerk.submit()
    assert account(desk, case_id).owed == 50


def test_a_surety_from_today_and_from_the_register(clerk, desk):
    first, second = issue(desk), issue(desk)
    post(desk, first, 9000, expires="9/1")
    clerk.sit_at(desk)
    assert "$9,000" in clerk.text()
    clerk.press("Renew the surety")
    clerk.submit({"New expiration date": "9/1/28"})
    assert clerk.lines("What is due") == []

    clerk.press("Sureties")
    for action, values in (
        ("Increase…", {"Amount added": "1,000"}),
        (
            "Share with another permit…",
            {"To permit number": "ec 2027 002", "Its share of the surety": "4,000"},
        ),
        ("Draw on it…", {"Amount": "500", "Reason": "Fence mended"}),
        ("Edit its details…", {"The original is kept": "In the safe"}),
        ("Replace…", {"Kind": "Bond", "Issuer": "A bank", "Surety number": "B-7"}),
    ):
        clerk.press("Change", action)
        clerk.submit(values)
    clerk.press("Change", "Release…")
    clerk.fill({"Which": "EC-2027-002", "Amount": "4,000.01"})
    clerk.press("Record")
    assert "Only $4,000.00 of the surety is left" in clerk.field("Amount").accessibleDescription()
    clerk.submit({"Amount": ""})
    assert clerk.rows()[0][-5:] == ["$0.00", "$9,500.00", "$4,000.00", "$0.00", "$5,500.00"]
    record(desk, second, ev.Closed(on=d("6/10")))
    clerk.fill({"As of": "5/31"})
    assert [(row[0], row[4], row[-1]) for row in clerk.rows()] == [
        ("Letter of credit", "Sep 1, 2027", "$9,000.00")
    ]
    assert cases.get(desk, first).ledger[-1].amount == D(5500)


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
    clerk.sit_at(desk, take(desk))
    clerk.sees("The application is missing the fee.", "$450.00 owed")
    clerk.press("Take a payment")
    clerk.submit({"Received on": "6/1", **values})
    assert summary_of(desk, 1).status == status
    assert due(desk).get("review_decision") == (d("6/29") if status == "under_review" else None)


def test_cash_has_no_check_number(clerk, desk):
    adopt(desk)
    clerk.sit_at(desk, take(desk))
    clerk.press("Take a payment")
    clerk.fill({"Check number": "77", "Paid by": "Cash"})
    assert "Check number" not in clerk.text()
    clerk.submit()
    assert dump(desk)["receipts"][0].check_number == ""


def area_entered_later(desk):
    adopt(desk)
    case = cases.get(desk, take(desk, site=Site()))
    cases.edit(desk, case, replace(case.details, site=SITE))


def schedule_entered_later(desk):
    take(desk)
    adopt(desk)


def fee_reversed(desk):
    adopt(desk)
    case = cases.get(desk, take(desk))
    adjustments.reverse(desk, case, case.ledger[0].order, on=d("5/4"), reason="In error")


@pytest.mark.parametrize("history", [area_entered_later, schedule_entered_later, fee_reversed])
def test_a_case_whose_fee_is_not_charged_opens_and_offers_to_charge_it(clerk, desk, history):
    history(desk)
    clerk.sit_at(desk, 1)
    clerk.sees("The application fee has not been charged.")
    clerk.press("Charge a fee")
    clerk.submit()
    assert account(desk, 1).owed == D(450)
    assert "has not been charged" not in clerk.text()
