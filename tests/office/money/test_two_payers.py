"""Two payers, two checks or two permits: each correction touches only its own money."""

from decimal import Decimal as D
from functools import partial

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import FeeLine
from erosiondesk.office.backups.verifying import find_problems
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import parties
from erosiondesk.office.core.records import Party
from erosiondesk.office.money import (
    adjustments,
    corrections,
    fee_differences,
    fees,
    payments,
    previews,
    receipts,
    refunds,
    releases,
    statement,
    sureties,
)
from erosiondesk.office.people import editing, overview
from erosiondesk.office.treasury import reports
from erosiondesk.problems import Refused
from erosiondesk.reports.treasury.voucher import voucher_pdf
from tests.letters import draft, text_of
from tests.money import LINES, account, adopt, pay_out, pay_toward_work, post, refund, take
from tests.offices import d, record


@pytest.fixture
def desk(grantsburg):
    """An office whose application fee is $450, and whose fee for a returned check is $30."""
    adopt(grantsburg)
    yield grantsburg
    assert find_problems(grantsburg) == []


def pay(desk, case_id, amount, on="5/5", payer="Ann Able", escrow=0):
    """Take a check that pays what it can of this one case's debts."""
    case = cases.get(desk, case_id)
    receipt = receipts.Receipt(amount=D(amount), on=d(on), payer=payer)
    toward = payments.split(D(amount - escrow), list(payments.debts_of(case)))
    return payments.take(desk, case, receipt, [*toward, payments.escrow(case, D(escrow))])


def bounce(desk, case_id, receipt):
    corrections.bounce(desk, cases.get(desk, case_id), receipt, on=d("5/10"))


def undo_return(desk, case_id, receipt):
    corrections.undo_return(desk, cases.get(desk, case_id), receipt, on=d("5/25"), reason="Bank")


def refundable(desk, case_id):
    return [(x.payer, x.amount) for x in refunds.refundable(desk, cases.get(desk, case_id))]


def owed(desk, case_id):
    return [charge.owed for charge in account(desk, case_id).charges.values()]


def shared_escrow(desk):
    """One check pays the first case's fee and $1,000 of escrow, of which the second gets $400."""
    first, second = take(desk), take(desk)
    check = pay(desk, first, 1450, escrow=1000)
    [surety] = account(desk, first).shares
    both = cases.get(desk, first), surety, cases.get(desk, second)
    sureties.share(desk, *both, on=d("5/6"), amount=D(400))
    return first, second, check, surety


@pytest.mark.parametrize("refunded", [0, 500])
def test_a_debt_written_off_after_a_return_makes_no_credit_when_that_is_undone(desk, refunded):
    case_id = take(desk)
    check = pay(desk, case_id, 450 + refunded)
    if refunded:
        refund(desk, case_id, d("5/6"))
    bounce(desk, case_id, check)
    charge = None if refunded else next(iter(account(desk, case_id).charges))
    why = {"on": d("5/20"), "reason": "Gone", "authority": "Board"}
    adjustments.forgive(desk, cases.get(desk, case_id), ev.WrittenOff, charge, **why)
    undo_return(desk, case_id, check)
    assert (account(desk, case_id).credit, owed(desk, case_id)) == (0, [0, 0])


def test_a_refund_of_a_returned_check_is_not_paid_from_anothers_credit(desk):
    case_id = take(desk)
    check = pay(desk, case_id, 550)
    pay(desk, case_id, 200, "5/6", "Bob")
    case = cases.get(desk, case_id)
    [own] = (each for each in refunds.refundable(desk, case) if each.source == check)
    refunds.request(desk, case, own, on=d("5/7"), payee=own.payer, reason="Overpaid")
    assert refunds.of_office(desk, desk.today)[0].is_covered
    bounce(desk, case_id, check)
    [refund] = refunds.of_office(desk, desk.today)
    assert not refund.is_covered
    with pytest.raises(Refused, match="returned or voided"):
        refunds.approve(desk, [refund], on=d("5/20"), authority="The board")


def test_a_returned_check_takes_back_what_its_credit_paid_and_not_anothers_credit(desk):
    case_id = take(desk)
    check = pay(desk, case_id, 550)
    fees.charge_by_hand(desk, cases.get(desk, case_id), "other", d("5/6"), D(100), "Copies", "")
    pay(desk, case_id, 100, "5/7", "Bob")
    bounce(desk, case_id, check)
    assert owed(desk, case_id)[:2] == [450, 100]


