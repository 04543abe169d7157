"""Putting a case's events in the order in which they happened."""

from collections.abc import Iterable, Iterator
from datetime import date, time
from itertools import groupby
from typing import TypeVar

from erosiondesk.law.events.base import Event

E = TypeVar("E", bound=Event)


def in_order(events: Iterable[E]) -> list[E]:
    """The events by date, whatever order they were typed in.

    Within a day they keep their order of entry, with two exceptions. Those that have a time trade
    places to be in time order, and an event never comes before one that it concerns.
    """
    ordered: list[E] = []
    for _, group in groupby(sorted(events, key=chronological), key=lambda event: event.on):
        day = list(group)
        ordered += _after_what_they_concern(_by_time(day)) if len(day) > 1 else day
    return ordered


def chronological(event: Event) -> tuple[date, float]:
    """A sort key: the date, and then the place among that day's entries."""
    return event.on, event.sequence


def _by_time(day: list[E]) -> list[E]:
    timed = iter(sorted([e for e in day if e.at is not None], key=lambda e: e.at or time.min))
    return [event if event.at is None else next(timed) for event in day]


def _after_what_they_concern(day: list[E]) -> list[E]:
    if not any(event.concerns for event in day):
        return day
    waiting = {event.order: event for event in day}
    return [each for event in day for each in _with_its_subjects(event.order, waiting)]


# Not nested: a recursive closure is a reference cycle, and the collector is paused in long jobs.
def _with_its_subjects(order: int, waiting: dict[int, E]) -> Iterator[E]:
    if event := waiting.pop(order, None):
        for subject in event.concerns:
            yield from _with_its_subjects(subject, waiting)
        yield event
