"""The steps that an office adds to its rules. Each is a kind of event like any other."""

from functools import cache

from msgspec import defstruct

from erosiondesk.law.events.base import Event


class OwnStep(Event, frozen=True):
    topic = "Our own steps"
    timed = True


@cache
def own_step(step_id: str, title: str) -> type[Event]:
    """The kind of event for a step. A stored event keeps the title that it was recorded under."""
    names = {"kind": step_id, "label": title, "action": title}
    return defstruct("OwnStep", [], bases=(OwnStep,), namespace=names, frozen=True)  # type: ignore[return-value]
