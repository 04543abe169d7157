"""The treasurer's and auditor's reports. Each is a sum over the ledger up to a date."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from msgspec import Struct
from sqlalchemy import (
    ColumnElement,
    Date,
    Integer,
    Select,
    and_,
    case,
    column,
    func,
    or_,
    select,
    type_coerce,
    union_all,
    values,
)

from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import STOPPED, Column, Listing, ListingField
from erosiondesk.office.money import ledger, village_work
from erosiondesk.office.money.payments import METHODS
from erosiondesk.store import tables as t

_LEDGER = t.ledger.c
_RECEIPTS = t.receipts.c
_SURETIES = t.sureties.c
_AGES = {"0 to 30 days": (0, 30), "31 to 60": (31, 60), "61 to 90": (61, 90), "Over 90": (91, None)}
ROLL_FORWARD = ("Opening", "Posted", "Released", "Drawn", "Closing")


def _money(header: str, value: ColumnElement[Any], width: int = 12) -> ListingField:
    return ListingField(
        Column(header, FieldType.MONEY, width, summed=True), type_coerce(value, t.Hundredths)
    )


def _sum_where(value: ColumnElement[Any], *conditions: ColumnElement[bool]) -> ColumnElement[Any]:
    return func.sum(case((and_(*conditions), value), else_=0))


def entries(desk: Desk, search: str = "", first: date = date.min, last: date = date.max) -> Listing:
    """The whole ledger, newest first."""
    kinds = [kind for kind, declared in ev.KINDS.items() if issubclass(declared, ev.LedgerEntry)]

    def title_by_kind(*, is_reversal: bool, bounced: bool) -> ColumnElement[Any]:
        titles = {kind: ledger.title_of(kind, is_reversal, bounced) for kind in kinds}
        return case(titles, value=_LEDGER.kind)

    title = case(
        (_LEDGER.bounced, title_by_kind(is_reversal=True, bounced=True)),
        (_LEDGER.reverses.is_not(None), title_by_kind(is_reversal=True, bounced=False)),
        else_=title_by_kind(is_reversal=False, bounced=False),
    )
    person = func.coalesce(_RECEIPTS.payer, _LEDGER.payee)
    fields = (
        ListingField(Column("Date", FieldType.DATE, 13), _LEDGER.day),
        ListingField(Column("Permit number", width=14), t.cases.c.number),
        ListingField(Column("Entry", width=19, elastic=True), title),
        ListingField(
            Column("For", width=20, elastic=True), _LEDGER.description, case_id=_LEDGER.case_id
        ),
        ListingField(Column("Account", width=11), _LEDGER.account),
        _money("Amount", _LEDGER.amount),
        _money("Cash in or out", _LEDGER.cash, 14),
        ListingField(Column("Receipt", width=13), _RECEIPTS.number),
        ListingField(Column("From or to", width=20, elastic=True), person),
        ListingField(
            Column("Paid by", width=9, shown=False), case(METHODS, value=_RECEIPTS.method)
        ),
        ListingField(Column("Check number", width=13, shown=False), _RECEIPTS.check_number),
        *(
            ListingField(
                Column(f"Change in {name}", FieldType.MONEY, 16, shown=False), _LEDGER[name]
            )
            for name in ("owed", "credit", "held")
        ),
        ListingField(Column("Reason", width=30, shown=False, elastic=True), _LEDGER.remarks),
        ListingField(Column("Authority", width=20, shown=False), _LEDGER.authority),
        ListingField(Column("Line", FieldType.WHOLE, 6, shown=False), _LEDGER.position),
        ListingField(Column("Reverses line", FieldType.WHOLE, 13, shown=False), _LEDGER.reverses),
        ListingField(
            Column("Entered at", FieldType.DATE, 20, shown=False),
            _LEDGER.entered_at,
            convert=desk.local,
        ),
        ListingField(Column("Entered by", width=14, shown=False), _LEDGER.entered_by),
    )
    ids = (
        select(_LEDGER.id)
        .join(t.cases)
        .outerjoin(t.receipts)
        .where(_LEDGER.day.between(first, last))
    )
    for word in search.split():
        texts = (
            t.cases.c.number,
            title,
            _LEDGER.account,
            _RECEIPTS.number,
            _RECEIPTS.check_number,
            person,
        )
        ids = ids.where(or_(*(text.icontains(word, autoescape=True) for text in texts)))
    return Listing(desk, "Ledger", fields, ids, (_LEDGER.day.desc(), _LEDGER.id.desc()))


def case_of_entry(desk: Desk, entry_id: int) -> int:
    with desk.read() as db:
        return int(db.execute(select(_LEDGER.case_id).where(_LEDGER.id == entry_id)).scalar_one())


def receivables(desk: Desk, on: date) -> Listing:
    """What each case owed at the end of that day, aged by how long ago it was charged."""
    charges = select(
        _LEDGER.case_id, func.min(_LEDGER.day).label("since"), func.sum(_LEDGER.owed).label("owed")
    )
    charges = charges.where(_LEDGER.day <= on, _LEDGER.owed != 0).group_by(
        _LEDGER.case_id, _LEDGER.charge
    )
    shortfalls = select(
        _LEDGER.case_id, func.max(case((_LEDGER.bounced, _LEDGER.day))), -func.sum(_LEDGER.credit)
    )
    shortfalls = shortfalls.where(_LEDGER.day <= on, _LEDGER.credit != 0).group_by(_LEDGER.case_id)
    debts = union_all(
        charges.having(func.sum(_LEDGER.owed) > 0),
        shortfalls.having(func.sum(_LEDGER.credit) < 0),
        *_owed_for_work(desk, on),
    ).subquery()
    ages = [
        _sum_where(
            debts.c.owed,
            debts.c.since.between(
                date.min if most is None else on - timedelta(most), on - timedelta(least)
            ),
        )
        for least, most in _AGES.values()
    ]
    labeled = (age.label(f"age_{n}") for n, age in enumerate(ages))
    owing = (
        select(debts.c.case_id, func.sum(debts.c.owed).label("total"), *labeled)
        .group_by(debts.c.case_id)
        .subquery()
    )
    rows = t.case_rows.c
    who = case((rows.applicant != "", rows.applicant), else_=rows.owner)
    fields = (
        ListingField(Column("Who", width=26, elastic=True), who),
        ListingField(Column("Permit number", width=14), rows.number, rows.number_order),
        ListingField(
            Column("Address", width=22, elastic=True),
            rows.site,
            rows.address_order,
            case_id=rows.case_id,
        ),
        *(_money(name, owing.c[f"age_{n}"], 13) for n, name in enumerate(_AGES)),
        _money("Total", owing.c.total),
    )
    ids = select(owing.c.case_id).join(t.case_rows, t.case_row_of(owing.c.case_id))
    return Listing(desk, "Receivables", fields, ids, (owing.c.total.desc(), owing.c.case_id))


def _owed_for_work(desk: Desk, on: date) -> Iterator[Select[*tuple[Any, ...]]]:
    """A query for what is owed for village work, if anything is.

    Interest is not in the ledger, so the amounts are calculated here and passed in as values.
    """
    owing = [
        (each.id, account.works[0].on, account.owed)
        for each, account in village_work.accounts(desk, on)
        if account.owed
    ]
    columns = column("case_id", Integer), column("since", Date), column("owed", t.Hundredths)
    if owing:
        yield select(values(*columns).data(owing).cte("for_work"))


class DepositLine(Struct, frozen=True):
    """One line of a deposit list: what one receipt put toward one account."""

    account: str
    receipt: str
    payer: str
    method: str
    check_number: str
    case_id: int
    number: str
    description: str
    amount: Decimal
    is_voiding: bool
    #: The check was returned. It is listed for the day, but is not part of the deposit.
    bounced: bool


def deposit(desk: Desk, on: date) -> list[DepositLine]:
    """The day's receipts and voided receipts, by account code."""
    query = select(
        _LEDGER.account,
        _RECEIPTS.number,
        _RECEIPTS.payer,
        _RECEIPTS.method,
        _RECEIPTS.check_number,
        _LEDGER.case_id,
        t.cases.c.number,
        _LEDGER.description,
        _LEDGER.cash,
        _LEDGER.reverses.is_not(None),
        _LEDGER.bounced,
    ).select_from(t.ledger.join(t.receipts).join(t.cases))
    with desk.read() as db:
        rows = db.execute(
            query.where(_LEDGER.day == on).order_by(_LEDGER.account, _LEDGER.receipt, _LEDGER.id)
        )
        return [DepositLine(*row) for row in rows]