def test_a_refunded_payment_cannot_be_moved_out_of_anothers(desk):
    case_id, other = take(desk), take(desk)
    check = pay(desk, case_id, 450)
    refund(desk, case_id, d("5/6"), charge=next(iter(account(desk, case_id).charges)))
    pay(desk, case_id, 450, on="5/8", payer="Bob")
    with pytest.raises(Refused, match="has been refunded"):
        corrections.move(desk, cases.get(desk, case_id), check, cases.get(desk, other))


def test_a_fee_with_two_payers_goes_back_to_both(desk):
    case_id = take(desk)
    pay(desk, case_id, 400)
    pay(desk, case_id, 50, payer="Bob")
    assert refundable(desk, case_id) == [("Ann Able", 400), ("Bob", 50)]
    case = cases.get(desk, case_id)
    _, bobs = refunds.refundable(desk, case)
    refunds.request(desk, case, bobs, on=d("5/6"), payee="Bob", reason="Not his")
    pay_out(desk, case_id, d("5/7"))
    assert refundable(desk, case_id) == [("Ann Able", 400)]


def test_undoing_one_of_two_returns_on_a_day_cancels_one_fee(desk):
    case_id = take(desk)
    first, second = pay(desk, case_id, 450), pay(desk, case_id, 50, "5/6", "Bob")
    bounce(desk, case_id, second)
    bounce(desk, case_id, first)
    undo_return(desk, case_id, second)
    assert [charge.amount for charge in account(desk, case_id).charges.values()] == [450, 0, 30]


def test_a_returned_check_recalls_only_the_escrow_that_was_shared(desk):
    first, second, check, surety = shared_escrow(desk)
    pay(desk, second, 600, "5/7", "Ann Able", escrow=600)
    releases.release(desk, cases.get(desk, first), surety, on=d("5/8"), amount=D(600))
    pay_out(desk, first, d("5/8"))
    bounce(desk, first, check)
    assert (account(desk, first).credit, account(desk, second).surety_held) == (-600, 600)


def test_undoing_a_return_shares_the_escrow_again(desk):
    first, second, check, _ = shared_escrow(desk)
    bounce(desk, first, check)
    undo_return(desk, first, check)
    assert [account(desk, each).surety_held for each in (first, second)] == [600, 400]
    assert not account(desk, second).escrow_returned


def test_escrow_from_a_credit_goes_back_to_it_after_the_payer_is_corrected(desk):
    case_id = take(desk)
    check = pay(desk, case_id, 1450)
    case = cases.get(desk, case_id)
    adjustments.use_credit(desk, case, check, payments.escrow(case, D(0)), on=d("5/6"))
    receipt = receipts.of_case(desk, cases.get(desk, case_id))[check]
    corrections.correct(desk, receipt, method="check", check_number="1", payer="Bob")
    case = cases.get(desk, case_id)
    adjustments.reverse(desk, case, case.ledger[-1].order, on=d("5/9"), reason="Not escrow")
    assert (account(desk, case_id).credit, owed(desk, case_id)) == (1000, [0])


def test_a_credit_sent_to_two_cases_comes_back_from_the_one_that_is_reversed(desk):
    source, *others = take(desk), take(desk), take(desk)
    check = pay(desk, source, 650)
    for other in others:
        [debt] = payments.debts_of(cases.get(desk, other))
        adjustments.use_credit(
            desk, cases.get(desk, source), check, debt, on=d("5/8"), amount=D(100)
        )
    case = cases.get(desk, source)
    adjustments.reverse(desk, case, case.ledger[-2].order, on=d("5/9"), reason="Wrong case")
    assert [owed(desk, each) for each in others] == [[450], [350]]


def test_a_draw_entered_late_does_not_take_the_same_work_twice(desk):
    case_id = take(desk)
    pay(desk, case_id, 1450, escrow=1000)
    [surety] = account(desk, case_id).shares
    record(desk, case_id, ev.VillageWork(on=d("5/20"), amount=D(500)), because="It was urgent")
    draw = {"amount": D(500), "reason": "Silt fence"}
    releases.draw(desk, cases.get(desk, case_id), surety, on=d("6/1"), **draw)
    with pytest.raises(Refused, match=r"Only \$0.00"):
        releases.draw(desk, cases.get(desk, case_id), surety, on=d("5/25"), **draw)


