"""Which violations, notices, citations and appeals an event can concern, and which it does."""

from collections.abc import Iterable, Sequence
from datetime import date

from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.appeals import appealable_kind
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.enforcement.violations import RecordedViolation
from erosiondesk.law.events.references import chosen
from erosiondesk.law.parties import UNNAMED, party_key


def candidates_for(state: EnforcementState, event: ev.Event) -> list[ev.Event]:
    """The events that this one could concern, oldest first."""
    match event:
        case ev.WarningGiven() | ev.NoticeOfViolation() | ev.StopWorkPosted():
            standing = (v for v in state.violations.values() if not v.set_aside_by)
            return _events_of(_lasting_on(state, event.on) or standing)
        case ev.VillageInspection():
            return _events_of(_lasting_on(state, event.on))
        case ev.Compliance():
            bare = [notice.event for notice in state.uncured if not notice.violations]
            return [*_events_of(state.open_violations), *bare]
        case ev.ViolationConfirmed():
            # A confirmation never reaches a violation that is imported after it.
            return [e for e in _events_of(state.unconfirmed) if e.order < event.order]
        case ev.Citation():
            named = party_key(event.to)
            liable = (v for v in state.violations.values() if v.counts)
            return _events_of(v for v in liable if not named or v.key[0] in (UNNAMED, named))
        case ev.CitationDeclined():
            return _events_of(v for v in state.violations.values() if v.counts)
        case ev.StopWorkRetracted() | ev.NoticeOfIntent():
            return [order for order in state.orders if isinstance(order, ev.StopWorkPosted)]
        case ev.CourtOrderEnded():
            return [order for order in state.orders if isinstance(order, ev.CourtOrder)]
        case ev.NoticeServed():
            return [notice.event for notice in state.notices.values()]
        case ev.CitationDismissed() if not event.defendant:
            return [*state.court.pending]
        case ev.Judgment() | ev.CitationDismissed() if event.defendant or event.concerns:
            return [*state.court.undecided(event.defendant or _cited_party(state, event))]
        case ev.Judgment():
            return [*state.court.pending]
        case ev.ForfeiturePaid():
            return [balance.judgment for balance in state.court.unpaid()]
        case ev.AppealFiled():
            return [e for e in state.appealable if event.against in ("", appealable_kind(e))]
        case ev.DecisionCarriedOut():
            return [appeal.filed for appeal in state.appeals.values() if appeal.to_do]
        case ev.AppealEvent() | ev.HearingSet():
            return [appeal.filed for appeal in state.pending]
    return []


def concerned_by(state: EnforcementState, event: ev.Event) -> list[ev.Event]:
    """The events that this one concerns: those that it names, or else its kind's default."""
    candidates = candidates_for(state, event)
    if not event.concerns:
        return chosen(event, _narrowed(state, event, candidates))
    named = chosen(event, candidates)
    if not isinstance(event, ev.Compliance | ev.Demand | ev.VillageInspection):
        return named
    # Another record of the same party and provision is the same violation.
    violations = [state.violations[order] for order in event.concerns if order in state.violations]
    keys = {each.key for each in violations}
    is_compliance = isinstance(event, ev.Compliance)
    current = state.open_violations if is_compliance else _lasting_on(state, event.on)
    same = [each for each in current if each.key in keys]
    if isinstance(event, ev.Demand):  # It can be about a violation that is already over.
        same = [each for each in violations if each not in same] + same
    return [*_events_of(same), *(each for each in named if not isinstance(each, ev.Violation))]


def _narrowed(
    state: EnforcementState, event: ev.Event, candidates: list[ev.Event]
) -> list[ev.Event]:
    """The candidates that fit what the event's other fields say."""
    match event:
        case ev.WarningGiven() | ev.NoticeOfViolation() | ev.StopWorkPosted():
            return _events_of(_lasting_on(state, event.on))
        case ev.Compliance() | ev.ViolationConfirmed() | ev.Citation():
            fitting = [
                each
                for each in candidates
                if not isinstance(each, ev.Violation)
                or state.violations[each.order].is_of(event.provision)
            ]
            return [] if state.lacks_defendant(event) else fitting
        case ev.NoticeServed():
            return [each for each in candidates if each.kind == event.notice]
        case ev.Judgment() | ev.CitationDismissed():
            return [*state.court.undecided(event.defendant)]
        case ev.ForfeiturePaid():
            return [balance.judgment for balance in state.court.unpaid(event.defendant)]
        case ev.AppealFiled() if not event.against:
            return []
        case ev.HearingSet() | ev.HearingHeld() | ev.AppealDecided() | ev.AppealWithdrawn():
            return [a.filed for a in state.pending if event.against in ("", a.against)]
    return candidates


def _cited_party(state: EnforcementState, event: ev.Event) -> str:
    citations = state.court.citations
    return next((citations[o].event.to for o in event.concerns if o in citations), "")


def _lasting_on(state: EnforcementState, day: date) -> list[RecordedViolation]:
    return [v for v in state.violations.values() if v.last >= day and not v.set_aside_by]


def why_no_effect(
    state: EnforcementState, event: ev.Event, concerned: Sequence[ev.Event]
) -> str | None:
    """Why this event, though it goes on the record, would change nothing."""
    match event:
        case ev.RevocationRetracted() if not state.is_revoked:
            return "No revocation is in force."
        case ev.Revoked() if state.is_revoked:
            return "The permit is already revoked."
        case ev.WarrantReturned() if not state.latest(ev.WarrantIssued.kind):
            return "No warrant is on record."
    if concerned:
        return None
    match event:
        case ev.StopWorkRetracted():
            return (
                "That order is not in force."
                if state.stop_work
                else "No stop-work order is in force."
            )
        case ev.CourtOrderEnded():
            return "No such court order is in force."
        case ev.ViolationConfirmed():
            return "No such violation from an old log is waiting to be confirmed."
        case ev.NoticeServed():
            return f"{ev.NOTICES.get(event.notice, 'The notice')} is not on record by that date."
        case ev.Compliance() if event.concerns or event.provision:
            return "No such violation is open."
        case ev.Compliance() if not state.has_open_complaint:
            return "No violation, complaint or notice is open."
        case ev.CitationDismissed():
            return "No such citation is waiting for a decision."
        case ev.DecisionCarriedOut():
            return "No decision of the board is waiting to be carried out."
        case ev.AppealFiled():
            return None
        # A decision stands by itself, since its date starts the time for court review.
        case ev.AppealDecided() if not state.appeals:
            return None
        case ev.AppealEvent() | ev.HearingSet():
            return "No such appeal is pending." if state.pending else "No appeal is pending."
    return None


def _events_of(violations: Iterable[RecordedViolation]) -> list[ev.Event]:
    return [each.violation for each in violations]
