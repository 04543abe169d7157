"""The demo's money. Its fees and account codes are samples: no ordinance states any."""

from datetime import date, timedelta
from decimal import Decimal
from functools import partial

from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import SURETY, FeeLine, FeeSchedule
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.demo.script import DemoCase, DemoScript
from erosiondesk.office.money import (
    corrections,
    fees,
    payments,
    receipts,
    refunds,
    releases,
    schedules,
    sureties,
)
from erosiondesk.office.treasury import deposits, months

_PERMITS = "100-44300"
_INSPECTIONS = "100-44310"
_MISCELLANEOUS = "100-48900"


def adopt_schedules(script: DemoScript) -> None:
    def adopt(schedule: FeeSchedule) -> None:
        schedules.save(script.desk, script.desk.settings, schedule)

    for increase, year in enumerate(range(script.today.year - 3, script.today.year + 1)):
        by_the_acre = partial(FeeLine, measure="acres", or_part=True)
        lines = (
            by_the_acre(
                account=_PERMITS,
                base=Decimal(200 + 25 * increase),
                rate=Decimal(50),
                included=Decimal(1),
                max=Decimal(2000),
                multiplier=Decimal(2),
            ),
            FeeLine(
                name="Inspection fee", account=_INSPECTIONS, rate=Decimal("0.005"), min=Decimal(100)
            ),
            FeeLine(
                purpose="extension",
                account=_PERMITS,
                measure="months",
                rate=Decimal(25),
                or_part=True,
            ),
            FeeLine(purpose="resubmittal", account=_PERMITS, base=Decimal(75)),
            FeeLine(purpose="reinspection", account=_INSPECTIONS, base=Decimal(60)),
            FeeLine(purpose="returned_check", account=_MISCELLANEOUS, base=Decimal(30)),
            by_the_acre(purpose=SURETY, rate=Decimal(1500)),
        )
        schedule = FeeSchedule(
            since=date(year, 1, 1), resolution=f"Resolution {year - 1}-18", lines=lines
        )
        script.on(date(year - 1, 12, 12), partial(adopt, schedule))


def check_number(script: DemoScript) -> str:
    return str(script.random.randint(1000, 9999))


def pay(
    demo_case: DemoCase, day: date, extra: Decimal = ev.ZERO, escrow: Decimal = ev.ZERO
) -> None:
    """Pay everything that is owed, plus any overpayment (`extra`) and escrow deposit."""
    number = check_number(demo_case.script)

    def action(desk: Desk, case: Case) -> None:
        debts = list(payments.debts_of(case))
        debts.append(payments.escrow(case, escrow))
        if amount := sum((debt.amount for debt in debts), extra):
            receipt = receipts.Receipt(
                amount=amount, on=day, check_number=number, payer=case.name_of("contractor")
            )
            payments.take(desk, case, receipt, debts, confirmed=True)

    demo_case.do(day, action)


def post_surety(demo_case: DemoCase, days: int) -> None:
    """Post a surety if the site is large or the ordinance requires one.

    A named project posts a bond or a letter of credit. A house posts cash, if that is accepted.
    """
    rules = demo_case.script.desk.rules
    details = demo_case.details
    is_large = (details.site.disturbed_sq_ft or 0) > 75_000
    if not (is_large or rules.surety_is_mandatory(details.site, date.max)):
        return
    day = demo_case.after(1)
    if not details.name and ev.CASH in rules.pack.surety_types:
        pay(demo_case, day, escrow=Decimal(3000))
        return
    kind = "bond" if details.site.developers_agreement else "letter_of_credit"
    surety = sureties.Surety(
        type=kind if kind in rules.pack.surety_types else rules.pack.surety_types[0],
        issuer="Make-Believe Surety Co." if kind == "bond" else "First Fictional Bank",
        number=check_number(demo_case.script),
        depositor=details.parties["owner"].name,
        kept_at="In the vault",
    )
    if kind == "bond":
        amount = Decimal(30_000)
    elif details.name:
        amount = Decimal(15_000)
    else:
        amount = Decimal(3000)
    term = sureties.SuretyTerm(day + timedelta(days))
    demo_case.do(
        day, lambda desk, case: sureties.post(desk, case, surety, term, on=day, amount=amount)
    )


