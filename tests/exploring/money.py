"""What a clerk-treasurer can do, each with random input."""

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.money.account import account_of
from erosiondesk.office.cases import cases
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
    sureties,
    village_work,
)
from erosiondesk.office.treasury import deposits, months
from tests.exploring.actions import action, pick, when_and_why
from tests.exploring.random_events import PARTIES, random_amount, random_day


def _receipt(random, amount):
    number = random.choice(("", "", "101", "102"))
    return receipts.Receipt(
        amount=amount, on=random_day(random), payer=random.choice(PARTIES), check_number=number
    )


def _on_file(desk, case, random):
    return pick(random, receipts.of_case(desk, case).values())


@action(1)
def charge_a_fee(desk, case, random):
    fees.charge_by_hand(
        desk, case, "other", random_day(random), random_amount(random), "Copies", ""
    )


@action(5)
def take_a_payment(desk, case, random):
    debt = pick(random, payments.debts(desk, case))
    amount = random.choice((debt.amount, random_amount(random)))
    toward = replace(debt, amount=amount if debt.is_escrow else min(amount, debt.amount))
    payments.take(desk, case, _receipt(random, amount), [toward], confirmed=True)


@action(1.5)
def return_a_check_or_undo_that(desk, case, random):
    receipt = _on_file(desk, case, random)
    is_returned = receipt.state is receipts.State.RETURNED
    record = corrections.undo_return if is_returned else corrections.bounce
    record(desk, case, receipt.id, **when_and_why(random))


@action(1)
def move_a_payment(desk, case, random):
    receipt = _on_file(desk, case, random)
    to = pick(random, filter(None, [cases.by_number(desk, "EC-2027-001"), case]))
    previews.of(desk, lambda: corrections.move(desk, case, receipt.id, to))
    corrections.move(desk, case, receipt.id, to)


@action(0.5)
def correct_a_payment(desk, case, random):
    new = _receipt(random, 1)
    details = {"method": new.method, "check_number": new.check_number, "payer": new.payer}
    corrections.correct(desk, _on_file(desk, case, random), **details)


@action(1)
def use_the_credit(desk, case, random):
    receipt, _ = pick(random, receipts.credit_on(desk, case))
    debt = pick(random, payments.debts(desk, case, receipt.payer))
    adjustments.use_credit(desk, case, receipt.id, debt, on=random_day(random))


@action(1)
def waive_a_fee(desk, case, random):
    charge = pick(random, account_of(case.ledger).charges)
    adjustments.forgive(desk, case, ev.FeeWaived, charge, authority="Board", **when_and_why(random))


@action(1)
def settle_a_fee(desk, case, random):
    order = pick(random, fee_differences.of_case(desk.settings, case)).order
    if random.random() < 0.3:
        fee_differences.keep(desk, case, order, **when_and_why(random))
    else:
        fee_differences.settle(desk, case, order, on=random_day(random))


@action(3)
def work_on_a_refund(desk, case, random):
    if not (waiting := [each for each in refunds.of_case(case) if not each.payment]):
        what = pick(random, refunds.refundable(desk, case))
        refunds.request(desk, case, what, payee="Olive Owner", **when_and_why(random))
    elif waiting[0].refund.approval:
        refunds.pay(desk, case, waiting[0].request.order, on=desk.today, check_number="900")
    else:
        refunds.approve(desk, waiting[:1], on=random_day(random), authority="Board")


@action(1)
def reverse_an_entry(desk, case, random):
    adjustments.reverse(desk, case, pick(random, case.ledger).order, **when_and_why(random))


@action(1)
def post_a_surety(desk, case, random):
    surety = sureties.Surety(type="bond", depositor=random.choice(PARTIES))
    term = sureties.SuretyTerm(random.choice((None, random_day(random))))
    sureties.post(desk, case, surety, term, on=random_day(random), amount=random_amount(random))


@action(2)
def draw_demand_or_release(desk, case, random):
    take = random.choice((releases.draw, releases.demand, releases.release))
    surety = pick(random, account_of(case.ledger).shares)
    take(desk, case, surety, amount=random_amount(random), **when_and_why(random))


@action(0.5)
def collect_on_a_demand(desk, case, random):
    demand = pick(random, account_of(case.ledger).open_demands)
    amount = random.choice((demand.left, random_amount(random)))
    releases.collect(desk, case, demand.entry.surety, _receipt(random, amount))


@action(0.5)
def write_off_village_work(desk, case, random):
    village_work.write_off(desk, case, authority="Board", **when_and_why(random))


@action(1)
def deposit_or_undo(desk, case, random):
    if random.random() < 0.3:
        deposits.undo(desk, pick(random, deposits.made(desk)), "Wrong day")
    else:
        on = random_day(random)
        deposits.make(desk, [x for x in deposits.waiting(desk) if x.first.on <= on], on=on)


@action(0.5)
def close_or_reopen_a_month(desk, case, random):
    month = pick(random, months.all_months(desk))
    assert not months.reconcile(desk, month).difference
    if month.closed:
        months.reopen(desk, month, "The auditor asked")
    else:
        months.close(desk, month)
