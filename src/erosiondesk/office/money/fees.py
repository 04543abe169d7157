"""Charging fees, by the schedule or by hand, and canceling them."""

from collections.abc import Collection
from datetime import date
from decimal import Decimal

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.law import events as ev
from erosiondesk.law.money import fees
from erosiondesk.law.money.account import CREDIT, account_of, unreversed
from erosiondesk.law.money.credit import credit_by_receipt, free_credit
from erosiondesk.law.money.fees import Quote
from erosiondesk.law.parties import party_id
from erosiondesk.law.replay.step_fees import charges_for, site_for_fee
from erosiondesk.law.site import Site
from erosiondesk.law.status import OPEN_APPLICATION, PENDING
from erosiondesk.office.core.change import CaseVersion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.money import ledger, receipts, review_deposits
from erosiondesk.office.money.ledger import AMOUNT, ON, LedgerWriter
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import tables as t

DESCRIPTION = FieldSpec("Description", required=True)


def quote(settings: Settings, purpose: str, site: Site, on: date) -> Quote:
    return fees.quote(fees.schedule_on(settings.fee_schedules, on), purpose, site)


def quote_for(settings: Settings, case: Case, purpose: str, on: date) -> Quote:
    """Quote a fee or the surety for a case.

    The application fee and the surety use the schedule in force on the application date. Any other
    fee uses the schedule in force on `on`.
    """
    result = case.assessment.result
    application = result.application_on(on)
    applied = (application.applied if application else None) or on
    site = site_for_fee(result, applied if purpose == "application" else on)
    is_from_application = purpose in ("application", fees.SURETY)
    return quote(settings, purpose, site, applied if is_from_application else on)


def review_without_fee(case: Case, on: date) -> str:
    """A warning if a review runs on a payment that has since been moved away or voided."""
    charges = account_of(case.ledger, on).charges
    unpaid = {n for n, each in charges.items() if each.owed and each.entry.purpose == "application"}
    payments = (e for e in case.ledger if isinstance(e, ev.FeePaid) and e.charge in unpaid)
    was_taken_back = any(each.reverses and not each.bounced for each in payments)
    if not (was_taken_back and case.assessment.result.summary_on(on).application in PENDING):
        return ""
    return (
        "The application is marked complete, but its fee is no longer paid, and the review clock "
        f"is still running. If the fee never came in, void “{ev.ApplicationComplete.label}”, or "
        "correct its date once the fee is paid."
    )


def uncharged(settings: Settings, case: Case, today: date) -> Quote | None:
    """The open application's fee, if a schedule calls for one that is not on the ledger."""
    result = case.assessment.result
    application = result.application_on(today)
    if not application or result.summary_on(today).application not in OPEN_APPLICATION:
        return None
    if application.is_from_old_log or charges_for(result, account_of(case.ledger), application):
        return None
    due = quote_for(settings, case, "application", today)
    return due if due.total or due.lacking else None


def charge(desk: Desk, case: CaseVersion, purpose: str, on: date) -> None:
    """Charge the fee that the schedule gives for that purpose."""
    ledger.check(on=(ON, on))
    with desk.change(ev.FeeCharged.action) as change, ledger.writing(change, case) as writer:
        due = quote_for(change.settings, writer.case, purpose, on)
        if not due.total:
            raise Refused(str(due))
        _refuse_a_second_application_fee(writer, purpose, on)
        add_quote(writer, due, on)


def charge_by_hand(
    desk: Desk,
    case: CaseVersion,
    purpose: str,
    on: date,
    amount: Decimal,
    description: str,
    account: str,
) -> None:
    """Charge an amount that no schedule gives, such as the engineer's invoice."""
    ledger.check(on=(ON, on), amount=(AMOUNT, amount), description=(DESCRIPTION, description))
    with desk.change(ev.FeeCharged.action) as change, ledger.writing(change, case) as writer:
        has_deposit = any(each.entry.is_deposit for each in writer.account.charges.values())
        if purpose == "engineer" and not (writer.case.site.developers_agreement or has_deposit):
            advice = "If there is one, check it under Edit details, More facts."
            rule = "The engineer's costs are passed on only under a developer's agreement."
            raise Refused(Problem(f"{rule} {advice}", "purpose"))
        _refuse_a_second_application_fee(writer, purpose, on)
        charged = ev.FeeCharged(
            on=on,
            amount=amount,
            purpose=purpose,
            description=description.strip(),
            account=account.strip(),
            calculation=f"The amount was typed in by {change.settings.name_of(change.user)}.",
        )
        add(writer, charged)


