"""The parties that an event names, in whichever of its fields."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from msgspec.structs import replace

from erosiondesk.fields import FieldType, specs_of
from erosiondesk.law.events.base import Event

E = TypeVar("E", bound=Event)


def names_in(event: Event) -> list[str]:
    if not (fields := party_fields(type(event))):
        return []
    values = (getattr(event, field) for field in fields)
    names = (name for value in values for name in ((value,) if isinstance(value, str) else value))
    return [name for name in dict.fromkeys(names) if name]


def with_names(event: E, new_name: Callable[[str], str]) -> E:
    """The event with `new_name` applied to the name of each party."""
    changes: dict[str, Any] = {}
    for field in party_fields(type(event)):
        if value := getattr(event, field):
            is_one = isinstance(value, str)
            changes[field] = new_name(value) if is_one else tuple(map(new_name, value))
    return replace(event, **changes) if changes else event


@cache
def party_fields(kind: type[Event]) -> list[str]:
    types = (FieldType.PARTY, FieldType.PARTIES)
    return [name for name, spec in specs_of(kind).items() if spec.field_type in types]
