"""Choosing the dates to label on an axis, for the screen, PDFs and workbooks."""

from datetime import date
from typing import Literal

from msgspec import Struct

from erosiondesk import formatting


class Spacing(Struct, frozen=True):
    """The interval between the labels on a date axis."""

    count: int
    unit: Literal["days", "months"]

    def between(self, first: date, last: date) -> list[date]:
        """The dates to label: every `count` days from `first`, or the 1st every `count` months."""
        if self.unit == "days":
            ordinals = range(first.toordinal(), last.toordinal() + 1, self.count)
            return list(map(date.fromordinal, ordinals))
        return [date(n // 12, n % 12 + 1, 1) for n in _months(first, last) if n % self.count == 0]

    def name(self, day: date) -> str:
        if self.unit == "days":
            return formatting.month_day(day)
        return f"{formatting.MONTHS[day.month - 1][:3]} {day.year}"


def spacing(first: date, last: date, max_labels: int, *, by_month: bool = False) -> Spacing:
    """The tightest spacing that needs no more than about `max_labels` labels."""
    for count in () if by_month else (1, 2, 7, 14):
        if (last - first).days / count <= max_labels:
            return Spacing(count, "days")
    fitting = (n for n in (1, 2, 3, 6, 12, 24, 60) if len(_months(first, last)) / n <= max_labels)
    return Spacing(next(fitting, 240), "months")


def _months(first: date, last: date) -> range:
    return range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
