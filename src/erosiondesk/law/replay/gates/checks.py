"""The registry of gate checks, and the input that each receives."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law.replay.permit import Permit
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.rules.pack import Gate


class GateInput(Struct, frozen=True):
    """An event and what it concerns, the case as it stood just before, and the gate being asked."""

    event: ev.Event
    concerned: Sequence[ev.Event]
    state: ReplayState
    gate: Gate

    @property
    def permit(self) -> Permit | None:
        return self.state.permitting.permit


Check = Callable[[GateInput], str | None]
#: By gate id. Saved packs hold these ids, so none may change.
CHECKS: dict[str, Check] = {}
#: The field of the form that a check is about, where there is one.
FIELDS: dict[str, str] = {}


def check(gate_id: str, *, field: str = "") -> Callable[[Check], Check]:
    def register(function: Check) -> Check:
        CHECKS[gate_id] = function
        FIELDS[gate_id] = field
        return function

    return register
