"""A deposit for review costs. It is held as a paid charge, and spent by moving it to the credit."""

from datetime import date
from decimal import Decimal

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.money.account import Charge
from erosiondesk.law.money.credit import credit_by_receipt
from erosiondesk.office.money.ledger import LedgerWriter


def to_credit(
    writer: LedgerWriter,
    deposit: Charge,
    amount: Decimal,
    on: date,
    why: str,
    source: int | None = None,
) -> list[int]:
    """Take that much off the deposit. Returns the receipts whose credit it has become."""
    order, before = deposit.entry.order, credit_by_receipt(writer.entries)
    on = max(on, *(entry.on for entry in writer.entries if entry.charge == order))
    writer.add(ev.CreditUsed(on=on, amount=-amount, charge=order, source=source, remarks=why))
    writer.add(replace(deposit.entry, on=on, amount=-amount, calculation="", remarks=why))
    after = credit_by_receipt(writer.entries)
    return [receipt for receipt, share in after.items() if share > before.get(receipt, 0)]
