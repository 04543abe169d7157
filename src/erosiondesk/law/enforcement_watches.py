"""What enforcement keeps a clock running for. Each says what its clock counts from, or None."""

from collections.abc import Callable
from datetime import date

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.counting import DAY
from erosiondesk.law.forfeitures import debts
from erosiondesk.law.state import State
from erosiondesk.law.status import IN_FORCE, Status
from erosiondesk.law.violations import is_unpermitted_work, spans


class Anchor(Struct, frozen=True):
    event: ev.Event
    note: str = ""
    #: The day that the period is counted from, if that is not the event's own.
    counted_from: date | None = None
    #: The last day, for a clock that has no period.
    due: date | None = None


def _has_followed(state: State, event: ev.Event, kind: type[ev.Event]) -> bool:
    return any(isinstance(later, kind) for later in state.enforcement.since(event))


def _uncured_with_permit(state: State) -> Anchor | None:
    notice = state.enforcement.first_notice
    is_over = state.permit.stage in (Status.REVOKED, Status.CLOSED)
    return Anchor(notice) if notice and state.permit.issued and not is_over else None


def _uncured_without_permit(state: State) -> Anchor | None:
    notice = state.enforcement.first_notice
    if not notice or state.permit.issued or state.permit.stage is Status.CLOSED:
        return None
    return None if _has_followed(state, notice, ev.ReferredToAttorney) else Anchor(notice)


def _intent_unused(state: State) -> Anchor | None:
    enforcement, intent = state.enforcement, state.enforcement.intent
    if not intent or _has_followed(state, intent, ev.VillageWork):
        return None
    is_moot = enforcement.is_cured or not enforcement.stop_work
    return None if is_moot and enforcement.events[-1] is not intent else Anchor(intent)


def _notice_to_comply(state: State) -> Anchor | None:
    dated = [
        notice
        for notice in state.enforcement.uncured
        if isinstance(notice, ev.WarningGiven | ev.NoticeOfViolation) and notice.comply_by
    ]
    return Anchor(dated[-1]) if dated and state.permit.stage is not Status.CLOSED else None


def _violation_unanswered(state: State) -> Anchor | None:
    enforcement = state.enforcement
    answered = any(isinstance(e, ev.Notice | ev.CourtOrder) for e in enforcement.matter)
    is_open = enforcement.counting and not answered and not _permitted_since(state)
    return Anchor(enforcement.counting[0]) if is_open else None


def _cured_under_order(state: State) -> Anchor | None:
    enforcement = state.enforcement
    if enforcement.is_cured and (order := enforcement.stop_work):
        return Anchor(order, "The site is put right, but the stop-work order is still in force.")
    return None


def _notice_returned(state: State) -> Anchor | None:
    enforcement = state.enforcement
    for order, (*_, last) in enforcement.service.items():
        if last.notice == ev.BillSent.kind:
            live: ev.Event | None = state.recovery.bill
        else:
            live = None if enforcement.is_cured else enforcement.latest(last.notice)
        if last.how == ev.RETURNED and live and live.order == order and last in enforcement.matter:
            return Anchor(last, f"{ev.NOTICES[last.notice]} came back undelivered.")
    return None


def _permitted_since(state: State) -> Anchor | None:
    issued, rules = state.permit.issued, state.permit.clocks.rules
    for violation in state.enforcement.counting if state.permit.status in IN_FORCE else ():
        if issued and is_unpermitted_work(violation, rules):
            return Anchor(
                violation, "A permit is in force, but days of work without one still count."
            )
    return None


def _day_uncited(state: State) -> Anchor | None:
    declined = state.enforcement.latest(ev.CitationDeclined.kind)
    since = declined.on + DAY if declined else date.min
    uncited = [
        (max(span.first, since), span.run.violation)
        for span in spans(state.enforcement.events, state.permit.clocks.rules)
        if not span.citation and span.last >= since
    ]
    if not uncited:
        return None
    day, violation = min(uncited, key=lambda pair: pair[0])
    return Anchor(violation, f"The first offense day not yet cited is {words.full_date(day)}.", day)


def _judgment_unpaid(state: State) -> Anchor | None:
    unpaid = [debt for debt in debts(state.enforcement.events) if debt.unpaid]
    if not (debt := min(unpaid, key=lambda debt: debt.due, default=None)):
        return None
    return Anchor(debt.judgment, f"It is to be paid by {words.full_date(debt.due)}.", due=debt.due)


def _work_unbilled(state: State) -> Anchor | None:
    recovery = state.recovery
    if recovery.owed and not recovery.bill:
        return Anchor(recovery.works[-1], "Work that the village did is neither paid nor billed.")
    return None


def _bill_unpaid(state: State) -> Anchor | None:
    bill = state.recovery.bill
    return Anchor(bill, f"It is to be paid by {words.full_date(bill.pay_by)}.") if bill else None


def _bill_for_tax_roll(state: State) -> Anchor | None:
    if not (bill := state.recovery.bill):
        return None
    figures, year = state.permit.clocks.rules.figures_on(bill.pay_by), bill.pay_by.year
    for cut_off in map(figures.cut_off_in, (year, year + 1)):
        if cut_off and cut_off > bill.pay_by:
            note = f"The first cut-off after it falls due is {words.full_date(cut_off)}."
            return Anchor(bill, note, due=cut_off)
    return None


def _roll_differs(state: State) -> Anchor | None:
    recovery = state.recovery
    if not (recovery.roll_error and recovery.certified):
        return None
    return Anchor(recovery.certified[-1], recovery.roll_warning)


def _work_overpaid(state: State) -> Anchor | None:
    recovery = state.recovery
    if recovery.credit <= 0:
        return None
    return Anchor(
        recovery.works[0], f"The village's work is overpaid by {words.dollars(recovery.credit)}."
    )


#: By the name that a clock gives in `during`. Saved packs hold these names, so none may change.
ANCHORS: dict[str, Callable[[State], Anchor | None]] = {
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
