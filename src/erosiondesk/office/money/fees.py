"""Charging fees: by the schedule, with the step that brings them on, or by hand."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law import fees, words
from erosiondesk.law.account import CREDIT, account_of
from erosiondesk.law.asks import Ask
from erosiondesk.law.fees import Quote
from erosiondesk.law.moves import Move
from erosiondesk.law.site import Site
from erosiondesk.law.status import PENDING, Status
from erosiondesk.law.violations import began_without_permit
from erosiondesk.office import records
from erosiondesk.office.change import Change, Seen
from erosiondesk.office.desk import Desk
from erosiondesk.office.money import ledger
from erosiondesk.office.money.ledger import AMOUNT, ON, Book
from erosiondesk.office.records import Case
from erosiondesk.office.settings import Settings
from erosiondesk.problems import Problem, Refused

#: An extension is granted in days and may be charged by the month.
DAYS_IN_A_MONTH = 30
DESCRIPTION = Ask("Description", required=True)
_BEFORE_ISSUE = (Status.INCOMPLETE, Status.APPROVED, *PENDING)


def quote(settings: Settings, purpose: str, site: Site, on: date) -> Quote:
    return fees.quote(fees.schedule_on(settings.fee_schedules, on), purpose, site)


def quote_for(settings: Settings, case: Case, purpose: str, on: date) -> Quote:
    """The application's fee and surety go by the schedule of its date; any other, by its own."""
    applied = case.assessment.course.standing(date.max).applied or on
    site = case.particulars.site
    if began_without_permit(case.events, case.rules, applied):
        site = replace(site, began_early=True)
    return quote(
        settings, purpose, site, applied if purpose in ("application", fees.SURETY) else on
    )


def uncharged(settings: Settings, case: Case, today: date) -> Quote | None:
    """The application fee, if a schedule calls for one that is not on the ledger."""
    standing = case.assessment.course.standing(today)
    if standing.fee or standing.status not in _BEFORE_ISSUE or case.is_from_old_log:
        return None
    due = quote_for(settings, case, "application", today)
    return due if due.total or due.lacking else None


def charge(desk: Desk, case: Seen, purpose: str, on: date) -> None:
    """By the schedule."""
    ledger.check(on=(ON, on))
    with desk.change(ev.FeeCharged.action) as change, ledger.writing(change, case) as book:
        due = quote_for(change.settings, book.case, purpose, on)
        if not due.total:
            raise Refused(str(due))
        _refuse_a_second_application_fee(book, purpose)
        add_quote(book, due, on)


def charge_by_hand(
    desk: Desk, case: Seen, purpose: str, on: date, amount: Decimal, description: str, account: str
) -> None:
    """Where no schedule gives the amount, as with the engineer's invoice."""
    ledger.check(on=(ON, on), amount=(AMOUNT, amount), description=(DESCRIPTION, description))
    with desk.change(ev.FeeCharged.action) as change, ledger.writing(change, case) as book:
        if purpose == "engineer" and not book.case.particulars.site.developers_agreement:
            advice = "If there is one, tick it under Edit details, More facts."
            rule = "The engineer's costs are passed on only under a developer's agreement."
            raise Refused(Problem(f"{rule} {advice}", "purpose"))
        _refuse_a_second_application_fee(book, purpose)
        charged = ev.FeeCharged(
            on=on,
            amount=amount,
            purpose=purpose,
            description=description.strip(),
            account=account.strip(),
            working=f"The amount was typed in by {change.user}.",
        )
        _add(book, charged)


def add_quote(book: Book, due: Quote, on: date, for_event: int | None = None) -> None:
    for part in due.parts:
        if part.amount and due.schedule:
            charged = ev.FeeCharged(
                on=on,
                amount=part.amount,
                purpose=due.purpose,
                description=part.name,
                account=part.account,
                working=part.working,
                schedule=due.schedule.id,
                for_event=for_event,
            )
            _add(book, charged)


def cancel(book: Book, order: int, on: date, reason: str) -> None:
    """Reverse a charge with its waivers and write-offs. What was paid on it becomes a credit."""
    entries = book.standing(entry for entry in book.entries if entry.charge == order)
    on = max(on, *(entry.on for entry in entries))
    for entry in entries:
        if isinstance(entry, ev.FeeWaived | ev.WrittenOff):
            book.reverse(entry, on, reason)
    charged = book.account.charges[order]
    if charged.paid:
        book.add(ev.CreditUsed(on=on, amount=-charged.paid, charge=order, remarks=reason))
    book.reverse(charged.entry, on, reason)


# A step on the timeline can bring a fee with it. Voiding the step cancels that fee, and recording
# it again pays the new one from the credit, so undoing and redoing never charges twice.


def charge_for_step(change: Change, before: Case, event: ev.Event) -> None:
    due = _brought_on_by(change.settings, before, event)
    if due and due.total:
        with ledger.writing(change, before.id, for_a_step=True) as book:
            # Redone, it is charged from the day its forerunner was reversed, so none overlaps.
            undone = (
                e.on
                for e in book.entries
                if e.reverses and getattr(e, "purpose", "") == due.purpose
            )
            add_quote(
                book,
                due,
                max([event.on, *undone]),
                None if due.purpose == "application" else event.order,
            )


