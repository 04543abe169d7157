"""The base class of all events."""

from datetime import date, time
from decimal import Decimal
from operator import attrgetter
from typing import Annotated, Any, ClassVar

from msgspec import Struct

from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.law.calendar.counting import moment

CENT, ZERO = Decimal("0.01"), Decimal("0.00")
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
    remarks: Annotated[str, FieldSpec("Remarks")] = ""
    #: Its place in the order of entry, which a correction keeps.
    order: int = 0

    def __init_subclass__(cls) -> None:
        DECLARED.append(cls)

    @property
    def when(self) -> date:
        return moment(self.on, self.at)

    @property
    def counts_as_of(self) -> date:
        """The date or time that decides whether it met a deadline on time."""
        return self.when

    def value_of(self, field_name: str) -> Any:
        """The value of a field that a pack or a letter names, or None if this kind lacks it.

        Code that knows which field it wants uses `isinstance` instead, which mypy can check.
        """
        return getattr(self, field_name) if field_name in self.__struct_fields__ else None


def own_specs(kind: type[Event]) -> dict[str, FieldSpec]:
    """The fields that this kind adds to those of every event."""
    return {name: spec for name, spec in specs_of(kind).items() if name not in specs_of(Event)}


#: Sorts events by date, and within a day in the order of entry.
chronological = attrgetter("on", "order")
