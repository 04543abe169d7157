"""After a site is sold, each fee, letter and order goes to the party of its own day."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import FeeLine
from erosiondesk.office.cases import cases, suggestions, timeline
from erosiondesk.office.letters import drafts, outbox
from erosiondesk.office.letters.available import letters_for
from erosiondesk.office.money import corrections, fees, payments, receipts
from erosiondesk.office.treasury import reports
from erosiondesk.reports.board.summary import summary
from erosiondesk.reports.letters.printing import pdf_of
from tests.letters import draft, printed, text_of
from tests.money import LINES, adopt, pay, take
from tests.offices import d, issue, record


def charge(desk, case_id, on, amount, what):
    fees.charge_by_hand(desk, cases.get(desk, case_id), "other", d(on), D(amount), what, "")


@pytest.fixture
def sold(desk):
    """Ann owes $40 from before the sale, and Cy $15 from after it."""
    adopt(desk, LINES[0], LINES[3], FeeLine(purpose="extension", measure="months", rate=D(25)))
    case_id = take(desk, fee="cash")
    record(desk, case_id, ev.Approved(on=d("5/4")), ev.PermitIssued(on=d("5/5")), because="A test")
    charge(desk, case_id, "5/6", 40, "Copies")
    record(desk, case_id, ev.Transferred(on=d("5/20"), new_permittee="Cy Buyer"), because="Sold")
    charge(desk, case_id, "6/1", 15, "Postage")
    return case_id


def test_seller_and_buyer_each_get_their_own_invoice(desk, sold):
    case = cases.get(desk, sold)
    invoices = [each for each in letters_for(desk, case) if each.kind.id == "invoice"]
    assert [each.to for each in invoices] == ["Ann Able", "Cy Buyer"]
    sellers, buyers = (text_of(pdf_of(drafts.draft(desk, case, *each))) for each in invoices)
    assert all(text in sellers for text in ("total $40.00", "was due on June 5", "Copies"))
    assert all(text in buyers for text in ("total $15.00", "pay by July 1", "Postage"))
    assert ("Postage" in sellers, "Copies" in buyers) == (False, False)
    [(_, cells)] = reports.receivables(desk, d("6/10")).rows()
    assert cells[0] == "Ann Able ($40.00) and Cy Buyer ($15.00)"


def test_the_seller_can_pay_the_old_debt_from_another_case(desk, sold):
    other = cases.get(desk, take(desk, fee="cash"))
    offered = [(x.description, x.amount) for x in payments.debts(desk, other) if x.amount]
    assert offered == [("Copies, owed by Ann Able", 40)]


def test_correcting_an_extension_leaves_its_fee_with_the_seller(desk, sold):
    record(desk, sold, ev.PermitExtended(on=d("5/10"), days=30), because="A test")
    case = cases.get(desk, sold)
    entry = next(each for each in case.entries if isinstance(each.event, ev.PermitExtended))
    timeline.correct(desk, case, entry.id, replace(entry.event, days=90), "A slip", "A test")
    assert cases.get(desk, sold).fees_owed() == {"Ann Able": 40 + 3 * 25, "Cy Buyer": 15}


def test_the_notice_of_a_check_for_two_cases_has_its_fee_from_either(desk):
    adopt(desk)
    first, second = take(desk), take(desk)
    receipt = pay(desk, first, 900)
    corrections.bounce(desk, cases.get(desk, first), receipt, on=d("5/10"))
    for case_id in (first, second):
        assert "The total is $930.00." in printed(desk, case_id, "returned_check")


def pay_own(desk, case_id, payer, on):
    case = cases.get(desk, case_id)
    own = [debt for debt in payments.debts_of(case) if payer in debt.debtors]
    receipt = receipts.Receipt(amount=case.fees_owed()[payer], on=d(on), payer=payer)
    return payments.take(desk, case, receipt, own)


def test_the_sellers_returned_check_is_the_sellers_to_make_good(desk, sold):
    check = pay_own(desk, sold, "Ann Able", "6/2")
    corrections.bounce(desk, cases.get(desk, sold), check, on=d("6/4"))
    assert cases.get(desk, sold).fees_owed() == {"Ann Able": 40 + 30, "Cy Buyer": 15}
    assert "returned_check" in [each.kind.id for each in outbox.waiting(desk)]
    pay_own(desk, sold, "Ann Able", "6/7")
    assert "returned_check" not in [each.kind.id for each in outbox.waiting(desk)]


def test_a_payment_goes_toward_the_payers_own_fees(clerk, desk, sold):
    clerk.open_office(desk, sold)
    clerk.record_step("Take a payment")
    assert clerk.field("Amount").value() == 15
    clerk.fill({"Received from": "Ann Able"})
    assert clerk.field("Amount").value() == 40
    clerk.submit({"Received from": "Cy Buyer", "Check number": "77"})
    assert cases.get(desk, sold).fees_owed() == {"Ann Able": 40}


def test_a_late_bill_and_the_boards_report_name_who_held_the_permit_then(desk, sold):
    case = cases.get(desk, sold)
    billed = suggestions.dependent_values(case, ev.BillSent, d("5/15"), [])
    assert "Cy Buyer" not in (billed["to"], *billed["also_to"])
    lines = (line for part in summary(desk, d("5/1"), d("6/10")).sections for line in part.lines)
    assert any("May 5" in line and "to Ann Able" in line for line in lines)


def test_correcting_the_day_of_the_sale_says_whose_the_fees_become(desk, sold):
    case = cases.get(desk, sold)
    sale = next(each for each in case.entries if isinstance(each.event, ev.Transferred))
    preview = timeline.preview(desk, case, replace(sale.event, on=d("6/5")), sale)
    assert "Fees owed by Ann Able: $40.00 → $55.00" in map(str, preview.consequences)


def test_a_permit_that_is_dated_before_the_sale_names_the_seller(desk, sold):
    today = draft(desk, sold, "permit")
    assert today.addressee == "Cy Buyer"
    text = text_of(pdf_of(drafts.redrafted(today, d("5/5"))))
    assert ("Ann Able" in text, "Cy Buyer" in text) == (True, False)


def test_enforcement_that_a_sale_has_overtaken_is_pointed_out(desk):
    case_id = issue(desk)
    record(desk, case_id, ev.Violation(on=d("6/5"), provision="250-8A", responsible="Ann Able"))

    def said(event):
        return " ".join(timeline.preview(desk, cases.get(desk, case_id), event).warnings)

    sale = ev.Transferred(on=d("6/1"), new_owner="Cy Buyer", new_permittee="Cy Buyer")
    assert "began after Ann Able sold" in said(sale)
    assert "sold" not in said(replace(sale, on=d("6/6")))
    record(desk, case_id, sale, because="Sold")
    order = ev.StopWorkPosted(on=d("6/8"), to="Ann Able")
    assert "is not addressed to Cy Buyer" in said(order)
    assert "after a sale" not in said(replace(order, also_to=("Cy Buyer",)))


def test_money_that_is_dated_before_the_sale_is_taken_to_be_the_sellers(clerk, desk, sold):
    clerk.open_office(desk, sold)
    clerk.record_step("Take a payment")
    clerk.submit({"Received on": "5/10", "Check number": "77"})
    assert cases.get(desk, sold).fees_owed() == {"Cy Buyer": 15}
    clerk.record_step(ev.SuretyPosted.action)
    clerk.fill({"Received on": "5/5"})
    assert clerk.field("Posted by").text() == "Ann Able"
    clerk.fill({"Posted by": "Dig Co", "Received on": "6/5"})
    assert clerk.field("Posted by").text() == "Dig Co"


def test_an_open_violation_that_is_laid_to_the_seller_stays_on_the_case(clerk, desk, sold):
    record(desk, sold, ev.Violation(on=d("6/5"), provision="250-8A", responsible="Ann Able"))
    clerk.open_office(desk, sold)
    clerk.sees("began after Ann Able sold")


def test_a_sale_entered_late_points_out_the_sellers_money_on_the_buyers_fee(desk, sold):
    pay_own(desk, sold, "Ann Able", "6/2")
    case = cases.get(desk, sold)
    sale = next(each for each in case.entries if isinstance(each.event, ev.Transferred))
    preview = timeline.preview(desk, case, replace(sale.event, on=d("5/5")), sale)
    [serious] = (str(each) for each in preview.consequences if each.is_serious)
    assert "Copies: becomes Cy Buyer's, and $40.00 has been paid on it." in serious
