"""The fees that recording a step on the timeline triggers.

Voiding the step cancels its fee, and recording it again pays the new fee from the credit, so
undoing and redoing never charges twice.
"""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.explain.assessment_diff import Consequence
from erosiondesk.law.money import fees
from erosiondesk.law.money.account import account_of, surety_required
from erosiondesk.law.money.fees import Quote
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import Status
from erosiondesk.office.core import records
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.money import ledger
from erosiondesk.office.money.fees import add_quote, cancel, quote, quote_for, uncharged
from erosiondesk.problems import Problem

#: An extension is granted in days and may be charged by the month.
DAYS_IN_A_MONTH = 30


def charge_for_step(change: Change, before: Case, event: ev.Event) -> None:
    """Charge any fee that the event triggers. `before` is the case without the event."""
    due = _fee_for_step(change.settings, before, event)
    if due and due.total:
        with ledger.writing(change, before.id, for_a_step=True) as writer:
            # A redone step is charged from the day the earlier fee was reversed, to avoid overlap.
            reversal_dates = (
                e.on
                for e in writer.entries
                if e.reverses and isinstance(e, ev.FeeCharged) and e.purpose == due.purpose
            )
            for_event = None if due.purpose == "application" else event.order
            add_quote(writer, due, max([event.on, *reversal_dates]), for_event)


def cancel_for_step(change: Change, case_id: int, event: ev.Event, how: str = "voided") -> None:
    if charges := _charged_for(records.get(change.db, change.settings.rules, case_id), event.order):
        with ledger.writing(change, case_id, for_a_step=True) as writer:
            for each in charges:
                cancel(writer, each.order, change.today, f"“{event.label}” was {how}.")


def consequences_of_recording(
    settings: Settings, case: Case, event: ev.Event
) -> Iterator[Consequence]:
    due = _fee_for_step(settings, case, event)
    if due and (due.total or due.lacking):
        yield Consequence("Charged" if due.total else "Not charged", "", str(due))


def consequences_of_voiding(case: Case, order: int) -> Iterator[Consequence]:
    for each in _charged_for(case, order):
        subject = f"{each.description}, {formatting.dollars(each.amount)}"
        yield Consequence(subject, "", "reversed; anything paid on it becomes a credit")


def recharge_for_step(change: Change, before: Case, event: ev.Event) -> None:
    """Cancel a corrected step's fee and charge it again, if the correction changes the fee."""
    fee_changes = next(consequences_of_correcting(change.settings, before, event), None)
    if fee_changes and _charged_for(before, event.order):
        cancel_for_step(change, before.id, event, "corrected")
        charge_for_step(change, before, event)


def consequences_of_correcting(
    settings: Settings, case: Case, event: ev.Event
) -> Iterator[Consequence]:
    if isinstance(event, ev.PermitExtended) and (charges := _charged_for(case, event.order)):
        due = _fee_for_step(settings, case, event)
        charged = sum(charge.amount for charge in charges)
        if due and due.total != charged:
            yield Consequence("The extension's fee is reversed, and charged again", "", str(due))
    summary = case.assessment.result.summary_on(date.max)
    if isinstance(event, ev.ApplicationReceived | ev.ApplicationComplete) and summary.fee:
        old_schedule = fees.schedule_on(settings.fee_schedules, summary.applied or event.on)
        new_schedule = fees.schedule_on(settings.fee_schedules, event.on)
        is_the_application = any(
            e.order == event.order and e.on == summary.applied for e in case.events
        )
        if is_the_application and old_schedule != new_schedule:
            advice = (
                "stays, though another schedule applies on that date. "
                "Reverse it to charge the new fee"
            )
            yield Consequence(f"The fee of {formatting.dollars(summary.fee)}", "", advice)


def objections(settings: Settings, case: Case, event: ev.Event) -> Iterator[Problem]:
    """Reasons not to issue the permit: a scheduled fee or surety that is not in the ledger.

    The pack's gates cannot check this, because they do not see the fee schedule.
    """
    if not isinstance(event, ev.PermitIssued) or case.assessment.result.summary_on(event.on).issued:
        return
    held = account_of(case.ledger, event.on).surety_good_on(event.on)
    formula = quote_for(settings, case, fees.SURETY, event.on)
    required = surety_required(case.events, event.on)
    is_fixed = required and required.amount
    for gate in case.rules.gates(event.kind, event.on):
        message = ""
        if gate.id == rule_ids.FEE_SETTLED and uncharged(settings, case, event.on):
            message = "The application fee has not been charged."
        elif gate.id == rule_ids.SURETY_ON_FILE and held and not is_fixed:
            if formula.lacking:
                message = str(formula)
            elif held < (formula.total or 0):
                needed = formatting.dollars(formula.total or held)
                message = f"Only {formatting.dollars(held)} of the {needed} is on file."
        if message:
            yield Problem(f"{message} {gate.wording}", "", gate.citation)


def _fee_for_step(settings: Settings, case: Case, event: ev.Event) -> Quote | None:
    if not isinstance(event, ev.PermitExtended | ev.ApplicationReceived | ev.ApplicationComplete):
        return None
    result = case.assessment.result
    before = result.summary_on(event.on)
    match event:
        case ev.PermitExtended() if before.issued or before.expires:
            months = Decimal(event.days) / DAYS_IN_A_MONTH
            site = replace(case.details.site, months=months, began_early=False)
            return quote(settings, "extension", site, event.on)
        case ev.ApplicationComplete() if before.status is Status.DISAPPROVED:
            return quote_for(settings, case, "resubmittal", event.on)
        case ev.ApplicationReceived() | ev.ApplicationComplete():
            is_first = before.status is Status.NONE and result.summary_on(date.max).fee is None
            if is_first and not case.is_from_old_log:
                return quote_for(settings, case, "application", event.on)
    return None


def _charged_for(case: Case, order: int) -> list[ev.FeeCharged]:
    charges = account_of(case.ledger).charges.values()
    return [each.entry for each in charges if each.amount and each.entry.for_event == order]
