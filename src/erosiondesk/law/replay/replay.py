"""Replay a timeline, once, from its first event to the last thing that time alone will bring.

The replay never looks ahead and never asks what day it is. Its result therefore holds for every
"as of" date at once, and can be stored without going stale overnight.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.clocks import RunningClocks
from erosiondesk.law.deadlines.deadlines import NEVER, Deadline
from erosiondesk.law.enforcement.forfeitures import Forfeitures
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.enforcement.village_work import VillageWorkAccount
from erosiondesk.law.money.account import Account, account_of
from erosiondesk.law.replay import gates
from erosiondesk.law.replay.permit import PermitState
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.replay.state_clocks.permits import update_state_clocks
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.law.status import Status
from erosiondesk.problems import Problem

#: A place in the order of entry after all that staff record for a day, and after its storm.
_END_OF_DAY = 10_000_000
_ENDINGS = ev.Closed | ev.Withdrawn


class CaseSummary(Struct, frozen=True):
    """The status and main dates of a case after an event."""

    status: Status = Status.NONE
    applied: date | None = None
    issued: date | None = None
    expires: date | None = None
    fee: Decimal | None = None
    stop_work: bool = False


class ReplayStep(Struct):
    """One replayed event, with the gates' objections and the summary after it."""

    event: ev.Event
    summary: CaseSummary
    refusals: tuple[Problem, ...] = ()  # with any, the event is irregular
    warnings: tuple[Problem, ...] = ()
    no_effect: str | None = None


class ReplayResult(Struct):
    """The result of a replay: every step, and every deadline that the case has ever had."""

    rules: Rules
    steps: list[ReplayStep]
    deadlines: list[Deadline]
    consulted: set[str]
    not_set: list[tuple[str, ev.Event]]

    def steps_through(self, day: date) -> list[ReplayStep]:
        return [step for step in self.steps if step.event.on <= day]

    def summary_on(self, on: date) -> CaseSummary:
        for step in reversed(self.steps):
            if step.event.on <= on:
                return step.summary
        return CaseSummary()

    def account(self, on: date) -> Account:
        return account_of((s.event for s in self.steps if isinstance(s.event, ev.LedgerEntry)), on)

    def enforcement(self, on: date) -> EnforcementState:
        return EnforcementState.of(self._effective(on))

    def forfeitures(self, on: date) -> Forfeitures:
        return Forfeitures(self._effective(on), self.rules, on)

    def village_work(self, on: date) -> VillageWorkAccount:
        return VillageWorkAccount(self._effective(on), self.rules, on)

    def _effective(self, on: date) -> list[ev.Event]:
        return [step.event for step in self.steps_through(on) if not step.no_effect]

    def step_of(self, order: int) -> ReplayStep | None:
        return next((step for step in self.steps if step.event.order == order), None)


def replay(
    site: Site, events: Sequence[ev.Event], rules: Rules, choices: Mapping[str, str]
) -> ReplayResult:
    clocks = RunningClocks(rules, site, choices)
    permit = PermitState(clocks)
    state = ReplayState(permit)
    result = ReplayResult(rules, [], clocks.all, clocks.consulted, clocks.not_set)

    def take(event: ev.Event) -> None:
        refusals, warnings = gates.objections(event, state)
        no_effect = state.why_no_effect(event)
        if not no_effect:
            state.apply(event)
            if not (isinstance(event, ev.LedgerEntry) and event.amount < 0):
                clocks.follow(event, permit.status)
            if isinstance(event, _ENDINGS):
                clocks.stop_all(event)
            update_state_clocks(state, event)
        result.steps.append(ReplayStep(event, _summarize(state), refusals, warnings, no_effect))

    def wait_until(day: date) -> None:
        while clocks.running and (event := permit.next_by_time()) and event.on <= day:
            # A term that was over before it was set expires on the day it is set.
            latest = result.steps[-1].event.on
            take(event if event.on >= latest else type(event)(on=latest, order=event.order))

    timeline = [*events, *_storms(events, rules), *_last_days(events)]
    for event in sorted(timeline, key=ev.chronological):
        wait_until(event.on)
        take(event)
    wait_until(NEVER)
    return result


def _storms(events: Sequence[ev.Event], rules: Rules) -> list[ev.Event]:
    """The village's storms that fell between the start of work on this site and its end."""
    starts = [event.on for event in events if isinstance(event, ev.WorkStarted)]
    if not starts:
        return []
    endings = (e.on for e in events if isinstance(e, ev.FinalStabilization | ev.Closed))
    first, last = min(starts), min((on for on in endings if on > max(starts)), default=NEVER)
    return [storm for storm in rules.storms if first <= storm.on <= last]


def _last_days(events: Sequence[ev.Event]) -> Iterator[ev.Event]:
    for v in events:
        if isinstance(v, ev.Violation) and v.through:
            yield ev.ViolationEnded(on=v.through, violation=v.order, order=_END_OF_DAY + v.order)


def _summarize(state: ReplayState) -> CaseSummary:
    permit, fee = state.permit, state.account.application_fee
    dates = permit.applied, permit.issued_if_known, permit.expires
    stop_work = state.enforcement.stop_work is not None
    return CaseSummary(permit.status, *dates, state.old_fee if fee is None else fee, stop_work)
