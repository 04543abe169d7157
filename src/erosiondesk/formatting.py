"""Formatting dates, amounts and lists for display, the same on every platform and locale."""

import re
from calendar import monthrange
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal

SQ_FT_PER_ACRE = 43_560

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)

_CONTROLS = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)


def month_day(day: date) -> str:
    return f"{MONTHS[day.month - 1][:3]} {day.day}"


def short_date(day: date, today: date | None = None) -> str:
    """'Jun 15, 2027'. Given `today`, omit the year if it is this year or under 100 days away."""
    if today and (today.year == day.year or abs(day.toordinal() - today.toordinal()) < 100):
        return month_day(day)
    return f"{month_day(day)}, {day.year}"


def full_date(when: date) -> str:
    """'Tue, Jun 15, 2027', with the time of day if `when` has one."""
    text = f"{WEEKDAYS[when.weekday()][:3]}, {short_date(when)}"
    return f"{text} at {clock_time(when.time())}" if isinstance(when, datetime) else text


def long_date(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]}, {MONTHS[day.month - 1]} {day.day}, {day.year}"


def period(first: date, last: date) -> str:
    """'May 2027' or '2027' for exactly one month or year; otherwise the first and last dates."""
    if (
        first.day == 1
        and first.year == last.year
        and last.day == monthrange(last.year, last.month)[1]
    ):
        if first.month == last.month:
            return f"{MONTHS[first.month - 1]} {first.year}"
        if (first.month, last.month) == (1, 12):
            return str(first.year)
    start = month_day(first) if first.year == last.year else short_date(first)
    return f"{start} to {short_date(last)}"


def clock_time(at: time) -> str:
    return f"{(at.hour - 1) % 12 + 1}:{at.minute:02} {'AM' if at.hour < 12 else 'PM'}"


def iso(when: date) -> str:
    return when.isoformat(timespec="minutes") if isinstance(when, datetime) else when.isoformat()


def dollars(amount: Decimal) -> str:
    return f"{'-' if amount < 0 else ''}${abs(amount):,.2f}"


def price(amount: Decimal) -> str:
    """Format as dollars, keeping any fraction of a cent."""
    return dollars(amount) if amount == round(amount, 2) else f"${number(round(amount, 6))}"


def number(value: Decimal | int) -> str:
    return f"{Decimal(value).normalize():,f}"


def percent(fraction: Decimal) -> str:
    return f"{number(fraction * 100)}%"


def scale(feet_per_inch: Decimal) -> str:
    return f"1\" = {number(feet_per_inch)}'"


def area(sq_ft: Decimal) -> str:
    """Format as acres if that is at least one and exact to the hundredth, else as square feet.

    A rounded figure could hide which side of a threshold the area is on.
    """
    acres = sq_ft / SQ_FT_PER_ACRE
    if acres >= 1 and acres == round(acres, 2):
        return counted(acres, "acre")
    return f"{number(sq_ft)} sq ft"


def counted(count: Decimal | int, noun: str) -> str:
    """The count with its noun: '1 day' or '3 days'."""
    return f"{number(count)} {noun if count == 1 else _plural(noun)}"


def _plural(noun: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def listed(items: Iterable[str], last: str = "and") -> str:
    """The items as a list in a sentence: "a, b and c". No items give an empty string."""
    *rest, final = list(items) or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def dotted(*parts: str | None) -> str:
    """Join the nonempty parts on one line, separated by middle dots."""
    return " · ".join(part for part in parts if part)


def sentence(text: str) -> str:
    """The text with a period at its end, unless it is blank or has one, as "Acme Inc." does."""
    text = text.strip()
    return text if not text or text.endswith((".", "!", "?", "…")) else f"{text}."


def lower_first(text: str) -> str:
    """An abbreviation such as BMP keeps its capitals."""
    return text if text[:2].isupper() and text[:2].isalpha() else text[:1].lower() + text[1:]


def folded(name: str) -> str:
    """A name as it is compared, without regard to case or spacing."""
    return " ".join(name.casefold().split())


def dated(days: Mapping[str, date | None]) -> str:
    """Join the known dates on one line, each after its label."""
    return dotted(*(f"{name} {short_date(day)}" for name, day in days.items() if day))


def without_controls(text: str) -> str:
    """The text without the invisible characters that break files or reverse a line's direction.

    Tabs and line breaks stay.
    """
    return text if text.isprintable() else _CONTROLS.sub("", text)


def cited(text: str, cite: str) -> str:
    """The text with its citation in parentheses, if it has one."""
    return f"{text} ({cite})" if cite else text


def first_few(items: Sequence[str], most: int = 3) -> str:
    """The first items as a list in a sentence, and how many more there are."""
    return listed([*items[:most], *[f"{len(items) - most:,} more"] * (len(items) > most)])
