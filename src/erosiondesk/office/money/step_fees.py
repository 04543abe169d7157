"""Keeping the ledger in step with the fees that the timeline calls for.

Voiding a step cancels its fee, and recording it again pays the new fee from the credit, so undoing
and redoing never charges twice. The first application's fee belongs to the case, and stays.
"""

from collections.abc import Iterator

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.explain.assessment_diff import Consequence
from erosiondesk.law.money import fees
from erosiondesk.law.money.account import Account, account_of, surety_required
from erosiondesk.law.replay.step_fees import StepFee, charges_for, step_fees
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.situation import Situation
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.money import fee_differences, ledger
from erosiondesk.office.money.fees import add_quote, cancel, quote_for, uncharged
from erosiondesk.problems import Problem


class FeeChanges(Struct, frozen=True):
    """What recording, correcting or voiding one event does to a case's fees."""

    to_cancel: list[ev.FeeCharged]
    to_charge: list[StepFee]
    #: The order of the first application's submission, if there is one.
    first: int | None

    def consequences(self) -> Iterator[Consequence]:
        for charge in self.to_cancel:
            subject = f"{charge.description}, {formatting.dollars(charge.amount)}"
            yield Consequence(subject, "", "reversed; anything paid on it becomes a credit")
        for fee in self.to_charge:
            if fee.quote.total or fee.quote.lacking:
                yield Consequence(
                    "Charged" if fee.quote.total else "Not charged", "", str(fee.quote)
                )

    def apply(self, change: Change, case_id: int, reason: str) -> None:
        to_charge = [fee for fee in self.to_charge if fee.quote.total]
        if not (self.to_cancel or to_charge):
            return
        with ledger.writing(change, case_id, for_a_step=True) as writer:
            for charge in self.to_cancel:
                cancel(writer, charge.order, change.today, reason)
            for fee in to_charge:
                # A redone step is charged from the day its earlier fee was reversed, not before.
                charges = (e for e in writer.entries if isinstance(e, ev.FeeCharged))
                reversed_on = (
                    e.on for e in charges if e.reverses and e.purpose == fee.quote.purpose
                )
                for_event = None if fee.event.order == self.first else fee.event.order
                add_quote(writer, fee.quote, max([fee.event.on, *reversed_on]), for_event)


def changes(settings: Settings, before: Case, after: Case, order: int) -> FeeChanges:
    """Compare the fees that the case calls for before and after the event at `order` changes.

    A fee that is still called for keeps its amount, unless its own step is being corrected.
    """
    was, now = (_fees_by_step(settings, case) for case in (before, after))
    stale = was.keys() ^ now.keys()
    for own in (("extension", order), (fees.STEP, order)):
        if own in was and own in now and was[own].quote.total != now[own].quote.total:
            stale.add(own)
    account = account_of(before.ledger)
    standing = [charge.entry for charge in account.charges.values() if charge.amount]
    to_cancel = [
        charge
        for charge in standing
        if charge.purpose != "application" and (charge.purpose, charge.for_event) in stale
    ]
    to_charge = [fee for step, fee in now.items() if step in stale and step[0] != "application"]
    canceled, charged = _application_fees(before, after, account, list(now.values()))
    applications = after.assessment.result.applications
    first = applications[0].submission if applications else None
    return FeeChanges(to_cancel + canceled, charged + to_charge, first.order if first else None)


def _fees_by_step(settings: Settings, case: Case) -> dict[tuple[str, int], StepFee]:
    due = step_fees(case.assessment.result, settings.fee_schedules)
    return {(fee.quote.purpose, fee.event.order): fee for fee in due}


def _application_fees(
    before: Case, after: Case, account: Account, due: list[StepFee]
) -> tuple[list[ev.FeeCharged], list[StepFee]]:
    """The application fees to cancel, and those to charge.

    An application is not tied to one event, since its receipt may be entered after its completion.
    """
    old, new = before.assessment.result, after.assessment.result
    grown = sum(bool(each.submission) for each in new.applications) - sum(
        bool(each.submission) for each in old.applications
    )
    to_cancel: list[ev.FeeCharged] = []
    lacking: list[ev.Event | None] = []
    for application in new.applications:
        charges = [charge.entry for charge in charges_for(new, account, application)]
        steps = {None, *(event.order for event in application.events)}
        causes = [charge.for_event for charge in charges if charge.for_event in steps]
        # Two applications can turn out to be one, which then owes only the earlier fee.
        kept = causes[:1] if grown < 0 else causes
        to_cancel += [charge for charge in charges if charge.for_event not in kept]
        if not kept:
            lacking.append(application.submission)
    if not (grown > 0 or to_cancel):
        return [], []
    return to_cancel, [f for f in due if f.quote.purpose == "application" and f.event in lacking]


def new_debtors(before: Case, after: Case) -> Iterator[Consequence]:
    """How a transfer, or a change to one, moves fees between seller and buyer."""
    was, now = before.fees_owed(), after.fees_owed()
    for name in was | now:
        old, new = (formatting.dollars(each.get(name, ev.ZERO)) for each in (was, now))
        if old != new:
            yield Consequence(f"Fees owed by {name}", old, new)
    for charge in account_of(after.ledger).charges.values():
        old, new = before.debtor_of(charge.entry), after.debtor_of(charge.entry)
        if charge.paid and old != new:
            paid = f"{formatting.dollars(charge.paid)} has been paid on it"
            advice = f"becomes {new}'s, and {paid}. If that was {old}'s money, move or refund it"
            yield Consequence(charge.entry.description, "", advice, is_serious=True)


def new_differences(settings: Settings, before: Case, after: Case) -> Iterator[Consequence]:
    """A note for each application fee that a correction makes differ from its schedule."""
    known = set(map(str, fee_differences.of_case(settings, before)))
    for each in fee_differences.of_case(settings, after):
        if str(each) not in known and each.quote.purpose == "application":
            yield Consequence("The fee", "", f"stays until you settle it. {each}")


def objections(settings: Settings, before: Case, after: Case, event: ev.Event) -> Iterator[Problem]:
    """Reasons not to issue a permit: a scheduled fee or surety that is not in the ledger.

    The pack's gates cannot check this, because they do not see the fee schedule.
    """
    if all(permit.began_with != event for permit in after.assessment.result.permits):
        return
    held = account_of(before.ledger, event.on).surety_good_on(event.on)
    formula = quote_for(settings, before, fees.SURETY, event.on)
    required = surety_required(before.events, event.on)
    is_fixed = required and required.amount
    at = Situation(before.assessment.result.site_on(event.on), event)
    for gate in before.rules.gates(event.kind, event.on):
        if gate.condition.holds(at) is False:
            continue
        message = ""
        if gate.id == rule_ids.FEE_SETTLED and uncharged(settings, before, event.on):
            message = "The application fee has not been charged."
        elif gate.id == rule_ids.FEE_SETTLED:
            differences = fee_differences.of_case(settings, before)
            message = " ".join(str(each) for each in differences if each.amount > 0)
        elif gate.id == rule_ids.SURETY_ON_FILE and held and not is_fixed:
            if formula.lacking:
                message = str(formula)
            elif held < (formula.total or 0):
                needed = formatting.dollars(formula.total or held)
                message = f"Only {formatting.dollars(held)} of the {needed} is on file."
        if message:
            yield Problem(f"{message} {gate.wording}", "", gate.citation)