def test_a_review_deposit_is_not_refunded_while_the_case_is_short(desk):
    adopt(desk, *LINES, FeeLine(base=D(1000), is_deposit=True), since="2/1")
    case_id = take(desk)
    pay(desk, case_id, 1450)
    check = pay(desk, case_id, 1200, "5/6", "Bob")
    refund(desk, case_id, d("5/7"))
    bounce(desk, case_id, check)
    case = cases.get(desk, case_id)
    [deposit] = (each for each in refunds.refundable(desk, case) if each.is_deposit)
    with pytest.raises(Refused, match="left this case short"):
        refunds.request(desk, case, deposit, on=d("5/20"), payee="Ann Able", reason="Unused")


def test_the_treasurers_ledger_says_what_was_taken_from_a_deposit(desk):
    adopt(desk, *LINES, FeeLine(base=D(1000), is_deposit=True), since="2/1")
    case_id = take(desk)
    pay(desk, case_id, 1450)
    invoice = ("engineer", d("5/9"), D(600), "Invoice 7", "468")
    fees.charge_by_hand(desk, cases.get(desk, case_id), *invoice)
    titles = [(cells[2], cells[5]) for _, cells in reports.entries(desk).rows()]
    assert ("Taken from the deposit", -600) in titles


def test_escrow_that_was_posted_again_leaves_none_to_post_when_the_return_is_undone(desk):
    case_id = take(desk)
    check = pay(desk, case_id, 1450, escrow=1000)
    bounce(desk, case_id, check)
    pay(desk, case_id, 1480, "5/12", escrow=1000)
    undo_return(desk, case_id, check)
    assert (account(desk, case_id).surety_held, account(desk, case_id).escrow_returned) == (2000, 0)


def ask_back(desk, case_id, receipt_id):
    """Request a refund of that receipt's credit, to its payer."""
    case = cases.get(desk, case_id)
    what = next(
        x for x in refunds.refundable(desk, case) if (x.source, x.charge) == (receipt_id, None)
    )
    refunds.request(desk, case, what, on=d("5/7"), payee=what.payer, reason="Overpaid")


def credits(desk, case_id):
    return {
        str(x.payer): amount for x, amount in receipts.credit_on(desk, cases.get(desk, case_id))
    }


def test_credit_that_is_being_refunded_pays_no_new_charge(desk):
    case_id = take(desk)
    ask_back(desk, case_id, [pay(desk, case_id, 550), pay(desk, case_id, 100, payer="Bob")][0])
    fees.charge_by_hand(desk, cases.get(desk, case_id), "other", d("5/8"), D(100), "Copies", "1")
    pay_out(desk, case_id, d("5/20"))
    assert (credits(desk, case_id), account(desk, case_id).owed) == ({"Bob": 100}, 100)


def test_a_payment_with_an_open_refund_keeps_its_case_and_its_payer(desk):
    case_id, other = take(desk), take(desk)
    receipt_id = pay(desk, case_id, 550)
    ask_back(desk, case_id, receipt_id)
    case = cases.get(desk, case_id)
    with pytest.raises(Refused, match=r"\$100\.00 from this payment to Ann Able is open"):
        corrections.move(desk, case, receipt_id, cases.get(desk, other))
    receipt = receipts.of_case(desk, case)[receipt_id]
    with pytest.raises(Refused, match="Withdraw it first"):
        corrections.correct(desk, receipt, method="check", check_number="", payer="Bob")


def test_a_deposit_goes_back_to_each_who_paid_it(desk):
    adopt(desk, FeeLine(base=D(1000), account="1", is_deposit=True, name="Deposit"), since="2/1")
    case_id = take(desk)
    pay(desk, case_id, 900)
    pay(desk, case_id, 100, payer="Bob")
    anns, bobs = refunds.refundable(desk, cases.get(desk, case_id))
    assert [(x.payer, x.amount) for x in (anns, bobs)] == [("Ann Able", 900), ("Bob", 100)]
    refunds.request(desk, cases.get(desk, case_id), bobs, on=d("5/9"), payee="Bob", reason="Done")
    pay_out(desk, case_id, d("5/20"))
    left = refunds.refundable(desk, cases.get(desk, case_id))
    assert [(x.payer, x.amount) for x in left] == [("Ann Able", 900)]


