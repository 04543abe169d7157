"""Days of the year, and the seasons between them."""

import re
from calendar import monthrange
from datetime import date
from typing import Annotated

from msgspec import Meta, Struct

from erosiondesk import formatting

_LEAP_YEAR = 2000


class DayOfYear(Struct, frozen=True, order=True, forbid_unknown_fields=True):
    """A month and a day. February 29 is the last day of February in any year."""

    month: Annotated[int, Meta(ge=1, le=12)]
    day: Annotated[int, Meta(ge=1, le=31)]

    def __post_init__(self) -> None:
        if not 1 <= self.day <= monthrange(_LEAP_YEAR, self.month)[1]:
            raise ValueError(f"There is no {self}")

    @classmethod
    def parse(cls, text: str) -> "DayOfYear":
        """Read "October 15", "Oct. 15th" or "10/15". Raises `ValueError` for anything else."""
        found = re.fullmatch(r"([a-z]{3,}|\d\d?)[./ -]+(\d\d?)(st|nd|rd|th)?", text.strip().lower())
        for number, name in enumerate(formatting.MONTHS, 1):
            if found and (name.lower().startswith(found[1]) or found[1].lstrip("0") == str(number)):
                return cls(number, int(found[2]))
        raise ValueError(f"“{text}” is not a month and a day, like October 15")

    def __str__(self) -> str:
        return f"{formatting.MONTHS[self.month - 1]} {self.day}"

    def in_year(self, year: int) -> date:
        return date(year, self.month, min(self.day, monthrange(year, self.month)[1]))

    def on_or_after(self, day: date) -> date:
        this_year = self.in_year(day.year)
        return this_year if this_year >= day else self.in_year(day.year + 1)


class Season(Struct, frozen=True, forbid_unknown_fields=True):
    """The days from `first` through `last` of every year. It may run over New Year's Day."""

    first: DayOfYear
    last: DayOfYear

    def __str__(self) -> str:
        return f"{self.first} through {self.last}"

    def at_or_after(self, day: date) -> tuple[date, date]:
        """The first and last days of the season that has that day, or else of the next one."""
        last = self.last.on_or_after(day)
        return self.first.in_year(last.year - (self.first > self.last)), last
