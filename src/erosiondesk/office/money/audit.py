"""What the auditor asks for beyond the treasurer's own lists."""

import re
from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace
from sqlalchemy import func, or_, select, type_coerce

from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Cells, Column, InMemoryListing, Listing
from erosiondesk.office.money import reports
from erosiondesk.office.money.payments import METHODS
from erosiondesk.store import tables as t

_L, _R = t.ledger.c, t.receipts.c


def receipts(desk: Desk, first: date, last: date) -> InMemoryListing:
    """In the order of their numbers, with any that are skipped."""
    its = (_L.receipt == _R.id, _L.day <= last)
    stands = type_coerce(select(func.sum(_L.cash)).where(*its).scalar_subquery(), t.Hundredths)
    bounced = select(_L.id).where(*its, _L.bounced).exists()
    query = select(t.receipts, stands.label("stands"), bounced.label("bounced"))
    with desk.read() as db:
        found = db.execute(query.where(_R.day.between(first, last))).all()
        used = set(db.scalars(select(_R.number_key)))
    rows: list[tuple[int, Cells]] = []
    before = ""
    for r in sorted(found, key=lambda r: keys.sort_key(r.number)):
        rows += (
            (0, (gap, None, "", "", "", None, None, "Not on file"))
            for gap in _gaps(before, r.number, used)
        )
        note = "Check returned" if r.bounced else "" if r.stands else "Voided"
        rows.append(
            (
                r.id,
                (
                    r.number,
                    r.day,
                    r.payer,
                    METHODS[r.method],
                    r.check_number,
                    r.amount,
                    r.stands,
                    note,
                ),
            )
        )
        before = r.number
    columns = [
        *(Column("Receipt"), Column("Date", FieldType.DATE), Column("From", width=26)),
        *(Column("Paid by", width=9), Column("Check number")),
        *(Column(name, FieldType.MONEY, summed=True) for name in ("Amount", "Still stands")),
        Column("Note"),
    ]
    return InMemoryListing("Receipts in sequence", columns, rows)


def adjustments(desk: Desk, first: date, last: date) -> Listing:
    """Every reversal, returned check, waiver, write-off and refund."""
    kinds = (ev.FeeWaived, ev.WrittenOff, ev.Refunded, ev.WorkWrittenOff, ev.WorkRefunded)
    every = reports.entries(desk, first=first, last=last)
    wanted = or_(_L.reverses.is_not(None), _L.bounced, _L.kind.in_([kind.kind for kind in kinds]))
    return replace(
        every,
        title="Reversals and waivers",
        ids=every.ids.where(wanted),
        usual_order=(_L.day, _L.id),
    )


def fees_by_account(desk: Desk, first: date, last: date) -> InMemoryListing:
    """Each sum is net of its reversals."""
    columns: dict[str, tuple[type[ev.Event], ...]] = {
        "Charged": (ev.FeeCharged,),
        "Waived or written off": (ev.FeeWaived, ev.WrittenOff),
        "Collected": (ev.FeePaid, ev.CreditUsed, ev.Refunded),
    }
    query = select(_L.account, _L.description, _L.kind, func.sum(_L.owed)).where(
        _L.day.between(first, last), _L.owed != 0
    )
    with desk.read() as db:
        sums = {
            tuple(key): owed
            for *key, owed in db.execute(query.group_by(_L.account, _L.description, _L.kind))
        }
    rows = [
        (
            *line,
            *(
                sum((sums.get((*line, k.kind), ev.ZERO) for k in kinds), ev.ZERO)
                * (1 if name == "Charged" else -1)
                + ev.ZERO
                for name, kinds in columns.items()
            ),
        )
        for line in sorted({key[:2] for key in sums})
    ]
    figures = [Column(name, FieldType.MONEY, summed=True) for name in columns]
    return InMemoryListing(
        "Fees", [Column("Account"), Column("For", width=30), *figures], list(enumerate(rows))
    )


def _gaps(before: str, after: str, used: set[str]) -> Iterator[str]:
    """A number that was used in another period is no gap."""
    ends = [
        found for number in (before, after) if (found := re.fullmatch(r"(.*?)([0-9]{1,9})", number))
    ]
    if len(ends) < 2 or ends[0][1] != ends[1][1]:
        return
    between, stem, digits = range(int(ends[0][2]) + 1, int(ends[1][2])), ends[0][1], len(ends[0][2])
    if len(between) > 20:
        yield f"{stem}{between[0]:0{digits}} to {stem}{between[-1]:0{digits}}"
    else:
        yield from (
            name for n in between if keys.number_key(name := f"{stem}{n:0{digits}}") not in used
        )
