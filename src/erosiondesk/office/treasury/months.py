"""Reconciling, closing and reopening a month."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from dateutil.relativedelta import relativedelta
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, func, insert, or_, select, update

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import as_json
from erosiondesk.office.money import ledger
from erosiondesk.office.treasury import deposits, journal, reports
from erosiondesk.office.treasury.accounts import Account
from erosiondesk.problems import Refused
from erosiondesk.store import tables as t

CLOSE = "Close a month"
REOPEN = "Reopen a month"
_CLOSINGS = t.closings.c
_LEDGER = t.ledger.c
_AT_THE_COUNTER = (_LEDGER.receipt.is_not(None), ~_LEDGER.bounced)


class Month(Struct, frozen=True):
    """One calendar month of the books."""

    first: date
    #: Who closed it, and when, in the village's time. None while it is open.
    closed: tuple[str, datetime] | None = None

    @property
    def last(self) -> date:
        return self.first + relativedelta(months=1) - DAY

    @property
    def name(self) -> str:
        return f"{formatting.MONTHS[self.first.month - 1]} {self.first.year}"


class Itemized(Struct, frozen=True):
    """An amount, with the receipts or checks that make it up."""

    parts: Sequence[tuple[str, Decimal]]

    @property
    def total(self) -> Decimal:
        return sum((amount for _, amount in self.parts), ev.ZERO)


class Reconciliation(Struct, frozen=True):
    """A month's figures. Cash on hand is counted from the receipts, not from the other figures."""

    month: Month
    on_hand_before: Decimal
    receipts: Decimal
    deposits: Sequence[deposits.Deposit]
    #: The number and amount of each receipt that was not deposited by the month's end.
    on_hand: Itemized
    returned: Itemized
    #: Returns that were undone.
    restored: Itemized
    paid_out: Itemized
    #: The receipts that are dated in a month that was already closed.
    late: Itemized
    #: Escrow that returned checks took away, less what was restored.
    escrow_returned: Decimal
    #: The amounts of `reports.ROLL_FORWARD` for cash escrow.
    escrow: Mapping[str, Decimal]
    by_account: Mapping[Account, Decimal]

    @property
    def deposited(self) -> Decimal:
        return sum((each.amount for each in self.deposits), ev.ZERO)

    @property
    def on_hand_after(self) -> Decimal:
        return self.on_hand.total

    @property
    def difference(self) -> Decimal:
        """Zero, unless the records are damaged."""
        return self.on_hand_before + self.receipts - self.deposited - self.on_hand_after


def all_months(desk: Desk) -> list[Month]:
    """Every month since cash first moved, or was first closed, newest first."""
    with desk.read() as db:
        standing = select(*_CLOSINGS["last_day", "entered_by", "entered_at"])
        closed = db.execute(
            standing.where(~_CLOSINGS.is_reopened).order_by(_CLOSINGS.last_day)
        ).all()
        with_cash = select(_LEDGER.booked).where(_LEDGER.cash != 0).order_by(_LEDGER.booked)
        start = min([db.scalar(with_cash.limit(1)) or desk.today, *(row[0] for row in closed)])
    found = []
    first = desk.today.replace(day=1)
    while first >= start.replace(day=1):
        by = (
            (desk.settings.name_of(who), desk.local(at))
            for last_day, who, at in closed
            if last_day >= first
        )
        found.append(Month(first, next(by, None)))
        first -= relativedelta(months=1)
    return found


