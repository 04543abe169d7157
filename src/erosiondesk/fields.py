"""Field declarations: each field is declared once, as a `FieldSpec` on its annotation.

Forms, validation, the timeline and the audit trail all read that declaration.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from functools import cache
from typing import Any, Literal, get_type_hints

from msgspec import Struct, field

from erosiondesk import formatting
from erosiondesk.problems import Problem

EARLIEST = date(1900, 1, 1)
LATEST = date(2199, 12, 31)
LONGEST_TEXT = 20_000


class FieldType(Enum):
    """The kind of value that a field holds, which decides how it is edited and displayed."""

    TEXT = auto()
    LONG_TEXT = auto()
    PARTY = auto()  # the name of a person or firm
    PARTIES = auto()  # several such names
    EVENTS = auto()  # the orders of other events on the case; see `Reference`
    DATE = auto()
    TIME = auto()
    WHOLE = auto()
    NUMBER = auto()
    FRACTION = auto()  # typed and shown as a percent
    SCALE = auto()  # of a drawing, in feet to the inch
    MONEY = auto()
    AREA = auto()
    FLAG = auto()
    CHOICE = auto()
    LIST = auto()  # of dates, or of records that define __str__; it needs its own form


_NUMBERS = (
    *(FieldType.WHOLE, FieldType.NUMBER, FieldType.FRACTION),
    *(FieldType.SCALE, FieldType.MONEY, FieldType.AREA),
)


def _format_list(items: Iterable[object]) -> str:
    return "; ".join(formatting.short_date(x) if isinstance(x, date) else str(x) for x in items)


_FORMATTERS: dict[FieldType, Callable[[Any], str]] = {
    FieldType.DATE: formatting.full_date,
    FieldType.TIME: formatting.clock_time,
    FieldType.WHOLE: formatting.number,
    FieldType.NUMBER: formatting.number,
    FieldType.FRACTION: formatting.percent,
    FieldType.SCALE: formatting.scale,
    FieldType.MONEY: formatting.dollars,
    FieldType.AREA: formatting.area,
    FieldType.FLAG: lambda is_checked: "Yes" if is_checked else "No",
    FieldType.LIST: _format_list,
    FieldType.PARTIES: _format_list,
    FieldType.EVENTS: lambda orders: "",  # Their names are known only to the case.
}


def _date_error(day: date) -> str | None:
    if EARLIEST <= day <= LATEST:
        return None
    return f"must be between the years {EARLIEST.year} and {LATEST.year}"


def _text_error(text: str) -> str | None:
    return f"is longer than {LONGEST_TEXT:,} characters" if len(text) > LONGEST_TEXT else None


class Reference(Struct, frozen=True):
    """Which other events a field of type `EVENTS` can point to."""

    #: The stored names of their kinds.
    kinds: tuple[str, ...]
    #: Which candidates are meant when the field is blank. With "none", it may be left blank.
    default: Literal["all", "oldest", "latest", "none"] = "all"
    #: A field that narrows the default, which a form shows only when there is nothing to point to.
    replaces: str = ""

    @property
    def is_single(self) -> bool:
        return self.default in ("oldest", "latest")


class FieldSpec(Struct, frozen=True, eq=False):
    """The declaration of one field: its label, type and limits."""

    label: str
    field_type: FieldType = FieldType.TEXT
    hint: str = ""
    required: bool = False
    upcoming: bool = False  # a date that is usually in the future
    private: bool = False  # kept out of reports, and out of a records request unless chosen
    minimum: Decimal | int = 0
    maximum: int = 999_999_999
    choices: Mapping[str, str] = field(default_factory=dict)
    reference: Reference | None = None
    #: Whether an office can add choices. Each of those is stored as its own text.
    is_open: bool = False

    def format(self, value: Any) -> str:
        if value is None:
            return ""
        if self.field_type is FieldType.CHOICE:
            return self.choices.get(value, value if self.is_open else "")
        return _FORMATTERS.get(self.field_type, str)(value)

    def problem(self, name: str, value: Any) -> Problem | None:
        """The validation problem with `value`, if any, attributed to the field `name`."""
        error = self._error(value)
        return Problem(f"“{self.label}” {error}.", name) if error else None

    def _error(self, value: Any) -> str | None:
        if value is None or (isinstance(value, str) and not value.strip()):
            return "is required" if self.required else None
        match self.field_type:
            case FieldType.DATE:
                return _date_error(value)
            case FieldType.CHOICE:
                return _text_error(value) if self.is_open else self._choice_error(value)
            case FieldType.TEXT | FieldType.LONG_TEXT | FieldType.PARTY:
                return _text_error(value)
            case FieldType.PARTIES:
                return _text_error("".join(value))
        return self._number_error(value) if self.field_type in _NUMBERS else None

    def _choice_error(self, value: str) -> str | None:
        return None if value in self.choices else f"must be {formatting.listed(self.choices, 'or')}"

    def _number_error(self, value: Decimal | int) -> str | None:
        if not Decimal(value).is_finite():
            return "must be a number"
        if value < self.minimum:
            if not self.minimum:
                return "cannot be negative"
            return f"must be at least {self.format(self.minimum)}"
        if value > self.maximum:
            is_fraction = self.field_type is FieldType.FRACTION
            most = (self.format if is_fraction else formatting.number)(self.maximum)
            return f"cannot be more than {most}"
        if self.field_type is FieldType.MONEY and value != round(value, 2):
            return "must be in whole cents"
        return None


@cache
def specs_of(record_type: type) -> dict[str, FieldSpec]:
    """The declared fields of a record, by name, in order."""
    hints = get_type_hints(record_type, include_extras=True)
    return {
        name: annotation
        for name, hint in hints.items()
        for annotation in getattr(hint, "__metadata__", ())
        if isinstance(annotation, FieldSpec)
    }


def validate(record: Struct) -> list[Problem]:
    """The problem with each of a record's declared fields that is missing or out of bounds."""
    found = (spec.problem(name, value) for name, spec, value in _fields_in_use(record))
    return [problem for problem in found if problem]


def describe(record: Struct) -> dict[str, str]:
    """The text of each field that is filled in or checked, by its label."""
    texts = {spec.label: spec.format(value) for _, spec, value in _fields_in_use(record)}
    return {label: text for label, text in texts.items() if text}


def _fields_in_use(record: Struct) -> Iterator[tuple[str, FieldSpec, Any]]:
    """Each declared field with its value, except the optional ones that are blank or unchecked."""
    record_type: type = type(record)
    for name, spec in specs_of(record_type).items():
        value = getattr(record, name)
        if spec.required or not (value is None or value is False or value == ""):
            yield name, spec, value
