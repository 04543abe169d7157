"""The values that conditions are tested on: a site's, an event's and the case's own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law.own_values import OWN
from erosiondesk.law.rules.conditions import ALWAYS, NOT_HERE
from erosiondesk.law.rules.pack import R
from erosiondesk.law.site import Site

#: As in `approved.recorded`: whether the case has an event of that kind.
RECORDED = "recorded"
_SITE_FIELDS = frozenset(Site.__struct_fields__)


class Situation(Struct, frozen=True):
    """A site and, for a clock or a gate, the event in question and the case so far."""

    site: Site
    event: ev.Event | None = None
    concerned: Sequence[ev.Event] = ()
    #: The latest event of each kind.
    latest: Mapping[str, ev.Event] = {}
    #: Gives each of `facts.OF_THE_CASE`.
    of_the_case: Callable[[str], Any] = lambda name: False

    def __call__(self, name: str) -> Any:
        site = self.site
        if name == "common_plan_sq_ft":  # Blank means that it is not part of one.
            return site.common_plan_sq_ft or 0
        if name == "largest_known_sq_ft":
            return max(site.common_plan_sq_ft or 0, site.disturbed_sq_ft or 0)
        if name in _SITE_FIELDS:
            return None if (value := getattr(site, name)) == "" else value
        kind, _, field = name.partition(".")
        if field == RECORDED:
            return kind in self.latest
        if field:
            events = [e for e in (self.event, *self.concerned) if e and e.kind == kind]
            return _agreed(e.value_of(field) for e in events) if events else NOT_HERE
        return self._own(name) if name.startswith(OWN) else self.of_the_case(name)

    def _own(self, name: str) -> Any:
        """From the site or the event, or else what it concerns, or else the latest that has it."""
        for records in ([self.site], [self.event], self.concerned, self.latest.values()):
            if values := [v for each in records if each and (v := each.value_of(name)) is not None]:
                return _agreed(values)
        return None


def _agreed(values: Iterable[Any]) -> Any:
    """The one value that they all have. If they differ, it is not known."""
    first, *others = set(values)
    return None if others or first == "" else first


def possible(variants: Iterable[R], at: Situation) -> tuple[list[R], list[str]]:
    """The variants that may apply, through the first that does, and the facts that would tell."""
    found: list[R] = []
    missing: list[str] = []
    for rule in variants:
        condition = rule.condition
        holds = condition is ALWAYS or condition.holds(at)
        if holds is not False:
            found.append(rule)
        if holds:
            break
        missing += condition.missing(at) if holds is None else ()
    return found, list(dict.fromkeys(missing))
