"""Fee schedules, and charging and adjusting fees."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law.site import Site
from erosiondesk.office.cases import cases
from erosiondesk.office.money import adjustments
from tests.letters import text_of
from tests.money import account, adopt, states, take
from tests.offices import SITE, d, issue, summary_of


def test_adopt_a_schedule_and_see_it_quoted_at_intake(clerk, desk):
    clerk.open_office(desk)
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
    clerk.tab("Deposits")
    assert clerk.lines("Not yet deposited") == [
        "Jun 10 · Check 1001 · Ann Able · R-2027-0001 · $700.00"
    ]


def test_charge_waive_refund_write_off_and_reverse(clerk, desk):
    adopt(desk)
    case_id = take(desk, fee="cash")
    clerk.open_office(desk, case_id)
    clerk.tab("Money")
    clerk.press("Charge…")
    assert "Re-inspection fee: not set" in clerk.text()
    clerk.submit({"Amount": "60"})
    why = {"Reason": "Our mistake", "On whose authority": "The board"}
    clerk.press("More", "Waive a fee")
    clerk.submit({"Amount": "10", **why})
    clerk.press("More", "Write off a debt")
    clerk.submit(why)
    clerk.press("More", "Request a refund")
    clerk.submit({"Amount": "100", "Reason": "Asked for"})
    clerk.press("More", "Record a refund's approval")
    clerk.submit()
    clerk.press("More", "Pay a refund")
    clerk.submit({"Our check number": "5012"})
    assert account(desk, case_id).owed == 100
    clerk.click_line("Account", "Refund: Application fee")
    clerk.press("Reverse…")
    clerk.submit({"Reason": "Never sent"})
    assert (account(desk, case_id).owed, states(desk, case_id)[0]) == (0, "Paid")


def test_an_extension_shows_its_fee_beforehand(clerk, desk):
    case_id = issue(desk)
    adopt(desk)
    clerk.open_office(desk, case_id)
    clerk.record_step("Extend the permit")
    clerk.fill({"Days added": "30"})
    assert "Extension fee: $50.00" in clerk.text()
    clerk.submit()
    assert account(desk, case_id).owed == 50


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
    clerk.open_office(desk, 1)
    clerk.sees("The application fee has not been charged.")
    clerk.press("Charge a fee")
    clerk.submit()
    assert account(desk, 1).owed == D(450)
    assert "has not been charged" not in clerk.text()


def test_the_fee_schedule_prints_for_the_public(clerk, desk):
    adopt(desk)
    clerk.open_office(desk)
    clerk.press("Fees and ledger")
    clerk.tab("Fee schedules")
    clerk.press("Print…")
    assert "Returned check $30.00" in text_of(clerk.field("Preview").pdf)
