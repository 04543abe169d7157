"""After each event, opening the state clocks that now apply and closing those that do not."""

from collections.abc import Iterable

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY, day_of
from erosiondesk.law.deadlines.clocks import RunningClocks
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.replay.state_clocks.enforcement import ENFORCEMENT_STATES, ClockStart
from erosiondesk.law.replay.state_clocks.money import FEE_UNPAID, fee_unpaid
from erosiondesk.law.replay.state_clocks.permits import PERMIT_STATES
from erosiondesk.law.rules import ids as rule_ids

#: The states whose clocks count from an event, as opposed to those that only open a task.
COUNTED_STATES = {**ENFORCEMENT_STATES, FEE_UNPAID: fee_unpaid}


def update_state_clocks(state: ReplayState, event: ev.Event) -> None:
    clocks = state.clocks
    running = {deadline.clock.id for deadline in clocks.running}
    for clock_id, during in clocks.rules.state_clocks.items():
        if during in PERMIT_STATES:
            if (finding := PERMIT_STATES[during](state)) or clock_id in running:
                _update_task(clocks, clock_id, finding, event)
        elif state.account.charges if during == FEE_UNPAID else state.enforcement.events:
            starts = list(COUNTED_STATES[during](state))
            if starts or clock_id in running:
                _update_clock(clocks, clock_id, _as_counted(state, clock_id, starts), event)
    if state.account.shares:
        _update_surety_expiry(state, event)


def _update_task(
    clocks: RunningClocks, clock_id: str, finding: str | None, event: ev.Event
) -> None:
    running = clocks.find(clock_id)
    if running and running.notes != (finding,):
        clocks.close(running, event, Outcome.REPLACED if finding else Outcome.MET)
        running = None
    if finding and not running and (opened := clocks.start(clock_id, event, event.order)):
        opened.notes = (finding,)


def _as_counted(state: ReplayState, clock_id: str, starts: list[ClockStart]) -> list[ClockStart]:
    """The starts, moved to their notices' first service if the clock runs from service."""
    counted = []
    for start in starts:
        notice = state.enforcement.notices.get(start.event.order)
        clock = state.clocks.clock_for(clock_id, start.event) if notice else None
        if not (notice and clock and clock.from_service):
            counted.append(start)
        elif served := notice.first_served:
            counted.append(replace(start, counted_from=served))
    return counted


def _update_clock(
    clocks: RunningClocks, clock_id: str, starts: Iterable[ClockStart], event: ev.Event
) -> None:
    new: dict[object, ClockStart] = {(start.event.order, start.notes): start for start in starts}
    running = [deadline for deadline in clocks.running if deadline.clock.id == clock_id]
    over = [d for d in running if new.pop((d.series, d.notes), None) is None]
    for deadline in over:
        ending = Outcome.REPLACED if new else Outcome.STOPPED
        clocks.close(
            deadline, event, Outcome.MET if event.kind in deadline.clock.met_by else ending
        )
    for start in new.values():
        series = start.event.order
        if opened := clocks.start(clock_id, start.event, series, start.counted_from, start.due):
            opened.notes = start.notes
            opened.opens = max(event.on, day_of(start.counted_from or event.on))
            if opened.clock.kind == "task" and opened.count:  # It waits until its period is over.
                opened.due = opened.opens = max(event.on, day_of(opened.due) + DAY)
            elif not opened.clock.is_dated:
                opened.due = event.on


def update_comply_by(state: ReplayState, event: ev.Event) -> None:
    """A comply-by date stands until a visit finds no deficiencies, or sets another."""
    clocks, deficiencies = state.clocks, "; ".join(map(str, state.open_findings.values()))
    if isinstance(event, ev.VillageInspection) and event.comply_by:
        clocks.end(rule_ids.COMPLY_BY, event, Outcome.REPLACED)
        if (opened := clocks.start(rule_ids.COMPLY_BY, event, series=0)) and deficiencies:
            opened.notes = (f"To correct: {deficiencies}.",)
    elif not (deficiencies or (isinstance(event, ev.VillageInspection) and event.saw_nothing)):
        clocks.end(rule_ids.COMPLY_BY, event, Outcome.MET)


def _update_surety_expiry(state: ReplayState, event: ev.Event) -> None:
    clocks = state.clocks
    ending = {share.surety: share for share in state.account.live_shares if share.expires}
    for running in [each for each in clocks.running if each.clock.id == rule_ids.SURETY_EXPIRY]:
        if running.series in ending and ending[running.series].expires == running.due:
            del ending[running.series]
        else:
            clocks.close(
                running, event, Outcome.REPLACED if running.series in ending else Outcome.STOPPED
            )
    for share in ending.values():
        if share.expires and (opened := clocks.start(rule_ids.SURETY_EXPIRY, event, share.surety)):
            kind = ev.SURETY_TYPES[share.type].lower()
            opened.due = share.expires
            opened.notes = (
                f"By its own terms, the {kind} ends {formatting.full_date(share.expires)}.",
            )
            if share.renews:
                opened.notes += (
                    "It renews automatically. Confirm that it did, and record the renewal.",
                )
