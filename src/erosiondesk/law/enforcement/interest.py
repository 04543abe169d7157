"""Simple interest on one cost of village work."""

from datetime import date
from decimal import Decimal

from dateutil.relativedelta import relativedelta
from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.deadlines.deadlines import NEVER
from erosiondesk.law.events import ZERO


class TimeOnRoll(Struct, frozen=True):
    """The time that a cost spends on the tax roll, in which the village adds no interest."""

    cut_off: date
    #: The day on which its bill was reversed, or NEVER.
    until: date


class Cost(Struct):
    """One cost of village work, with what is unpaid of it and of its interest."""

    work: ev.VillageWork
    unpaid: Decimal
    percent: Decimal | None
    by_month: bool
    times_on_roll: list[TimeOnRoll]
    unpaid_interest: Decimal = ZERO

    @property
    def is_certified(self) -> bool:
        return any(time.until == NEVER for time in self.times_on_roll)

    @property
    def balance(self) -> Decimal:
        return self.unpaid + self.unpaid_interest

    def interest(self, after: date, through: date) -> list[tuple[Decimal, str]]:
        """The exact interest for each stretch of those days, and how it was calculated."""
        stretches = []
        after = max(after, self.work.on)
        for time in self.times_on_roll:
            stretches.append((after, min(through, time.cut_off)))
            after = max(after, time.until)
        stretches.append((after, through))
        amounts = (self._interest(start, end) for start, end in stretches if start < end)
        return [(amount, text) for amount, text in amounts if amount]

    def _interest(self, after: date, through: date) -> tuple[Decimal, str]:
        if not self.percent:
            return ZERO, ""
        each_period = self.unpaid * self.percent / 100
        base = f"{formatting.dollars(self.unpaid)} × {formatting.number(self.percent)}%"
        dates = f"{formatting.short_date(after + DAY, through)} to {formatting.short_date(through)}"
        if not self.by_month:
            days = (through - after).days
            return each_period * days / 365, f"{base} × {days} ÷ 365 days ({dates})"
        months = self._months_begun(through) - self._months_begun(after)
        begun = formatting.counted(months, "month")
        return each_period * months, f"{base} × {begun} begun ({dates})"

    def _months_begun(self, day: date) -> int:
        """The months of interest begun by that day.

        A month ends on the cost's day of the month, or on its own last day if it has no such day.
        """
        start = self.work.on
        whole = (day.year - start.year) * 12 + day.month - start.month
        return whole + (start + relativedelta(months=whole) < day)
