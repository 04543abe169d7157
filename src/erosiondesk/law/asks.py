"""A field is declared once, as an `Ask` on its annotation.

Forms, checks, the timeline and the audit trail all read that declaration.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from functools import cache
from typing import Any, get_type_hints

from msgspec import Struct, field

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


class Ask(Struct, frozen=True, eq=False):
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
        if value is None:
            return ""
        if self.shape is Shape.CHOICE:
            return self.choices.get(value, "")
        return _IN_WORDS.get(self.shape, str)(value)

    def problem(self, name: str, value: Any) -> Problem | None:
        fault = self._fault_in(value)
        return Problem(f"“{self.label}” {fault}.", name) if fault else None

    def _fault_in(self, value: Any) -> str | None:
        if value is None or (isinstance(value, str) and not value.strip()):
            return "is needed" if self.required else None
        match self.shape:
            case Shape.DATE:
                return _fault_in_date(value)
            case Shape.CHOICE:
                return self._fault_in_choice(value)
            case Shape.TEXT | Shape.LONG_TEXT | Shape.PARTY:
                return _fault_in_text(value)
            case Shape.WHOLE | Shape.NUMBER | Shape.MONEY | Shape.AREA:
                return self._fault_in_number(value)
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
    """The problem with each of a record's declared fields that is missing or out of bounds."""
    found = (ask.problem(name, value) for name, ask, value in _fields_in_use(record))
    return [problem for problem in found if problem]


def describe(record: Struct) -> dict[str, str]:
    """The text of each field that is filled in or checked, by its label."""
    texts = {ask.label: ask.say(value) for _, ask, value in _fields_in_use(record)}
    return {label: text for label, text in texts.items() if text}


def _fields_in_use(record: Struct) -> Iterator[tuple[str, Ask, Any]]:
    """Each declared field with its value, except the optional ones that are blank or unchecked."""
    record_type: type = type(record)
    for name, ask in asks_of(record_type).items():
        value = getattr(record, name)
        if ask.required or not (value is None or value is False or value == ""):
            yield name, ask, value
