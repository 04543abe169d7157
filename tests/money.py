"""Fee schedules, applications, payments and sureties for tests."""

from decimal import Decimal as D

from erosiondesk.law.money.account import account_of
from erosiondesk.law.money.fees import FeeLine, FeeSchedule
from erosiondesk.office.cases import applications, cases
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.money import payments, schedules, sureties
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


def pay(desk, case_id, amount, on="5/5", payer="Ann Able", method="check", **more):
    """Take a payment toward everything that the applicant owes. Return the receipt's id."""
    case = cases.get(desk, case_id)
    receipt = payments.Receipt(amount=D(amount), on=d(on), payer=payer, method=method)
    return payments.take(desk, case, receipt, payments.debts(desk, case), **more)


def post(desk, case_id, amount, on="5/5", expires=None, renews=False, kind="letter_of_credit"):
    """Post a surety, and return its id."""
    surety = sureties.Surety(type=kind, depositor="Ann Able")
    term = sureties.SuretyTerm(expires and d(expires), renews)
    return sureties.post(desk, cases.get(desk, case_id), surety, term, on=d(on), amount=D(amount))
