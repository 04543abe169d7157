"""How an event names the events that it concerns, and how those links read."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import TypeVar

from erosiondesk import formatting
from erosiondesk.fields import Reference, describe, specs_of
from erosiondesk.law import own_values
from erosiondesk.law.events.base import Event
from erosiondesk.problems import Problem

E = TypeVar("E", bound=Event)
MISSING = "An entry that was voided"
PLACE = "Place in its day"


@cache
def reference_of(kind: type[Event]) -> Reference | None:
    """What that kind of event can concern, if its form asks."""
    spec = specs_of(kind).get("concerns")
    return spec.reference if spec else None


def chosen(event: Event, candidates: Sequence[E]) -> list[E]:
    """The candidates that the event names or, if it names none, those that its kind defaults to."""
    if event.concerns:
        return [each for each in candidates if each.order in event.concerns]
    reference = reference_of(type(event))
    match reference.default if reference else "none":
        case "all":
            return list(candidates)
        case "oldest":
            return list(candidates[:1])
        case "latest":
            return list(candidates[-1:])
    return []


def name_of(event: Event) -> str:
    """A line that tells this event from others of its kind, for a list or a form."""
    return formatting.dotted(f"{event.label} ({formatting.short_date(event.on)})", *event.tags)


def names_of(orders: Collection[int], events: Mapping[int, Event]) -> str:
    """The names of the events with those orders. `events` has the case's events by order."""
    return "; ".join(name_of(events[order]) if order in events else MISSING for order in orders)


def describe_event(event: Event, events: Mapping[int, Event]) -> dict[str, str]:
    """The text of each of the event's fields by label, with the names of what it concerns."""
    texts = describe(event) | own_values.in_words(event.own)
    if event.concerns:
        spec = specs_of(type(event)).get("concerns")
        texts[spec.label if spec else "Concerns"] = names_of(event.concerns, events)
    if event.moved_to is not None:
        texts[PLACE] = _place_of(event, events.values())
    return texts


def _place_of(event: Event, events: Iterable[Event]) -> str:
    same_day = (e for e in events if e.on == event.on and e.order != event.order and e.action)
    earlier = [each for each in same_day if each.sequence < event.sequence]
    return f"After “{max(earlier, key=lambda each: each.sequence).label}”" if earlier else "First"


def reference_problems(event: Event, events: Mapping[int, Event]) -> Iterator[Problem]:
    """Why the event cannot concern what it names. One that names a voided event has no problem."""
    reference = reference_of(type(event))
    if reference and reference.is_single and len(event.concerns) > 1:
        yield Problem(f"“{event.label}” can concern only one entry.", "concerns")
    for subject in (events[order] for order in event.concerns if order in events):
        if subject.order == event.order or (reference and subject.kind not in reference.kinds):
            yield Problem(f"“{event.label}” cannot concern “{subject.label}”.", "concerns")
        elif subject.on > event.on:
            message = f"“{event.label}” cannot concern something later: {name_of(subject)}."
            yield Problem(message, "concerns")


def is_dangling(event: Event, events: Mapping[int, Event]) -> bool:
    """Whether the event names something that is voided, or that is now dated after it."""
    return any(order not in events or events[order].on > event.on for order in event.concerns)