def share(source: DemoCase, target: DemoCase, day: date) -> None:
    def action(desk: Desk, case: Case) -> None:
        for held in sureties.of_case(desk, case):
            sureties.share(desk, case, held.surety.id, target.case, on=day, amount=Decimal(15_000))

    source.do(day, action)


def release(demo_case: DemoCase, day: date) -> None:
    def action(desk: Desk, case: Case) -> None:
        for held in sureties.of_case(desk, case):
            why = "The site is stable."
            releases.release(
                desk, demo_case.case, held.surety.id, on=day, amount=held.share.held, reason=why
            )

    demo_case.do(day, action)
    _approve_and_pay(demo_case, day)


def refund(demo_case: DemoCase, day: date) -> None:
    """Refund only the inspection fee, since the review was already done."""
    request_refund(demo_case, day, "Inspection fee", "Withdrawn before any inspection.")
    _approve_and_pay(demo_case, day)


def request_refund(demo_case: DemoCase, day: date, of: str, reason: str) -> None:
    def action(desk: Desk, case: Case) -> None:
        what = next(each for each in refunds.refundable(desk, case) if of in each.description)
        refunds.request(
            desk, case, what, on=day, payee=what.payer, reason=reason, waived_by="Village Board"
        )

    demo_case.do(day, action)


def approve(demo_case: DemoCase, day: date) -> None:
    def action(desk: Desk, case: Case) -> None:
        if waiting := [each for each in refunds.of_case(case) if not each.refund.approval]:
            refunds.approve(desk, waiting, on=day, authority="The village board")

    demo_case.do(day, action)


def _approve_and_pay(demo_case: DemoCase, day: date) -> None:
    def action(desk: Desk, case: Case) -> None:
        for each in refunds.of_case(case):
            number = str(20_000 + day.toordinal() % 10_000)
            refunds.pay(desk, demo_case.case, each.request.order, on=day, check_number=number)

    approve(demo_case, day)
    demo_case.do(day, action)


def charge_reinspection(demo_case: DemoCase, day: date) -> None:
    demo_case.do(day, lambda desk, case: fees.charge(desk, case, "reinspection", day))


def pay_the_wrong_case(wrong: DemoCase, right: DemoCase, day: date) -> None:
    """A re-inspection is paid on another case, and the payment is moved to its own."""
    charge_reinspection(right, day)

    def action(desk: Desk, case: Case) -> None:
        [debt] = payments.debts_of(right.case)
        paid = receipts.Receipt(
            amount=debt.amount, on=day, method="card", payer=debt.case.permittee
        )
        receipt_id = payments.take(desk, case, paid, [])
        corrections.move(desk, wrong.case, receipt_id, right.case)

    wrong.do(day, action)


def keep_the_books(script: DemoScript, since: date) -> None:
    """Deposit every other Friday, and close each month in the next. The latest are left to do."""
    desk = script.desk

    def deposit() -> None:
        if waiting := deposits.waiting(desk):
            deposits.make(desk, waiting, on=desk.today)

    def close_month() -> None:
        if not (month := months.all_months(desk)[1:2]) or month[0].closed:
            return
        months.close(desk, month[0])

    day = script.today - timedelta(14 + (script.today.weekday() - 4) % 7)
    while day > since:
        script.on(script.open_day(day, -timedelta(1)), deposit)
        if 14 < day.day <= 28 and day < script.today.replace(day=1):
            script.on(day, close_month)
        day -= timedelta(14)


def bounce(demo_case: DemoCase, day: date) -> None:
    def action(desk: Desk, case: Case) -> None:
        first = min(receipts.of_case(desk, case))
        corrections.bounce(desk, case, first, on=day, reason="Insufficient funds")

    demo_case.do(day, action)


def undo_the_return(demo_case: DemoCase, day: date) -> None:
    def action(desk: Desk, case: Case) -> None:
        first = min(receipts.of_case(desk, case))
        corrections.undo_return(desk, case, first, on=day, reason="The bank's error")

    demo_case.do(day, action)


def charge_engineer_costs(demo_case: DemoCase, day: date, amount: Decimal) -> None:
    def action(desk: Desk, case: Case) -> None:
        invoice = f"Notional Engineering, invoice {day:%y%m}"
        account = desk.settings.books.engineer_account
        fees.charge_by_hand(desk, case, "engineer", day, amount, invoice, account)

    demo_case.do(day, action)
