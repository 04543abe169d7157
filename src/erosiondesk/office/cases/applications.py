"""What came over the counter: one transaction opens the case, charges its fee and takes it."""

from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, validate
from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.office.money import adjustments, fees, payments
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables

_THE_FEE = "the fee"
FEE_STATES = {
    "unpaid": "Not paid yet",
    "check": "Paid by check",
    "cash": "Paid in cash",
    "waived": "Waived",
    "none": "Not owed",
}


class Application(Struct, frozen=True):
    on: Annotated[date, FieldSpec("Received on", FieldType.DATE, required=True)]
    has_form: Annotated[bool, FieldSpec("The application form is in", FieldType.FLAG)] = True
    has_plan: Annotated[bool, FieldSpec("The erosion control plan is in", FieldType.FLAG)] = False
    fee: Annotated[
        str, FieldSpec("The fee is", FieldType.CHOICE, required=True, choices=FEE_STATES)
    ] = "unpaid"
    #: Only where no schedule gives the fee.
    amount: Annotated[Decimal | None, FieldSpec("Fee", FieldType.MONEY, "If known")] = None
    check_number: Annotated[str, FieldSpec("Check number")] = ""
    receipt_number: Annotated[str, FieldSpec("Receipt number")] = ""
    reason: Annotated[str, FieldSpec("Why it is waived")] = ""
    authority: Annotated[str, FieldSpec("On whose authority")] = ""

    @property
    def missing(self) -> list[str]:
        """It is complete when the form, the plan and the fee (or its waiver) are all in."""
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
    refuse_if_any([*validate(application), *timeline.problems(application.event, desk.today)])
    on = application.on
    with desk.change("Take an application") as change:
        if case_id := change.already_saved(tables.cases, form_token):
            return case_id
        case_id = cases.open_case(desk, details, [], form_token, on.year)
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
        return case_id


def _settle(desk: Desk, case: Case, application: Application) -> None:
    debts, on = list(payments.debts_of(case)), application.on
    if application.fee in ("check", "cash"):
        if not debts:
            raise Refused(Problem("Enter the amount, so that the receipt can be made.", "amount"))
        if not (payer := case.applicant_or_owner):
            raise Refused(
                Problem("Enter the applicant's name, which goes on the receipt.", "applicant")
            )
        receipt = payments.Receipt(
            amount=sum((debt.amount for debt in debts), ev.ZERO),
            on=on,
            method=application.fee,
            check_number=application.check_number if application.fee == "check" else "",
            payer=payer,
            number=application.receipt_number,
        )
        try:
            payments.take(desk, case, receipt, debts)
        except payments.RepeatedPayment as repeat:
            advice = "For one check on several cases, choose Not paid yet, then Take a payment."
            raise Refused(Problem(f"{repeat} {advice}", "check_number")) from repeat
        except Refused as refusal:  # its "number" is the receipt's, not the permit's
            raise Refused(
                *(Problem(p.message, "receipt_number") for p in refusal.problems)
            ) from refusal
    elif application.fee == "waived":
        if not debts:
            raise Refused(Problem("Enter the amount, so that the waiver is on record.", "amount"))
        why = {"reason": application.reason, "authority": application.authority}
        for debt in debts:
            latest = cases.get(desk, case.id)
            adjustments.forgive(desk, latest, ev.FeeWaived, debt.charge, on=on, amount=None, **why)
    elif application.fee == "none" and debts:
        raise Refused(Problem("A fee is owed. If it is forgiven, choose Waived.", "fee"))


def lacks_only_the_fee(case: Case, on: date) -> bool:
    """Whether it was received by then, and a payment that day is all that it waits for."""
    received = [e for e in case.events if isinstance(e, ev.ApplicationReceived) and e.on <= on]
    last = max([on, *(event.on for event in case.events)])
    is_waiting = case.assessment.result.summary_on(last).status is Status.INCOMPLETE
    return is_waiting and bool(received) and received[-1].missing == _THE_FEE


def complete_by_paying(
    desk: Desk, pay: Callable[[], int], case_ids: Iterable[int], on: date
) -> int:
    """The payment, and the start of the review of each of those cases, in one transaction."""
    with desk.change(ev.FeePaid.action):
        receipt_id = pay()
        for case in (cases.get(desk, case_id) for case_id in case_ids):
            if lacks_only_the_fee(case, on):
                timeline.record(desk, case, ev.ApplicationComplete(on=on))
        return receipt_id
