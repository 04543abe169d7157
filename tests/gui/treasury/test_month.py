"""The treasurer's month, from a deposit to the journal."""

import csv

from PySide6.QtWidgets import QCheckBox

from erosiondesk.law import events as ev
from erosiondesk.office.treasury import deposits
from tests.letters import pages_of, text_of
from tests.money import account, adopt, fill_may, pay, take
from tests.offices import d, record


def open_books(clerk, desk, tab):
    clerk.open_office(desk)
    clerk.press("Fees and ledger")
    clerk.tab(tab)


def test_a_deposit_takes_the_chosen_days_and_can_be_undone(clerk, desk):
    adopt(desk)
    for day, number in (("5/5", "1"), ("5/6", "2"), ("5/12", "3")):
        pay(desk, take(desk), 450, on=day, check=number)
    open_books(clerk, desk, "Deposits")
    assert len(clerk.lines("Not yet deposited")) == 3
    clerk.press("Make a deposit…")
    clerk.fill({"Deposited on": "5/7"})
    clerk.sees("$900.00 in 2 payments")
    clerk.submit()
    slip = text_of(clerk.field("Preview").pdf)
    assert "Deposit 1, May 7, 2027" in slip
    assert "Totals by account Account For Amount 100 Fees $900.00" in slip
    clerk.press("Close")
    assert len(clerk.lines("Not yet deposited")) == 1

    clerk.press("Undo…")
    clerk.submit({"Reason": "One check was held back"})
    assert (deposits.made(desk), len(clerk.lines("Not yet deposited"))) == ([], 3)


def test_a_payment_left_out_of_a_deposit_stays_out_when_the_dates_change(clerk, desk):
    adopt(desk)
    for day, number in (("5/5", "1"), ("5/12", "3")):
        pay(desk, take(desk), 450, on=day, check=number)
    open_books(clerk, desk, "Deposits")
    clerk.press("Make a deposit…")
    clerk.front.findChildren(QCheckBox)[-1].click()
    clerk.fill({"Deposited on": "5/7"})
    clerk.fill({"Deposited on": "5/17"})
    clerk.sees("$450.00 in 1 payment")
    clerk.submit()
    clerk.press("Close")
    assert len(clerk.lines("Not yet deposited")) == 1


def test_closing_a_case_leads_through_the_refund_of_its_escrow(clerk, grantsburg):
    adopt(grantsburg)
    case_id = take(grantsburg)
    pay(grantsburg, case_id, 1450, escrow=1000)
    record(grantsburg, case_id, ev.Withdrawn(on=d("5/20")))
    clerk.open_office(grantsburg, case_id)
    clerk.record_step("Close the case")
    clerk.press("Release the surety…")
    assert clerk.field("Amount").text() == ""
    clerk.submit({"Amount": "1,000"})

    clerk.press("Fees and ledger")
    clerk.tab("Refunds")
    assert not clerk.button("Pay…").isEnabled()
    clerk.press("Record the board's approval…")
    clerk.submit()
    assert account(grantsburg, case_id).surety_held == 1000
    clerk.press("Pay…")
    clerk.submit({"Our check number": "5012"})
    assert account(grantsburg, case_id).surety_held == 0
    clerk.press("Voucher…")
    voucher = text_of(clerk.field("Preview").pdf)
    assert "Pay to Ann Able Amount $1,000.00" in voucher
    assert "Check number 5012" in voucher


def test_a_month_is_closed_printed_and_reopened(clerk, grantsburg):
    open_books(clerk, fill_may(grantsburg), "Month-end")
    clerk.sees("Cash on hand at the end", "Held at the end · $1,000.00")
    clerk.press("Close the month…")
    clerk.sees("Close May 2027", "$450.00 was not deposited")
    clerk.submit()
    clerk.press("Print…")
    assert len(pages_of(clerk.field("Preview").pdf)) == 1
    assert "Closed by Pat on Jun 10, 2027" in text_of(clerk.field("Preview").pdf)
    clerk.press("Close")

    clerk.tab("Deposits")
    clerk.press("Make a deposit…")
    clerk.fill({"Deposited on": "5/31"})
    clerk.sees("May is closed, so this is booked on Jun 1, 2027.")
    clerk.submit()
    clerk.press("Close")
    clerk.tab("Month-end")
    clerk.press("Reopen the month…")
    clerk.press("Reopen")
    assert clerk.field("Reason").accessibleDescription()
    clerk.submit({"Reason": "A deposit was missed"})
    assert clerk.button("Close the month…").isEnabled()


def test_the_journal_is_exported_in_the_offices_own_columns(clerk, grantsburg, tmp_path):
    open_books(clerk, fill_may(grantsburg), "Month-end")
    clerk.press("Export the journal…")
    clerk.press("Set our own columns…")
    clerk.fill({"Column 1": "Fixed text", "Header 1": "Fund", "Fixed text 1": "GEN"})
    clerk.fill({"Column 2": "Account"})
    clerk.submit({"Column 3": "Signed amount", "Header 3": "Amt"})
    clerk.fill({"To": "5/5"})
    out = clerk.save_as(tmp_path / "journal.csv", "Save as…")
    assert list(csv.reader(out.read_text().splitlines())) == [
        ["Fund", "Account", "Amt"],
        ["GEN", "118", "1500.00"],
        ["GEN", "100", "-450.00"],
        ["GEN", "231", "-1000.00"],
        ["GEN", "239", "-50.00"],
    ]
