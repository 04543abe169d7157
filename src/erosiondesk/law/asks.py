"""A field is declared once, as an `Ask` on its annotation.

Forms, checks, the timeline and the audit trail all read that declaration.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from functools import cache, cached_property
from itertools import compress
from operator import is_not
from typing import Any, get_type_hints

from msgspec import NODEFAULT, Struct, field
from msgspec.structs import astuple, fields

from erosiondesk.law import words
from erosiondesk.problems import Problem

EARLIEST, LATEST = date(1900, 1, 1), date(2199, 12, 31)
LONGEST_TEXT = 20_000


class Shape(Enum):
    TEXT = auto()
    LONG_TEXT = auto()
    PARTY = auto()  # the name of a person or firm
    DATE = auto()
    TIME = auto()
    WHOLE = auto()
    NUMBER = auto()
    MONEY = auto()
    AREA = auto()
    FLAG = auto()
    CHOICE = auto()
    LIST = auto()  # of dates, or records that say themselves; it needs a form of its own


def _list_in_words(items: Iterable[object]) -> str:
    return "; ".join(words.short_date(x) if isinstance(x, date) else str(x) for x in items)


_IN_WORDS: dict[Shape, Callable[[Any], str]] = {
    Shape.DATE: words.full_date,
    Shape.TIME: words.clock_time,
    Shape.WHOLE: words.number,
    Shape.NUMBER: words.number,
    Shape.MONEY: words.dollars,
    Shape.AREA: words.area,
    Shape.FLAG: lambda is_so: "Yes" if is_so else "No",
    Shape.LIST: _list_in_words,
}


def _fault_in_date(day: date) -> str | None:
    if EARLIEST <= day <= LATEST:
        return None
    return f"must be between the years {EARLIEST.year} and {LATEST.year}"


def _fault_in_text(text: str) -> str | None:
    return f"is longer than {LONGEST_TEXT:,} characters" if len(text) > LONGEST_TEXT else None


class Ask(Struct, frozen=True, eq=False, dict=True):
    label: str
    shape: Shape = Shape.TEXT
    hint: str = ""
    required: bool = False
    ahead: bool = False  # a date that is usually still to come
    private: bool = False  # kept out of reports, and out of a records request unless chosen
    least: Decimal | int = 0
    most: int = 999_999_999
    choices: Mapping[str, str] = field(default_factory=dict)

    def say(self, value: Any) -> str:
        return "" if value is None else self._say(value)

    def problem(self, name: str, value: Any) -> Problem | None:
        if value is None or (isinstance(value, str) and not value.strip()):
            fault = "is needed" if self.required else None
        else:
            fault = self._check and self._check(value)
        return Problem(f"“{self.label}” {fault}.", name) if fault else None

    @cached_property
    def _say(self) -> Callable[[Any], str]:
        if self.shape is Shape.CHOICE:
            return lambda value: self.choices.get(value, "")
        return _IN_WORDS.get(self.shape, str)

    @cached_property
    def _check(self) -> Callable[[Any], str | None] | None:
        match self.shape:
            case Shape.DATE:
                return _fault_in_date
            case Shape.CHOICE:
                return self._fault_in_choice
            case Shape.TEXT | Shape.LONG_TEXT | Shape.PARTY:
                return _fault_in_text
            case Shape.WHOLE | Shape.NUMBER | Shape.MONEY | Shape.AREA:
                return self._fault_in_number
        return None

    def _fault_in_choice(self, value: str) -> str | None:
        return None if value in self.choices else f"must be {words.listed(self.choices, 'or')}"

    def _fault_in_number(self, value: Decimal | int) -> str | None:
        if not Decimal(value).is_finite():
            return "must be a number"
        if value < self.least:
            return (
                f"must be at least {self.say(self.least)}" if self.least else "cannot be negative"
            )
        if value > self.most:
            return f"cannot be more than {words.number(self.most)}"
        if self.shape is Shape.MONEY and value != round(value, 2):
            return "must be in whole cents"
        return None


@cache
def asks_of(record_type: type) -> dict[str, Ask]:
    """The declared fields of a record, by name, in order."""
    hints = get_type_hints(record_type, include_extras=True)
    return {
        name: mark
        for name, hint in hints.items()
        for mark in getattr(hint, "__metadata__", ())
        if isinstance(mark, Ask)
    }


def faults(record: Struct) -> list[Problem]:
    return [p for name, ask in _to_read(record) if (p := ask.problem(name, getattr(record, name)))]


def describe(record: Struct) -> dict[str, str]:
    """The fields that are filled in or ticked, in words, by label."""
    return {
        ask.label: text
        for name, ask in _to_read(record)
        if (value := getattr(record, name)) is not False and (text := ask.say(value))
    }


def _to_read(record: Struct) -> Iterator[tuple[str, Ask]]:
    """Its asks, less those that were left blank and may be. Most of most records are."""
    record_type: type = type(record)
    asks, blanks = _asks_by_place(record_type)
    return filter(None, compress(asks, map(is_not, astuple(record), blanks)))


@cache
def _asks_by_place(record_type: type[Struct]) -> tuple[list[tuple[str, Ask] | None], list[object]]:
    """For each field, its ask if it has one, and the value that leaves it blank if any does."""
    asks, places, blanks = asks_of(record_type), list[tuple[str, Ask] | None](), list[object]()
    for each in fields(record_type):
        ask, default = asks.get(each.name), each.default
        is_blank = default is None or default is False or default == ""
        places.append((each.name, ask) if ask else None)
        blanks.append(default if is_blank and not (ask and ask.required) else NODEFAULT)
    return places, blanks
