"""Whose money a case holds. Each cent is followed from its receipt, in the order of entry."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from erosiondesk.law import events as ev
from erosiondesk.law.events import ZERO
from erosiondesk.law.money.account import account_of, allocate, effect_of, unreversed

#: Amounts by the id of the receipt that brought them. What cannot be followed is under None.
_Shares = dict[int | None, Decimal]


def shares_of(entries: Sequence[ev.LedgerEntry]) -> dict[int | None, _Shares]:
    """Whose money has paid each charge, by the charge's order. The credit's is under None."""
    found: dict[int | None, _Shares] = defaultdict(dict)
    for entry in entries:
        effect = effect_of(entry)
        own = entry.receipt or entry.source
        taken: _Shares = {}
        changes = [(effect.credit, found[None]), (effect.paid, found[entry.charge])]
        for amount, shares in sorted(changes, key=lambda change: change[0]):
            if amount < 0:
                taken = _take(shares, -amount, own)
            elif amount:
                for receipt, part in (taken or {own: amount}).items():
                    shares[receipt] = shares.get(receipt, ZERO) + part
    return found


def credit_by_receipt(entries: Sequence[ev.LedgerEntry]) -> dict[int, Decimal]:
    """The case's credit, split among the standing receipts that it came from."""
    credit = shares_of(entries)[None]
    standing = list(dict.fromkeys(e.receipt for e in reversed(unreversed(entries)) if e.receipt))
    total = max(account_of(entries).credit, ZERO)
    parts = list(allocate(total, (max(credit.get(receipt, ZERO), ZERO) for receipt in standing)))
    if parts:  # What cannot be followed, such as a refund that came back, is the latest payer's.
        parts[0] += total - sum(parts)
    return {receipt: part for receipt, part in zip(standing, parts, strict=True) if part}


def free_credit(entries: Sequence[ev.LedgerEntry]) -> dict[int, Decimal]:
    """What each receipt has of the credit that is not promised in a refund."""
    account = account_of(entries)
    free = {
        receipt: min(share - account.promised_from(receipt), account.unpromised_credit)
        for receipt, share in credit_by_receipt(entries).items()
    }
    return {receipt: amount for receipt, amount in free.items() if amount > 0}


def _take(shares: _Shares, amount: Decimal, first: int | None) -> _Shares:
    """Take an amount from one receipt's share, and then from the oldest. Returns what was taken."""
    order = sorted(shares, key=lambda receipt: receipt != first)
    taken = dict(zip(order, allocate(amount, map(shares.__getitem__, order)), strict=True))
    for receipt, part in taken.items():
        shares[receipt] -= part
    return taken
