"""Clocks that run for as long as something is so, whichever events made it so."""

from collections.abc import Callable

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.deadlines import Outcome
from erosiondesk.law.state import State
from erosiondesk.law.status import ENDED, IN_FORCE, Status

SURETY_EXPIRY = "surety_expiry"


def _surety_ends_early(state: State) -> str | None:
    permit = state.permit
    if permit.status in IN_FORCE and permit.expires:
        for share in state.account.live_shares:
            if share.expires and share.ends_before(permit.expires):
                ends, runs = words.full_date(share.expires), words.full_date(permit.expires)
                kind = ev.SURETY_TYPES[share.type].lower()
                return f"The {kind} ends {ends}, but the permit runs to {runs}."
    return None


def _surety_outlasts_work(state: State) -> str | None:
    if state.permit.stage in (Status.STABILIZED, *ENDED) and (held := state.account.surety_held):
        return f"The case is {state.permit.stage}, and {words.dollars(held)} is still held."
    return None


def _check_returned(state: State) -> str | None:
    account = state.account
    unpaid = (charge.owed for charge in account.charges.values() if charge.bounced)
    amount = sum(unpaid, account.shortfall + account.escrow_returned)
    if amount and state.permit.stage is not Status.CLOSED:
        return f"A returned check left {words.dollars(amount)} to be made good."
    return None


def _ready_to_close(state: State) -> str | None:
    if state.permit.stage is not Status.STABILIZED:
        return None
    account = state.account
    is_square = not (account.owed or account.credit or account.surety_held)
    return "The site is stabilized, and no money is held or owed." if is_square else None


#: What a pack's clock can name in `during`. Each says what is so, or None if it is not.
WATCHES: dict[str, Callable[[State], str | None]] = {
    "surety_ends_early": _surety_ends_early,
    "surety_outlasts_work": _surety_outlasts_work,
    "check_returned": _check_returned,
    "ready_to_close": _ready_to_close,
}


def keep_watch(state: State, event: ev.Event) -> None:
    """After an event, open what has become so and close what no longer is."""
    clocks = state.permit.clocks
    for clock_id, during in clocks.rules.watched.items():
        finding, running = WATCHES[during](state), clocks.find(clock_id)
        if running and running.notes != (finding,):
            clocks.close(running, event, Outcome.REPLACED if finding else Outcome.MET)
            running = None
        if finding and not running and (opened := clocks.start(clock_id, event, event.order)):
            opened.notes = (finding,)
    if state.account.shares:
        _watch_surety_expiry(state, event)


def _watch_surety_expiry(state: State, event: ev.Event) -> None:
    clocks = state.permit.clocks
    ending = {share.surety: share for share in state.account.live_shares if share.expires}
    for running in [each for each in clocks.running if each.clock.id == SURETY_EXPIRY]:
        if running.thread in ending and ending[running.thread].expires == running.due:
            del ending[running.thread]
        else:
            clocks.close(
                running, event, Outcome.REPLACED if running.thread in ending else Outcome.STOPPED
            )
    for share in ending.values():
        if share.expires and (opened := clocks.start(SURETY_EXPIRY, event, share.surety)):
            kind = ev.SURETY_TYPES[share.type].lower()
            opened.due = share.expires
            opened.notes = (f"By its own terms the {kind} ends {words.full_date(share.expires)}.",)
            if share.renews:
                opened.notes += ("It renews by itself. Check that it has, and record the renewal.",)
