"""Choosing the dates to label on an axis, for the screen, PDFs and workbooks."""

from datetime import date
from typing import Literal

from msgspec import Struct

from erosiondesk import formatting

# The pixels that a month's label needs: "J", "Jan" and "Jan 2027".
_INITIAL_WIDTH, _ABBREVIATION_WIDTH, _FULL_WIDTH = 11, 27, 68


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


def month_labels(first: date, last: date, pixels: float) -> dict[date, str]:
    """A label for each month, by its first day, with the year under the first and each January.

    Where there is less room they are initials, and then only every few months.
    """
    room = pixels / len(_months(first, last))
    if room < _INITIAL_WIDTH:
        interval = spacing(first, last, max(int(pixels // _FULL_WIDTH), 2), by_month=True)
        return {day: interval.name(day) for day in interval.between(first, last)}
    days = Spacing(1, "months").between(first, last)
    letters = 3 if room >= _ABBREVIATION_WIDTH else 1
    is_clear_of_january = (13 - first.month) * room > _FULL_WIDTH / 2
    return {
        day: formatting.MONTHS[day.month - 1][:letters]
        + (f"\n{day.year}" if day.month == 1 or (day == days[0] and is_clear_of_january) else "")
        for day in days
    }


def _months(first: date, last: date) -> range:
    return range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
