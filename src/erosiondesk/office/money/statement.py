"""A case's ledger in words: each entry in order, with the balance of its fees after it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import account_of, effect_of, reversed_orders
from erosiondesk.municipality import worded
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import ledger, receipts
from erosiondesk.office.money.receipts import OnFile

_OUTGOING = ev.PaidOut | ev.SuretyDraw


class StatementLine(Struct, frozen=True):
    """One entry of a case's ledger."""

    entry: ev.LedgerEntry
    #: The receipt or the check, which the payer knows it by.
    reference: str
    #: What it adds to the balance: a charge is positive, and a payment negative.
    change: Decimal
    #: The fees owed, less any credit. Sureties and village work have accounts of their own.
    balance: Decimal
    is_reversed: bool

    @property
    def title(self) -> str:
        if isinstance(self.entry, ev.CreditUsed) and self.entry.amount < 0:
            return f"Paid on the {formatting.lower_first(self.entry.description)}, now a credit"
        about = "" if isinstance(self.entry, ev.WorkEntry) else f": {self.entry.description}"
        return ledger.title(self.entry) + about

    @property
    def amount(self) -> Decimal:
        """The entry's own amount, which is negative for money that went out."""
        if isinstance(self.entry, ev.CreditUsed):
            return abs(self.entry.amount)
        return -self.entry.amount if isinstance(self.entry, _OUTGOING) else self.entry.amount

    @property
    def notes(self) -> str:
        """What staff recorded with it. These are not for the payer."""
        entry = self.entry
        expires, authority = entry.value_of("expires"), entry.value_of("authority")
        return formatting.dotted(
            f"Ends {formatting.short_date(expires)}" if expires else "",
            entry.remarks,
            f"Authority: {authority}" if authority else "",
        )


def lines(desk: Desk, case: Case) -> Iterator[StatementLine]:
    """Oldest first."""
    on_file = receipts.of_case(desk, case)
    undone = reversed_orders(case.ledger)
    balance = ev.ZERO
    for entry in sorted(case.ledger, key=ev.chronological):
        effect = effect_of(entry)
        balance += effect.owed - effect.credit
        reference = _reference(entry, on_file)
        yield StatementLine(
            entry, reference, effect.owed - effect.credit, balance, entry.order in undone
        )


def for_the_payer(desk: Desk, case: Case, debtor: str) -> Iterator[StatementLine]:
    """What changed that party's balance, without the office's own mistakes and their reversals."""
    net: dict[int, Decimal] = defaultdict(Decimal)
    found = list(lines(desk, case))
    account = account_of(case.ledger)
    charges = account.charges
    own = {order for order, each in charges.items() if case.debtor_of(each.entry) == debtor}
    if own and own != charges.keys():  # The permit has been transferred.
        theirs = (line for line in found if line.entry.charge in own)
        short = [line for line in found if line.entry.bounced and not line.entry.charge][-1:]
        found = [replace(line, change=effect_of(line.entry).owed) for line in theirs]
        if case.debtor_of_shortfall == debtor:
            found += (replace(line, change=account.shortfall) for line in short)
    for line in found:
        if not line.entry.bounced:
            net[line.entry.reverses or line.entry.order] += line.change
    balance = ev.ZERO
    for line in found:
        if line.change and (line.entry.bounced or net[line.entry.reverses or line.entry.order]):
            balance += line.change
            yield replace(line, balance=balance)


def _reference(entry: ev.LedgerEntry, on_file: Mapping[int, OnFile]) -> str:
    if receipt := on_file.get(entry.receipt or 0):
        tender = formatting.lower_first(receipt.tender)
        return f"Receipt {receipt.number}, {tender} from {receipt.payer}"
    payee, check = entry.value_of("payee"), entry.value_of("check_number")
    return ", ".join(
        filter(None, [payee and f"To {payee}", check and worded("village check ") + check])
    )
