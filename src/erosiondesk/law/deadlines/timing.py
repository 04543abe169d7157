"""The last day of a deadline that is tied to a season or to a day of the year."""

from collections.abc import Callable
from datetime import date

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law.calendar.counting import DAY, CountedPeriod, day_of
from erosiondesk.law.calendar.seasons import Season
from erosiondesk.law.rules.pack import Clock


class Timing(Struct, frozen=True):
    """When a deadline is due, and how that was worked out."""

    due: date
    count: CountedPeriod | None = None
    notes: tuple[str, ...] = ()
    #: The first day of its season, before which it is not open.
    not_before: date = date.min


def timing_of(
    clock: Clock, start: date, count: Callable[[date], CountedPeriod | None]
) -> Timing | None:
    """None if the clock has no period, season or fixed day. `count` counts its period."""
    if clock.season:
        return _in_season(clock.season, start, count)
    if clock.by:
        due = clock.by.on_or_after(day_of(start))
        note = f"The next {clock.by} is {formatting.full_date(due)}."
        return Timing(due, notes=(note,), not_before=day_of(start))
    counted = count(start)
    return Timing(counted.due, counted) if counted else None


def _in_season(
    season: Season, start: date, count: Callable[[date], CountedPeriod | None]
) -> Timing | None:
    """A period that would end after the season is not owed, so the next season's first is."""
    first, last = season.at_or_after(day_of(start))
    for _ in range(2):
        is_ahead = first > day_of(start)
        counted = count(first - DAY if is_ahead else start)
        if counted is None:
            note = f"It is owed from {season}, so by {formatting.full_date(last)}."
            return Timing(last, notes=(note,), not_before=first)
        if day_of(counted.due) <= last:
            note = f"It is owed from {season}, so {formatting.full_date(first)} is the first day."
            return Timing(counted.due, counted, (note,) * is_ahead, first)
        first, last = season.at_or_after(last + DAY)
    return None
