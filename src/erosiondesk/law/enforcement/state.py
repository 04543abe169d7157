"""Where enforcement stands: the violations, notices, orders and appeals that are still alive."""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct, field

from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.violations import concerns, is_confirmed

_STARTS_A_MATTER = (
    ev.Complaint | ev.Violation | ev.WarningGiven | ev.NoticeOfViolation | ev.StopWorkPosted
)


class Appeal(Struct):
    """An appeal or variance request, and how far it has come."""

    filed: ev.AppealFiled
    #: What it is against, where that is on the timeline.
    order: ev.Event | None
    hearing: ev.HearingSet | None = None
    heard: ev.HearingHeld | None = None
    peril: ev.PerilCertified | None = None
    ended: ev.AppealDecided | ev.AppealWithdrawn | None = None

    @property
    def lifts_order(self) -> bool:
        ended = self.ended
        return isinstance(ended, ev.AppealDecided) and (
            ended.outcome == "reversed" or ended.lifts_order
        )

    @property
    def conditions(self) -> str:
        """The changes or conditions that the board's decision set, if it has decided."""
        return self.ended.conditions if isinstance(self.ended, ev.AppealDecided) else ""

    @property
    def effect(self) -> str:
        """On the notice or order that it was against."""
        if not isinstance(
            self.order,
            ev.WarningGiven
            | ev.NoticeOfViolation
            | ev.StopWorkPosted
            | ev.Revoked
            | ev.NoticeOfIntent,
        ):
            return (
                "Record what the village does about it." if self.order and self.lifts_order else ""
            )
        return "It is lifted." if self.lifts_order else "It remains in force."

    @property
    def state(self) -> str:
        if isinstance(self.ended, ev.AppealDecided):
            return ev.APPEAL_OUTCOMES[self.ended.outcome]
        return "Withdrawn" if self.ended else "Heard" if self.heard else "Pending"


