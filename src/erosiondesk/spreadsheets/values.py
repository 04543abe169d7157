"""Parsing dates, times, money and areas as people type them. A ValueError says what is wrong."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from erosiondesk import formatting
from erosiondesk.fields import EARLIEST, LATEST, FieldType

_RELATIVE_DAYS = {"today": 0, "t": 0, "yesterday": -1, "tomorrow": 1}
_LEEWAY = timedelta(45)
_TIME_OF_DAY = re.compile(r"(?:,?\s+(?:at\s+)?|(?<=\d)t)\d{1,2}:\d\d.*$")
_YEAR_FIRST = re.compile(r"(\d{4})([-/. ]?)(\d{1,2})\2(\d{1,2})")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/. ](\d{1,2})(?:[-/. ](\d+))?")
_NUMBER = re.compile(r"(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d*)?")
_AREA = re.compile(
    r"(?P<number>[\d.,]+)\s*"
    r"(?:(?P<acres>ac(?:res?)?\.?)|(?P<feet>s\.?f\.?|sq(?:uare)?\.?\s*f(?:ee|oo)?t\.?|ft2|ft²))?"
)
_SCALE = re.compile(
    r"""(?:(?P<inches>[\d.]+)(?:/(?P<parts>\d+))?(?:"|in\.?|inch(?:es)?)?=)?"""
    r"""(?P<feet>[\d.,]+)(?:'(?:-?0")?|ft\.?|feet|foot)?"""
)
_STRAIGHT_QUOTES = str.maketrans("“”″\u2018’\u2032", "\"\"\"'''")
_LARGEST_SHORTHAND_SCALE = 200
#: A bare number below this is not taken as square feet: it may well be acres.
_SMALLEST_BARE_AREA = 100
_MAX_DIGITS = 15
_SEPARATOR = re.compile(r"[,;\n]")


def day_month_parts(text: str) -> tuple[int, int] | None:
    """The first two numbers of a date like 6/15/27, which may be month first or day first."""
    found = _YEAR_LAST.fullmatch(_without_time(text))
    return (int(found[1]), int(found[2])) if found else None


def parse_date(
    text: str,
    today: date,
    *,
    typed: bool = False,
    ahead_of: date | None = None,
    day_first: bool = False,
) -> date:
    """Parse a date. Only a `typed` date may be a word like "today" or leave out its year.

    A date with no year is the nearest such day in the past, or else after `ahead_of`. A day
    up to 45 days in the other direction is also accepted.
    """
    plain = _without_time(text)
    if typed and plain in _RELATIVE_DAYS:
        return today + timedelta(_RELATIVE_DAYS[plain])
    try:
        year, month, day = _parts(plain, day_first)
        # With no year, 1.2 is more likely an amount in the wrong box than January 2.
        if year is None and (not typed or re.fullmatch(r"\d+\.\d+", plain)):
            raise ValueError
        if year is None:
            year = str(_implied_year(month, day, today, ahead_of))
        found = date(_full_year(year, today), month, day)
    except (ValueError, OverflowError):
        example = " Try 6/15, 6/15/27 or today." if typed else ""
        raise ValueError(f"“{text.strip()}” is not a date.{example}") from None
    if not EARLIEST <= found <= LATEST:
        raise ValueError(f"“{text.strip()}” has an impossible year.")
    return found


def _implied_year(month: int, day: int, today: date, ahead_of: date | None) -> int:
    if ahead_of:
        earliest = ahead_of - _LEEWAY
        return earliest.year + 1 if (month, day) < (earliest.month, earliest.day) else earliest.year
    latest = today + _LEEWAY
    return latest.year - 1 if (month, day) > (latest.month, latest.day) else latest.year


def _without_time(text: str) -> str:
    return _TIME_OF_DAY.sub("", " ".join(text.lower().split()))


def _parts(text: str, day_first: bool) -> tuple[str | None, int, int]:
    if (found := _YEAR_FIRST.fullmatch(text)) and (found[2] or len(text) == len("20270615")):
        return found[1], int(found[3]), int(found[4])
    if found := _YEAR_LAST.fullmatch(text):
        first, second = int(found[1]), int(found[2])
        return (found[3], second, first) if day_first else (found[3], first, second)
    return _parts_with_month_name(text)


def _parts_with_month_name(text: str) -> tuple[str | None, int, int]:
    def named(name: str, names: tuple[str, ...]) -> list[int]:
        return [
            n for n, each in enumerate(names, 1) if len(name) > 2 and each.lower().startswith(name)
        ]

    tokens = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    numbers = [token for token in tokens if token.isdigit()]
    [name] = [t for t in tokens if not t.isdigit() and not named(t, formatting.WEEKDAYS)]
    [month] = named(name, formatting.MONTHS)
    if len(numbers) == 1:
        return None, month, int(numbers[0])
    day, year = sorted(numbers, key=lambda number: len(number) > 2)
    return year, month, int(day)


def _full_year(year: str, today: date) -> int:
    """Expand a two-digit year to the latest match that is at most twenty years ahead."""
    if len(year) != 2:
        return int(year)
    ceiling = today.year + 20
    return ceiling - (ceiling - int(year)) % 100


def parse_cell_date(text: str, today: date, *, day_first: bool = False) -> date:
    """Parse a date from a file. It may also be a spreadsheet serial number, from 1954 to 2119."""
    if re.fullmatch(r"[2-7][0-9]{4}(\.[0-9]+)?", text):
        return date(1899, 12, 30) + timedelta(int(float(text)))
    return parse_date(re.sub(r"^([0-9]{8})\.0+$", r"\1", text), today, day_first=day_first)


def parse_time(text: str) -> time:
    plain = text.lower().replace(".", "").replace(" ", "")
    plain = {"noon": "12pm"}.get(plain, plain) + ("m" if plain.endswith(("a", "p")) else "")
    for form in ("%I:%M%p", "%I%p", "%H:%M"):
        try:
            found = datetime.strptime(plain, form).time()
        except ValueError:
            continue
        # "2:30" in a village hall is unlikely to mean 2:30 AM, so ask.
        if form == "%H:%M" and 0 < found.hour < 7 and not plain.startswith("0"):
            raise ValueError(f"Is “{text.strip()}” AM or PM?")
        return found
    raise ValueError(f"“{text.strip()}” is not a time. Try 10:30 am or 14:00.")


def parse_number(text: str) -> Decimal:
    plain = text.strip().removesuffix("%").strip().replace("−", "-")
    digits = plain.removeprefix("-")
    if not (plain.isascii() and _NUMBER.fullmatch(digits) and digits.strip(".")):
        raise ValueError(f"“{text.strip()}” is not a number.")
    if len(digits.partition(".")[0]) > _MAX_DIGITS:
        raise ValueError(f"“{text.strip()[:30]}” is too large.")
    return +Decimal(plain.replace(",", ""))  # The plus rounds away digits past any use.


def parse_fraction(text: str) -> Decimal:
    """Parse a percent. A bare number up to 1 could be a percent or a fraction, so ask."""
    number = parse_number(text)
    if 0 < number <= 1 and "%" not in text:
        either = f"{formatting.number(number)}% or {formatting.percent(number)}"
        raise ValueError(f"Is that {either}? Type it with the % sign.")
    return number / 100


def parse_scale(text: str) -> Decimal:
    """Parse a drawing's scale into feet to the inch: 40, 1"=40', 1/8 in = 1 ft or 1:480."""
    plain = re.sub(r"\s", "", text.lower().translate(_STRAIGHT_QUOTES)).replace("''", '"')
    with suppress(ValueError, ArithmeticError):
        if ratio := re.fullmatch(r"1:([\d.,]+)", plain):
            # Engineers also write 1:40 for 1" = 40', which as a true ratio is 1:480.
            if (number := parse_number(ratio[1])) > _LARGEST_SHORTHAND_SCALE:
                return round(number / 12, 4)
        elif found := _SCALE.fullmatch(plain):
            inches = parse_number(found["inches"] or "1") / int(found["parts"] or 1)
            return round(parse_number(found["feet"]) / inches, 4)
    raise ValueError(f"“{text.strip()}” is not a clear scale. Type it like 1\"=40'.")


def parse_whole(text: str) -> int:
    number = parse_number(text)
    if number != number.to_integral_value():
        raise ValueError(f"“{text.strip()}” is not a whole number.")
    return int(number)


def parse_money(text: str) -> Decimal:
    amount = _parse_amount(text)
    if amount != round(amount, 2):
        raise ValueError(f"“{text.strip()}” has a fraction of a cent.")
    return round(amount, 2)


def parse_cell_money(text: str, *, is_typed: bool) -> Decimal:
    """Parse an amount from a file, with any fraction of a cent.

    With three decimal places, the point may stand for a comma. A workbook's own numbers are safe
    from that, and never end in a zero.
    """
    amount = _parse_amount(text)
    if re.fullmatch(r"\D*[1-9]\d{0,2}\.\d{3}\D*", text) and (is_typed or "0" in text[-1]):
        either = f"{formatting.dollars(round(amount, 2))} or {formatting.dollars(amount * 1000)}"
        raise ValueError(f"“{text.strip()}” is ambiguous: it could be {either}.")
    return amount


def _parse_amount(text: str) -> Decimal:
    plain = re.sub(r"^\$|(?<=^[-−(])\$|\$$", "", re.sub(r"\s|USD", "", text))
    if plain == "-" and "$" in text:  # as Excel's accounting format shows zero
        return Decimal(0)
    if bracketed := re.fullmatch(r"\((.*)\)|(.*)-", plain):
        plain = f"-{bracketed[1] or bracketed[2]}"
    try:
        return parse_number(plain if "%" not in plain else "")
    except ValueError:
        raise ValueError(f"“{text.strip()}” is not an amount of money.") from None


def parse_area(text: str, unit_sq_ft: int | None = None) -> Decimal:
    """Parse an area into square feet. `unit_sq_ft` is the unit of a bare number, if known."""
    found = _AREA.fullmatch(text.strip().lower())
    if not found:
        raise ValueError(f"“{text.strip()}” is not an area. Try 1.5 acres or 8,000 sq ft.")
    number = parse_number(found["number"])
    unit = unit_sq_ft
    if found["acres"]:
        unit = formatting.SQ_FT_PER_ACRE
    elif found["feet"]:
        unit = 1
    if unit is None and 0 < number < _SMALLEST_BARE_AREA:
        raise ValueError(f"Is that {formatting.number(number)} acres or sq ft? Add the unit.")
    return number * (unit or 1)


def split_list(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, _SEPARATOR.split(text))))


#: For each type of field whose text means the same on any day.
PARSERS: dict[FieldType, Callable[[str], object]] = {
    FieldType.TIME: parse_time,
    FieldType.WHOLE: parse_whole,
    FieldType.NUMBER: parse_number,
    FieldType.FRACTION: parse_fraction,
    FieldType.SCALE: parse_scale,
    FieldType.MONEY: parse_money,
    FieldType.AREA: parse_area,
}
