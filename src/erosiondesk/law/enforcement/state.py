"""The state of a case's enforcement, and what each event does to it."""

from collections.abc import Iterable, Sequence
from datetime import date

from msgspec import Struct, field

from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import NEVER, Service
from erosiondesk.law.enforcement.appeals import Appeal, appealable_kind
from erosiondesk.law.enforcement.court import CourtRecord, IssuedCitation, JudgmentBalance
from erosiondesk.law.enforcement.notices import IssuedNotice
from erosiondesk.law.enforcement.violations import RecordedViolation, is_unpermitted_work
from erosiondesk.law.parties import UNNAMED, party_key
from erosiondesk.law.rules.rules import Rules

_OPENS_AN_EPISODE = ev.Complaint | ev.Violation | ev.Demand


class EnforcementState(Struct):
    """The violations, notices, orders and appeals of a case at one point in its timeline.

    Each is kept by the `order` of its event, oldest first.
    """

    rules: Rules
    #: Every event of enforcement that took effect, in order.
    events: list[ev.Event] = field(default_factory=list)
    violations: dict[int, RecordedViolation] = field(default_factory=dict)
    open_violations: list[RecordedViolation] = field(default_factory=list)
    notices: dict[int, IssuedNotice] = field(default_factory=dict)
    #: The stop-work orders, revocation and court orders that are in force.
    orders: list[ev.Event] = field(default_factory=list)
    appeals: dict[int, Appeal] = field(default_factory=dict)
    court: CourtRecord = field(default_factory=CourtRecord)
    costs: list[ev.VillageWork] = field(default_factory=list)
    bills: list[IssuedNotice] = field(default_factory=list)
    #: Every decision, notice and order that could be appealed.
    appealable: list[ev.Event] = field(default_factory=list)
    has_open_complaint: bool = False
    #: The events since the site last fell out of compliance.
    episode: list[ev.Event] = field(default_factory=list)
    #: The first services of a notice that the latest event brought.
    just_served: list[Service] = field(default_factory=list)
    #: The warnings, notices and orders that are not lifted, less those cured on an earlier day.
    _demands: list[IssuedNotice] = field(default_factory=list)
    _permitted_on: date | None = None
    #: The violations that may still have a day to cite.
    _citable: list[RecordedViolation] = field(default_factory=list)
    _position: dict[int, int] = field(default_factory=dict)
    _latest: dict[str, ev.Event] = field(default_factory=dict)

    # What is so

    @property
    def stop_work(self) -> ev.StopWorkPosted | None:
        return next((order for order in self.orders if isinstance(order, ev.StopWorkPosted)), None)

    @property
    def revocations(self) -> list[ev.Event]:
        return [order for order in self.orders if isinstance(order, ev.Revoked)]

    @property
    def is_revoked(self) -> bool:
        return bool(self.revocations)

    @property
    def counting(self) -> list[RecordedViolation]:
        """The open violations whose days count."""
        return [each for each in self.open_violations if each.counts]

    @property
    def unconfirmed(self) -> list[RecordedViolation]:
        return [each for each in self.violations.values() if not each.is_confirmed]

    @property
    def uncured(self) -> list[IssuedNotice]:
        """The warnings, notices and orders that are neither lifted nor cured, oldest first."""
        return [notice for notice in self._demands if not notice.is_cured]

    @property
    def first_uncured(self) -> ev.Notice | None:
        """The notice or order that the waits to revoke and to refer run from."""
        events = (notice.event for notice in self.uncured)
        return next((event for event in events if not isinstance(event, ev.WarningGiven)), None)

    @property
    def is_violating(self) -> bool:
        """Whether a violation, a notice or a stop-work order stands. A complaint is not enough."""
        return bool(self.counting or self.uncured or self.stop_work)

    @property
    def is_in_compliance(self) -> bool:
        return not (self.open_violations or self.has_open_complaint or self.uncured)

    @property
    def intent(self) -> IssuedNotice | None:
        """The latest notice of intent, unless it was lifted."""
        latest = self.latest(ev.NoticeOfIntent.kind)
        notice = self.notices[latest.order] if latest else None
        return None if notice is None or notice.lifted_by else notice

    @property
    def is_intent_supported(self) -> bool:
        """Whether a stop-work order behind the notice of intent is neither lifted nor cured."""
        return self.intent is not None and any(
            not (order.lifted_by or order.is_cured) for order in self.intent.supported_by
        )

    @property
    def pending(self) -> list[Appeal]:
        return [appeal for appeal in self.appeals.values() if not appeal.ended]

    @property
    def staying(self) -> Appeal | None:
        """An appeal that may stay proceedings. Asking for a variance stays nothing."""
        return next((a for a in self.pending if not a.peril and a.against != ev.VARIANCE), None)

    @property
    def standing_notices(self) -> list[IssuedNotice]:
        """The notices whose service still matters, other than bills."""
        standing = self.uncured
        standing += [self.notices[revocation.order] for revocation in self.revocations]
        if self.intent and self.is_intent_supported:
            standing.append(self.intent)
        hearings = (appeal.hearing for appeal in self.pending if not appeal.heard)
        standing += [self.notices[hearing.order] for hearing in hearings if hearing]
        return standing + [self.notices[citation.order] for citation in self.court.pending]

    def latest(self, kind: str) -> ev.Event | None:
        return self._latest.get(kind)

    def modification_of(self, event: ev.Event) -> ev.AppealDecided | None:
        """The board's latest decision that modified that notice or order."""
        modified = (each for each in reversed(self.appeals.values()) if each.is_modified)
        return next((each.decision for each in modified if each.target == event), None)

    def overturned_work(self) -> ev.VillageWork | None:
        """The first of the village's own work whose basis the appeals board has undone."""
        intents = [each for each in self.notices.values() if each.supported_by]
        for cost in self.costs:
            for intent in [each for each in intents if each.event.on <= cost.on][-1:]:
                violations = [each for order in intent.supported_by for each in order.violations]
                if intent.is_lifted_on_appeal or (
                    violations and all(v.set_aside_by for v in violations)
                ):
                    return cost
        return None

    def has_followed(self, event: ev.Event, *kinds: type[ev.Event]) -> bool:
        """Whether an event of one of those kinds has come after that one."""
        latest = (self._latest.get(kind.kind) for kind in kinds)
        position = self._position.get(event.order, len(self.events))  # It may be yet to come.
        return any(later and self._position[later.order] > position for later in latest)

    def first_uncited(self) -> tuple[date, ev.Violation] | None:
        """The earliest offense day of any party that is neither cited nor declined."""
        found: tuple[date, ev.Violation] | None = None
        for recorded in self._citable.copy():
            if found and found[0] <= recorded.violation.on:
                break
            day = self.court.first_open_day(recorded)
            if day is None or recorded.set_aside_by:
                self._citable.remove(recorded)
            elif recorded.counts and (found is None or day < found[0]):
                found = day, recorded.violation
        return found

    def lacks_defendant(self, event: ev.Event) -> bool:
        """Whether it is a citation that names nobody, though several parties have violations."""
        if not isinstance(event, ev.Citation) or event.to or event.concerns:
            return False
        fitting = (v for v in self.violations.values() if v.counts and v.is_of(event.provision))
        return len({recorded.key[0] for recorded in fitting}) > 1

    def as_issued(self, event: ev.Citation, concerned: Sequence[ev.Event]) -> IssuedCitation:
        return IssuedCitation(event, self._recorded(concerned), self.lacks_defendant(event))

    # What an event does

    def apply(self, event: ev.Event, concerned: Sequence[ev.Event]) -> None:
        """Apply the next event, given the events that it concerns. See `subjects`."""
        self.just_served = []
        if appealable_kind(event) in ev.APPEALABLE:
            self.appealable.append(event)
        is_old_permit = isinstance(event, ev.Imported) and event.issued and event.shows_a_permit
        if is_old_permit or isinstance(event, ev.PermitIssued | ev.DeemedApproved):
            self._note_permit(event, concerned)
        if not isinstance(event, ev.EnforcementEvent):
            return
        self._add_to_history(event)
        if isinstance(event, ev.Notice):
            self._issue(event, concerned)
        if isinstance(event, ev.StopWorkPosted | ev.Revoked | ev.CourtOrder):
            self.orders.append(event)
        match event:
            case ev.Complaint():
                self.has_open_complaint = True
            case ev.Violation():
                self._add_violation(event)
            case ev.ViolationEnded():
                self._end([self.violations[event.violation]], event.on)
            case ev.ViolationConfirmed():
                for recorded in self._recorded(concerned):
                    recorded.is_confirmed = True
            case ev.Compliance():
                self._comply(event, concerned)
            case ev.StopWorkRetracted() | ev.CourtOrderEnded():
                self._lift(concerned, event)
            case ev.RevocationRetracted():
                self._lift(self.revocations, event)
            case ev.NoticeServed():
                self.just_served = self.notices[concerned[0].order].serve(event)
            case ev.VillageWork():
                self.costs.append(event)
            case ev.AppealFiled():
                self.appeals[event.order] = Appeal(event, next(iter(concerned), None))
            case ev.AppealEvent() | ev.HearingSet():
                for filed in concerned:
                    self._follow_appeal(self.appeals[filed.order], event)
            case _:
                self._follow_court(event, concerned)

    def _add_to_history(self, event: ev.Event) -> None:
        if self.events and self.events[-1].on < event.on:
            self._demands = self.uncured
        if isinstance(event, _OPENS_AN_EPISODE):
            if self.is_in_compliance:
                self.episode = []
            self.has_open_complaint = False
        self.episode.append(event)
        self._latest[event.kind] = event
        self._position[event.order] = len(self.events)
        self.events.append(event)

    def _recorded(self, events: Iterable[ev.Event]) -> list[RecordedViolation]:
        return [self.violations[e.order] for e in events if isinstance(e, ev.Violation)]

    def _issue(self, event: ev.Notice, concerned: Sequence[ev.Event]) -> None:
        notice = self.notices[event.order] = IssuedNotice.of(event)
        self.just_served = list(notice.services())
        for recorded in self._recorded(concerned):
            recorded.is_answered |= notice.is_addressed_to(recorded.violation.responsible)
        if isinstance(event, ev.Demand):
            notice.violations = self._recorded(concerned)
            self._demands.append(notice)
        elif isinstance(event, ev.NoticeOfIntent):
            notice.supported_by = [self.notices[order.order] for order in concerned]
        elif isinstance(event, ev.BillSent):
            billed = {
                cost.order for bill in self.bills if not bill.lifted_by for cost in bill.costs
            }
            notice.costs = [cost for cost in self.costs if cost.order not in billed]
            self.bills.append(notice)

    def _add_violation(self, event: ev.Violation) -> None:
        recorded = RecordedViolation(
            event, event.through or NEVER, is_confirmed=not event.imported_on
        )
        self.violations[event.order] = recorded
        self.open_violations.append(recorded)
        self._citable.append(recorded)
        # What was entered earlier that day applies to it too, since it lasts all through the day.
        for notice in self._demands:
            if notice.event.on == event.on and not notice.event.concerns:
                notice.violations.append(recorded)
                recorded.is_answered |= notice.is_addressed_to(event.responsible)
        if self._permitted_on == event.on and is_unpermitted_work(event, self.rules):
            self._end([recorded], event.on)

    def _end(self, violations: Iterable[RecordedViolation], last: date) -> None:
        for recorded in violations:
            recorded.last = min(recorded.last, last)
            recorded.is_open = False
        self.open_violations = [each for each in self.open_violations if each.is_open]

    def _comply(self, event: ev.Compliance, concerned: Sequence[ev.Event]) -> None:
        self.has_open_complaint = False
        self._end(self._recorded(concerned), event.on)
        for notice in (each for each in concerned if isinstance(each, ev.Notice)):
            self.notices[notice.order].cured_by = event

    def _note_permit(self, event: ev.Event, revocations: Sequence[ev.Event]) -> None:
        """A permit ends work without one, and cures an order that was posted for lack of one.

        A new permit also takes the place of a revoked one.
        """
        self._permitted_on = event.on
        self.orders = [order for order in self.orders if order not in revocations]
        unpermitted = (
            v for v in self.open_violations if is_unpermitted_work(v.violation, self.rules)
        )
        self._end(list(unpermitted), event.on)
        for notice in self._demands:
            if isinstance(notice.event, ev.StopWorkPosted) and notice.event.ground == "no_permit":
                notice.cured_by = notice.cured_by or event

    def _lift(self, events: Iterable[ev.Event], by: ev.Event) -> None:
        lifted = {event.order for event in events}
        for order in lifted & self.notices.keys():
            notice = self.notices[order]
            notice.lifted_by = by if isinstance(by, ev.AppealDecided) else notice.lifted_by or by
        self.orders = [order for order in self.orders if order.order not in lifted]
        self._demands = [notice for notice in self._demands if not notice.lifted_by]

    def _follow_court(self, event: ev.Event, concerned: Sequence[ev.Event]) -> None:
        court = self.court
        match event:
            case ev.Citation():
                court.cite(self.as_issued(event, concerned))
            case ev.CitationDeclined():
                court.decline(event, self._recorded(concerned))
            case ev.Judgment() | ev.CitationDismissed():
                for citation in concerned:
                    court.citations[citation.order].decided_by = event
                if isinstance(event, ev.Judgment):
                    court.judgments[event.order] = JudgmentBalance(event)
                elif event.without_prejudice:
                    self._citable = list(self.violations.values())
            case ev.ForfeiturePaid():
                court.pay(event, concerned)

    def _follow_appeal(self, appeal: Appeal, event: ev.Event) -> None:
        match event:
            case ev.PerilCertified():
                appeal.peril = event
            case ev.HearingSet():
                appeal.hearing = event
            case ev.HearingHeld():
                appeal.heard = event
            case ev.DecisionCarriedOut():
                appeal.is_carried_out = True
            case ev.AppealDecided() | ev.AppealWithdrawn():
                appeal.ended = event
                # A court's order is no `Notice`, so the board cannot lift it.
                if (decision := appeal.decision) and isinstance(appeal.target, ev.Notice):
                    notice = self.notices[appeal.target.order]
                    if appeal.lifts_order:
                        self._lift_on_appeal(notice, decision)
                    if decision.sets_aside:
                        self._set_aside(notice, decision)

    def _behind(self, notice: IssuedNotice) -> list[RecordedViolation]:
        """The violations that a notice rests on. A revocation and a bill name none themselves."""
        if isinstance(notice.event, ev.Demand) or notice.supported_by:
            return [each for order in (notice, *notice.supported_by) for each in order.violations]
        day = notice.costs[0].on if notice.costs else notice.event.on
        return [each for each in self.violations.values() if each.violation.on <= day <= each.last]

    def _lift_on_appeal(self, notice: IssuedNotice, decision: ev.AppealDecided) -> None:
        self._lift([notice.event], decision)
        for intent in (each for each in self.notices.values() if notice in each.supported_by):
            if all(order.lifted_by for order in intent.supported_by):
                self._lift([intent.event], decision)
        is_of_violation = isinstance(notice.event, ev.NoticeOfViolation)
        if decision.is_reversal and is_of_violation and not decision.sets_aside:
            others = (n for n in self._demands if not isinstance(n.event, ev.WarningGiven))
            still_concerned = [recorded for other in others for recorded in other.violations]
            self._end([v for v in notice.violations if v not in still_concerned], decision.on)

    def _set_aside(self, notice: IssuedNotice, decision: ev.AppealDecided) -> None:
        party = party_key(decision.cleared)
        cleared = [each for each in self._behind(notice) if party in (UNNAMED, each.key[0])]
        self._end(cleared, decision.on)
        for recorded in cleared:
            recorded.set_aside_by = decision
