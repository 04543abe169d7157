"""The facts and the work on a site during a replay, which the conditions of rules are tested on."""

from collections.abc import Iterable
from datetime import date
from functools import partial

from erosiondesk.law import events as ev
from erosiondesk.law.rules.applicability import determine
from erosiondesk.law.rules.conditions import Situation
from erosiondesk.law.rules.rules import Rules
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
        self._is_amendment_required = False

    def facts_on(self, day: date) -> Site:
        return ev.site_on(self._original, self._changes, day) if self._changes else self._original

    def may_need_permit(self, day: date) -> bool:
        return determine(self._rules, self.facts_on(day), day).answer != "no"

    def situation(self, event: ev.Event) -> Situation:
        return Situation(
            self.facts_on(event.on),
            event,
            self.work,
            self.is_inactive,
            self._is_amendment_required,
            partial(self.may_need_permit, event.on),
        )

    def apply(self, event: ev.Event) -> None:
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