def cancel_for_step(change: Change, case_id: int, event: ev.Event, how: str = "voided") -> None:
    if charges := _charged_for(records.get(change.db, change.settings.rules, case_id), event.order):
        with ledger.writing(change, case_id, for_a_step=True) as book:
            for each in charges:
                cancel(book, each.order, change.today, f"“{event.label}” was {how}.")


def moves_on_recording(settings: Settings, case: Case, event: ev.Event) -> Iterator[Move]:
    due = _brought_on_by(settings, case, event)
    if due and (due.total or due.lacking):
        yield Move("Charged" if due.total else "Not charged", "", str(due))


def moves_on_voiding(case: Case, order: int) -> Iterator[Move]:
    for each in _charged_for(case, order):
        subject = f"{each.description}, {words.dollars(each.amount)}"
        yield Move(subject, "", "reversed; anything paid on it becomes a credit")


def recharge_for_step(change: Change, before: Case, event: ev.Event) -> None:
    """After a correction, where the corrected step comes to another fee."""
    if next(moves_on_correcting(change.settings, before, event), None) and _charged_for(
        before, event.order
    ):
        cancel_for_step(change, before.id, event, "corrected")
        charge_for_step(change, before, event)


def moves_on_correcting(settings: Settings, case: Case, event: ev.Event) -> Iterator[Move]:
    if isinstance(event, ev.PermitExtended) and (charges := _charged_for(case, event.order)):
        due, was = _brought_on_by(settings, case, event), sum(c.amount for c in charges)
        if due and due.total != was:
            yield Move("The extension's fee is reversed, and charged afresh", "", str(due))
    standing = case.assessment.course.standing(date.max)
    if isinstance(event, ev.ApplicationReceived | ev.ApplicationComplete) and standing.fee:
        was_used, applies = (
            fees.schedule_on(settings.fee_schedules, on)
            for on in (standing.applied or event.on, event.on)
        )
        is_the_application = any(
            e.order == event.order and e.on == standing.applied for e in case.events
        )
        if is_the_application and was_used != applies:
            advice = (
                "stays, though another schedule applies on that date. Reverse it to charge afresh"
            )
            yield Move(f"The fee of {words.dollars(standing.fee)}", "", advice)


def objections(settings: Settings, case: Case, event: ev.Event) -> Iterator[Problem]:
    """What the schedule calls for and the ledger lacks, which the pack's gates cannot see."""
    if not isinstance(event, ev.PermitIssued) or case.assessment.course.standing(event.on).issued:
        return
    held, formula = (
        account_of(case.ledger, event.on).surety_held,
        quote_for(settings, case, fees.SURETY, event.on),
    )
    is_fixed = any(isinstance(e, ev.SuretyRequired) and e.amount for e in case.events)
    for gate in case.rules.gates(event.kind(), event.on):
        fault = ""
        if gate.id == "fee_settled" and uncharged(settings, case, event.on):
            fault = "The application fee has not been charged."
        elif gate.id == "surety_on_file" and held and not is_fixed:
            if formula.lacking:
                fault = str(formula)
            elif held < (formula.total or 0):
                needed = words.dollars(formula.total or held)
                fault = f"Only {words.dollars(held)} of the {needed} is on file."
        if fault:
            yield Problem(f"{fault} {gate.wording}", "", gate.citation)


def _brought_on_by(settings: Settings, case: Case, event: ev.Event) -> Quote | None:
    course = case.assessment.course
    before = course.standing(event.on)
    match event:
        case ev.PermitExtended() if before.issued or before.expires:
            months = Decimal(event.days) / DAYS_IN_A_MONTH
            site = replace(case.particulars.site, months=months, began_early=False)
            return quote(settings, "extension", site, event.on)
        case ev.ApplicationComplete() if before.status is Status.DISAPPROVED:
            return quote_for(settings, case, "resubmittal", event.on)
        case ev.ApplicationReceived() | ev.ApplicationComplete():
            is_first = before.status is Status.NONE and course.standing(date.max).fee is None
            if is_first and not case.is_from_old_log:
                return quote_for(settings, case, "application", event.on)
    return None


def _charged_for(case: Case, order: int) -> list[ev.FeeCharged]:
    charges = account_of(case.ledger).charges.values()
    return [each.entry for each in charges if each.amount and each.entry.for_event == order]


def _add(book: Book, entry: ev.FeeCharged) -> None:
    """A credit on the case pays a new charge at once."""
    entry = book.add(entry)
    day = book.change.today
    if credit := min(book.room(CREDIT, day), entry.amount):
        day = entry.on if book.room(CREDIT, entry.on) >= credit else day
        book.add(ev.CreditUsed(on=day, amount=credit, charge=entry.order))


def _refuse_a_second_application_fee(book: Book, purpose: str) -> None:
    if purpose == "application" and (fee := book.account.application_fee):
        advice = "Reverse it first, or charge the difference as “Other”."
        raise Refused(
            Problem(
                f"An application fee of {words.dollars(fee)} is already charged. {advice}",
                "purpose",
            )
        )