def test_a_surety_that_has_been_demanded_cannot_be_shared_away(desk):
    case_id, other = take(desk), take(desk)
    surety = post(desk, case_id, 5000)
    releases.demand(
        desk, cases.get(desk, case_id), surety, on=d("5/10"), amount=D(4000), reason="x"
    )
    both = cases.get(desk, case_id), surety, cases.get(desk, other)
    with pytest.raises(Refused, match="A demand on it is unpaid"):
        sureties.share(desk, *both, on=d("5/11"), amount=D(1001))
    sureties.share(desk, *both, on=d("5/11"), amount=D(1000))


def sell(desk, case_id):
    issued = ev.Approved(on=d("5/12")), ev.PermitIssued(on=d("5/14"))
    record(desk, case_id, *issued, ev.Transferred(on=d("5/16"), new_owner="Bob"), because="So")


def test_the_rest_of_a_sellers_fee_is_the_sellers(desk):
    case_id = take(desk, fee="cash")
    sell(desk, case_id)
    adopt(desk, FeeLine(base=D(900), account="100"), since="2/1")
    [found] = fee_differences.of_case(desk.settings, cases.get(desk, case_id))
    fee_differences.settle(desk, cases.get(desk, case_id), found.order, on=d("6/1"))
    assert cases.get(desk, case_id).fees_owed() == {"Ann Able": 450}
    assert not list(fee_differences.of_case(desk.settings, cases.get(desk, case_id)))


@pytest.mark.parametrize("is_refunded", [True, False])
def test_the_notice_of_a_returned_check_asks_for_the_credit_that_was_used(desk, is_refunded):
    case_id = take(desk)
    receipt_id = pay(desk, case_id, 650)
    if is_refunded:
        refund(desk, case_id, d("5/8"))
    else:
        fees.charge_by_hand(desk, cases.get(desk, case_id), "other", d("5/8"), D(200), "Maps", "1")
    corrections.bounce(desk, cases.get(desk, case_id), receipt_id, on=d("5/10"))
    assert draft(desk, case_id, "returned_check").fields["to_repay"] == "$680.00"


def test_a_sellers_shortfall_is_the_sellers_everywhere(desk):
    case_id = take(desk)
    receipt_id = pay(desk, case_id, 650)
    ask_back(desk, case_id, receipt_id)
    pay_out(desk, case_id, d("5/8"))
    sell(desk, case_id)
    corrections.bounce(desk, cases.get(desk, case_id), receipt_id, on=d("5/20"))
    fees.charge_by_hand(desk, cases.get(desk, case_id), "other", d("5/28"), D(10), "Copies", "1")
    case = cases.get(desk, case_id)
    assert case.fees_owed() == {"Ann Able": 680, "Bob": 10}
    assert sum(x.amount for x in payments.debts_of(case) if x.debtors == ["Ann Able"]) == 680
    assert list(statement.for_the_payer(desk, case, "Ann Able"))[-1].balance == 680


def test_a_shortfall_is_owed_by_whoever_had_the_refund(desk):
    case_id = take(desk, fee="cash")
    receipt_id = pay(desk, case_id, 300, payer="Dig Co")
    ask_back(desk, case_id, receipt_id)
    pay_out(desk, case_id, d("5/8"))
    corrections.bounce(desk, cases.get(desk, case_id), receipt_id, on=d("5/20"))
    assert cases.get(desk, case_id).fees_owed()["Dig Co"] == 300
    assert overview.total(overview.of(desk, parties.find(desk, "Dig Co").id).owes) == 300


def test_village_work_is_receivable_from_the_permittee_until_another_is_billed(desk):
    case_id = take(desk, fee="cash")
    violation = ev.Violation(on=d("5/20"), provision="Maintenance", responsible="Dig Co")
    record(desk, case_id, violation, ev.VillageWork(on=d("5/25"), amount=D(1000)), because="So")
    assert [cells[0] for _, cells in reports.receivables(desk, desk.today).rows()] == ["Ann Able"]
    record(desk, case_id, ev.BillSent(on=d("6/9"), pay_by=d("7/9"), to="Dig Co"), because="So")
    assert [cells[0] for _, cells in reports.receivables(desk, desk.today).rows()] == ["Dig Co"]
    assert not any(x.is_for_work for x in payments.debts(desk, cases.get(desk, take(desk))))


