"""The facts and the work on a site during a replay, which the conditions of rules are tested on."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import partial
from typing import Any

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import is_past
from erosiondesk.law.rules.applicability import determine
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.rules.situation import Situation
from erosiondesk.law.site import Site


class SiteState:
    """A site's facts on each day, and how far its work has come."""

    def __init__(self, rules: Rules, site: Site, events: Iterable[ev.Event]) -> None:
        self._rules = rules
        self._original = site
        self._changes = [event for event in events if isinstance(event, ev.SiteChanged)]
        #: What started the work, until the work is over.
        self.work: ev.Event | None = None
        self.is_inactive = False
        #: The events that each event concerns, by its order.
        self.subjects: dict[int, Sequence[ev.Event]] = {}
        #: Reads each fact of the case that is about its money or its enforcement.
        self.readers: dict[str, Callable[[], Any]] = {}
        self._is_amendment_required = False
        self._latest: dict[str, ev.Event] = {}

    def facts_on(self, day: date) -> Site:
        return ev.site_on(self._original, self._changes, day) if self._changes else self._original

    def may_need_permit(self, day: date) -> bool:
        return determine(self._rules, self.facts_on(day), day).answer != "no"

    def situation(self, event: ev.Event, concerned: Sequence[ev.Event] = ()) -> Situation:
        concerned = concerned or self.subjects.get(event.order, ())
        of_the_case = partial(self._fact, event)
        return Situation(self.facts_on(event.on), event, concerned, self._latest, of_the_case)

    def apply(self, event: ev.Event, concerned: Sequence[ev.Event]) -> None:
        self._latest[event.kind] = event
        if concerned:
            self.subjects[event.order] = concerned
        match event:
            case ev.WorkStarted():
                self.work = self.work or event
                self.is_inactive = False
            case ev.FinalStabilization():
                self.work = None
            case ev.SiteInactive() | ev.WorkResumed():
                self.is_inactive = isinstance(event, ev.SiteInactive)
            case ev.AmendmentRequested() | ev.PlanAmended():
                self._is_amendment_required = isinstance(event, ev.AmendmentRequested)

    def _fact(self, event: ev.Event, name: str) -> Any:
        match name:
            case "at_work":  # A storm is replayed last in its day, though it may have come first.
                is_storm, work = isinstance(event, ev.Rain), self.work
                return work is not None and not (is_storm and is_past(event.when, work.when))
            case "site_inactive":
                return self.is_inactive
            case "amendment_required":
                return self._is_amendment_required
            case "may_need_permit":
                return self.may_need_permit(event.on)
        return self.readers[name]()
