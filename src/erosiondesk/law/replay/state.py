"""The state of a case in the middle of a replay."""

from datetime import date
from decimal import Decimal

from msgspec import Struct, field

from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.enforcement.village_work import VillageWorkAccount
from erosiondesk.law.money.account import Account
from erosiondesk.law.replay.bmps import findings_after
from erosiondesk.law.replay.permit import PermitState


class ReplayState(Struct):
    """Everything that is true of a case so far. Gates and state clocks read it."""

    permit: PermitState
    account: Account = field(default_factory=Account)
    surety_required: ev.SuretyRequired | None = None
    #: The deficiencies that no later visit has found corrected, by BMP.
    open_findings: dict[str, ev.Finding] = field(default_factory=dict)
    #: The fee in an old log. It is history: neither a debt nor a receipt.
    old_fee: Decimal | None = None
    enforcement: EnforcementState = field(default_factory=EnforcementState)
    #: Every event so far that took effect.
    events: list[ev.Event] = field(default_factory=list)

    @property
    def village_work(self) -> VillageWorkAccount:
        """As it stands on the day of the latest event."""
        return self.village_work_on(self.events[-1].on)

    def village_work_on(self, day: date) -> VillageWorkAccount:
        has_work = any(isinstance(e, ev.VillageWork | ev.TaxRollCertified) for e in self.events)
        return VillageWorkAccount(self.events if has_work else (), self.permit.clocks.rules, day)

    def why_no_effect(self, event: ev.Event) -> str | None:
        return self.permit.why_no_effect(event) or self.enforcement.why_no_effect(event)

    def apply(self, event: ev.Event) -> None:
        self.events.append(event)
        self.enforcement.apply(event)
        match event:
            case ev.LedgerEntry():
                self.account.apply(event)
            case ev.SuretyRequired():
                self.surety_required = event
            case ev.VillageInspection() | ev.BmpRemoved():
                self.open_findings = findings_after(event, self.open_findings)
            case ev.Imported():
                self.old_fee = event.fee
        self.permit.apply(event)
        if isinstance(event, ev.EnforcementEvent):
            self.permit.set_revoked(self.enforcement.is_revoked, event)
