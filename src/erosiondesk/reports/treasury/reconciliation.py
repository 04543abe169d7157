"""A month's reconciliation, worded once for the screen and for its one printed page."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from erosiondesk import formatting
from erosiondesk.law.events import ZERO
from erosiondesk.municipality import worded
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.treasury.months import Itemized, Month, Reconciliation
from erosiondesk.reports.output.printout import (
    Grid,
    Heading,
    PagePart,
    Printout,
    Signature,
    Text,
    pdf,
)

_MAX_NAMED = 6


class Figure(NamedTuple):
    """One line of the reconciliation."""

    name: str
    amount: Decimal
    detail: str = ""


def sections(found: Reconciliation) -> Mapping[str, Sequence[Figure]]:
    """The last figure of each section is its result."""
    escrow = found.escrow
    deposits = [f"no. {each.number} on {each.day.month}/{each.day.day}" for each in found.deposits]
    late = f"dated in a closed month: {_items(found.late)}" if found.late.parts else ""
    returned, restored, paid_out = found.returned, found.restored, found.paid_out
    change = found.deposited - returned.total + restored.total - paid_out.total
    undone = Figure("Plus returns that were undone", restored.total, _items(restored))
    bounced = Figure("Less returned checks, net", found.escrow_returned)
    return {
        "Receipts and deposits": [
            Figure("Cash on hand at the start", found.on_hand_before),
            Figure("Plus receipts, less any voided", found.receipts, late),
            Figure("Less deposits", found.deposited, _first_few(deposits)),
            Figure("Cash on hand at the end", found.on_hand_after, _items(found.on_hand)),
        ],
        "The bank": [
            Figure("Deposits", found.deposited),
            Figure("Less returned checks", returned.total, _items(returned)),
            *[undone] * bool(undone.amount),
            Figure("Less refunds paid", paid_out.total, _items(paid_out)),
            Figure("Change in the bank account", change),
        ],
        "Cash escrow": [
            Figure("Held at the start", escrow["Opening"]),
            Figure("Plus posted", escrow["Posted"] + bounced.amount),
            *[bounced] * bool(bounced.amount),
            Figure("Less refunded", escrow["Released"]),
            Figure(worded("Less drawn for village work"), escrow["Drawn"]),
            Figure("Held at the end", escrow["Closing"]),
        ],
    }


def verdict(found: Reconciliation) -> str:
    if found.difference:
        return f"The receipts and deposits are out by {formatting.dollars(abs(found.difference))}."
    return "Receipts equal deposits plus the change in cash on hand."


def state_of(month: Month) -> str:
    if not month.closed:
        return "This month is open, so its figures can still change."
    who, when = month.closed
    return f"Closed by {who} on {formatting.short_date(when)}."


def reconciliation_pdf(settings: Settings, found: Reconciliation) -> bytes:
    title = f"Erosion control reconciliation, {found.month.name}"
    parts = [Heading(title, 1), *_parts(found)]
    return pdf(settings, Printout(title, parts, title, size=8.5))


def _parts(found: Reconciliation) -> Iterator[PagePart]:
    yield Text(f"{verdict(found)} {state_of(found.month)}")
    for name, figures in sections(found).items():
        *rows, result = (
            (f"{x.name} ({x.detail})" if x.detail else x.name, formatting.dollars(x.amount))
            for x in figures
        )
        yield Grid((name, "Amount"), (1, 0), (False, True), rows, result)
    if nets := {account: net for account, net in found.by_account.items() if net}:
        accounts = [
            (*account, *(formatting.dollars(x) if x > 0 else "" for x in (net, -net)))
            for account, net in nets.items()
        ]
        sides = (sum((max(sign * n, ZERO) for n in nets.values()), ZERO) for sign in (1, -1))
        headers = ("Account in the journal", "For", "Net debit", "Net credit")
        total = ("Total", "", *map(formatting.dollars, sides))
        yield Grid(headers, (1, 1, 0, 0), (False, False, True, True), accounts, total)
    yield Signature("", "Treasurer")


def _items(found: Itemized) -> str:
    return _first_few([f"{name} for {formatting.dollars(amount)}" for name, amount in found.parts])


def _first_few(names: Sequence[str]) -> str:
    more = len(names) - _MAX_NAMED
    return formatting.listed([*names[:_MAX_NAMED], *[f"{more:,} more"] * (more > 0)])
