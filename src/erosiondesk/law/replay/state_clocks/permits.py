"""What a permit keeps a task open for. Each state says what is so, or gives None."""

from collections.abc import Callable

from erosiondesk.law.replay.gates.permits import why_no_term
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.replay.state_clocks.money import MONEY_STATES
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import ENDED, IN_FORCE, Status


def _findings_undated(state: ReplayState) -> str | None:
    if not state.open_findings or state.permitting.status in ENDED:
        return None
    if state.clocks.find(rule_ids.COMPLY_BY):
        return None
    deficiencies = "; ".join(map(str, state.open_findings.values()))
    return f"Deficiencies were found, with no comply-by date. {deficiencies}."


def _expiry_unknown(state: ReplayState) -> str | None:
    permit = state.permitting.permit
    if not permit or permit.expires or permit.status not in IN_FORCE:
        return None
    if permit.old_log and not permit.old_log.issued:
        return (
            "The old log does not say when this permit was issued or expires. Correct the entry "
            "“From the old permit log” to add either date."
        )
    return f"This permit has no last day. {why_no_term(state, permit.began_with)}"


def _lot_uncovered(state: ReplayState) -> str | None:
    permitting = state.permitting
    if state.clocks.site.work and permitting.relies_on_developer and not permitting.is_covered:
        return (
            "Work is under way on this lot, but the developer's permit is not in force. "
            "That permit needs an extension, or the lot needs its own."
        )
    return None


def _ready_to_close(state: ReplayState) -> str | None:
    if state.permitting.status is not Status.STABILIZED:
        return None
    account = state.account
    is_square = not (account.owed or account.credit or account.surety_held or account.deposit_held)
    if state.enforcement.events:
        enforcement, work = state.enforcement, state.village_work
        is_pending = enforcement.orders or enforcement.open_violations or enforcement.court.unpaid()
        is_square &= not (is_pending or work.owed or work.credit)
    return "The site is stabilized, and no money is held or owed." if is_square else None


#: What a pack's clock can name in `during`, beside COUNTED_STATES.
PERMIT_STATES: dict[str, Callable[[ReplayState], str | None]] = {
    **MONEY_STATES,
    "findings_undated": _findings_undated,
    "expiry_unknown": _expiry_unknown,
    "lot_uncovered": _lot_uncovered,
    "ready_to_close": _ready_to_close,
}
