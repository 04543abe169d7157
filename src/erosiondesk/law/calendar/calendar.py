"""The village's own calendar: when the hall is open."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk.formatting import WEEKDAYS
from erosiondesk.law.calendar.holidays import FRI, MON, THU, TUE, WED, Holiday, holidays_of

MONDAY_TO_FRIDAY = (MON, TUE, WED, THU, FRI)


class OfficeHours(Struct, frozen=True):
    """The customary week and yearly holidays, from a date on."""

    open_days: tuple[int, ...] = MONDAY_TO_FRIDAY
    holidays: tuple[Holiday, ...] = ()
    since: date = date.min


class Closure(Struct, frozen=True):
    """One day on which the hall is closed. An unplanned one, like a snow day, moves no deadline."""

    on: date
    name: str
    planned: bool = True
    #: For a holiday entered after its date: the cases with no open deadline, which ignore it.
    spares: frozenset[int] = frozenset()


class Calendar(Struct, frozen=True, dict=True):
    """The village hall's open days, holidays and closures."""

    #: Oldest first. The first one also applies to every earlier day.
    schedules: tuple[OfficeHours, ...] = (OfficeHours(),)
    closures: tuple[Closure, ...] = ()

    def schedule_on(self, day: date) -> OfficeHours:
        for schedule in reversed(self.schedules):
            if schedule.since <= day:
                break
        return schedule

    def with_schedule(self, schedule: OfficeHours) -> "Calendar":
        """This calendar with new office hours. Days before `schedule.since` keep the old hours."""
        earlier = tuple(s for s in self.schedules if s.since < schedule.since)
        return replace(self, schedules=(*earlier, schedule))

    def with_closures(self, closures: Iterable[Closure]) -> "Calendar":
        return replace(self, closures=tuple(sorted(closures, key=lambda closure: closure.on)))

    def holiday(self, day: date) -> str | None:
        if day.year not in self._holidays_by_year:
            self._holidays_by_year[day.year] = self._holidays_in(day.year)
        return self._holidays_by_year[day.year].get(day)

    def why_not_business_day(self, day: date) -> str | None:
        """Why the hall is not customarily open that day, or None if it is."""
        if day.weekday() not in self.schedule_on(day).open_days:
            return WEEKDAYS[day.weekday()]
        return self.holiday(day)

    def why_not_working_day(self, day: date) -> str | None:
        """Working days are Monday to Friday less village holidays, whatever the hall's hours."""
        if day.weekday() not in MONDAY_TO_FRIDAY:
            return WEEKDAYS[day.weekday()]
        return self.holiday(day)

    def unplanned_closure(self, day: date) -> str | None:
        return next((c.name for c in self.closures if c.on == day and not c.planned), None)

    @cached_property
    def _holidays_by_year(self) -> dict[int, dict[date, str]]:
        return {}

    def _holidays_in(self, year: int) -> dict[date, str]:
        yearly = {
            day: name
            for schedule in self.schedules
            for day, name in holidays_of(year, schedule.holidays).items()
            if self.schedule_on(day) is schedule
        }
        return yearly | {c.on: c.name for c in self.closures if c.planned and c.on.year == year}
