"""The values of the facts that an office has added to its rules.

Each carries its own label, so a record still reads as it was entered after the fact is renamed.
"""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct

from erosiondesk.fields import FieldSpec, FieldType

#: Starts the id of everything that an office adds, so that it clashes with no name of ours.
OWN = "own_"
FactType = Literal["number", "money", "yes_no", "choice", "date", "text"]
FIELD_TYPES: dict[FactType, FieldType] = {
    "number": FieldType.NUMBER,
    "money": FieldType.MONEY,
    "yes_no": FieldType.CHOICE,
    "choice": FieldType.CHOICE,
    "date": FieldType.DATE,
    "text": FieldType.TEXT,
}
YES, NO = "Yes", "No"


class OwnValue(Struct, frozen=True, forbid_unknown_fields=True):
    """The value of one fact, as text. A number or a date is in its plain ISO form."""

    id: str
    label: str
    type: FactType
    text: str

    @property
    def value(self) -> Any:
        if not self.text:
            return None
        if self.type in ("number", "money"):
            return Decimal(self.text)
        return date.fromisoformat(self.text) if self.type == "date" else self.text

    @property
    def spec(self) -> FieldSpec:
        return FieldSpec(self.label, FIELD_TYPES[self.type], is_open=True)


def find(values: Iterable[OwnValue], name: str) -> OwnValue | None:
    return next((each for each in values if each.id == name), None)


def value_of(values: Iterable[OwnValue], name: str) -> Any:
    return found.value if (found := find(values, name)) else None


def updated(values: Iterable[OwnValue], new: Iterable[OwnValue]) -> tuple[OwnValue, ...]:
    """The values with the new ones in place of their namesakes. A blank one is left out."""
    by_id = {each.id: each for each in (*values, *new)}
    return tuple(each for each in by_id.values() if each.text)


def in_words(values: Iterable[OwnValue]) -> dict[str, str]:
    return {each.label: each.spec.format(each.value) for each in values if each.text}