def reconcile(desk: Desk, month: Month) -> Reconciliation:
    first, last = month.first, month.last
    with desk.read_snapshot(), desk.read() as db:

        def cash(*conditions: ColumnElement[Any]) -> Decimal:
            query = select(func.sum(_LEDGER.cash)).where(_LEDGER.booked.between(first, last))
            return db.scalar(query.where(*conditions)) or ev.ZERO

        def itemized(sign: int, *conditions: ColumnElement[Any]) -> Itemized:
            name = func.coalesce(t.receipts.c.number, "check " + _LEDGER.check_number, "a refund")
            named = select(name.label("name"), _LEDGER.cash).outerjoin_from(t.ledger, t.receipts)
            rows = named.where(_LEDGER.booked.between(first, last), *conditions).subquery().c
            query = select(rows.name, func.sum(rows.cash)).group_by(rows.name).order_by(rows.name)
            return Itemized([(name, sign * amount) for name, amount in db.execute(query) if amount])

        is_escrow = _LEDGER.kind == ev.SuretyPosted.kind
        return Reconciliation(
            month=month,
            on_hand_before=_on_hand(db, first - DAY).total,
            receipts=cash(*_AT_THE_COUNTER),
            deposits=deposits.made(desk, first, last)[::-1],
            on_hand=_on_hand(db, last),
            returned=itemized(-1, _LEDGER.bounced, _LEDGER.restores.is_not(True)),
            restored=itemized(1, _LEDGER.restores),
            paid_out=itemized(-1, _LEDGER.receipt.is_(None)),
            late=itemized(1, *_AT_THE_COUNTER, _LEDGER.day < first),
            escrow_returned=ev.ZERO - cash(_LEDGER.bounced, is_escrow),
            escrow=reports.register(desk, first, last, cash=True).totals(),
            by_account=journal.totals(journal.lines(desk, first, last)),
        )


def close(desk: Desk, month: Month) -> None:
    """Close a month that has ended, and any earlier ones that are still open."""
    if month.last >= desk.today:
        raise Refused(f"{month.name} has not ended.")
    with desk.change(CLOSE) as change:
        change.require_clerk("close a month")
        change.allow_pauses()
        if month.last < ledger.first_open_day(change.db):
            raise Refused(f"{month.name} is already closed.")
        earlier = (x for x in all_months(desk) if not x.closed and x.first < month.first)
        for each in [month, *earlier][::-1]:
            _close(desk, change, each)


def _close(desk: Desk, change: Change, month: Month) -> None:
    first, last = ledger.first_open_day(change.db), month.last
    figures = reconcile(desk, month)
    if figures.difference:
        out = formatting.dollars(abs(figures.difference))
        raise Refused(f"{month.name} is out by {out}. Under Backups, check the records.")
    row = {
        "last_day": last,
        "journal": as_json(journal.lines(desk, first, last)),
        "slips": as_json([deposits.slip(desk, x) for x in deposits.made(desk, first, last)]),
        "village_work": as_json(reports.work_balances(desk, last)),
        "entered_by": change.user,
        "entered_at": change.utc,
    }
    change.db.execute(insert(t.closings), row)
    amounts = {
        "Receipts": figures.receipts,
        "Deposits": figures.deposited,
        "Cash on hand": figures.on_hand_after,
        "Escrow held": figures.escrow["Closing"],
    }
    audited = {name: formatting.dollars(amount) for name, amount in amounts.items()}
    change.audit(None, {}, {"Closed through": formatting.full_date(last), **audited})


def reopen(desk: Desk, month: Month, reason: str) -> None:
    """Reopen a month, and every later one."""
    ledger.check(reason=(ledger.REASON, reason))
    with desk.change(REOPEN) as change:
        change.require_clerk("reopen a month")
        was_open = ledger.first_open_day(change.db)
        if month.first >= was_open:
            raise Refused(f"{month.name} is not closed.")
        covering = update(t.closings).where(
            _CLOSINGS.last_day >= month.first, ~_CLOSINGS.is_reopened
        )
        change.db.execute(covering, {"is_reopened": True})
        is_open = ledger.first_open_day(change.db)
        before, after = (
            {"Closed through": formatting.full_date(day - DAY) if day > date.min else "No month"}
            for day in (was_open, is_open)
        )
        change.audit(None, before, after, reason)


def _on_hand(db: Connection, on: date) -> Itemized:
    cash = func.sum(_LEDGER.cash)
    query = (
        select(t.receipts.c.number, cash)
        .select_from(t.ledger.join(t.receipts).join(t.tenders).outerjoin(t.deposits))
        .where(*_AT_THE_COUNTER, _LEDGER.booked <= on)
        .where(or_(t.deposits.c.id.is_(None), t.deposits.c.booked > on))
        .group_by(t.receipts.c.id)
        .having(cash != 0)
    )
    return Itemized([tuple(row) for row in db.execute(query.order_by(t.receipts.c.id))])
