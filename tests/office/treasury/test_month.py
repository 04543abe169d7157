"""Deposits, the journal and closing a month."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.cases import cases
from erosiondesk.office.config import configure
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.money import corrections, releases
from erosiondesk.office.treasury import deposits, journal, months, reports
from erosiondesk.problems import Refused
from erosiondesk.reports.treasury.reconciliation import reconciliation_pdf
from tests.letters import text_of
from tests.money import BOOKS, fill_may, pay, pay_out, take
from tests.offices import d, noon, record

MAY, JUNE = months.Month(d("5/1")), months.Month(d("6/1"))


@pytest.fixture
def desk(grantsburg):
    return fill_may(grantsburg)


def postings(desk, month):
    return [
        (x.reference, x.account, x.amount) for x in journal.lines(desk, month.first, month.last)
    ]


def test_the_journal_of_a_receipt_a_deposit_a_draw_a_refund_and_a_return(desk):
    assert postings(desk, MAY) == [
        ("R-2027-0001", "118", 1500),
        ("R-2027-0001", "100", -450),
        ("R-2027-0001", "231", -1000),
        ("R-2027-0001", "239", -50),
        ("Deposit 1", "111", 1500),
        ("Deposit 1", "118", -1500),
        ("R-2027-0002", "118", 450),
        ("R-2027-0002", "100", -450),
    ]
    releases.draw(desk, cases.get(desk, 1), 1, on=d("6/1"), amount=D(100), reason="Fence")
    releases.release(desk, cases.get(desk, 1), 1, on=d("6/1"), amount=D(300))
    pay_out(desk, 1, d("6/2"))
    corrections.bounce(desk, cases.get(desk, 1), 1, on=d("6/3"))
    assert postings(desk, JUNE) == [
        ("EC-2027-001", "231", 100),
        ("EC-2027-001", "468", -100),
        ("Check 900", "231", 300),
        ("Check 900", "111", -300),
        ("R-2027-0001 returned", "100", 450),
        ("R-2027-0001 returned", "231", 700),  # the $600 still held, and the $100 that was drawn
        ("R-2027-0001 returned", "239", 350),  # the $50 credit, and the $300 that was refunded
        ("R-2027-0001 returned", "111", -1500),
        ("EC-2027-001", "468", 100),  # The work is unpaid again.
        ("EC-2027-001", "231", -100),
    ]


def test_a_month_reconciles_on_one_page(desk):
    found = months.reconcile(desk, MAY)
    assert (found.receipts, found.deposited, found.on_hand.parts) == (
        1950,
        1500,
        [("R-2027-0002", 450)],
    )
    assert list(found.escrow.values()) == [0, 1000, 0, 0, 1000]
    assert months.reconcile(desk, JUNE).on_hand_before == 450
    text = text_of(reconciliation_pdf(desk.settings, found))
    assert text.index("$1,950.00") < text.index(
        "Cash on hand at the end (R-2027-0002 for $450.00) $450.00"
    )
    assert "Page 1 of" not in text


def test_a_correction_to_a_closed_month_is_booked_in_the_open_one(desk):
    third = take(desk, "5/4")
    record(desk, third, ev.VillageWork(on=d("5/20"), amount=D(80)), because="An emergency")
    months.close(desk, MAY)

    def may():
        return (
            months.reconcile(desk, MAY),
            postings(desk, MAY),
            reports.receivables(desk, MAY.last).totals(),
        )

    before = may()
    corrections.move(desk, cases.get(desk, 2), 2, cases.get(desk, third))
    take(desk, "5/30", fee="card")
    record(desk, third, ev.VillageWork(on=d("5/21"), amount=D(500)), because="A late invoice")
    deposits.make(desk, deposits.waiting(desk), on=d("5/31"))
    configure.save(desk, replace(desk.settings, books=replace(BOOKS, bank_account="999")))
    assert may() == before
    assert cases.get(desk, third).ledger[-1].on == d("5/28")
    june = months.reconcile(desk, JUNE)
    assert (june.on_hand_before, june.receipts, june.deposited, june.on_hand.parts) == (
        450,
        450,
        900,
        [],
    )
    assert {line.day for line in journal.lines(desk, JUNE.first, JUNE.last)} == {d("6/1")}


def test_closing_and_reopening(desk):
    with pytest.raises(Refused, match="has not ended"):
        months.close(desk, JUNE)
    months.close(desk, MAY)
    with pytest.raises(Refused, match="already closed"):
        months.close(desk, MAY)
    [deposit] = deposits.made(desk)
    with pytest.raises(Refused, match="closed month"):
        deposits.undo(desk, deposit, "Wrong day")
    with pytest.raises(Refused, match="Reason"):
        months.reopen(desk, MAY, " ")
    months.reopen(desk, MAY, "The auditor asked")
    deposits.undo(desk, deposit, "Wrong day")
    assert [bool(month.closed) for month in months.all_months(desk)] == [False, False]
    assert "The auditor asked" in "".join(row.reason for row in audit_trail.history(desk, None))
    assert deposits.make(desk, deposits.waiting(desk), on=d("5/28")).number == 2


def test_a_deposit_is_refused_if_it_is_early_or_made_twice(desk):
    waiting = deposits.waiting(desk)
    with pytest.raises(Refused, match="came in later"):
        deposits.make(desk, waiting, on=d("5/27"))
    deposits.make(desk, waiting, on=d("6/1"))
    with pytest.raises(StaleForm):
        deposits.make(desk, waiting, on=d("6/1"))


def test_a_month_that_is_closed_with_a_later_one_keeps_its_village_work(desk):
    case_id = take(desk, fee="cash")
    record(desk, case_id, ev.VillageWork(on=d("5/10"), amount=D(1000)), because="So")
    desk.clock = noon("7/10")
    months.close(desk, JUNE)
    pay(desk, case_id, 1000, on="5/20")
    assert [each.owed for each in reports.work_balances(desk, MAY.last)] == [1000]
    months.reopen(desk, JUNE, "A slip was wrong")
    assert [bool(each.closed) for each in months.all_months(desk)] == [False, False, True]
