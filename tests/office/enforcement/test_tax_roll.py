"""Billing for the village's work, and certifying unpaid bills to the tax roll."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.rules.figures import Figures
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.config import configure
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.money import (
    adjustments,
    corrections,
    payments,
    receipts,
    village_work,
)
from erosiondesk.office.treasury import reports
from erosiondesk.problems import Refused
from tests.letters import case_file_text
from tests.money import refund
from tests.offices import (
    assert_derived_rows_are_fresh,
    d,
    due,
    dump,
    noon,
    record,
)


def pay(desk, case_id, on, amount):
    case = cases.get(desk, case_id)
    receipt = receipts.Receipt(amount=D(amount), on=d(on), payer="Olive Owner")
    return payments.take(desk, case, receipt, [payments.Debt(case, None, "", D(amount), True)])


def certify(desk, cut_off="5/13"):
    chosen = [(charge, "12-345") for charge in tax_roll.charges(desk, d(cut_off))]
    tax_roll.certify(desk, d(cut_off), chosen, "Special charge")


def test_the_roll_has_cost_and_interest_to_the_cut_off_and_no_forfeiture(desk, billed):
    assert due(desk, billed)["tax_roll"] == d("5/13")
    assert reports.receivables(desk, d("5/13")).totals()["Total"] == D("1024.00")  # 73 days
    certify(desk)
    assert tax_roll.batch(desk, d("5/13"), d("5/13")).totals() == {
        "Cost": 1000,
        "Interest": 24,
        "Amount": 1024,
    }
    desk.clock = noon("12/1")
    assert cases.get(desk, billed).village_work(desk.today).balance == D("1024.00")
    assert reports.receivables(desk, desk.today).totals()["Total"] == 0
    assert not {"tax_roll", "bill_due", "roll_correction"} & due(desk, billed).keys()
    assert_derived_rows_are_fresh(desk)


def test_nothing_is_certified_twice(desk, billed):
    stale = [(charge, "12-345") for charge in tax_roll.charges(desk, d("5/13"))]
    certify(desk)
    before = dump(desk)
    with pytest.raises(Refused):
        tax_roll.certify(desk, d("5/13"), stale, "Special charge")
    assert dump(desk) == before
    assert tax_roll.charges(desk, d("5/13")) == tax_roll.charges(desk, d("6/1")) == []


def test_a_payment_between_the_cut_off_and_certifying_is_taken_off(desk, billed):
    pay(desk, billed, "6/1", 124)
    [charge] = tax_roll.charges(desk, d("5/13"))
    assert (charge.entry.amount, charge.entry.interest) == (900, 0)


def test_a_payment_after_certifying_is_flagged_until_the_county_is_told(desk, billed):
    certify(desk)
    receipt = pay(desk, billed, "6/10", 300)
    assert "roll_correction" in due(desk, billed)
    [(_, cells)] = tax_roll.batch(desk, d("5/13"), d("5/13")).rows()
    assert cells[-1].startswith("Paid after certification. The tax roll is $300.00 too high")
    tax_roll.correct(desk, cases.get(desk, billed), on=desk.today, reason="Called the treasurer")
    assert "roll_correction" not in due(desk, billed)
    assert cases.get(desk, billed).village_work(desk.today).on_roll == 724
    corrections.bounce(desk, cases.get(desk, billed), receipt, on=desk.today)
    assert cases.get(desk, billed).village_work(desk.today).roll_error == 300


def test_the_case_files_chronology_has_a_correction_of_the_roll(desk, billed):
    certify(desk)
    pay(desk, billed, "6/10", 300)
    tax_roll.correct(desk, cases.get(desk, billed), on=desk.today, reason="Called the treasurer")
    assert "Taken off: $300.00" in case_file_text(desk, billed)


def test_a_certification_made_in_error_is_reversed(desk, billed):
    certify(desk)
    case = cases.get(desk, billed)
    adjustments.reverse(desk, case, case.ledger[-1].order, on=desk.today, reason="Wrong parcel")
    assert [c.entry.amount for c in tax_roll.charges(desk, d("5/13"))] == [1024]


@pytest.mark.parametrize(
    ("cut_off", "why"),
    [("3/1", "not due until Apr 1"), ("4/1", "not due until Apr 1"), ("7/1", "can be paid until")],
)
def test_a_bill_that_is_not_past_due_is_not_certified(desk, billed, cut_off, why):
    with pytest.raises(Refused, match=why):
        certify(desk, cut_off)


def change_cost(desk, case_id, amount):
    """Correct the cost of the village's work, or void it if `amount` is None."""
    case = cases.get(desk, case_id)
    entry = next(e for e in case.entries if isinstance(e.event, ev.VillageWork))
    if amount is None:
        timeline.void(desk, case, entry.id, "Wrong case")
    else:
        timeline.correct(desk, case, entry.id, replace(entry.event, amount=D(amount)), "Misread")


