"""The demo's money. Its fees and account codes are samples: no ordinance states any."""

from datetime import date, timedelta
from decimal import Decimal
from functools import partial

from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import SURETY, FeeLine, FeeSchedule
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.demo.script import DemoCase, DemoScript
from erosiondesk.office.money import adjustments, fees, payments, schedules, sureties

_PERMITS, _INSPECTIONS, _SUNDRY = "100-44300", "100-44310", "100-48900"


def adopt_schedules(script: DemoScript) -> None:
    def adopt(schedule: FeeSchedule) -> None:
        schedules.save(script.desk, script.desk.settings, schedule)

    for rise, year in enumerate(range(script.today.year - 3, script.today.year + 1)):
        by_the_acre = partial(FeeLine, measure="acres", or_part=True)
        lines = (
            by_the_acre(
                account=_PERMITS,
                base=Decimal(200 + 25 * rise),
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
            FeeLine(purpose="returned_check", account=_SUNDRY, base=Decimal(30)),
            by_the_acre(purpose=SURETY, rate=Decimal(1500)),
        )
        schedule = FeeSchedule(
            since=date(year, 1, 1), resolution=f"Resolution {year - 1}-18", lines=lines
        )
        script.on(date(year - 1, 12, 12), partial(adopt, schedule))


def check_number(script: DemoScript) -> str:
    return str(script.random.randint(1000, 9999))


def pay(story: DemoCase, day: date, extra: Decimal = ev.ZERO, escrow: Decimal = ev.ZERO) -> None:
    """Everything that is owed."""
    number = check_number(story.script)

    def scene(desk: Desk, case: Case) -> None:
        debts = list(payments.debts_of(case))
        if amount := sum((debt.amount for debt in debts), extra + escrow):
            receipt = payments.Receipt(
                amount=amount, on=day, check_number=number, payer=case.name_of("contractor")
            )
            payments.take(desk, case, receipt, debts, escrow=escrow, confirmed=True)

    story.do(day, scene)


def secure(story: DemoCase, days: int) -> None:
    """A large site puts up paper; a house, where a surety is needed, puts up cash if it can."""
    rules, details = story.script.desk.rules, story.details
    is_large = (details.site.disturbed_sq_ft or 0) > 75_000
    if not (is_large or rules.surety_is_mandatory(date.max)):
        return
    day = story.after(1)
    if not details.name and ev.CASH in rules.pack.surety_types:
        pay(story, day, escrow=Decimal(3000))
        return
    kind = "bond" if details.site.developers_agreement else "letter_of_credit"
    paper = sureties.Surety(
        type=kind if kind in rules.pack.surety_types else rules.pack.surety_types[0],
        issuer="Make-Believe Surety Co." if kind == "bond" else "First Fictional Bank",
        number=check_number(story.script),
        depositor=details.parties["owner"].name,
        kept_at="In the vault",
    )
    amount = Decimal(30_000 if kind == "bond" else 15_000 if details.name else 3000)
    term = sureties.SuretyTerm(day + timedelta(days))
    story.do(day, lambda desk, case: sureties.post(desk, case, paper, term, on=day, amount=amount))


def share(giver: DemoCase, taker: DemoCase, day: date) -> None:
    def scene(desk: Desk, case: Case) -> None:
        for held in sureties.of_case(desk, case):
            sureties.share(desk, case, held.surety.id, taker.case, on=day, amount=Decimal(15_000))

    giver.do(day, scene)


def release(story: DemoCase, day: date) -> None:
    def scene(desk: Desk, case: Case) -> None:
        for held in sureties.of_case(desk, case):
            sureties.release(desk, story.case, held.surety.id, on=day, reason="The site is stable.")

    story.do(day, scene)


def refund(story: DemoCase, day: date) -> None:
    """The inspection fee only: the review was done."""

    def scene(desk: Desk, case: Case) -> None:
        charge = next(entry.order for entry in case.ledger if entry.account == _INSPECTIONS)
        payee, reason = case.name_of("applicant"), "Withdrawn before any inspection."
        adjustments.refund(
            desk, case, charge, on=day, payee=payee, reason=reason, waived_by="Village Board"
        )

    story.do(day, scene)


def bounce(story: DemoCase, day: date) -> None:
    def scene(desk: Desk, case: Case) -> None:
        first = min(payments.receipts_of(desk, case))
        payments.bounce(desk, case, first, on=day, reason="Insufficient funds")

    story.do(day, scene)


def pass_on(story: DemoCase, day: date, amount: Decimal) -> None:
    def scene(desk: Desk, case: Case) -> None:
        invoice = f"Notional Engineering, invoice {day:%y%m}"
        account = desk.settings.books.engineer_account
        fees.charge_by_hand(desk, case, "engineer", day, amount, invoice, account)

    story.do(day, scene)
