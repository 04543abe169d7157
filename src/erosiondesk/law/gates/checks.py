"""What a check is given, and the register of checks."""

from collections.abc import Callable

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law.pack import Gate
from erosiondesk.law.permit import Permit
from erosiondesk.law.state import State


class Attempt(Struct, frozen=True):
    """An event, the case as it stood just before, and the gate being asked."""

    event: ev.Event
    state: State
    gate: Gate

    @property
    def permit(self) -> Permit:
        return self.state.permit


Check = Callable[[Attempt], str | None]
#: By function name. Saved packs hold these names, so none may change.
CHECKS: dict[str, Check] = {}
#: The field of the form that a check is about, where there is one.
FIELDS: dict[str, str] = {}


def check(field: str = "") -> Callable[[Check], Check]:
    def register(function: Check) -> Check:
        CHECKS[function.__name__], FIELDS[function.__name__] = function, field
        return function

    return register
