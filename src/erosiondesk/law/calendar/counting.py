"""Counting a period from an event. Every count remembers the days it passed over, and why."""

from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta
from msgspec import Meta, Struct

from erosiondesk import formatting
from erosiondesk.law.calendar.calendar import Calendar
from erosiondesk.law.calendar.holidays import SAT, SUN, state_holidays

DAY = timedelta(1)
#: When a period in hours starts, if its event has a date and no time.
END_OF_DAY = time(23, 59)
#: The largest count of any period, and its greatest length in days, which is 50 years.
MOST_COUNTED = 3650
MOST_DAYS = 50 * 365

Unit = Literal["hours", "days", "business_days", "working_days", "weeks", "months", "years"]
#: What Wis. Stat. § 990.001(4) does to a period, where the office reads it as applying. A period
#: for a court passes over a last weekend or state holiday on any reading.
StateRule = Literal["applies", "notice_to_office", "court", "never"]
WhySkipped = Callable[[date], str | None]
_DAYS_IN = {
    "hours": 1 / 24,
    "days": 1,
    "business_days": 1.4,
    "working_days": 1.4,
    "weeks": 7,
    "months": 30.4,
    "years": 365,
}


class Period(Struct, frozen=True, forbid_unknown_fields=True):
    """A length of time, such as 20 business days."""

    count: Annotated[int, Meta(ge=0, le=MOST_COUNTED)]
    unit: Unit

    def __str__(self) -> str:
        return formatting.counted(self.count, self.unit.removesuffix("s").replace("_", " "))

    @property
    def about_days(self) -> float:
        """Its rough length, to compare it with a period in another unit."""
        return self.count * _DAYS_IN[self.unit]


class CountedPeriod(Struct, frozen=True):
    """A period counted from a start. For hours, `start` and `due` are local datetimes."""

    start: date
    period: Period
    due: date
    skipped: dict[date, str]

    def numbered_days(self) -> Iterator[tuple[date, int]]:
        """Each day that counted, with its number."""
        days = days_between(day_of(self.start) + DAY, day_of(self.due))
        counted = (day for day in days if day not in self.skipped)
        return ((day, number) for number, day in enumerate(counted, 1))


def day_of(when: date) -> date:
    return when.date() if isinstance(when, datetime) else when


def time_of(when: date) -> time | None:
    return when.time() if isinstance(when, datetime) else None


def moment(day: date, at: time | None) -> date:
    return day if at is None else datetime.combine(day, at)


def days_between(first: date, last: date) -> Iterator[date]:
    """Each day from `first` through `last`."""
    return (first + timedelta(n) for n in range((last - first).days + 1))


def is_past(due: date, when: date) -> bool:
    """Whether `when` is too late. A deadline with no time is met all through its last day."""
    if isinstance(due, datetime) and isinstance(when, datetime):
        return when > due
    return day_of(when) > day_of(due)


def is_before(when: date, allowed_from: date) -> bool:
    """Whether `when` is too soon. With no time of its own, only an earlier day is."""
    return is_past(when, allowed_from)


def end_of_day(day: date) -> datetime:
    """The last moment of a day. A deadline dated that day is not yet past, but a timed one is."""
    return datetime.combine(day, time.max)


def count(
    start: date, period: Period, calendar: Calendar, zone: ZoneInfo, state_rule: StateRule = "never"
) -> CountedPeriod:
    """When `period` ends. The day of the event itself is never counted."""
    day = day_of(start)
    match period.unit:
        case "business_days" | "working_days":
            return _open_days(day, period, _why_not(period.unit, calendar))
        case "years":
            return CountedPeriod(day, period, day + _length_of(period), {})
        case "days" | "weeks" | "months":
            return _calendar_days(day, period, _state_skips(state_rule, calendar))
        case "hours":
            begins = start if isinstance(start, datetime) else datetime.combine(day, END_OF_DAY)
            whole_days: StateRule = "never" if state_rule == "never" else "applies"
            return _hours(begins, period, zone, _state_skips(whole_days, calendar))


def count_back(end: date, period: Period, calendar: Calendar) -> date:
    """The day that comes `period` before `end`. It is not for a period in hours."""
    if not period.unit.endswith("_days"):
        return end - _length_of(period)
    return _open_days(end, period, _why_not(period.unit, calendar), -DAY).due


def elapsed(start: date, end: date, unit: Unit, calendar: Calendar) -> int:
    """How many days of that kind came after `start`, through `end`."""
    why_not = _why_not(unit, calendar)
    return sum(not why_not(day) for day in days_between(start + DAY, end))


def _why_not(unit: Unit, calendar: Calendar) -> WhySkipped:
    return {
        "business_days": calendar.why_not_business_day,
        "working_days": calendar.why_not_working_day,
    }.get(unit, lambda day: None)


def _length_of(period: Period) -> timedelta | relativedelta:
    """A month ends on the same day of the next, or on its last day if it has no such day."""
    if period.unit in ("months", "years"):
        return relativedelta(months=period.count * (12 if period.unit == "years" else 1))
    return timedelta(period.about_days)


def _state_skips(state_rule: StateRule, calendar: Calendar) -> WhySkipped:
    def why(day: date) -> str | None:
        if state_rule == "never":
            return None
        if day.weekday() == SUN:
            return "Sunday"
        if holiday := state_holidays(day.year).get(day):
            return holiday
        if state_rule == "court" and day.weekday() == SAT:
            return "Saturday"
        if state_rule == "notice_to_office" and day.weekday() == SAT:
            return calendar.why_not_business_day(day)
        return None

    return why


def _open_days(
    start: date, period: Period, why_skipped: WhySkipped, step: timedelta = DAY
) -> CountedPeriod:
    skipped: dict[date, str] = {}
    day = start
    left = period.count
    while left:
        day += step
        if why := why_skipped(day):
            skipped[day] = why
        else:
            left -= 1
    return CountedPeriod(start, period, day, skipped)


def _calendar_days(start: date, period: Period, why_skipped: WhySkipped) -> CountedPeriod:
    skipped: dict[date, str] = {}
    day = start + _length_of(period)
    while period.count and (why := why_skipped(day)):
        skipped[day] = why
        day += DAY
    return CountedPeriod(start, period, day, skipped)


def _hours(
    start: datetime, period: Period, zone: ZoneInfo, why_skipped: WhySkipped
) -> CountedPeriod:
    # Elapsed time is added in UTC, so that a clock change moves the wall time.
    def utc(local: datetime) -> datetime:
        return local.replace(tzinfo=zone).astimezone(UTC)

    skipped: dict[date, str] = {}
    day = start.date()
    at = utc(start)
    left = timedelta(hours=period.count)
    while left:
        midnight = utc(datetime.combine(day + DAY, time.min))
        if why := why_skipped(day):
            skipped[day] = why
            at = midnight
        else:
            spent = min(left, midnight - at)
            at += spent
            left -= spent
        day += DAY
    return CountedPeriod(start, period, at.astimezone(zone).replace(tzinfo=None, fold=0), skipped)
