"""Replay a timeline, once, from its first event to the last thing that time alone will bring.

The replay never looks ahead and never asks what day it is. Its result therefore holds for every
"as of" date at once, and can be stored without going stale overnight.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from erosiondesk.law import events as ev
from erosiondesk.law import gates
from erosiondesk.law.clocks import Clocks
from erosiondesk.law.deadlines import NEVER, Deadline
from erosiondesk.law.holdings import ZERO, Holdings
from erosiondesk.law.permit import Permit
from erosiondesk.law.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.law.status import Status
from erosiondesk.problems import Problem


@dataclass(frozen=True, slots=True)
class Standing:
    """Where the case stands after an event."""

    status: Status = Status.NONE
    applied: date | None = None
    issued: date | None = None
    expires: date | None = None
    fee: Decimal | None = None
    fee_owed: Decimal = ZERO
    surety_held: Decimal = ZERO


@dataclass(slots=True)
class Step:
    """An event, what the gates made of it, and what came of it."""

    event: ev.Event
    standing: Standing
    refusals: tuple[Problem, ...] = ()  # with any, the event is irregular
    warnings: tuple[Problem, ...] = ()
    no_effect: str | None = None


@dataclass
class Course:
    steps: list[Step] = field(default_factory=list)
    deadlines: list[Deadline] = field(default_factory=list)
    consulted: set[str] = field(default_factory=set)

    def steps_through(self, day: date) -> list[Step]:
        return [step for step in self.steps if step.event.on <= day]

    def standing(self, on: date) -> Standing:
        steps = self.steps_through(on)
        return steps[-1].standing if steps else Standing()

    def step_of(self, order: int) -> Step | None:
        return next((step for step in self.steps if step.event.order == order), None)


def replay(
    site: Site, events: Iterable[ev.Event], rules: Rules, choices: Mapping[str, str]
) -> Course:
    clocks = Clocks(rules, site, choices)
    permit, holdings = Permit(clocks), Holdings()
    course = Course([], clocks.all, clocks.consulted)

    def take(event: ev.Event) -> None:
        found = list(gates.objections(event, permit, holdings))
        no_effect = permit.why_no_effect(event)
        holdings.apply(event)
        if not no_effect:
            permit.apply(event)
            clocks.follow(event, permit.status)
            if isinstance(event, ev.Closed | ev.Withdrawn):
                clocks.stop_all(event)
        refusals = tuple(problem for gate, problem in found if not gate.warn_only)
        warnings = tuple(problem for gate, problem in found if gate.warn_only)
        course.steps.append(Step(event, _standing(permit, holdings), refusals, warnings, no_effect))

    def wait_until(day: date) -> None:
        while (event := permit.next_by_time()) and event.on <= day:
            # A term that was over before it was set expires on the day it is set.
            latest = course.steps[-1].event.on
            take(event if event.on >= latest else type(event)(on=latest, order=event.order))

    for event in sorted(events, key=lambda event: (event.on, event.order)):
        wait_until(event.on)
        take(event)
    wait_until(NEVER)
    return course


def _standing(permit: Permit, money: Holdings) -> Standing:
    dates = permit.applied, permit.issued_if_known, permit.expires
    return Standing(permit.status, *dates, money.fee, money.fee_owed, money.surety_held)
