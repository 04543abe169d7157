"""The day's receipts as a table: each account's lines, then its total."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby

from erosiondesk.fields import FieldType
from erosiondesk.office.core.listing import Cells, Column
from erosiondesk.office.money.payments import METHODS
from erosiondesk.office.money.reports import DepositLine, total
from erosiondesk.reports.output.table import Table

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


def deposit_table(found: Sequence[DepositLine], day: date) -> Table:
    """The deposit report. Totals have their own column, so summing Amount counts nothing twice."""
    rows: list[Cells] = []
    deposited = [line for line in found if not line.bounced]
    for account, grouped in groupby(deposited, key=lambda line: line.account):
        lines = list(grouped)
        for line in lines:
            paid = (line.receipt, line.payer, METHODS[line.method], line.check_number, line.number)
            what = f"Voided: {line.description}" if line.is_voiding else line.description
            rows.append((day, account, *paid, what, line.amount, None))
        rows.append((day, account, *[""] * 5, "Total of the account", None, total(lines)))
    rows.append((day, *[""] * 6, "Total deposit", None, total(deposited)))
    for line in (line for line in found if line.bounced):
        paid = (line.receipt, line.payer, METHODS[line.method], line.check_number, line.number)
        rows.append((day, line.account, *paid, "Returned, not in the deposit", None, line.amount))
    return Table("Deposit", _COLUMNS, rows)
