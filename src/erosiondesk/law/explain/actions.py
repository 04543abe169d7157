"""Which actions are open on a case at a moment, and what a new entry could concern."""

from datetime import date
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of, time_of
from erosiondesk.law.events.references import reference_of
from erosiondesk.law.replay import gates
from erosiondesk.law.replay.replay import state_before
from erosiondesk.law.replay.result import ReplayResult
from erosiondesk.law.replay.state import ReplayState


class Actions:
    """The case as a new entry would find it. One replay answers for every kind of event."""

    def __init__(self, result: ReplayResult, now: date) -> None:
        self._result = result
        self._now = now
        self._order = max((event.order for event in result.events), default=0) + 1

    def why_not(self, kind: type[ev.Event]) -> str | None:
        """Why this kind of event would be refused now, whatever is typed into its form."""
        if issubclass(kind, ev.LedgerEntry):
            return None
        state = self._state
        probe = blank_event(kind, self._now, self._order)
        if kind in (ev.NoticeServed, ev.CitationDismissed):  # Their forms ask which is meant.
            probe = replace(probe, concerns=tuple(e.order for e in state.candidates_for(probe)))
        concerned = state.concerned_by(probe)
        refusals, _ = gates.objections(probe, concerned, state)
        general = (str(problem) for problem in refusals if not problem.field)
        return next(general, state.why_no_effect(probe, concerned))

    def may_be_new_application(self) -> bool:
        """Whether only the clerk can tell if marking an application complete begins another."""
        as_new, as_same = (
            ev.ApplicationComplete(on=day_of(self._now), is_new=is_new) for is_new in (True, False)
        )
        begins = self._state.permitting.begins_application
        return begins(as_new) and not begins(as_same)

    @cached_property
    def _state(self) -> ReplayState:
        last_entry = ev.Note(on=day_of(self._now), text="", order=self._order)
        return state_before(self._result, last_entry)


def blank_event(
    kind: type[ev.Event], when: date, order: int, moved_to: float | None = None
) -> ev.Event:
    """An event of that kind with nothing filled in but what it cannot do without."""
    day = day_of(when)
    specs = ev.own_specs(kind).items()
    required = {name: _placeholder(spec, day) for name, spec in specs if spec.required}
    return kind(on=day, at=time_of(when), order=order, moved_to=moved_to, **required)


def _placeholder(spec: FieldSpec, day: date) -> Any:
    """A value for a required field of an event on that day."""
    if spec.field_type in (FieldType.WHOLE, FieldType.NUMBER, FieldType.MONEY):
        return spec.minimum
    return day if spec.field_type is FieldType.DATE else next(iter(spec.choices), "")


def candidates_for(result: ReplayResult, event: ev.Event) -> list[ev.Event]:
    """The events that this one could concern, oldest first, whichever it names now."""
    if not reference_of(type(event)):
        return []
    unnamed = replace(event, concerns=())
    return state_before(result, unnamed).candidates_for(unnamed)
