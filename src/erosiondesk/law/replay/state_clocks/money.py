"""What a case's money keeps a task open for. Each state says what is so, or gives None."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import is_covered
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.replay.state_clocks.enforcement import ClockStart
from erosiondesk.law.status import ENDED, IN_FORCE, OPEN_APPLICATION, Status

FEE_UNPAID = "fee_unpaid"
#: With one of these, no work is going on under a permit, and none is about to.
_OVER = ENDED | {Status.NONE, Status.DISAPPROVED, Status.STABILIZED, Status.EXPIRED, Status.REVOKED}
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
    account = state.account
    if not (account.shares and (held := account.unpromised_surety) and _is_over(state)):
        return None
    is_old = any(share.is_from_old_log for share in account.live_shares)
    if state.permitting.status is Status.NONE and not is_old:
        return None  # It was posted ahead of the application.
    text = f"{_where_it_stands(state)}, and {formatting.dollars(held)} is still held."
    if state.permitting.status in (Status.EXPIRED, Status.REVOKED) and state.clocks.site.work:
        return f"{text} The site is not stabilized, so inspect it before you release any."
    return text


def _check_returned(state: ReplayState) -> str | None:
    account = state.account
    if not (account.charges or account.shares or account.credit):
        return None
    unpaid = (charge.owed for charge in account.charges.values() if charge.bounced)
    is_withdrawn = state.permitting.status is Status.WITHDRAWN
    left = {
        "owed again": sum(unpaid, account.shortfall),
        "of escrow to post again": ev.ZERO if is_withdrawn else account.escrow_returned,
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
    if not (permit and account.shares) or account.unpromised_surety or account.escrow_returned:
        return None
    issued = permit.issued or date.max
    site = state.clocks.site.facts_on(issued)
    is_needed = state.surety_required or state.rules.surety_is_mandatory(site, issued)
    return (
        "The permit is in force, but none of its surety is left."
        if is_needed and permit.status in IN_FORCE
        else None
    )


def _credit_outlasts_work(state: ReplayState) -> str | None:
    if state.account.credit and (credit := state.account.unpromised_credit) and _is_over(state):
        return f"{_where_it_stands(state)}, and a credit of {formatting.dollars(credit)} is held."
    return None


def _deposit_outlasts_work(state: ReplayState) -> str | None:
    if (held := state.account.deposit_held) and _is_over(state):
        return f"{_where_it_stands(state)}, and {formatting.dollars(held)} of the deposit is left."
    return None


def _is_over(state: ReplayState) -> bool:
    permitting = state.permitting
    is_reapplying = permitting.application.stage in OPEN_APPLICATION
    appeals = state.enforcement.appeals.values()
    is_contested = permitting.status is Status.DISAPPROVED and any(
        each.against == ev.Disapproved.kind and (each.to_do or not each.ended) for each in appeals
    )
    return permitting.status in _OVER and not (is_reapplying or is_contested)


def _where_it_stands(state: ReplayState) -> str:
    status = state.permitting.status
    return "The case has no permit" if status is Status.NONE else f"The case is {status}"


def _refunds(state: ReplayState, *, approved: bool) -> str | None:
    if not state.account.requests:
        return None
    refunds, sentences = [], []
    for each in (x for x in state.account.open_refunds if bool(x.approval) == approved):
        refund = f"{formatting.dollars(each.left)} to {each.entry.payee}"
        if is_covered(each, state.ledger, state.village_work.credit):
            refunds.append(refund)
        else:
            sentences.append(f"The money to refund {refund} is gone. Withdraw the request.")
    if refunds:
        sentences.append(formatting.sentence(f"To be refunded: {formatting.listed(refunds)}"))
    return " ".join(sentences) or None


def _demand_unpaid(state: ReplayState) -> str | None:
    if not state.account.requests:
        return None
    sentences = (
        f"{each.entry.description}: {formatting.dollars(each.left)} of the demand of "
        f"{formatting.full_date(each.entry.on)} is unpaid."
        + (f" It is due {formatting.full_date(each.entry.pay_by)}." if each.entry.pay_by else "")
        for each in state.account.open_demands
    )
    return " ".join(sentences) or None


def fee_unpaid(state: ReplayState) -> Iterator[ClockStart]:
    """Counts from the oldest unpaid fee. One that a returned check reopened has its own task."""
    unpaid = [each for each in state.account.charges.values() if each.owed and not each.bounced]
    if unpaid:
        each_fee = (
            f"{x.entry.description}: {formatting.dollars(x.owed)} is unpaid." for x in unpaid
        )
        yield ClockStart(unpaid[0].entry, " ".join(each_fee))


MONEY_STATES: dict[str, Callable[[ReplayState], str | None]] = {
    SURETY_ENDS_EARLY: _surety_ends_early,
    "surety_outlasts_work": _surety_outlasts_work,
    "surety_gone": _surety_gone,
    "check_returned": _check_returned,
    "credit_outlasts_work": _credit_outlasts_work,
    "deposit_outlasts_work": _deposit_outlasts_work,
    "refund_unapproved": partial(_refunds, approved=False),
    "refund_unpaid": partial(_refunds, approved=True),
    "demand_unpaid": _demand_unpaid,
}
