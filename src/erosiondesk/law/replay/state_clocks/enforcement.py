"""What enforcement keeps clocks running for. Each state gives a start for each of its deadlines."""

from collections.abc import Callable, Iterator
from datetime import date

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.violations import RecordedViolation, is_unpermitted_work
from erosiondesk.law.events.references import name_of
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.status import IN_FORCE, Status
from erosiondesk.municipality import worded


class ClockStart(Struct, frozen=True):
    """What one deadline of a state clock counts from, while its state lasts."""

    event: ev.Event
    note: str = ""
    #: The day that the period is counted from, if that is not the event's own.
    counted_from: date | None = None
    #: The last day, for a clock that has no period.
    due: date | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        return (self.note,) if self.note else ()


Starts = Iterator[ClockStart]


# Violations and notices


def _uncured_with_permit(state: ReplayState) -> Starts:
    notice = state.enforcement.first_uncured
    permit = state.permitting.permit
    if notice and permit and permit.stage not in (Status.REVOKED, Status.CLOSED):
        yield ClockStart(notice)


def _uncured_without_permit(state: ReplayState) -> Starts:
    notice = state.enforcement.first_uncured
    permitting = state.permitting
    if (
        not notice
        or permitting.permit
        or permitting.is_covered
        or permitting.status is Status.CLOSED
    ):
        return
    if not state.enforcement.has_followed(notice, ev.ReferredToAttorney):
        yield ClockStart(notice)


def _intent_unused(state: ReplayState) -> Starts:
    enforcement = state.enforcement
    intent = enforcement.intent
    if intent is None or enforcement.has_followed(intent.event, ev.VillageWork):
        return
    # One that no order supports is irregular, but its wait is still counted.
    is_latest = enforcement.events[-1] in (intent.event, *intent.service)
    if enforcement.is_intent_supported or is_latest:
        yield ClockStart(intent.event)


def _notice_to_comply(state: ReplayState) -> Starts:
    """Each notice's comply-by date, unless a later notice sets one for all that is left of it."""
    if state.permitting.status is Status.CLOSED:
        return
    dated = [notice for notice in state.enforcement.uncured if notice.event.value_of("comply_by")]
    for number, notice in enumerate(dated, 1):
        later = {each.key for other in dated[number:] for each in other.violations}
        left = {each.key for each in notice.violations if each.is_open}
        if number == len(dated) or left - later:
            yield ClockStart(notice.event)


def _violation_unanswered(state: ReplayState) -> Starts:
    enforcement = state.enforcement
    if any(isinstance(order, ev.CourtOrder) for order in enforcement.orders):
        return
    answered = {each.key for each in enforcement.counting if each.is_answered}
    for recorded in enforcement.counting:
        if recorded.key not in answered and not _is_now_permitted(state, recorded):
            yield ClockStart(recorded.violation)
            return


def _permitted_since(state: ReplayState) -> Starts:
    note = "A permit is in force, but days of work without one still count."
    for recorded in state.enforcement.counting:
        if _is_now_permitted(state, recorded):
            yield ClockStart(recorded.violation, note)
            return


def _is_now_permitted(state: ReplayState, recorded: RecordedViolation) -> bool:
    is_in_force = state.permitting.status in IN_FORCE or state.permitting.is_covered
    return is_in_force and is_unpermitted_work(recorded.violation, state.rules)


def _cured_under_order(state: ReplayState) -> Starts:
    enforcement = state.enforcement
    for order in enforcement.orders:
        if isinstance(order, ev.StopWorkPosted) and enforcement.notices[order.order].is_cured:
            yield ClockStart(
                order,
                f"What the stop-work order of {formatting.short_date(order.on)} was about has "
                "been corrected, but the order is still in force.",
            )


def _notice_unserved(state: ReplayState) -> Starts:
    for notice in state.notices_to_serve:
        if notice.unserved and not isinstance(notice.event, ev.WarningGiven):
            yield ClockStart(notice.event, " ".join(map(notice.awaits_service, notice.unserved)))


def _notice_returned(state: ReplayState) -> Starts:
    for notice in state.notices_to_serve:
        if notice.returned:
            yield ClockStart(notice.event, " ".join(map(notice.came_back, notice.returned)))


# Court


def _day_uncited(state: ReplayState) -> Starts:
    if first := state.enforcement.first_uncited():
        day, violation = first
        note = f"The first offense day not yet cited is {formatting.full_date(day)}."
        yield ClockStart(violation, note, day)


