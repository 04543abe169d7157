"""The state of a case in the middle of a replay."""

from collections.abc import Callable, Collection, Sequence
from datetime import date
from decimal import Decimal

from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.clocks import RunningClocks
from erosiondesk.law.enforcement import subjects
from erosiondesk.law.enforcement.notices import IssuedNotice
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.enforcement.village_work import VillageWorkAccount
from erosiondesk.law.events.references import chosen, reference_of
from erosiondesk.law.money.account import Account
from erosiondesk.law.replay.bmps import findings_after, overlooks_a_finding
from erosiondesk.law.replay.open_items import OpenItems
from erosiondesk.law.replay.permitting import Permitting
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.facts import DEVELOPMENT_IN_VIOLATION

#: The events that concern violations, notices, citations or appeals.
_ABOUT_ENFORCEMENT = ev.EnforcementEvent | ev.VillageInspection
#: The events that change the account for village work, other than by the passing of time.
_CHANGES_WORK_ACCOUNT = ev.VillageWork | ev.BillSent | ev.AppealDecided | ev.LedgerEntry


class ReplayState:
    """Everything that is true of a case so far. Gates and state clocks read it."""

    def __init__(self, clocks: RunningClocks) -> None:
        self.clocks = clocks
        self.rules = clocks.rules
        self.permitting = Permitting(clocks)
        self.enforcement = EnforcementState(clocks.rules)
        self.account = Account()
        self.surety_required: ev.SuretyRequired | None = None
        #: The deficiencies that no later visit has found corrected, by BMP.
        self.open_findings: dict[str, ev.Finding] = {}
        #: The fee in an old log. It is history: neither a debt nor a receipt.
        self.old_fee: Decimal | None = None
        #: The latest event that took effect.
        self.latest: ev.Event | None = None
        self._open_items = OpenItems()
        self.ledger: list[ev.LedgerEntry] = []
        self._village_work: VillageWorkAccount | None = None
        clocks.site.readers = _readers(self.account, self.enforcement)

    @property
    def village_work(self) -> VillageWorkAccount:
        """As of the latest event that changed it."""
        if self._village_work is None:
            self._village_work = self.village_work_on(self.latest.on if self.latest else date.min)
        return self._village_work

    @property
    def notices_to_serve(self) -> list[IssuedNotice]:
        """The notices whose service still matters. A later bill tells of an earlier one too."""
        bills = [bill.notice for bill in self.village_work.unpaid_bills]
        latest = self.enforcement.bills[-1] if bills else None
        if latest and not latest.lifted_by:
            bills = [
                bill for bill in bills if bill is latest or not latest.has_reached_all_of(bill)
            ]
        return [*self.enforcement.standing_notices, *bills]

    def village_work_on(self, day: date) -> VillageWorkAccount:
        return VillageWorkAccount(self.enforcement, self.ledger, day)

    def candidates_for(self, event: ev.Event) -> list[ev.Event]:
        """The events that this one could concern, oldest first."""
        if isinstance(event, _ABOUT_ENFORCEMENT):
            return subjects.candidates_for(self.enforcement, event)
        if isinstance(event, ev.InspectionTiming):
            return [d.trigger for d in self.clocks.running if d.clock.id == rule_ids.RAIN_TIMING]
        if isinstance(event, ev.NoRunoff):
            storms = (d.trigger for d in self.clocks.running if isinstance(d.trigger, ev.Rain))
            return list({storm.order: storm for storm in storms}.values())
        return self._open_items.candidates_for(event)

    def concerned_by(self, event: ev.Event) -> Sequence[ev.Event]:
        """The events that this one concerns. A new permit concerns the old one's revocation."""
        if not reference_of(type(event)):
            is_new_permit = self.enforcement.orders and self.permitting.begins_permit(event)
            return self.enforcement.revocations if is_new_permit else ()
        if isinstance(event, _ABOUT_ENFORCEMENT):
            return subjects.concerned_by(self.enforcement, event)
        is_unnamed = isinstance(event, ev.NoRunoff) and not event.concerns
        if is_unnamed and any(storm.on == event.on for storm in self.rules.storms):
            # That day's rain is the latest, though the village's storms are replayed last.
            return [each for each in self.candidates_for(event) if each.on == event.on]
        if isinstance(event, ev.InspectionTiming | ev.NoRunoff):
            return chosen(event, self.candidates_for(event))
        return self._open_items.concerned_by(event)

    def why_no_effect(self, event: ev.Event, concerned: Sequence[ev.Event]) -> str | None:
        why = self.permitting.why_no_effect(event)
        if not why and isinstance(event, ev.EnforcementEvent):
            return subjects.why_no_effect(self.enforcement, event, concerned)
        if isinstance(event, ev.InspectionTiming) and not concerned:
            return "No such rain is in question."
        return why

    def apply(self, event: ev.Event, concerned: Sequence[ev.Event]) -> None:
        """Apply an event that has an effect, and follow it with the pack's clocks."""
        permitting = self.permitting
        ends_case = permitting.ends_case(event)
        unmet = self._left_unmet_by(event)
        self.latest = event
        self.clocks.site.apply(event, concerned)
        self.enforcement.apply(event, concerned)
        self._open_items.apply(event, concerned)
        self._apply_to_records(event)
        permitting.apply(event)
        if isinstance(event, ev.EnforcementEvent):
            self._apply_to_permit(event, concerned)
        if not (isinstance(event, ev.LedgerEntry) and event.amount < 0):
            is_about_application = isinstance(event, ev.LedgerEntry | ev.ReviewEvent)
            status = permitting.application.stage if is_about_application else permitting.status
            self.clocks.follow(event, status, concerned, self.enforcement.just_served, unmet)
        if ends_case:
            if permitting.permit or isinstance(event, ev.Closed):  # Unpermitted work goes on.
                self.clocks.site.work = None
            goes_on = ev.SiteWork | ev.SiteCondition if self.clocks.site.work else ()
            self.clocks.stop(event, lambda deadline: not isinstance(deadline.trigger, goes_on))

    def _left_unmet_by(self, event: ev.Event) -> Collection[str]:
        """The clocks that a visit does not meet, because of what it did not see.

        One that skips an open finding, and sets no new date, is no follow-up visit.
        """
        if isinstance(event, ev.VillageInspection) and event.saw_nothing:
            unmet = {deadline.clock.id for deadline in self.clocks.running}
            return unmet - {rule_ids.FOLLOW_UP_VISIT} if event.comply_by else unmet
        is_visit = isinstance(event, ev.VillageInspection) and not event.comply_by
        if is_visit and overlooks_a_finding(event, self.open_findings):
            return (rule_ids.FOLLOW_UP_VISIT,)
        return ()

    def _apply_to_records(self, event: ev.Event) -> None:
        if isinstance(event, _CHANGES_WORK_ACCOUNT):
            self._village_work = None
        match event:
            case ev.LedgerEntry():
                self.account.apply(event)
                self.ledger.append(event)
            case ev.SuretyRequired():
                self.surety_required = event
            case ev.VillageInspection() | ev.BmpRemoved() | ev.ControlsRemoved():
                self.open_findings = findings_after(event, self.open_findings)
            case ev.Imported():
                self.old_fee = event.fee

    def _apply_to_permit(self, event: ev.Event, concerned: Sequence[ev.Event]) -> None:
        self.permitting.set_revoked(self.enforcement.is_revoked, event)
        if isinstance(event, ev.AppealDecided) and event.is_reversal:
            for filed in concerned:
                target = self.enforcement.appeals[filed.order].target
                if isinstance(target, ev.Approved | ev.DeemedApproved | ev.PermitIssued):
                    self.permitting.reverse(target, event)


def _readers(account: Account, enforcement: EnforcementState) -> dict[str, Callable[[], object]]:
    """They must not refer to the state, since the collector is paused in long jobs."""
    return {
        "violation_open": lambda: bool(enforcement.counting),
        "stop_work": lambda: enforcement.stop_work is not None,
        DEVELOPMENT_IN_VIOLATION: lambda: enforcement.is_violating,
        "fees_owed": lambda: account.owed,
        "surety_held": lambda: account.surety_held,
        "deposit_held": lambda: account.deposit_held,
    }