class EnforcementState(Struct):
    """The violations, notices, orders and appeals of a case at one point in its timeline."""

    #: Every event of enforcement that took effect, in order.
    events: list[ev.Event] = field(default_factory=list)
    open_violations: list[ev.Violation] = field(default_factory=list)
    #: Warnings, notices and orders that are neither retracted nor cured, oldest first.
    uncured: list[ev.Notice] = field(default_factory=list)
    #: Stop-work orders, revocations and a court's orders that are in force.
    orders: list[ev.Event] = field(default_factory=list)
    intent: ev.NoticeOfIntent | None = None
    appeals: list[Appeal] = field(default_factory=list)
    #: By the order of each notice, its later records of service.
    service: dict[int, list[ev.NoticeServed]] = field(default_factory=dict)
    #: The events since the site last fell out of compliance.
    matter: list[ev.Event] = field(default_factory=list)
    is_cured: bool = False
    _lasted: list[tuple[date, date]] = field(default_factory=list)
    _latest: dict[str, ev.Event] = field(default_factory=dict)

    @classmethod
    def of(cls, events: Iterable[ev.Event]) -> "EnforcementState":
        """After those events, which are in order."""
        state = cls()
        for event in events:
            if not state.why_no_effect(event):
                state.apply(event)
        return state

    @property
    def stop_work(self) -> ev.StopWorkPosted | None:
        return next((order for order in self.orders if isinstance(order, ev.StopWorkPosted)), None)

    @property
    def is_revoked(self) -> bool:
        return any(isinstance(order, ev.Revoked) for order in self.orders)

    @property
    def pending(self) -> list[Appeal]:
        return [appeal for appeal in self.appeals if not appeal.ended]

    @property
    def staying(self) -> Appeal | None:
        """An appeal that may stay proceedings. Asking for a variance stays nothing."""
        return next(
            (a for a in self.pending if not a.peril and a.filed.against != "provision"), None
        )

    @property
    def first_notice(self) -> ev.Notice | None:
        """The one that the waits to revoke and to refer run from."""
        return next((n for n in self.uncured if not isinstance(n, ev.WarningGiven)), None)

    def latest(self, kind: str) -> ev.Event | None:
        return self._latest.get(kind)

    def since(self, event: ev.Event) -> list[ev.Event]:
        return self.events[self.events.index(event) + 1 :]

    def why_no_effect(self, event: ev.Event) -> str | None:
        if not isinstance(event, ev.EnforcementEvent):
            return None
        match event:
            case ev.StopWorkRetracted() if not self.stop_work:
                return "No stop-work order is in force."
            case ev.RevocationRetracted() if not self.is_revoked:
                return "No revocation is in force."
            case ev.Revoked() if self.is_revoked:
                return "The permit is already revoked."
            case ev.CourtOrderEnded() if not any(isinstance(o, ev.CourtOrder) for o in self.orders):
                return "No court order is in force."
            case ev.ViolationConfirmed() if not any(concerns(event, v) for v in self.unconfirmed):
                return "No such violation from an old log is waiting to be confirmed."
            case ev.WarrantReturned() if not self.latest(ev.WarrantIssued.kind):
                return "No warrant is on record."
            case ev.NoticeServed() if not self.latest(event.notice):
                return f"{ev.NOTICES[event.notice]} is not on record by that date."
            case ev.Compliance() if self.is_cured or not self.matter:
                return "No violation, complaint or notice is open."
            case ev.Compliance() if event.provision and not self._ended_by(event):
                return "No violation of that provision is open."
            case ev.AppealFiled():
                return None
            # A decision stands by itself: its date starts the time for court review.
            case ev.AppealDecided() if not self.appeals:
                return None
            case ev.AppealEvent() | ev.HearingSet() if not self._appeal_for(event):
                return "No such appeal is pending." if self.pending else "No appeal is pending."
        return None

    def apply(self, event: ev.Event) -> None:
        if not isinstance(event, ev.EnforcementEvent):
            if event.kind in ev.APPEALABLE:
                self._latest[event.kind] = event
            return
        self._latest[event.kind] = event
        if self.is_cured and isinstance(event, _STARTS_A_MATTER):
            self.matter, self.is_cured, self.intent = [], False, None
        if (
            isinstance(event, ev.StopWorkPosted)
            and not self.stop_work
            and any(isinstance(e, ev.StopWorkPosted) for e in self.events)
        ):
            self.intent = None
        self.events.append(event)
        follows_on = ev.AppealEvent | ev.HearingSet | ev.NoticeServed | ev.ViolationConfirmed
        if self.matter or not isinstance(event, follows_on):
            self.matter.append(event)
        if isinstance(event, ev.WarningGiven | ev.NoticeOfViolation | ev.StopWorkPosted):
            self.uncured.append(event)
        if isinstance(event, ev.StopWorkPosted | ev.Revoked | ev.CourtOrder):
            self.orders.append(event)
        match event:
            case ev.Violation():
                self.open_violations.append(event)
            case ev.ViolationEnded():
                if ended := [v for v in self.open_violations if v.order == event.violation]:
                    self._end(ended, event)
            case ev.Compliance():
                self._end(self._ended_by(event), event)
            case ev.StopWorkRetracted():
                self._lift(ev.StopWorkPosted)
            case ev.RevocationRetracted():
                self._lift(ev.Revoked)
            case ev.CourtOrderEnded():
                self._lift(ev.CourtOrder)
            case ev.NoticeOfIntent():
                self.intent = event
            case ev.NoticeServed():
                self.service.setdefault(self._latest[event.notice].order, []).append(event)
            case ev.AppealFiled():
                self.appeals.append(Appeal(event, self.latest(event.against)))
            case ev.AppealEvent() | ev.HearingSet():
                self._follow_appeal(event)

    @property
    def unconfirmed(self) -> list[ev.Violation]:
        recorded = (event for event in self.events if isinstance(event, ev.Violation))
        return [violation for violation in recorded if not is_confirmed(violation, self.events)]

    @property
    def counting(self) -> list[ev.Violation]:
        """The open violations whose days count."""
        return [v for v in self.open_violations if is_confirmed(v, self.events)]

    def _ended_by(self, event: ev.Compliance) -> list[ev.Violation]:
        return [v for v in self.open_violations if v.order < event.order and concerns(event, v)]

    def _end(self, violations: list[ev.Violation], event: ev.Event) -> None:
        """With the last violation ended, compliance cures every notice.

        A last day alone cures only those that were given while some violation lasted.
        """
        self.open_violations = [v for v in self.open_violations if v not in violations]
        self._lasted += [(violation.on, event.on) for violation in violations]
        if not self.open_violations:
            others = [n for n in self.uncured if not any(a <= n.on <= b for a, b in self._lasted)]
            self.uncured = [] if isinstance(event, ev.Compliance) else others
            self.is_cured = not self.uncured

    def _lift(self, kind: type[ev.Event]) -> None:
        self.orders = [order for order in self.orders if not isinstance(order, kind)]
        self.uncured = [notice for notice in self.uncured if not isinstance(notice, kind)]

    def _appeal_for(self, event: ev.Event) -> Appeal | None:
        against = ev.appealed_kind(event)
        return next((a for a in self.pending if against in ("", a.filed.against)), None)

    def _follow_appeal(self, event: ev.Event) -> None:
        if (appeal := self._appeal_for(event)) is None:
            return
        match event:
            case ev.PerilCertified():
                for each in self.pending:
                    each.peril = event
            case ev.HearingSet():
                appeal.hearing = event
            case ev.HearingHeld():
                appeal.heard = event
            case ev.AppealDecided() | ev.AppealWithdrawn():
                appeal.ended = event
        # The board cannot lift what a court has ordered.
        if appeal.lifts_order and not isinstance(appeal.order, ev.CourtOrder):
            self.orders = [order for order in self.orders if order is not appeal.order]
            self.uncured = [notice for notice in self.uncured if notice is not appeal.order]
            self.intent = None if self.intent is appeal.order else self.intent
