"""Fee schedules, applications, payments and sureties for tests."""

from decimal import Decimal as D

from msgspec.structs import replace

from erosiondesk.law.money.account import account_of
from erosiondesk.law.money.fees import FeeLine, FeeSchedule
from erosiondesk.office.cases import applications, cases
from erosiondesk.office.config import configure
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.core.settings import AccountingSettings
from erosiondesk.office.money import (
    payments,
    receipts,
    refunds,
    schedules,
    sureties,
)
from erosiondesk.office.treasury import deposits
from tests.offices import SITE, d

#: For the usual site of 50,000 sq ft, the application fee is $450.
LINES = (
    FeeLine(base=D(200), rate=D("0.005"), account="100"),
    FeeLine(purpose="extension", base=D(50), account="100"),
    FeeLine(purpose="resubmittal", base=D(75), account="100"),
    FeeLine(purpose="returned_check", base=D(30), account="900"),
)


def adopt(desk, *lines, since="1/1"):
    """Adopt a fee schedule with these lines, or with `LINES`."""
    schedule = FeeSchedule(
        since=d(since), resolution=f"Resolution of {since}", lines=lines or LINES
    )
    schedules.save(desk, desk.settings, schedule)


def take(desk, on="5/3", site=SITE, **application):
    """Take an application with its plan, charging the fee. Return the case's id."""
    details = CaseDetails(address="1 Elm St", site=site, parties={"applicant": Party("Ann Able")})
    return applications.take(
        desk, details, applications.Application(d(on), has_plan=True, **application)
    )


def account(desk, case_id):
    return account_of(cases.get(desk, case_id).ledger)


def states(desk, case_id):
    """The state of each charge on the case, such as "Paid"."""
    return [charge.state for charge in account(desk, case_id).charges.values()]


def pay(
    desk, case_id, amount, on="5/5", payer="Ann Able", method="check", escrow=0, check="", **more
):
    """Take a payment toward everything that the applicant owes. Return the receipt's id."""
    case = cases.get(desk, case_id)
    receipt = receipts.Receipt(
        amount=D(amount), on=d(on), payer=payer, method=method, check_number=check
    )
    owed = [debt for debt in payments.debts(desk, case) if not debt.is_escrow]
    return payments.take(desk, case, receipt, [*owed, payments.escrow(case, D(escrow))], **more)


def pay_toward_work(desk, case_id, amount, on, payer="Olive Owner"):
    """Take a check for part of the village's work. Return the receipt's id."""
    case = cases.get(desk, case_id)
    receipt = receipts.Receipt(amount=D(amount), on=d(on), payer=payer)
    toward = payments.split(receipt.amount, list(payments.owed_for_work(case, receipt.on)))
    return payments.take(desk, case, receipt, toward)


def pay_out(desk, case_id, on):
    """Approve and pay each of the case's open refunds, on that day."""
    for each in refunds.of_case(cases.get(desk, case_id)):
        if not each.payment:
            refunds.approve(desk, [each], on=on, authority="The board")
            refunds.pay(
                desk, cases.get(desk, case_id), each.request.order, on=on, check_number="900"
            )


def refund(desk, case_id, on, charge=None, **more):
    """Request, approve and pay a refund of a fee or, with no charge, of what was overpaid."""
    case = cases.get(desk, case_id)
    what = next(each for each in refunds.refundable(desk, case) if each.charge == charge)
    refunds.request(desk, case, what, on=on, **{"payee": "Ann", "reason": "Asked", **more})
    pay_out(desk, case_id, on)


def post(
    desk, case_id, amount, on="5/5", expires=None, renews=False, kind="letter_of_credit", **more
):
    """Post a surety, and return its id."""
    surety = sureties.Surety(type=kind, depositor="Ann Able", **more)
    term = sureties.SuretyTerm(expires and d(expires), renews)
    return sureties.post(desk, cases.get(desk, case_id), surety, term, on=d(on), amount=D(amount))


BOOKS = AccountingSettings(
    cash_account="118",
    bank_account="111",
    escrow_account="231",
    credit_account="239",
    work_account="468",
)


def fill_may(desk):
    """In May, $1,500 comes in and is deposited. $450 more comes in on the 28th, and is not."""
    adopt(desk)
    configure.save(desk, replace(desk.settings, books=BOOKS))
    pay(desk, take(desk), 1500, escrow=1000, check="7")
    deposits.make(desk, deposits.waiting(desk), on=d("5/7"))
    take(desk, "5/28", fee="cash")
    return desk
