"""Clocks that run for as long as something is so, whichever events made it so."""

from collections.abc import Callable
from datetime import date

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.clocks import RunningClocks
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.replay.state_clocks.enforcement import ENFORCEMENT_STATES, ClockStart
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import ENDED, IN_FORCE, Status

_FINDS = ev.VillageInspection | ev.BmpRemoved


def _surety_ends_early(state: ReplayState) -> str | None:
    permit = state.permit
    if permit.status in IN_FORCE and permit.expires:
        for share in state.account.live_shares:
            if share.expires and share.ends_before(permit.expires):
                ends, runs = (
                    formatting.full_date(share.expires),
                    formatting.full_date(permit.expires),
                )
                kind = ev.SURETY_TYPES[share.type].lower()
                return f"The {kind} ends {ends}, but the permit runs to {runs}."
    return None


def _surety_outlasts_work(state: ReplayState) -> str | None:
    account, stage = state.account, state.permit.stage
    if account.shares and stage in (Status.STABILIZED, *ENDED) and (held := account.surety_held):
        return f"The case is {stage}, and {formatting.dollars(held)} is still held."
    return None


def _check_returned(state: ReplayState) -> str | None:
    account = state.account
    if not (account.charges or account.shares or account.credit):
        return None
    unpaid = (charge.owed for charge in account.charges.values() if charge.bounced)
    left = {
        "owed again": sum(unpaid, account.shortfall),
        "of escrow to post again": account.escrow_returned,
    }
    amounts = [
        f"{formatting.dollars(amount)} {what}" for what, amount in left.items() if amount > 0
    ]
    if amounts and state.permit.stage is not Status.CLOSED:
        return f"A returned check left {formatting.listed(amounts)}."
    return None


def _surety_gone(state: ReplayState) -> str | None:
    account, permit = state.account, state.permit
    if not account.shares or account.surety_held or account.escrow_returned:
        return None
    is_needed = state.surety_required or permit.clocks.rules.surety_is_mandatory(
        permit.issued or date.max
    )
    return (
        "The permit is in force, but none of its surety is left."
        if is_needed and permit.status in IN_FORCE
        else None
    )


def _findings_undated(state: ReplayState) -> str | None:
    permit = state.permit
    if not state.open_findings or permit.clocks.find(rule_ids.COMPLY_BY) or permit.stage in ENDED:
        return None
    deficiencies = "; ".join(map(str, state.open_findings.values()))
    return f"Deficiencies were found, with no comply-by date. {deficiencies}."


def _ready_to_close(state: ReplayState) -> str | None:
    if state.permit.stage is not Status.STABILIZED:
        return None
    account = state.account
    is_square = not (account.owed or account.credit or account.surety_held)
    if state.enforcement.events:
        is_square &= not (
            state.enforcement.orders or state.village_work.owed or state.village_work.credit
        )
    return "The site is stabilized, and no money is held or owed." if is_square else None


#: What a pack's clock can name in `during`, beside ENFORCEMENT_STATES.
#: Each says what is so, or None if it is not.
PERMIT_STATES: dict[str, Callable[[ReplayState], str | None]] = {
    "surety_ends_early": _surety_ends_early,
    "surety_outlasts_work": _surety_outlasts_work,
    "surety_gone": _surety_gone,
    "check_returned": _check_returned,
    "findings_undated": _findings_undated,
    "ready_to_close": _ready_to_close,
}


def update_state_clocks(state: ReplayState, event: ev.Event) -> None:
    """After an event, open what has become so and close what no longer is."""
    clocks = state.permit.clocks
    if isinstance(event, _FINDS):
        _update_comply_by(state, event)
    running = {deadline.clock.id for deadline in clocks.running}
    is_enforced = bool(state.enforcement.events)
    for clock_id, during in clocks.rules.state_clocks.items():
        if during in PERMIT_STATES:
            if (finding := PERMIT_STATES[during](state)) or clock_id in running:
                _update_task(clocks, clock_id, finding, event)
        elif is_enforced:
            _update_clock(clocks, clock_id, ENFORCEMENT_STATES[during](state), event)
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


def _update_clock(
    clocks: RunningClocks, clock_id: str, anchor: ClockStart | None, event: ev.Event
) -> None:
    notes = (anchor.note,) if anchor and anchor.note else ()
    if running := clocks.find(clock_id):
        if anchor and (running.trigger, running.notes) == (anchor.event, notes):
            return
        ending = Outcome.REPLACED if anchor else Outcome.STOPPED
        clocks.close(running, event, Outcome.MET if event.kind in running.clock.met_by else ending)
    if anchor and (
        opened := clocks.start(
            clock_id, anchor.event, anchor.event.order, anchor.counted_from, anchor.due
        )
    ):
        opened.notes, opened.opens = notes, max(event.on, anchor.counted_from or event.on)
        opened.due = opened.due if opened.clock.is_dated else event.on


def _update_comply_by(state: ReplayState, event: ev.Event) -> None:
    """A comply-by date stands until a visit finds no deficiencies, or sets another."""
    clocks, deficiencies = state.permit.clocks, "; ".join(map(str, state.open_findings.values()))
    if isinstance(event, ev.VillageInspection) and event.comply_by:
        clocks.end(rule_ids.COMPLY_BY, event, Outcome.REPLACED)
        if (opened := clocks.start(rule_ids.COMPLY_BY, event, series=0)) and deficiencies:
            opened.notes = (f"To correct: {deficiencies}.",)
    elif not deficiencies:
        clocks.end(rule_ids.COMPLY_BY, event, Outcome.MET)


def _update_surety_expiry(state: ReplayState, event: ev.Event) -> None:
    clocks = state.permit.clocks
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
