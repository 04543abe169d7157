"""The result of a replay, and the case as it stood on any date."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.clocks import RunningClocks
from erosiondesk.law.enforcement.forfeitures import Forfeitures
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.enforcement.village_work import VillageWorkAccount
from erosiondesk.law.events.references import is_dangling
from erosiondesk.law.money.account import Account, account_of
from erosiondesk.law.replay.application import Application
from erosiondesk.law.replay.permit import Permit
from erosiondesk.law.replay.permitting import Permitting
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.law.status import Status
from erosiondesk.problems import Problem


class CaseSummary(Struct, frozen=True):
    """The status and main dates of a case after an event. The dates are the latest of each."""

    status: Status = Status.NONE
    #: How far the latest application has come. `status` hides it while a permit is in force.
    application: Status = Status.NONE
    applied: date | None = None
    issued: date | None = None
    expires: date | None = None
    #: The fees for all of its applications.
    fee: Decimal | None = None
    stop_work: bool = False


class ReplayStep(Struct):
    """One replayed event, with what it concerns, the gates' objections and the summary after it."""

    event: ev.Event
    concerned: Sequence[ev.Event]
    summary: CaseSummary
    refusals: tuple[Problem, ...] = ()  # with any, the event is irregular
    warnings: tuple[Problem, ...] = ()
    no_effect: str | None = None


class ReplayResult:
    """Every step of a case, and every deadline, application and permit that it has ever had."""

    def __init__(
        self,
        rules: Rules,
        site: Site,
        events: Sequence[ev.Event],
        steps: list[ReplayStep],
        clocks: RunningClocks,
        permitting: Permitting,
    ) -> None:
        self.rules = rules
        #: The site's original facts, and the events, as they were given to the replay.
        self.site = site
        self.events = events
        self.steps = steps
        self.deadlines = clocks.all
        self.consulted = clocks.consulted
        self.not_set = clocks.not_set
        self.site_on = clocks.site.facts_on
        self.applications = [each for each in permitting.applications if each.events]
        self.permits = permitting.permits
        self._enforcement: dict[int, EnforcementState] = {}
        self._forfeitures: dict[date, Forfeitures] = {}

    @cached_property
    def by_order(self) -> dict[int, ev.Event]:
        """Each event by its order, including those that follow from the dates."""
        return {order: step.event for order, step in self._steps_by_order.items()}

    def step_of(self, order: int) -> ReplayStep | None:
        return self._steps_by_order.get(order)

    def steps_through(self, day: date) -> list[ReplayStep]:
        return self.steps[: self._count_through(day)]

    def summary_on(self, on: date) -> CaseSummary:
        count = self._count_through(on)
        return self.steps[count - 1].summary if count else CaseSummary()

    def application_on(self, day: date) -> Application | None:
        """The application that the case was on at the end of that day, or else the first one."""
        made = [each for each in self.applications if each.events[0].on <= day < each.set_aside_on]
        return made[-1] if made else next(iter(self.applications), None)

    def doubt_about_costs(self, on: date) -> str:
        """A warning for whoever is about to collect for the village's work, if one is due."""
        state = self.enforcement(on)
        advice = "Ask the attorney whether its cost is owed."
        if work := state.overturned_work():
            day = formatting.short_date(work.on)
            return f"The appeals board has overturned what the work of {day} rested on. {advice}"
        for appeal in (x for x in state.appeals.values() if x.against == ev.BillSent.kind):
            if not appeal.ended:
                day = formatting.short_date(appeal.filed.on)
                return f"The appeal of {day}, against a bill, has not been decided."
            if appeal.is_modified and appeal.to_do:
                changes = formatting.sentence(appeal.conditions) if appeal.conditions else ""
                text = "The appeals board modified a bill, and that is not recorded as carried out."
                return f"{text} {changes}".strip()
        for work in state.costs:
            if (step := self.step_of(work.order)) and step.refusals:
                day = formatting.short_date(work.on)
                return f"The work of {day} is irregular. {step.refusals[0].message} {advice}"
        return ""

    def excess_demand(self, on: date) -> str:
        """A warning, if more is demanded of sureties than is now unpaid for the village's work."""
        demanded = sum((each.left for each in self.account(on).open_demands), ev.ZERO)
        work = self.village_work(on)
        if not work.works or demanded <= work.owed:
            return ""
        asked, unpaid = formatting.dollars(demanded), formatting.dollars(work.owed)
        return f"{asked} is demanded of the surety, but only {unpaid} is unpaid for the work."

    def permit_on(self, day: date) -> Permit | None:
        return next((each for each in reversed(self.permits) if each.began_with.on <= day), None)

    def added_conditions(self, permit: Permit) -> list[ev.PermitGrant | ev.AppealDecided]:
        """The events that put conditions on that permit, beyond the ordinance's own."""
        earlier = self.permits[: self.permits.index(permit)]
        first = (earlier[-1].replaced_on if earlier else None) or date.min
        until = permit.replaced_on or date.max
        appeals = self.enforcement(date.max).appeals
        about_work = ev.NoticeOfIntent.kind, ev.BillSent.kind
        decisions = [
            step.event
            for step in self.steps
            if isinstance(step.event, ev.AppealDecided)
            and first <= step.event.on < until
            and not step.no_effect
            and not any(appeals[each.order].against in about_work for each in step.concerned)
        ]
        own = (each.events for each in self.applications if each.permit is permit)
        approvals = [event for event in next(own, ()) if isinstance(event, ev.Approved)][-1:]
        events: list[ev.PermitGrant | ev.AppealDecided] = [*approvals, *permit.grants, *decisions]
        return [event for event in events if event.conditions]

    def account(self, on: date) -> Account:
        return account_of(self._ledger, on)

    def enforcement(self, on: date) -> EnforcementState:
        count = self._count_through(on)
        if count not in self._enforcement:
            state = self._enforcement[count] = EnforcementState(self.rules)
            for step in self.steps[:count]:
                if not step.no_effect:
                    state.apply(step.event, step.concerned)
        return self._enforcement[count]

    def forfeitures(self, on: date) -> Forfeitures:
        if on not in self._forfeitures:
            visits = (
                (step.event, [each.order for each in step.concerned])
                for step in self.steps_through(on)
                if isinstance(step.event, ev.VillageInspection)
            )
            self._forfeitures[on] = Forfeitures(self.enforcement(on), visits, on)
        return self._forfeitures[on]

    def village_work(self, on: date) -> VillageWorkAccount:
        return VillageWorkAccount(self.enforcement(on), self._ledger, on)

    @cached_property
    def dangling(self) -> list[ev.Event]:
        """The events that point to something voided, or to something that is now dated later."""
        return [e for e in self.events if e.concerns and is_dangling(e, self.by_order)]

    @cached_property
    def _ledger(self) -> list[ev.LedgerEntry]:
        return [step.event for step in self.steps if isinstance(step.event, ev.LedgerEntry)]

    @cached_property
    def _steps_by_order(self) -> dict[int, ReplayStep]:
        return {step.event.order: step for step in self.steps}

    def _count_through(self, day: date) -> int:
        return bisect_right(self.steps, day, key=lambda step: step.event.on)