def _defendant_unnamed(state: ReplayState) -> Starts:
    for citation in state.enforcement.court.citations.values():
        if citation.lacks_defendant and not citation.can_be_refiled:
            yield ClockStart(
                citation.event,
                f"The citation of {formatting.short_date(citation.event.on)} names no defendant, "
                "so it covers no days. Correct it on the timeline.",
            )


def _judgment_unpaid(state: ReplayState) -> Starts:
    for debt in state.enforcement.court.unpaid():
        note = f"{debt.judgment.defendant} is to pay it by {formatting.full_date(debt.due)}."
        yield ClockStart(debt.judgment, note, due=debt.due)


# Village work


def _work_unbilled(state: ReplayState) -> Starts:
    account = state.village_work
    if not (unbilled := account.unbilled):
        return
    reversed_bills = (bill.notice for bill in account.bills if bill.notice.lifted_by)
    if any(work in notice.costs for notice in reversed_bills for work in unbilled):
        note = "The bill was reversed on appeal. Bill its costs anew, or write them off."
    else:
        note = worded("Work that the village did is neither paid nor billed.")
    yield ClockStart(unbilled[-1], note)


def _bill_unpaid(state: ReplayState) -> Starts:
    for bill in state.village_work.unpaid_bills:
        note = f"It is to be paid by {formatting.full_date(bill.event.pay_by)}."
        yield ClockStart(bill.event, note)


def _bill_for_tax_roll(state: ReplayState) -> Starts:
    """The earliest cutoff that any unpaid bill reaches."""
    starts = []
    for bill in state.village_work.unpaid_bills:
        if bill.stated_due and (cut_off := state.rules.cut_off_after(bill.stated_due)):
            note = f"The first cutoff after its due date is {formatting.full_date(cut_off)}."
            starts.append(ClockStart(bill.event, note, due=cut_off))
    yield from sorted(starts, key=lambda start: start.due or date.max)[:1]


def _roll_differs(state: ReplayState) -> Starts:
    account = state.village_work
    if account.certified and account.roll_error:
        yield ClockStart(account.certified[-1], account.roll_warning)


def _work_overpaid(state: ReplayState) -> Starts:
    account = state.village_work
    if account.first and (overpaid := account.credit - state.account.promised(None)) > 0:
        note = worded(f"The village's work is overpaid by {formatting.dollars(overpaid)}.")
        yield ClockStart(account.first, note)


# Appeals


def _decision_pending(state: ReplayState) -> Starts:
    for appeal in state.enforcement.appeals.values():
        if appeal.decision and appeal.to_do:
            decided = formatting.short_date(appeal.decision.on)
            about = f" The appeal was of: {name_of(appeal.target)}." if appeal.target else ""
            yield ClockStart(
                appeal.decision, f"The board decided on {decided}.{about} {appeal.to_do}"
            )


def _disapproval_reversed(state: ReplayState) -> Starts:
    application = state.permitting.application
    if application.stage is not Status.DISAPPROVED:
        return
    for appeal in state.enforcement.appeals.values():
        is_of_latest = isinstance(appeal.target, ev.Disapproved) and (
            appeal.target is application.events[-1]
        )
        if appeal.decision and appeal.is_reversed and is_of_latest:
            yield ClockStart(appeal.decision, "The disapproval was reversed on appeal.")
            return


#: By the name that a clock gives in `during`. Saved packs hold these names, so none may change.
ENFORCEMENT_STATES: dict[str, Callable[[ReplayState], Starts]] = {
    "uncured_with_permit": _uncured_with_permit,
    "uncured_without_permit": _uncured_without_permit,
    "intent_unused": _intent_unused,
    "notice_to_comply": _notice_to_comply,
    "violation_unanswered": _violation_unanswered,
    "permitted_since": _permitted_since,
    "cured_under_order": _cured_under_order,
    "notice_unserved": _notice_unserved,
    "notice_returned": _notice_returned,
    "day_uncited": _day_uncited,
    "defendant_unnamed": _defendant_unnamed,
    "judgment_unpaid": _judgment_unpaid,
    "work_unbilled": _work_unbilled,
    "bill_unpaid": _bill_unpaid,
    "bill_for_tax_roll": _bill_for_tax_roll,
    "roll_differs": _roll_differs,
    "work_overpaid": _work_overpaid,
    "decision_pending": _decision_pending,
    "disapproval_reversed": _disapproval_reversed,
}
