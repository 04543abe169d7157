"""A field is declared once, as an `Ask` on its annotation.

Forms, checks, the timeline and the audit trail all read that declaration.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from functools import cache
from typing import Any, get_type_hints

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


@dataclass(frozen=True, eq=False)
class Ask:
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
        match self.shape:
            case Shape.DATE:
                return words.full_date(value)
            case Shape.TIME:
                return words.clock_time(value)
            case Shape.WHOLE | Shape.NUMBER:
                return words.number(value)
            case Shape.MONEY:
                return words.dollars(value)
            case Shape.AREA:
                return words.area(value)
            case Shape.FLAG:
                return "Yes" if value else "No"
            case Shape.CHOICE:
                return self.choices.get(value, "")
            case Shape.LIST:
                return "; ".join(
                    words.short_date(x) if isinstance(x, date) else str(x) for x in value
                )
        return str(value)

    def problem(self, name: str, value: Any) -> Problem | None:
        fault = self._fault(value)
        return Problem(f"“{self.label}” {fault}.", name) if fault else None

    def _fault(self, value: Any) -> str | None:
        if value is None or (isinstance(value, str) and not value.strip()):
            return "is needed" if self.required else None
        match self.shape:
            case Shape.DATE if not EARLIEST <= value <= LATEST:
                return f"must be between the years {EARLIEST.year} and {LATEST.year}"
            case Shape.CHOICE if value not in self.choices:
                return f"must be {words.listed(self.choices, 'or')}"
            case Shape.TEXT | Shape.LONG_TEXT | Shape.PARTY if len(value) > LONGEST_TEXT:
                return f"is longer than {LONGEST_TEXT:,} characters"
            case Shape.WHOLE | Shape.NUMBER | Shape.MONEY | Shape.AREA:
                return self._fault_in_number(Decimal(value))
        return None

    def _fault_in_number(self, value: Decimal) -> str | None:
        if not value.is_finite():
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


def _fields(record: object) -> list[tuple[str, Ask, Any]]:
    """Less those that are unset and may be."""
    record_type: type = type(record)
    return [
        (name, ask, value)
        for name, ask in asks_of(record_type).items()
        if ((value := getattr(record, name)) is not None and value is not False) or ask.required
    ]


def faults(record: object) -> Iterator[Problem]:
    for name, ask, value in _fields(record):
        if problem := ask.problem(name, value):
            yield problem


def describe(record: object) -> dict[str, str]:
    """The fields that are filled in or ticked, in words, by label."""
    return {ask.label: text for _, ask, value in _fields(record) if (text := ask.say(value))}
