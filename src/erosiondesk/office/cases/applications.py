"""Taking an application. One transaction opens the case, charges the fee and records payment."""

from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, validate
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import account_of
from erosiondesk.law.status import Status
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import ROLES, Case, CaseDetails
from erosiondesk.office.money import adjustments, fees, payments, receipts
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables

_THE_FEE = "the fee"
FEE_STATES = {
    "unpaid": "Not paid yet",
    "check": "Paid by check",
    "cash": "Paid in cash",
    "card": "Paid by card",
    "transfer": "Paid by bank transfer",
    "waived": "Waived",
    "none": "Not owed",
}


class Application(Struct, frozen=True):
    """What was received with an application, and how its fee was handled."""

    on: Annotated[date, FieldSpec("Received on", FieldType.DATE, required=True)]
    has_form: Annotated[bool, FieldSpec("The application form is in", FieldType.FLAG)] = True
    has_plan: Annotated[bool, FieldSpec("The erosion control plan is in", FieldType.FLAG)] = False
    fee: Annotated[
        str, FieldSpec("The fee is", FieldType.CHOICE, required=True, choices=FEE_STATES)
    ] = "unpaid"
    #: Used only when no fee schedule gives the amount.
    amount: Annotated[Decimal | None, FieldSpec("Fee", FieldType.MONEY, "If known")] = None
    reason: Annotated[str, FieldSpec("Why it is waived")] = ""
    authority: Annotated[str, FieldSpec("On whose authority")] = ""
    # How a paid fee was paid. With no payer it was the applicant, and with no total only the fee.
    total: Decimal | None = None
    escrow: Decimal = ev.ZERO
    payer: str = ""
    check_number: str = ""
    receipt_number: str = ""
    is_confirmed: bool = False

    @property
    def is_paid(self) -> bool:
        return self.fee in receipts.METHODS

    @property
    def missing(self) -> list[str]:
        """Which of the form, the plan and the fee (or its waiver) have not been received."""
        parts = {
            "the form": self.has_form,
            "the plan": self.has_plan,
            _THE_FEE: self.fee != "unpaid",
        }
        return [part for part, is_in in parts.items() if not is_in]

    @property
    def event(self) -> ev.Event:
        if self.missing:
            return ev.ApplicationReceived(on=self.on, missing=formatting.listed(self.missing))
        return ev.ApplicationComplete(on=self.on)


def take(
    desk: Desk, details: CaseDetails, application: Application, form_token: str | None = None
) -> int:
    """Open a case for the application, settle its fee, and return the case's id."""
    refuse_if_any([*validate(application), *timeline.problems(application.event, desk.today)])
    with desk.change("Take an application") as change:
        if case_id := change.already_saved(tables.cases, form_token):
            return case_id
        case_id = cases.open_case(desk, details, [], form_token, application.on.year)
        receive(desk, case_id, application)
        return case_id


def receive(desk: Desk, case_id: int, application: Application) -> None:
    """Record the application on a case that has just been opened, and settle its fee."""
    on = application.on
    with desk.change("Take an application"):
        case = cases.get(desk, case_id)
        quote = fees.quote_for(desk.settings, case, "application", on)
        if quote.lacking and application.fee != "unpaid":
            raise Refused(Problem(f"The fee depends on {formatting.listed(quote.lacking)}.", "fee"))
        if quote.total:
            fees.charge(desk, case, "application", on)
        elif quote.is_open and (amount := application.amount):
            fees.charge_by_hand(desk, case, "application", on, amount, "Application fee", "")
        _settle(desk, cases.get(desk, case_id), application)
        timeline.record(desk, cases.get(desk, case_id), application.event)


def _settle(desk: Desk, case: Case, application: Application) -> None:
    """Record the payment or waiver of the case's fees, as the application states."""
    debts = list(payments.debts_of(case))
    on = application.on
    if application.is_paid:
        _pay(desk, case, application, debts)
    elif application.fee == "waived":
        if not debts:
            raise Refused(Problem("Enter the amount, so that the waiver is on record.", "amount"))
        waiver = {"reason": application.reason, "authority": application.authority}
        for debt in debts:
            latest = cases.get(desk, case.id)
            adjustments.forgive(
                desk, latest, ev.FeeWaived, debt.charge, on=on, amount=None, **waiver
            )
    elif application.fee == "none" and debts:
        raise Refused(Problem("A fee is owed. If it is forgiven, choose Waived.", "fee"))


def _pay(desk: Desk, case: Case, application: Application, debts: list[payments.Debt]) -> None:
    if not debts:
        raise Refused(Problem("Enter the amount, so that the receipt can be made.", "amount"))
    if not (payer := application.payer or case.permittee):
        raise Refused(
            Problem("Enter the applicant's name, which goes on the receipt.", "applicant")
        )
    toward = [*debts, payments.escrow(case, application.escrow)]
    needed = sum((debt.amount for debt in toward), ev.ZERO)
    if application.total is not None and application.total < needed:
        short = f"That is {formatting.dollars(needed - application.total)} short."
        advice = "For part of a fee, choose Not paid yet, and then Take a payment."
        raise Refused(Problem(f"{short} {advice}", "amount"))
    receipt = receipts.Receipt(
        amount=application.total or needed,
        on=application.on,
        method=application.fee,
        check_number=application.check_number,
        payer=payer,
        number=application.receipt_number,
    )
    payments.take(desk, case, receipt, toward, confirmed=application.is_confirmed)


def to_copy(case: Case) -> CaseDetails:
    """What a repeat builder's next application starts from: all but the place and the number."""
    parties = {role: party for role, party in case.parties.items() if role in ROLES}
    if permittee := case.parties.get("permittee"):
        parties["applicant"] = permittee
    if "owner" in parties and parties["owner"] != parties.get("applicant"):
        del parties["owner"]  # Another site has another owner, unless the builder owns both.
    site = replace(case.site, began_early=False)
    return CaseDetails(description=case.details.description, site=site, parties=parties)


def lacks_only_the_fee(case: Case, on: date) -> bool:
    """Whether the application was received by that date and is waiting only for its fee."""
    received = [e for e in case.events if isinstance(e, ev.ApplicationReceived) and e.on <= on]
    last = max(on, case.last_day)
    is_waiting = case.assessment.result.summary_on(last).application is Status.INCOMPLETE
    return is_waiting and bool(received) and ev.in_order(received)[-1].missing == _THE_FEE


def fee_settled_on(case: Case, today: date) -> date | None:
    """If the fee was all that an application lacked, the day since which none of it is owed."""
    if not lacks_only_the_fee(case, today):
        return None
    settled = None
    for day in sorted({entry.on for entry in case.ledger}):
        account = account_of(case.ledger, day)
        is_settled = account.application_fee and not account.permit_fees_owed
        settled = (settled or day) if is_settled else None
    return settled


def complete_by_paying(
    desk: Desk, pay: Callable[[], int], case_ids: Iterable[int], on: date
) -> int:
    """Call `pay`, then complete each of those applications that lacked only its fee.

    Both happen in one transaction. Returns the receipt id from `pay`.
    """
    with desk.change(ev.FeePaid.action):
        receipt_id = pay()
        for case in (cases.get(desk, case_id) for case_id in case_ids):
            if lacks_only_the_fee(case, on):
                timeline.record(desk, case, ev.ApplicationComplete(on=on))
        return receipt_id
