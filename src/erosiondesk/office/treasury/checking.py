"""Checking that receipts, deposits and closed months agree with the ledger."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from sqlalchemy import Connection, func, select

from erosiondesk import formatting
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.office.core.settings import AccountingSettings
from erosiondesk.office.money import ledger
from erosiondesk.office.treasury import closings, journal
from erosiondesk.store import tables as t


def problems(db: Connection) -> Iterator[str]:
    yield from _of_receipts(db)
    yield from _of_deposits(db)
    yield from _of_closed_months(db)


def _of_receipts(db: Connection) -> Iterator[str]:
    """A receipt's entries total its amount, or zero if it was voided or returned."""
    receipts = t.receipts.c
    cash = func.sum(t.ledger.c.cash)
    query = select(receipts.number, receipts.amount, cash).outerjoin(t.ledger).group_by(receipts.id)
    for number, amount, entered in db.execute(query):
        if entered not in (amount, 0):
            yield f"Receipt {number} is for {formatting.dollars(amount)}, but its entries are not."


def _of_deposits(db: Connection) -> Iterator[str]:
    deposit = t.deposits.c
    query = (
        select(deposit.number, deposit.amount, deposit.is_undone, func.sum(t.receipts.c.amount))
        .select_from(t.deposits.outerjoin(t.tenders).outerjoin(t.receipts))
        .group_by(deposit.id)
    )
    for number, amount, is_undone, received in db.execute(query):
        if received != (None if is_undone else amount):
            yield f"Deposit {number} is for {formatting.dollars(amount)}, but its receipts are not."


def _of_closed_months(db: Connection) -> Iterator[str]:
    """The journal that was kept has the same totals as the ledger, whatever the codes are now."""
    if (first_open := ledger.first_open_day(db)) == date.min:
        return
    period = date.min, first_open - DAY
    sums: dict[tuple[date, str], Decimal] = defaultdict(Decimal)
    for line in closings.kept(db, t.closings.c.journal, journal.JournalLine, *period):
        sums[line.day, line.account_name] += line.amount
    for line in journal.from_ledger(db, AccountingSettings(), *period):
        sums[line.day, line.account_name] -= line.amount
    for day in sorted({day for (day, _), amount in sums.items() if amount}):
        yield f"The closed journal of {formatting.short_date(day)} no longer matches the ledger."
