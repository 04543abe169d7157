"""The auditor's reports, in addition to the treasurer's in `reports`."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from msgspec.structs import replace
from sqlalchemy import func, or_, select, type_coerce

from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Cells, Column, InMemoryListing, Listing
from erosiondesk.office.money.receipts import METHODS, State, state_on
from erosiondesk.office.treasury import reports
from erosiondesk.store import tables as t

_LEDGER = t.ledger.c
_RECEIPTS = t.receipts.c


def receipts(desk: Desk, first: date, last: date) -> InMemoryListing:
    """The period's receipts in number order, with a row for each skipped number."""
    on_receipt = (_LEDGER.receipt == _RECEIPTS.id, _LEDGER.booked <= last)
    net = type_coerce(
        select(func.sum(_LEDGER.cash)).where(*on_receipt).scalar_subquery(), t.Hundredths
    )
    query = select(t.receipts, t.tenders, net.label("net"), state_on(last).label("state"))
    query = query.join_from(t.receipts, t.tenders)
    with desk.read() as db:
        found = db.execute(query.where(_RECEIPTS.booked.between(first, last))).all()
        used = set(db.scalars(select(_RECEIPTS.number_key)))
    rows: list[tuple[int, Cells]] = []
    previous = ""
    for receipt in sorted(found, key=lambda receipt: keys.sort_key(receipt.number)):
        rows += (
            (0, (gap, None, "", "", "", None, None, "Not on file"))
            for gap in _gaps(previous, receipt.number, used)
        )
        cells = (
            receipt.number,
            receipt.day,
            receipt.payer,
            METHODS[receipt.method],
            receipt.check_number,
            receipt.amount,
            receipt.net,
            "" if receipt.state == State.STANDS else receipt.state,
        )
        rows.append((receipt.id, cells))
        previous = receipt.number
    columns = [
        Column("Receipt"),
        Column("Date", FieldType.DATE),
        Column("From", width=26),
        Column("Paid by", width=9),
        Column("Check number"),
        Column("Amount", FieldType.MONEY, summed=True),
        Column("Still stands", FieldType.MONEY, summed=True),
        Column("Note"),
    ]
    return InMemoryListing("Receipts in sequence", columns, rows)


def adjustments(desk: Desk, first: date, last: date) -> Listing:
    """Every reversal, returned check, waiver, write-off and refund."""
    kinds = (ev.FeeWaived, ev.WrittenOff, ev.Refunded, ev.WorkWrittenOff, ev.WorkRefunded)
    all_entries = reports.entries(desk, first=first, last=last)
    is_adjustment = or_(
        _LEDGER.reverses.is_not(None),
        _LEDGER.bounced,
        _LEDGER.kind.in_([kind.kind for kind in kinds]),
        (_LEDGER.kind == ev.SuretyReleased.kind) & (_LEDGER.cash < 0),
    )
    return replace(
        all_entries,
        title="Reversals and waivers",
        ids=all_entries.ids.where(is_adjustment),
        usual_order=(_LEDGER.day, _LEDGER.id),
    )


def fees_by_account(desk: Desk, first: date, last: date) -> InMemoryListing:
    """The fees charged, forgiven and collected in the period, by account, net of reversals."""
    columns: dict[str, tuple[type[ev.Event], ...]] = {
        "Charged": (ev.FeeCharged,),
        "Waived or written off": (ev.FeeWaived, ev.WrittenOff),
        "Collected": ev.PAYING_A_FEE,
    }
    query = select(
        _LEDGER.account, _LEDGER.description, _LEDGER.kind, func.sum(_LEDGER.owed)
    ).where(_LEDGER.booked.between(first, last), _LEDGER.owed != 0)
    with desk.read() as db:
        sums = {
            tuple(key): owed
            for *key, owed in db.execute(
                query.group_by(_LEDGER.account, _LEDGER.description, _LEDGER.kind)
            )
        }
    rows = []
    for line in sorted({key[:2] for key in sums}):
        amounts = []
        for name, kinds in columns.items():
            owed = sum((sums.get((*line, kind.kind), ev.ZERO) for kind in kinds), ev.ZERO)
            sign = 1 if name == "Charged" else -1
            amounts.append(owed * sign + ev.ZERO)  # Adding zero turns -0.00 into 0.00.
        rows.append((*line, *amounts))
    figures = [Column(name, FieldType.MONEY, summed=True) for name in columns]
    return InMemoryListing(
        "Fees", [Column("Account"), Column("For", width=30), *figures], list(enumerate(rows))
    )


def _gaps(before: str, after: str, used: set[str]) -> Iterator[str]:
    """The receipt numbers skipped between two others, or one range if there are many.

    A number that was used in another period does not count as skipped.
    """
    low, high = (re.fullmatch(r"(.*?)([0-9]{1,9})", number) for number in (before, after))
    if not high:
        return
    stem, last = high[1], int(high[2])
    low = low if low and low[1] == stem else None
    if low and last - int(low[2]) < 2:
        return

    def number(serial: int) -> str:
        return f"{stem}{serial:0{len((low or high)[2])}}"

    serials = (int(found[0]) for key in used if (found := re.search(r"[0-9]{1,9}$", key)))
    earlier = {n for n in serials if n < last and keys.number_key(number(n)) in used}
    # The first of a series follows the last that an earlier period used.
    first = int(low[2]) if low else max(earlier, default=last)
    for start, end in pairwise(sorted({first, *(n for n in earlier if n > first), last})):
        skipped = range(start + 1, end)
        if len(skipped) > 20:
            yield f"{number(skipped[0])} to {number(skipped[-1])}"
        else:
            yield from map(number, skipped)
