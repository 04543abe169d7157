"""Holidays as yearly rules, so that no year is ever without a calendar."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from typing import Literal

from dateutil.easter import easter
from msgspec import Struct

MON, TUE, WED, THU, FRI, SAT, SUN = range(7)
LAST = -1


class Holiday(Struct, frozen=True, omit_defaults=True):
    """A yearly holiday: a fixed date, an nth weekday or (with no month) Easter, plus an offset."""

    name: str
    month: int | None = None
    day: int = 1
    weekday: int | None = None
    nth: int = 1
    offset: int = 0
    observed: Literal["never", "monday", "nearest_weekday"] = "never"

    def date_in(self, year: int) -> date:
        if self.month is None:
            base = easter(year)
        elif self.weekday is None:
            base = date(year, self.month, self.day)
        elif self.nth == LAST:
            end = date(year + self.month // 12, self.month % 12 + 1, 1) - timedelta(1)
            base = end - timedelta((end.weekday() - self.weekday) % 7)
        else:
            first = date(year, self.month, 1)
            base = first + timedelta((self.weekday - first.weekday()) % 7, weeks=self.nth - 1)
        return base + timedelta(self.offset)

    def days_in(self, year: int) -> Iterator[tuple[date, str]]:
        day = self.date_in(year)
        yield day, self.name
        if day.weekday() == SUN and self.observed != "never":
            yield day + timedelta(1), f"{self.name}, observed"
        if day.weekday() == SAT and self.observed == "nearest_weekday":
            yield day - timedelta(1), f"{self.name}, observed"


def holidays_of(year: int, rules: tuple[Holiday, ...]) -> dict[date, str]:
    # A New Year's Day on a Saturday is observed in the year before.
    days = (pair for rule in rules for y in (year, year + 1) for pair in rule.days_in(y))
    return {day: name for day, name in days if day.year == year}


def _fixed(name: str, month: int, day: int) -> Holiday:
    return Holiday(name, month, day, observed="nearest_weekday")


NEW_YEAR = _fixed("New Year's Day", 1, 1)
KING = Holiday("Martin Luther King Jr. Day", 1, weekday=MON, nth=3)
PRESIDENTS = Holiday("Presidents' Day", 2, weekday=MON, nth=3)
MEMORIAL = Holiday("Memorial Day", 5, weekday=MON, nth=LAST)
JUNETEENTH = _fixed("Juneteenth", 6, 19)
INDEPENDENCE = _fixed("Independence Day", 7, 4)
LABOR = Holiday("Labor Day", 9, weekday=MON)
COLUMBUS = Holiday("Columbus Day", 10, weekday=MON, nth=2)
VETERANS = _fixed("Veterans Day", 11, 11)
THANKSGIVING = Holiday("Thanksgiving", 11, weekday=THU, nth=4)
CHRISTMAS = _fixed("Christmas Day", 12, 25)

#: The closures that set-up offers, in the order of the year.
USUAL_CLOSURES = (
    NEW_YEAR,
    KING,
    PRESIDENTS,
    Holiday("Good Friday", offset=-2),
    MEMORIAL,
    JUNETEENTH,
    INDEPENDENCE,
    LABOR,
    COLUMBUS,
    VETERANS,
    THANKSGIVING,
    Holiday("Day after Thanksgiving", 11, weekday=THU, nth=4, offset=1),
    Holiday("Christmas Eve", 12, 24),
    CHRISTMAS,
    Holiday("New Year's Eve", 12, 31),
)
#: What a new office starts with, until it chooses its own.
COMMON_CLOSURES = (NEW_YEAR, MEMORIAL, INDEPENDENCE, LABOR, THANKSGIVING, CHRISTMAS)

# Wis. Stat. § 995.20. A Sunday holiday makes Monday one too; a Saturday one does not move.
_STATE = (
    KING,
    PRESIDENTS,
    MEMORIAL,
    LABOR,
    COLUMBUS,
    THANKSGIVING,
    *(
        Holiday(fixed.name, fixed.month, fixed.day, observed="monday")
        for fixed in (NEW_YEAR, JUNETEENTH, INDEPENDENCE, VETERANS, CHRISTMAS)
    ),
)
_STATE_EVEN_YEARS = (
    Holiday("Partisan primary day", 8, weekday=TUE, nth=2),
    Holiday("General election day", 11, weekday=MON, offset=1),
)


@cache
def state_holidays(year: int) -> dict[date, str]:
    """Wisconsin's legal holidays. They are not the village's closures."""
    return holidays_of(year, _STATE if year % 2 else _STATE + _STATE_EVEN_YEARS)