def total(lines: Iterable[DepositLine]) -> Decimal:
    return sum((line.amount for line in lines if not line.bounced), ev.ZERO)


def last_deposit_day(desk: Desk) -> date | None:
    with desk.read() as db:
        day: date | None = db.scalar(select(func.max(_RECEIPTS.day)))
    return day


def register(desk: Desk, first: date, last: date, *, cash: bool | None = None) -> Listing:
    """The surety register: each surety that was held or changed in the period.

    Its closing balance is opening + posted - released - drawn.
    """
    moved = {
        kind: _sum_where(_LEDGER.amount, _LEDGER.kind == kind.kind, _LEDGER.day >= first)
        for kind in (ev.SuretyPosted, ev.SuretyReleased, ev.SuretyDraw)
    }
    sums = (_sum_where(_LEDGER.held, _LEDGER.day < first), *moved.values(), func.sum(_LEDGER.held))
    so_far = and_(_LEDGER.surety.is_not(None), _LEDGER.day <= last)
    held = select(
        _LEDGER.surety, func.min(_LEDGER.day).label("since"), func.max(_LEDGER.day).label("latest")
    )
    held = held.add_columns(*(s.label(n) for n, s in zip(ROLL_FORWARD, sums, strict=True)))
    rolled = held.where(so_far).group_by(_LEDGER.surety).subquery()
    of_surety = and_(_LEDGER.surety == _SURETIES.id, _LEDGER.day <= last)

    def latest_term(value: ColumnElement[Any]) -> ColumnElement[Any]:
        latest = (
            select(value)
            .where(of_surety, _LEDGER.expires.is_not(None))
            .order_by(_LEDGER.day.desc(), _LEDGER.id.desc())
        )
        return latest.limit(1).scalar_subquery()

    covered = select(func.aggregate_strings(t.cases.c.number, ", ")).where(
        t.cases.c.id.in_(select(_LEDGER.case_id).where(of_surety).correlate(t.sureties))
    )
    stopped = select(func.min(_LEDGER.case_id)).where(of_surety, _LEDGER.case_id.in_(STOPPED))
    fields = (
        ListingField(Column("Kind", width=14), case(ev.SURETY_TYPES, value=_SURETIES.type)),
        ListingField(Column("Issuer", width=18, shown=False, elastic=True), _SURETIES.issuer),
        ListingField(Column("Number", width=10), _SURETIES.number),
        ListingField(Column("Depositor", width=20, elastic=True), t.parties.c.name),
        ListingField(
            Column("Permits", width=28, elastic=True),
            covered.scalar_subquery(),
            case_id=stopped.scalar_subquery(),
        ),
        ListingField(Column("Posted on", FieldType.DATE, 13, shown=False), rolled.c.since),
        ListingField(Column("Ends", FieldType.DATE, 13), latest_term(_LEDGER.expires)),
        ListingField(
            Column("Renews", width=8, shown=False),
            case((latest_term(_LEDGER.renews), "Yes"), else_="No"),
        ),
        *(_money(name, rolled.c[name]) for name in ROLL_FORWARD),
        ListingField(Column("Original kept", width=18, shown=False), _SURETIES.kept_at),
    )
    ids = select(_SURETIES.id).join(rolled, rolled.c.surety == _SURETIES.id)
    ids = ids.join(t.parties, t.is_party(_SURETIES.depositor_id))
    ids = ids.where(or_(rolled.c.Closing != 0, rolled.c.latest >= first), ~_SURETIES.is_undone)
    if cash is not None:
        ids = ids.where((_SURETIES.type == ev.CASH) == cash)
    return Listing(
        desk,
        "Sureties",
        fields,
        ids,
        (_SURETIES.type == ev.CASH, rolled.c.Closing == 0, _SURETIES.id),
    )


def credits_held(desk: Desk, on: date) -> Decimal:
    """Overpayments that the village has neither applied nor refunded."""
    by_case = select(func.sum(_LEDGER.credit).label("credit")).where(
        _LEDGER.day <= on, _LEDGER.credit != 0
    )
    credit = by_case.group_by(_LEDGER.case_id).subquery().c.credit
    for_work = sum(
        (max(account.credit, ev.ZERO) for _, account in village_work.accounts(desk, on)), ev.ZERO
    )
    with desk.read() as db:
        return for_work + (db.scalar(select(func.sum(credit)).where(credit > 0)) or ev.ZERO)
