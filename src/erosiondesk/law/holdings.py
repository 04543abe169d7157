"""The money on a case that the gates ask about: the fee owed and the surety held."""

from dataclasses import dataclass
from decimal import Decimal

from erosiondesk.law import events as ev

ZERO = Decimal("0.00")


@dataclass
class Holdings:
    #: None until a fee is charged: a fee that is not set gates nothing.
    fee: Decimal | None = None
    fee_settled: Decimal = ZERO
    surety_required: bool = False
    surety_wanted: Decimal = ZERO
    surety_held: Decimal = ZERO

    @property
    def fee_owed(self) -> Decimal:
        return max((self.fee or ZERO) - self.fee_settled, ZERO)

    def apply(self, event: ev.Event) -> None:
        match event:
            case ev.FeeCharged():
                self.fee = (self.fee or ZERO) + event.amount
            case ev.FeePaid() | ev.FeeWaived():
                self.fee_settled += event.amount or self.fee_owed
            case ev.Imported() if event.fee is not None:
                self.fee = self.fee_settled = event.fee  # history, not a debt
            case ev.SuretyRequired():
                self.surety_required, self.surety_wanted = True, event.amount or ZERO
            case ev.SuretyPosted():
                self.surety_held += event.amount
            case ev.SuretyReleased():
                self.surety_held -= min(event.amount or self.surety_held, self.surety_held)
