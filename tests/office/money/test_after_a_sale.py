"""A fee stays with whoever held the permit when it arose."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import FeeLine
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.letters import drafts
from erosiondesk.office.letters.available import letters_for
from erosiondesk.office.money import corrections, fees, payments
from erosiondesk.office.treasury import reports
from erosiondesk.reports.letters.printing import pdf_of
from tests.letters import printed, text_of
from tests.money import LINES, adopt, pay, take
from tests.offices import d, record


def charge(desk, case_id, on, amount, what):
    fees.charge_by_hand(desk, cases.get(desk, case_id), "other", d(on), D(amount), what, "")


@pytest.fixture
def sold(desk):
    """Ann owes $40 from before the sale, and Cy $15 from after it."""
    adopt(desk, LINES[0], FeeLine(purpose="extension", measure="months", rate=D(25)))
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
    assert cells[0] == "Ann Able and Cy Buyer"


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
