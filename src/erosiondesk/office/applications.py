"""What came over the counter, and the first events that it makes."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.asks import Ask, Shape

FEE_STATES = {"unpaid": "Not paid yet", "paid": "Paid", "waived": "Waived"}


class Application(Struct, frozen=True):
    on: Annotated[date, Ask("Received on", Shape.DATE, required=True)]
    amount: Annotated[Decimal | None, Ask("Fee", Shape.MONEY, "If known")] = None
    fee: Annotated[str, Ask("The fee is", Shape.CHOICE, required=True, choices=FEE_STATES)] = (
        "unpaid"
    )
    has_form: Annotated[bool, Ask("The application form is in", Shape.FLAG)] = True
    has_plan: Annotated[bool, Ask("The erosion control plan is in", Shape.FLAG)] = False

    @property
    def missing(self) -> list[str]:
        """It is complete when the form, the plan and the fee (or its waiver) are all in."""
        parts = {
            "the form": self.has_form,
            "the plan": self.has_plan,
            "the fee": self.fee != "unpaid",
        }
        return [part for part, is_in in parts.items() if not is_in]

    def events(self) -> list[ev.Event]:
        money: list[ev.Event] = (
            [ev.FeeCharged(on=self.on, amount=self.amount)] if self.amount else []
        )
        if self.fee != "unpaid":
            kind = ev.FeePaid if self.fee == "paid" else ev.FeeWaived
            money.append(kind(on=self.on, amount=self.amount or None))
        if self.missing:
            return [*money, ev.ApplicationReceived(on=self.on, missing=words.listed(self.missing))]
        return [*money, ev.ApplicationComplete(on=self.on)]
