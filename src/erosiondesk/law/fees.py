"""Fee schedules: `base + rate × units`, held between a minimum and a maximum."""

from collections.abc import Iterable
from datetime import date
from decimal import ROUND_CEILING, ROUND_HALF_UP, Decimal

from msgspec import Struct, field

from erosiondesk.law.events import CENT
from erosiondesk.law.site import Site


class FeeLine(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Lines with the same `since` make one schedule."""

    since: date = field(name="from")
    base: Decimal = Decimal(0)
    rate: Decimal = Decimal(0)
    per: Decimal = Decimal(1)
    included: Decimal = Decimal(0)
    or_part: bool = False
    min: Decimal | None = None
    max: Decimal | None = None
    from_sq_ft: Decimal | None = None
    below_sq_ft: Decimal | None = None

    def __post_init__(self) -> None:
        figures = (self.base, self.rate, self.per, self.included, self.min, self.max)
        bounds = (self.from_sq_ft, self.below_sq_ft)
        if any(n is not None and not (n.is_finite() and 0 <= n < 10**9) for n in figures + bounds):
            raise ValueError("a fee's figures must be from 0 to 999,999,999")
        if not self.per:
            raise ValueError("`per` must be more than 0")

    @property
    def needs_area(self) -> bool:
        return bool(self.rate or self.from_sq_ft or self.below_sq_ft)

    def covers(self, sq_ft: Decimal) -> bool:
        is_below = self.below_sq_ft is None or sq_ft < self.below_sq_ft
        return is_below and sq_ft >= (self.from_sq_ft or 0)

    def amount(self, sq_ft: Decimal) -> Decimal:
        measure = max(sq_ft - self.included, Decimal(0))
        if self.or_part:
            amount = self.base + self.rate * (measure / self.per).to_integral(ROUND_CEILING)
        else:
            amount = self.base + self.rate * measure / self.per
        amount = max(amount, self.min or Decimal(0))
        return amount if self.max is None else min(amount, self.max)


def application_fee(lines: Iterable[FeeLine], site: Site, on: date) -> Decimal | None:
    """By the schedule in force that day, rounded half up once. None if it cannot be set."""
    begun = [line for line in lines if line.since <= on]
    schedule = [line for line in begun if line.since == max(each.since for each in begun)]
    if site.disturbed_sq_ft is None and any(line.needs_area for line in schedule):
        return None
    sq_ft = site.disturbed_sq_ft or Decimal(0)
    amounts = [line.amount(sq_ft) for line in schedule if line.covers(sq_ft)]
    return sum(amounts, Decimal(0)).quantize(CENT, ROUND_HALF_UP) if amounts else None
