"""What makes an event impossible on its face, so that no reason can excuse it."""

from collections.abc import Iterator

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.asks import asks_of, faults
from erosiondesk.problems import Problem


def impossibilities(event: ev.Event) -> Iterator[Problem]:
    yield from faults(event)
    for name, ask in asks_of(type(event)).items():
        is_later = ask.ahead or (name == "through" and isinstance(event, ev.Violation))
        if is_later and (day := getattr(event, name)) and day < event.on:
            yield Problem(f"“{ask.label}” cannot be before {words.full_date(event.on)}.", name)
    if isinstance(event, ev.Citation):
        if event.through and event.through > event.on:
            yield Problem("A citation cannot cover a day that is after its own date.", "through")
        if event.first and event.first > (event.through or event.on):
            yield Problem("The first day cited cannot be after the last.", "first")
