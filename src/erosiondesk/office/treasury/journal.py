"""The journal: balanced debits and credits by account code, for the village's own books."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, Row, select

from erosiondesk import formatting
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import AccountingSettings
from erosiondesk.office.money import ledger
from erosiondesk.office.treasury import accounts, closings
from erosiondesk.office.treasury.accounts import BANK, CASH_ON_HAND, Account
from erosiondesk.store import tables as t

#: A transaction's day and reference, and then its amounts by account and description.
_Transactions = dict[tuple[date, str], dict[tuple[Account, str], Decimal]]


class JournalLine(Struct, frozen=True, array_like=True):
    """One debit or credit. The lines that share a number add up to zero."""

    day: date
    number: str
    reference: str
    account: str
    account_name: str
    description: str
    #: A debit is positive, and a credit is negative.
    amount: Decimal


def lines(desk: Desk, first: date, last: date) -> list[JournalLine]:
    """The journal of a period. Its closed months are as they were when they were closed."""
    with desk.read() as db:
        kept = closings.kept(db, t.closings.c.journal, JournalLine, first, last)
        since = max(first, ledger.first_open_day(db))
        still_open = from_ledger(db, desk.settings.books, since, last)
    return [*(line for line in kept if first <= line.day <= last), *still_open]


def from_ledger(
    db: Connection, books: AccountingSettings, first: date, last: date
) -> list[JournalLine]:
    transactions: _Transactions = defaultdict(lambda: defaultdict(Decimal))
    for entry in db.execute(accounts.ENTRIES.where(t.ledger.c.booked.between(first, last))):
        reference, party = _reference(entry)
        amounts = transactions[entry.booked, reference]
        for account, amount in accounts.postings(books, entry):
            amounts[account, _description(entry, account, party)] += amount
    deposit = t.deposits.c
    made = select(t.deposits).where(deposit.booked.between(first, last), ~deposit.is_undone)
    for row in db.execute(made.order_by(deposit.number)):
        text = f"Deposit of {formatting.short_date(row.day)}"
        transactions[row.booked, f"Deposit {row.number}"] = {
            (accounts.account(books, BANK), text): row.amount,
            (accounts.account(books, CASH_ON_HAND), text): -row.amount,
        }
    return list(_numbered(transactions))


def totals(found: Iterable[JournalLine]) -> dict[Account, Decimal]:
    """The net debit of each account, in the order of their codes."""
    sums: dict[Account, Decimal] = defaultdict(Decimal)
    for line in found:
        sums[Account(line.account, line.account_name)] += line.amount
    return dict(sorted(sums.items()))


def _reference(entry: Row[*tuple[Any, ...]]) -> tuple[str, str]:
    """What ties the entry to paper, and who paid or was paid."""
    if entry.receipt:
        what = " restored" if entry.restores else " returned" if entry.bounced else ""
        return f"{entry.receipt_number}{what}", entry.payer
    paid_out = f"Check {entry.check_number}" if entry.check_number else entry.case_number
    return paid_out, entry.payee or ""


def _description(entry: Row[*tuple[Any, ...]], account: Account, party: str) -> str:
    if account.name in (CASH_ON_HAND, BANK):
        return party
    what = entry.description if account.name == accounts.FEES else account.name
    return ", ".join(filter(None, [f"{entry.case_number} {what}", party]))


def _numbered(transactions: _Transactions) -> Iterator[JournalLine]:
    """Debits come first. What cancels out, as a receipt voided on its own day does, is left out."""
    standing = [each for each in transactions.items() if any(each[1].values())]
    standing.sort(key=lambda each: each[0][0])
    for day, of_day in groupby(standing, key=lambda each: each[0][0]):
        for count, ((_, reference), amounts) in enumerate(of_day, 1):
            number = f"E{day:%y%m%d}-{count}"
            for (account, text), amount in sorted(amounts.items(), key=lambda each: each[1] < 0):
                if amount:
                    yield JournalLine(day, number, reference, *account, text, amount)