def review(desk):
    return [
        (c.entry.amount, c.why_not or " ".join(c.warnings))
        for c in tax_roll.charges(desk, d("5/13"))
    ]


def test_voiding_a_certified_cost_flags_the_roll_and_bars_a_second_charge(desk, billed):
    certify(desk)
    change_cost(desk, billed, None)
    assert "roll_correction" in due(desk, billed)
    assert tax_roll.cut_offs(desk) == [d("5/13")]
    record(
        desk,
        billed,
        ev.VillageWork(on=d("3/1"), amount=D(1000)),
        ev.BillSent(on=d("3/2"), pay_by=d("4/1")),
    )
    assert "must be corrected first" in review(desk)[0][1]


def test_a_cost_corrected_upward_needs_a_new_bill(desk, billed):
    change_cost(desk, billed, 10_000)
    assert "bill_work" in due(desk, billed)
    assert review(desk) == [(10_240, "No current bill covers the full amount. Send one.")]


def test_a_bill_that_the_board_reversed_is_not_certified(desk, billed):
    record(desk, billed, ev.AppealFiled(on=d("4/5"), against="bill_sent"))
    assert "may stay" in review(desk)[0][1]
    record(desk, billed, ev.AppealDecided(on=d("5/4"), outcome="reversed"))
    [(amount, why_not)] = review(desk)
    assert (amount, why_not.startswith("The bill was reversed on appeal.")) == (1024, True)
    assert "bill_due" not in due(desk, billed)


def test_a_returned_bill_has_a_warning_until_it_is_served(desk, billed):
    record(desk, billed, ev.NoticeServed(on=d("3/5"), notice="bill_sent", how="returned"))
    assert "to Olive Owner came back undelivered." in review(desk)[0][1]
    assert "serve_again" in due(desk, billed)
    record(
        desk, billed, ev.BillSent(on=d("3/8"), pay_by=d("4/8"), to="Olive Owner", served="handed")
    )
    assert review(desk) == [(1024, "")]
    assert "serve_again" not in due(desk, billed)


def test_a_check_returned_after_the_cut_off_leaves_the_bill_on_that_roll(desk, billed):
    receipt = pay(desk, billed, "5/10", 1023)
    corrections.bounce(desk, cases.get(desk, billed), receipt, on=d("5/17"))
    assert review(desk) == [(1024, "")]


def test_a_later_cost_neither_holds_back_nor_pays_the_certified_one(desk, billed):
    record(
        desk,
        billed,
        ev.VillageWork(on=d("5/1"), amount=D(365)),
        ev.BillSent(on=d("5/1"), pay_by=d("6/1")),
    )
    assert review(desk) == [(1024, "")]
    certify(desk)
    pay(desk, billed, "6/10", "369.80")  # 40 days at 12 cents
    work_account = cases.get(desk, billed).village_work(desk.today)
    assert (work_account.owed, work_account.roll_error) == (0, 0)


def test_a_bill_keeps_its_sum_when_the_cost_is_corrected(desk, billed):
    change_cost(desk, billed, 500)
    work_account = cases.get(desk, billed).village_work(d("5/13"))
    assert (work_account.bills[0].event.amount, work_account.owed) == (D("1000.33"), D(512))


def test_an_overpayment_is_refunded_and_a_remainder_written_off(desk, billed):
    pay(desk, billed, "5/13", 1030)
    assert "work_refund" in due(desk, billed)
    assert reports.credits_held(desk, desk.today) == 6
    why = {"on": desk.today, "reason": "Overpaid"}
    with pytest.raises(Refused, match=r"Only \$6.00"):
        refund(desk, billed, amount=D(7), **why)
    refund(desk, billed, **why)
    assert reports.entries(desk).totals()["Cash in or out"] == 1024
    record(desk, billed, ev.VillageWork(on=desk.today, amount=D(40)))
    village_work.write_off(desk, cases.get(desk, billed), authority="The board", **why)
    assert not {"work_refund", "bill_work"} & due(desk, billed).keys()


def test_setting_a_rate_shows_the_balances_that_it_moves(desk, billed):
    new = desk.settings.with_figures(
        Figures(interest_percent=D(1), interest_per="month_or_part"), None
    )
    assert any(
        str(each.consequence).endswith("→ $1,040.00") for each in configure.preview(desk, new)
    )
    configure.save(desk, desk.settings.with_figures(new.figures, d("6/1")))
    assert cases.get(desk, billed).village_work(d("5/13")).owed == 1024
