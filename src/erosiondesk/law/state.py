"""A case in the middle of a replay: what gates and watches look at."""

from dataclasses import dataclass, field
from decimal import Decimal

from erosiondesk.law import events as ev
from erosiondesk.law.account import Account
from erosiondesk.law.permit import Permit
from erosiondesk.law.practices import findings_after


@dataclass
class State:
    permit: Permit
    account: Account = field(default_factory=Account)
    surety_required: ev.SuretyRequired | None = None
    #: What the village's visits found amiss and have not yet found put right, by practice.
    open_findings: dict[str, ev.Finding] = field(default_factory=dict)
    #: From an old log. It is history: neither a debt nor a receipt.
    old_fee: Decimal | None = None

    def apply(self, event: ev.Event) -> None:
        match event:
            case ev.Money():
                self.account.apply(event)
            case ev.SuretyRequired():
                self.surety_required = event
            case ev.VillageInspection() | ev.BmpRemoved():
                self.open_findings = findings_after(event, self.open_findings)
            case ev.Imported():
                self.old_fee = event.fee
        self.permit.apply(event)