def add_quote(
    writer: LedgerWriter, due: Quote, on: date, for_event: int | None = None, payer: str = ""
) -> None:
    """Add a charge for each nonzero part of the quote."""
    for part in due.parts:
        if part.amount and due.schedule:
            charged = ev.FeeCharged(
                on=on,
                amount=part.amount,
                purpose=due.purpose,
                description=part.name,
                account=part.account,
                calculation=part.calculation,
                schedule=due.schedule.id,
                for_event=for_event,
                is_deposit=part.is_deposit,
                payer_id=party_id(payer),
            )
            add(writer, charged)


def cancel(writer: LedgerWriter, order: int, on: date, reason: str) -> None:
    """Reverse a charge with its waivers and write-offs. What was paid on it becomes a credit."""
    entries = [entry for entry in unreversed(writer.entries) if entry.charge == order]
    on = max(on, *(entry.on for entry in entries))
    for entry in sorted(entries, key=lambda entry: entry.amount < 0):
        if isinstance(entry, ev.FeeWaived | ev.WrittenOff):
            writer.reverse(entry, on, reason)
    charged = writer.account.charges[order]
    if charged.paid:
        writer.add(ev.CreditUsed(on=on, amount=-charged.paid, charge=order, remarks=reason))
    writer.reverse(charged.entry, on, reason, amount=-charged.amount)


def add(writer: LedgerWriter, entry: ev.FeeCharged) -> None:
    """Add a charge, and pay it at once from any of the credit that is the same party's.

    The engineer's costs come out of the deposit for review costs first.
    """
    entry = writer.add(entry)
    for deposit in writer.account.deposits if entry.purpose == "engineer" else ():
        if amount := min(deposit.paid, writer.account.charges[entry.order].owed):
            why = f"Used for: {entry.description}"
            sources = review_deposits.to_credit(writer, deposit, amount, entry.on, why)
            pay_from_credit(writer, entry.order, entry.on, sources)
    if writer.account.credit > 0:
        pay_from_credit(writer, entry.order, entry.on, _own_receipts(writer, entry))


def pay_from_credit(writer: LedgerWriter, charge: int, on: date, sources: Collection[int]) -> None:
    """Pay what it can of a charge from those receipts' shares of the credit, on `on` or today."""
    today = writer.change.today
    for source, share in reversed(free_credit(writer.entries).items()):
        owed = writer.available(("owed", charge), today)
        amount = min(share, owed, writer.account.unpromised_credit)
        if amount and source in sources:
            was_there = all(
                writer.available(key, on) >= amount for key in (CREDIT, ("owed", charge))
            )
            day = on if was_there else today
            writer.add(ev.CreditUsed(on=day, amount=amount, charge=charge, source=source))


def _own_receipts(writer: LedgerWriter, charge: ev.FeeCharged) -> set[int]:
    """The receipts whose credit may pay a new charge unasked.

    They are the debtor's own, and anyone's that paid the same debtor's fee for this purpose.
    """
    debtor = writer.case.debtor_of(charge)
    on_file = receipts.where(
        writer.change.db, t.receipts.c.id.in_(credit_by_receipt(writer.entries))
    )
    alike = {
        order
        for order, each in writer.account.charges.items()
        if each.entry.purpose == charge.purpose
        and each.amount < each.entry.amount
        and writer.case.debtor_of(each.entry) == debtor
    }
    redone = {e.receipt or e.source or 0 for e in writer.entries if e.charge in alike}
    return redone | {each.id for each in on_file if each.payer == debtor}


def _refuse_a_second_application_fee(writer: LedgerWriter, purpose: str, on: date) -> None:
    result = writer.case.assessment.result
    charges = charges_for(result, writer.account, result.application_on(on))
    if purpose == "application" and charges:
        fee = sum((each.amount for each in charges), ev.ZERO)
        advice = "Reverse it first, or charge any more as “Other”."
        raise Refused(
            Problem(
                f"An application fee of {formatting.dollars(fee)} is already charged. {advice}",
                "purpose",
            )
        )
