"""The base class of all events."""

from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Struct

from erosiondesk.fields import FieldSpec, FieldType, Reference, specs_of
from erosiondesk.law import own_values
from erosiondesk.law.calendar.counting import moment
from erosiondesk.law.own_values import OWN, OwnValue
from erosiondesk.municipality import Worded

CENT = Decimal("0.01")
ZERO = Decimal("0.00")
Orders = tuple[int, ...]
#: Every kind and family, in the order of their declarations.
DECLARED: list[type["Event"]] = []


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One dated thing that happened on a case. Each kind of event is a subclass."""

    #: Its name in offices, packs and case files, which never changes. A family of kinds has none.
    kind: ClassVar[str]
    topic: ClassVar[str]  # its group in the menu
    label: ClassVar[str]  # on the timeline
    action: ClassVar[str] = ""  # on the button; empty if staff never record this kind
    date_label: ClassVar[str] = "Date"
    timed: ClassVar[bool] = False  # whether the time of day can matter

    on: Annotated[date, FieldSpec("Date", FieldType.DATE, required=True)]
    at: Annotated[time | None, FieldSpec("Time", FieldType.TIME, "If known")] = None
    remarks: Annotated[str, FieldSpec("Staff notes", hint="No letter prints these")] = ""
    message: Annotated[
        str, FieldSpec("Remarks for the recipient", hint="Printed in the letter")
    ] = ""
    #: Its number in the case's order of entry. This identifies it, and a correction keeps it.
    order: int = 0
    #: Set when the clerk moves it among the events of its day. See `sequence`.
    moved_to: float | None = None
    #: The orders of the events that it is about. A kind declares which with `concerning`.
    concerns: tuple[int, ...] = ()
    #: The facts that the office has added to this kind.
    own: tuple[OwnValue, ...] = ()

    def __init_subclass__(cls) -> None:
        if getattr(cls, "kind", "").startswith(OWN):
            return
        DECLARED.append(cls)
        for name in ("topic", "label", "action"):
            if "village" in (text := vars(cls).get(name, "")).lower():
                setattr(cls, name, Worded(text))

    @property
    def when(self) -> date:
        return moment(self.on, self.at)

    @property
    def sequence(self) -> float:
        """What sorts it among the events of its day."""
        return self.order if self.moved_to is None else self.moved_to

    @property
    def tags(self) -> tuple[str, ...]:
        """The facts that tell it from another event of the same kind and date."""
        return (self.remarks[:40],)

    @property
    def counts_as_of(self) -> date:
        """The date or time that decides whether it met a deadline on time."""
        return self.when

    def value_of(self, field_name: str) -> Any:
        """The value of a field that a pack or a letter names, or None if this kind lacks it.

        Code that knows which field it wants uses `isinstance` instead, which mypy can check.
        """
        if field_name.startswith(OWN):
            return own_values.value_of(self.own, field_name)
        return getattr(self, field_name) if field_name in self.__struct_fields__ else None


def concerning(
    label: str,
    *kinds: str,
    default: Literal["all", "oldest", "latest", "none"] = "all",
    replaces: str = "",
    none: str = "",
) -> FieldSpec:
    """The declaration of an event's `concerns` field. See `Reference` for the arguments.

    If the event can concern none of its candidates, `none` is the label of that choice.
    """
    return FieldSpec(label, FieldType.EVENTS, none, reference=Reference(kinds, default, replaces))


@cache
def own_specs(kind: type[Event]) -> Mapping[str, FieldSpec]:
    """The fields that this kind adds to those of every event."""
    return {name: spec for name, spec in specs_of(kind).items() if name not in specs_of(Event)}
