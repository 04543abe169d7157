"""Replay a timeline, once, from its first event to the last thing that time alone will bring.

The replay never looks ahead and never asks what day it is. Its result therefore holds for every
"as of" date at once, and can be stored without going stale overnight.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.clocks import RunningClocks
from erosiondesk.law.deadlines.counting_back import update_counted_back
from erosiondesk.law.deadlines.deadlines import NEVER
from erosiondesk.law.deadlines.site_state import SiteState
from erosiondesk.law.replay import gates
from erosiondesk.law.replay.result import CaseSummary, ReplayResult, ReplayStep
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.replay.state_clocks.updating import update_comply_by, update_state_clocks
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site

#: Added to a violation's order to give the event for its last day an order that no entry has.
_LAST_DAY_ORDER = 10_000_000
#: The day-to-day events of a site. Most change nothing that a summary or a state clock reads.
_ROUTINE = ev.SiteWork | ev.SiteCondition | ev.Note | ev.Email
_FINDS = ev.VillageInspection | ev.BmpRemoved | ev.ControlsRemoved


class _Replay:
    """A replay in progress."""

    def __init__(
        self, site: Site, events: Sequence[ev.Event], rules: Rules, choices: Mapping[str, str]
    ) -> None:
        self.state = ReplayState(RunningClocks(rules, SiteState(rules, site, events), choices))
        self.steps: list[ReplayStep] = []
        # The sort is stable, so storms and last days follow all that staff recorded for the day.
        every = [*ev.in_order(events), *_storms(events, rules), *_last_days(events)]
        self.timeline = sorted(every, key=lambda event: event.on)

    def run(self, until: ev.Event | None = None) -> None:
        """Replay everything that comes before that event or, if there is none, everything."""
        for event in self.timeline:
            self._wait_until(event.on)
            if event is until:
                return
            self._take(event)
        self._wait_until(NEVER)

    def _take(self, event: ev.Event) -> None:
        state = self.state
        concerned = state.concerned_by(event)
        refusals, warnings = gates.objections(event, concerned, state)
        no_effect = state.why_no_effect(event, concerned)
        summary = self.steps[-1].summary if self.steps else CaseSummary()
        if not no_effect:
            had_findings = bool(state.open_findings)
            state.apply(event, concerned)
            is_routine = isinstance(event, _ROUTINE) and state.permitting.status is summary.status
            is_routine = is_routine and not isinstance(event, ev.WorkStarted)
            if isinstance(event, _FINDS):
                update_comply_by(state, event)
                is_routine = is_routine and not (had_findings or state.open_findings)
            if not is_routine:
                update_state_clocks(state, event)
                summary = _summarize(state)
            update_counted_back(state.clocks, event)
        self.steps.append(ReplayStep(event, concerned, summary, refusals, warnings, no_effect))

    def _wait_until(self, day: date) -> None:
        permitting = self.state.permitting
        while permitting.clocks.running and (event := permitting.next_by_time()):
            if event.on > day:
                return
            # A term that was over before it was set expires on the day it is set.
            self._take(replace(event, on=max(event.on, self.steps[-1].event.on)))


def replay(
    site: Site, events: Sequence[ev.Event], rules: Rules, choices: Mapping[str, str]
) -> ReplayResult:
    replaying = _Replay(site, events, rules, choices)
    replaying.run()
    state = replaying.state
    return ReplayResult(rules, site, events, replaying.steps, state.clocks, state.permitting)


def state_before(result: ReplayResult, event: ev.Event) -> ReplayState:
    """The case as an event would find it. The event takes the place of any with its order."""
    events = [*(each for each in result.events if each.order != event.order), event]
    replaying = _Replay(result.site, events, result.rules, result.rules.choices)
    replaying.run(until=event)
    return replaying.state


def _storms(events: Sequence[ev.Event], rules: Rules) -> list[ev.Event]:
    """The village's storms that fell between the start of work on this site and its end."""
    starts = [event.on for event in events if isinstance(event, ev.WorkStarted)]
    if not starts:
        return []
    endings = (e.on for e in events if isinstance(e, ev.FinalStabilization | ev.Closed))
    latest_start = max(starts)
    last = min((on for on in endings if on > latest_start), default=NEVER)
    first = min(starts)
    return [storm for storm in rules.storms if first <= storm.on <= last]


def _last_days(events: Sequence[ev.Event]) -> Iterator[ev.Event]:
    violations = ev.in_order(event for event in events if isinstance(event, ev.Violation))
    for violation in violations:
        if violation.through:
            order = _LAST_DAY_ORDER + violation.order
            yield ev.ViolationEnded(on=violation.through, violation=violation.order, order=order)


def _summarize(state: ReplayState) -> CaseSummary:
    application = state.permitting.application
    permit = state.permitting.permit
    fee = state.account.application_fee
    return CaseSummary(
        status=state.permitting.status,
        application=application.stage,
        applied=application.applied,
        issued=permit.issued if permit else None,
        expires=permit.expires if permit else None,
        fee=state.old_fee if fee is None else fee,
        stop_work=state.enforcement.stop_work is not None,
    )
