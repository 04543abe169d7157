"""What enforcement keeps a clock running for. Each says what its clock counts from, or None."""

from collections.abc import Callable
from datetime import date

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.enforcement.forfeitures import judgment_balances
from erosiondesk.law.enforcement.violations import is_unpermitted_work, offense_spans
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.status import IN_FORCE, Status


class ClockStart(Struct, frozen=True):
    """What a state clock counts from, while its state lasts."""

    event: ev.Event
    note: str = ""
    #: The day that the period is counted from, if that is not the event's own.
    counted_from: date | None = None
    #: The last day, for a clock that has no period.
    due: date | None = None


def _has_followed(state: ReplayState, event: ev.Event, kind: type[ev.Event]) -> bool:
    return any(isinstance(later, kind) for later in state.enforcement.since(event))


def _uncured_with_permit(state: ReplayState) -> ClockStart | None:
    notice = state.enforcement.first_notice
    is_over = state.permit.stage in (Status.REVOKED, Status.CLOSED)
    return ClockStart(notice) if notice and state.permit.issued and not is_over else None


def _uncured_without_permit(state: ReplayState) -> ClockStart | None:
    notice = state.enforcement.first_notice
    if not notice or state.permit.issued or state.permit.stage is Status.CLOSED:
        return None
    return None if _has_followed(state, notice, ev.ReferredToAttorney) else ClockStart(notice)


def _intent_unused(state: ReplayState) -> ClockStart | None:
    enforcement, intent = state.enforcement, state.enforcement.intent
    if not intent or _has_followed(state, intent, ev.VillageWork):
        return None
    is_moot = enforcement.is_cured or not enforcement.stop_work
    return None if is_moot and enforcement.events[-1] is not intent else ClockStart(intent)


def _notice_to_comply(state: ReplayState) -> ClockStart | None:
    dated = [
        notice
        for notice in state.enforcement.uncured
        if isinstance(notice, ev.WarningGiven | ev.NoticeOfViolation) and notice.comply_by
    ]
    return ClockStart(dated[-1]) if dated and state.permit.stage is not Status.CLOSED else None


def _violation_unanswered(state: ReplayState) -> ClockStart | None:
    enforcement = state.enforcement
    answered = any(isinstance(e, ev.Notice | ev.CourtOrder) for e in enforcement.matter)
    is_open = enforcement.counting and not answered and not _permitted_since(state)
    return ClockStart(enforcement.counting[0]) if is_open else None


def _cured_under_order(state: ReplayState) -> ClockStart | None:
    enforcement = state.enforcement
    if enforcement.is_cured and (order := enforcement.stop_work):
        return ClockStart(
            order, "The site is back in compliance, but the stop-work order is still in force."
        )
    return None


def _notice_returned(state: ReplayState) -> ClockStart | None:
    enforcement = state.enforcement
    for order, (*_, last) in enforcement.service.items():
        if last.notice == ev.BillSent.kind:
            live: ev.Event | None = state.village_work.bill
        else:
            live = None if enforcement.is_cured else enforcement.latest(last.notice)
        if last.how == ev.RETURNED and live and live.order == order and last in enforcement.matter:
            return ClockStart(last, f"{ev.NOTICES[last.notice]} came back undelivered.")
    return None


def _permitted_since(state: ReplayState) -> ClockStart | None:
    issued, rules = state.permit.issued, state.permit.clocks.rules
    for violation in state.enforcement.counting if state.permit.status in IN_FORCE else ():
        if issued and is_unpermitted_work(violation, rules):
            return ClockStart(
                violation, "A permit is in force, but days of work without one still count."
            )
    return None


def _day_uncited(state: ReplayState) -> ClockStart | None:
    declined = state.enforcement.latest(ev.CitationDeclined.kind)
    since = declined.on + DAY if declined else date.min
    uncited = [
        (max(span.first, since), span.recorded.violation)
        for span in offense_spans(state.enforcement.events, state.permit.clocks.rules)
        if not span.citation and span.last >= since
    ]
    if not uncited:
        return None
    day, violation = min(uncited, key=lambda pair: pair[0])
    return ClockStart(
        violation, f"The first offense day not yet cited is {formatting.full_date(day)}.", day
    )


def _judgment_unpaid(state: ReplayState) -> ClockStart | None:
    unpaid = [debt for debt in judgment_balances(state.enforcement.events) if debt.unpaid]
    if not (debt := min(unpaid, key=lambda debt: debt.due, default=None)):
        return None
    return ClockStart(
        debt.judgment, f"It is to be paid by {formatting.full_date(debt.due)}.", due=debt.due
    )


def _work_unbilled(state: ReplayState) -> ClockStart | None:
    work_account = state.village_work
    if work_account.owed and not work_account.bill:
        return ClockStart(
            work_account.works[-1], "Work that the village did is neither paid nor billed."
        )
    return None


def _bill_unpaid(state: ReplayState) -> ClockStart | None:
    bill = state.village_work.bill
    return (
        ClockStart(bill, f"It is to be paid by {formatting.full_date(bill.pay_by)}.")
        if bill
        else None
    )


def _bill_for_tax_roll(state: ReplayState) -> ClockStart | None:
    if not (bill := state.village_work.bill):
        return None
    figures, year = state.permit.clocks.rules.figures_on(bill.pay_by), bill.pay_by.year
    for cut_off in map(figures.cut_off_in, (year, year + 1)):
        if cut_off and cut_off > bill.pay_by:
            note = f"The first cutoff after its due date is {formatting.full_date(cut_off)}."
            return ClockStart(bill, note, due=cut_off)
    return None


def _roll_differs(state: ReplayState) -> ClockStart | None:
    work_account = state.village_work
    if not (work_account.roll_error and work_account.certified):
        return None
    return ClockStart(work_account.certified[-1], work_account.roll_warning)


def _work_overpaid(state: ReplayState) -> ClockStart | None:
    work_account = state.village_work
    if work_account.credit <= 0:
        return None
    return ClockStart(
        work_account.works[0],
        f"The village's work is overpaid by {formatting.dollars(work_account.credit)}.",
    )


#: By the name that a clock gives in `during`. Saved packs hold these names, so none may change.
ENFORCEMENT_STATES: dict[str, Callable[[ReplayState], ClockStart | None]] = {
    "uncured_with_permit": _uncured_with_permit,
    "uncured_without_permit": _uncured_without_permit,
    "intent_unused": _intent_unused,
    "notice_to_comply": _notice_to_comply,
    "violation_unanswered": _violation_unanswered,
    "permitted_since": _permitted_since,
    "cured_under_order": _cured_under_order,
    "notice_returned": _notice_returned,
    "day_uncited": _day_uncited,
    "judgment_unpaid": _judgment_unpaid,
    "work_unbilled": _work_unbilled,
    "bill_unpaid": _bill_unpaid,
    "bill_for_tax_roll": _bill_for_tax_roll,
    "roll_differs": _roll_differs,
    "work_overpaid": _work_overpaid,
}