def test_a_voucher_has_the_address_of_its_payee_and_not_of_a_namesake(desk):
    case_id = take(desk)
    ask_back(desk, case_id, pay(desk, case_id, 500))
    ann = parties.find(desk, "Ann Able")
    editing.edit(desk, ann, Party("Ann Able", address="1 Right Rd"))
    editing.add(desk, Party("Ann Able", address="9 Other St"), confirmed=True)
    assert "1 Right Rd" in text_of(voucher_pdf(desk, *refunds.of_case(cases.get(desk, case_id))))


def test_whoever_paid_again_has_the_credit_once_a_return_is_undone(desk):
    case_id = take(desk)
    bounce(desk, case_id, check := pay(desk, case_id, 450))
    pay(desk, case_id, 480, "5/12", "Bob")
    undo_return(desk, case_id, check)
    credit = receipts.credit_on(desk, cases.get(desk, case_id))
    assert [(receipt.payer, amount) for receipt, amount in credit] == [("Bob", 480)]
    assert owed(desk, case_id) == [0, 0]


def test_the_fee_for_a_sellers_second_returned_check_is_not_the_buyers(desk):
    case_id = take(desk)
    first = pay(desk, case_id, 450)
    sell(desk, case_id)
    corrections.bounce(desk, cases.get(desk, case_id), first, on=d("5/18"))
    second = pay(desk, case_id, 480, "5/20")
    undo_return(desk, case_id, first)
    corrections.bounce(desk, cases.get(desk, case_id), second, on=d("5/26"))
    assert list(cases.get(desk, case_id).fees_owed()) == ["Ann Able"]


def test_a_review_that_ran_on_a_payment_is_pointed_out_when_that_is_moved(desk):
    case_id, other = take(desk, fee="check"), take(desk)
    case, to = cases.get(desk, case_id), cases.get(desk, other)
    [receipt] = receipts.of_case(desk, case)
    assert not fees.review_without_fee(case, desk.today)
    move = partial(corrections.move, desk, case, receipt, to)
    assert "review clock is still running" in previews.of(desk, move)[-1]
    move()
    assert fees.review_without_fee(cases.get(desk, case_id), desk.today)


def test_an_overpayment_for_work_goes_back_to_each_payer_as_far_as_they_paid(desk):
    case_id = take(desk)
    record(desk, case_id, ev.VillageWork(on=d("6/1"), amount=D(1800)), because="A test")
    for payer, amount, on in (("Ann Able", 1000, "6/2"), ("Mary", 800, "6/3")):
        pay_toward_work(desk, case_id, amount, on, payer)
    case = cases.get(desk, case_id)
    entry = next(each for each in case.entries if isinstance(each.event, ev.VillageWork))
    lower = replace(entry.event, amount=D(700))
    timeline.correct(desk, case, entry.id, lower, reason="Typo", irregular_because="A test")
    assert refundable(desk, case_id) == [("Mary", 800), ("Ann Able", 300)]
    marys, _ = refunds.refundable(desk, case := cases.get(desk, case_id))
    refunds.request(desk, case, marys, on=d("6/5"), payee=marys.payer, reason="Overpaid")
    assert refundable(desk, case_id) == [("Ann Able", 300)]
    for name, amount in (("Mary", 800), ("Ann Able", 300)):
        [held] = overview.of(desk, parties.find(desk, name).id).held
        assert held.amount == amount


def test_escrow_that_was_drawn_for_a_voided_cost_is_on_its_depositors_page(desk):
    pay(desk, case_id := take(desk), 1450, escrow=1000)
    record(desk, case_id, ev.VillageWork(on=d("6/1"), amount=D(1000)), because="A test")
    [surety] = account(desk, case_id).shares
    draw = {"on": d("6/2"), "amount": D(1000), "reason": "Fence"}
    releases.draw(desk, cases.get(desk, case_id), surety, **draw)
    case = cases.get(desk, case_id)
    cost = next(each for each in case.entries if isinstance(each.event, ev.VillageWork))
    timeline.void(desk, case, cost.id, "The wrong case")
    assert overview.total(overview.of(desk, parties.find(desk, "Ann Able").id).held) == 1000
