"""A deposit as a printed slip, and as a table by account."""

from collections.abc import Iterator
from itertools import groupby

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law.events import ZERO
from erosiondesk.office.core.listing import Cells, Column
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.money.receipts import CASH, CHECK, METHODS
from erosiondesk.office.treasury.deposits import Slip
from erosiondesk.reports.output.printout import (
    Heading,
    PagePart,
    Printout,
    Signature,
    facts,
    pdf,
    table_parts,
)
from erosiondesk.reports.output.table import Table

_AMOUNT = Column("Amount", FieldType.MONEY, summed=True)
_COLUMNS = (
    Column("Date", FieldType.DATE),
    Column("Account"),
    Column("Receipt"),
    Column("From", width=24),
    Column("Paid by"),
    Column("Check number"),
    Column("Permit number"),
    Column("For", width=24),
    Column("Amount", FieldType.MONEY),
    Column("Total", FieldType.MONEY),
)


def deposit_table(slip: Slip) -> Table:
    """Totals have their own column, so summing Amount counts nothing twice."""
    day = slip.deposit.day
    items = {number: item for item in slip.items for number in item.receipts}
    rows: list[Cells] = []
    for account, grouped in groupby(slip.shares, key=lambda share: share.account):
        shares = list(grouped)
        for share in shares:
            item = items[share.receipt]
            paid = (share.receipt, item.payer, METHODS[item.method], item.check_number, share.case)
            rows.append((day, account, *paid, share.description, share.amount, None))
        total = sum(share.amount for share in shares)
        rows.append((day, account, *[""] * 5, "Total of the account", None, total))
    rows.append((day, *[""] * 6, "Total deposit", None, slip.deposit.amount))
    return Table("Deposit", _COLUMNS, rows)


def slip_pdf(settings: Settings, slip: Slip) -> bytes:
    title = f"{slip.deposit.name}, {formatting.short_date(slip.deposit.day)}"
    return pdf(settings, Printout(title, [Heading(title, 1), *_parts(settings, slip)], title))


def _parts(settings: Settings, slip: Slip) -> Iterator[PagePart]:
    by_method = {
        method: sum((item.amount for item in slip.items if item.method == method), ZERO)
        for method in METHODS
    }
    checks = sum(item.method == CHECK for item in slip.items)
    names = METHODS | {CHECK: formatting.counted(checks, "check")}
    yield facts(
        {
            "For": "Erosion control receipts",
            "Bank account code": settings.books.bank_account,
            "Note": slip.deposit.note,
            **{names[x]: formatting.dollars(n) for x, n in by_method.items() if n or x == CASH},
            "Total deposit": formatting.dollars(slip.deposit.amount),
        }
    )
    columns = (
        Column("Paid by", width=14),
        Column("From", width=28),
        Column("Receipt", width=14),
        Column("Received", FieldType.DATE),
        _AMOUNT,
    )
    rows = [
        (
            f"{METHODS[x.method]} {x.check_number}",
            x.payer,
            ", ".join(x.receipts),
            x.received,
            x.amount,
        )
        for x in sorted(slip.items, key=lambda item: list(METHODS).index(item.method))
    ]
    yield Heading("Payments")
    yield from table_parts(Table("Payments", columns, rows, heading=["Payments"]))
    accounts = [(*account, amount) for account, amount in slip.by_account.items()]
    yield Heading("Totals by account")
    by_account = (Column("Account"), Column("For", width=30), _AMOUNT)
    yield from table_parts(Table("Accounts", by_account, accounts, heading=["Accounts"]))
    yield Signature("", "Prepared by")
