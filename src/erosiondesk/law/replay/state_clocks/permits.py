"""What a permit and its money keep a task open for. Each state says what is so, or gives None."""

from collections.abc import Callable
from datetime import date

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import ENDED, IN_FORCE, Status

SURETY_ENDS_EARLY = "surety_ends_early"


def _surety_ends_early(state: ReplayState) -> str | None:
    permit = state.permitting.permit
    if permit and permit.status in IN_FORCE and permit.expires:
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
    account, stage = state.account, state.permitting.status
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
    if amounts and state.permitting.status is not Status.CLOSED:
        return f"A returned check left {formatting.listed(amounts)}."
    return None


def _surety_gone(state: ReplayState) -> str | None:
    account = state.account
    permit = state.permitting.permit
    if not (permit and account.shares) or account.surety_held or account.escrow_returned:
        return None
    is_needed = state.surety_required or state.rules.surety_is_mandatory(permit.issued or date.max)
    return (
        "The permit is in force, but none of its surety is left."
        if is_needed and permit.status in IN_FORCE
        else None
    )


def _findings_undated(state: ReplayState) -> str | None:
    if not state.open_findings or state.permitting.status in ENDED:
        return None
    if state.clocks.find(rule_ids.COMPLY_BY):
        return None
    deficiencies = "; ".join(map(str, state.open_findings.values()))
    return f"Deficiencies were found, with no comply-by date. {deficiencies}."


def _expiry_unknown(state: ReplayState) -> str | None:
    permit = state.permitting.permit
    if permit and permit.status in IN_FORCE and permit.old_log and not permit.expires:
        return (
            "The old log does not say when this permit was issued or expires. Correct the entry "
            "“From the old permit log” to add either date."
        )
    return None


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
    is_square = not (account.owed or account.credit or account.surety_held)
    if state.enforcement.events:
        is_square &= not (
            state.enforcement.orders or state.village_work.owed or state.village_work.credit
        )
    return "The site is stabilized, and no money is held or owed." if is_square else None


#: What a pack's clock can name in `during`, beside ENFORCEMENT_STATES.
PERMIT_STATES: dict[str, Callable[[ReplayState], str | None]] = {
    SURETY_ENDS_EARLY: _surety_ends_early,
    "surety_outlasts_work": _surety_outlasts_work,
    "surety_gone": _surety_gone,
    "check_returned": _check_returned,
    "findings_undated": _findings_undated,
    "expiry_unknown": _expiry_unknown,
    "lot_uncovered": _lot_uncovered,
    "ready_to_close": _ready_to_close,
}
