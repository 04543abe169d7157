"""The account that each ledger entry touches, on the cash basis: a fee counts when it is paid."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import Row, select

from erosiondesk.law import events as ev
from erosiondesk.municipality import worded
from erosiondesk.office.core.settings import AccountingSettings
from erosiondesk.store import tables as t

CASH_ON_HAND = "Cash on hand"
BANK = "Bank"
FEES = "Fees"
ESCROW = "Cash escrow"
CREDITS = "Overpayments"
WORK = "Village work"
LOSSES = "Losses on checks"
_LEDGER = t.ledger.c
_PAYS_A_FEE = {kind.kind for kind in ev.PAYING_A_FEE}
_PAYS_FOR_WORK = {kind.kind for kind in (ev.Payment, ev.WorkRefunded, ev.SuretyDraw)}
_IS_CASH_DRAW = (_LEDGER.kind == ev.SuretyDraw.kind) & (t.sureties.c.type == ev.CASH)
#: Selects the entries that move money, with what `postings` needs to know of each.
ENTRIES = (
    select(
        *_LEDGER["booked", "kind", "amount", "owed", "credit", "held", "cash", "bounced"],
        *_LEDGER["restores", "description", "account", "receipt", "payee", "check_number"],
        _IS_CASH_DRAW.label("is_cash_draw"),
        t.cases.c.number.label("case_number"),
        t.receipts.c.number.label("receipt_number"),
        t.tenders.c.payer,
    )
    .select_from(t.ledger.join(t.cases).outerjoin(t.sureties))
    .outerjoin(t.receipts, t.receipts.c.id == _LEDGER.receipt)
    .outerjoin(t.tenders, t.tenders.c.receipt_id == _LEDGER.receipt)
    .where((_LEDGER.cash != 0) | (_LEDGER.credit != 0) | _IS_CASH_DRAW)
    .order_by(_LEDGER.booked, _LEDGER.id)
)


class Account(NamedTuple):
    """An account of the village's books. Until its code is entered, its name stands in for that."""

    code: str
    name: str


def account(books: AccountingSettings, name: str, code: str = "") -> Account:
    """The account for one kind of money: the code that an entry has, or else the office's."""
    codes = {
        CASH_ON_HAND: books.cash_account,
        BANK: books.bank_account,
        ESCROW: books.escrow_account,
        CREDITS: books.credit_account,
        WORK: books.work_account,
        LOSSES: books.loss_account,
    }
    shown = worded(name) if name == WORK else name
    return Account(code or codes.get(name) or shown, shown)


def postings(
    books: AccountingSettings, entry: Row[*tuple[Any, ...]]
) -> Iterator[tuple[Account, Decimal]]:
    """The debits, and the credits as negative amounts, that one row of `ENTRIES` makes."""
    is_at_the_counter = entry.receipt and not entry.bounced
    if entry.cash:
        yield account(books, CASH_ON_HAND if is_at_the_counter else BANK), entry.cash
    if entry.owed and entry.kind in _PAYS_A_FEE:
        yield account(books, FEES, entry.account), entry.owed
    if entry.credit:
        is_own_code = entry.kind != ev.CreditUsed.kind
        yield account(books, CREDITS, entry.account if is_own_code else ""), -entry.credit
        if entry.kind not in _PAYS_A_FEE:
            yield account(books, LOSSES), entry.credit
    is_draw = entry.kind == ev.SuretyDraw.kind
    if entry.held and (entry.is_cash_draw or not is_draw):
        yield account(books, ESCROW, entry.account), -entry.held
    if entry.kind in _PAYS_FOR_WORK:
        paid = entry.amount if is_draw else entry.cash
        yield account(books, WORK, "" if is_draw else entry.account), -paid
