"""A case in the middle of a replay: what gates and watches look at."""

from dataclasses import dataclass, field
from decimal import Decimal

from erosiondesk.law import events as ev
from erosiondesk.law.account import Account
from erosiondesk.law.permit import Permit


@dataclass
class State:
    permit: Permit
    account: Account = field(default_factory=Account)
    surety_required: ev.SuretyRequired | None = None
    #: From an old log. It is history: neither a debt nor a receipt.
    old_fee: Decimal | None = None

    def apply(self, event: ev.Event) -> None:
        match event:
            case ev.Money():
                self.account.apply(event)
            case ev.SuretyRequired():
                self.surety_required = event
            case ev.Imported():
                self.old_fee = event.fee
        self.permit.apply(event)
