"""What the treasurer and the auditor ask for. Each is a sum over the ledger up to a date."""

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

_L, _R, _S = t.ledger.c, t.receipts.c, t.sureties.c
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
    titles = {
        kind: tuple(
            ledger.title_of(kind, *how) for how in ((False, False), (True, False), (True, True))
        )
        for kind, declared in ev.KINDS.items()
        if issubclass(declared, ev.LedgerEntry)
    }
    by_way = [
        case({kind: said[way] for kind, said in titles.items()}, value=_L.kind) for way in range(3)
    ]
    title = case((_L.bounced, by_way[2]), (_L.reverses.is_not(None), by_way[1]), else_=by_way[0])
    person = func.coalesce(_R.payer, _L.payee)
    fields = (
        ListingField(Column("Date", FieldType.DATE, 13), _L.day),
        ListingField(Column("Permit number", width=14), t.cases.c.number),
        ListingField(Column("Entry", width=19, elastic=True), title),
        ListingField(Column("For", width=20, elastic=True), _L.description, case_id=_L.case_id),
        ListingField(Column("Account", width=11), _L.account),
        _money("Amount", _L.amount),
        _money("Cash in or out", _L.cash, 14),
        ListingField(Column("Receipt", width=13), _R.number),
        ListingField(Column("From or to", width=20, elastic=True), person),
        ListingField(Column("Paid by", width=9, shown=False), case(METHODS, value=_R.method)),
        ListingField(Column("Check number", width=13, shown=False), _R.check_number),
        *(
            ListingField(Column(f"Change in {name}", FieldType.MONEY, 16, shown=False), _L[name])
            for name in ("owed", "credit", "held")
        ),
        ListingField(Column("Reason", width=30, shown=False, elastic=True), _L.remarks),
        ListingField(Column("Authority", width=20, shown=False), _L.authority),
        ListingField(Column("Line", FieldType.WHOLE, 6, shown=False), _L.position),
        ListingField(Column("Reverses line", FieldType.WHOLE, 13, shown=False), _L.reverses),
        ListingField(
            Column("Entered at", FieldType.DATE, 20, shown=False), _L.entered_at, convert=desk.local
        ),
        ListingField(Column("Entered by", width=14, shown=False), _L.entered_by),
    )
    ids = select(_L.id).join(t.cases).outerjoin(t.receipts).where(_L.day.between(first, last))
    for word in search.split():
        texts = (t.cases.c.number, title, _L.account, _R.number, _R.check_number, person)
        ids = ids.where(or_(*(text.icontains(word, autoescape=True) for text in texts)))
    return Listing(desk, "Ledger", fields, ids, (_L.day.desc(), _L.id.desc()))


def case_of_entry(desk: Desk, entry_id: int) -> int:
    with desk.read() as db:
        return int(db.execute(select(_L.case_id).where(_L.id == entry_id)).scalar_one())


def receivables(desk: Desk, on: date) -> Listing:
    """Who owed what on that night, by how long ago it was charged."""
    charges = select(_L.case_id, func.min(_L.day).label("since"), func.sum(_L.owed).label("owed"))
    charges = charges.where(_L.day <= on, _L.owed != 0).group_by(_L.case_id, _L.charge)
    shortfalls = select(_L.case_id, func.max(case((_L.bounced, _L.day))), -func.sum(_L.credit))
    shortfalls = shortfalls.where(_L.day <= on, _L.credit != 0).group_by(_L.case_id)
    debts = union_all(
        charges.having(func.sum(_L.owed) > 0),
        shortfalls.having(func.sum(_L.credit) < 0),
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
            rows.address,
            rows.address_order,
            case_id=rows.case_id,
        ),
        *(_money(name, owing.c[f"age_{n}"], 13) for n, name in enumerate(_AGES)),
        _money("Total", owing.c.total),
    )
    ids = select(owing.c.case_id).join(t.case_rows, t.case_row_of(owing.c.case_id))
    return Listing(desk, "Receivables", fields, ids, (owing.c.total.desc(), owing.c.case_id))


def _owed_for_work(desk: Desk, on: date) -> Iterator[Select[*tuple[Any, ...]]]:
    """Interest is in no ledger entry, so these sums are worked out and handed to the query."""
    owing = [(c.id, r.works[0].on, r.owed) for c, r in village_work.accounts(desk, on) if r.owed]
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
    #: The bank took it back. That is listed for the day, but is no part of the deposit.
    bounced: bool


def deposit(desk: Desk, on: date) -> list[DepositLine]:
    """The day's receipts and voidings, by account code."""
    query = select(
        _L.account,
        _R.number,
        _R.payer,
        _R.method,
        _R.check_number,
        _L.case_id,
        t.cases.c.number,
        _L.description,
        _L.cash,
        _L.reverses.is_not(None),
        _L.bounced,
    ).select_from(t.ledger.join(t.receipts).join(t.cases))
    with desk.read() as db:
        rows = db.execute(query.where(_L.day == on).order_by(_L.account, _L.receipt, _L.id))
        return [DepositLine(*row) for row in rows]


def total(lines: Iterable[DepositLine]) -> Decimal:
    return sum((line.amount for line in lines if not line.bounced), ev.ZERO)


def last_deposit_day(desk: Desk) -> date | None:
    with desk.read() as db:
        day: date | None = db.scalar(select(func.max(_R.day)))
    return day


def register(desk: Desk, first: date, last: date, *, cash: bool | None = None) -> Listing:
    """Each surety that was held or moved in the period: opening + posted - released - drawn."""
    moved = {
        kind: _sum_where(_L.amount, _L.kind == kind.kind, _L.day >= first)
        for kind in (ev.SuretyPosted, ev.SuretyReleased, ev.SuretyDraw)
    }
    sums = (_sum_where(_L.held, _L.day < first), *moved.values(), func.sum(_L.held))
    so_far = and_(_L.surety.is_not(None), _L.day <= last)
    held = select(_L.surety, func.min(_L.day).label("since"), func.max(_L.day).label("latest"))
    held = held.add_columns(*(s.label(n) for n, s in zip(ROLL_FORWARD, sums, strict=True)))
    rolled = held.where(so_far).group_by(_L.surety).subquery()
    its = and_(_L.surety == _S.id, _L.day <= last)

    def term(value: ColumnElement[Any]) -> ColumnElement[Any]:
        latest = (
            select(value).where(its, _L.expires.is_not(None)).order_by(_L.day.desc(), _L.id.desc())
        )
        return latest.limit(1).scalar_subquery()

    covered = select(func.aggregate_strings(t.cases.c.number, ", ")).where(
        t.cases.c.id.in_(select(_L.case_id).where(its).correlate(t.sureties))
    )
    stopped = select(func.min(_L.case_id)).where(its, _L.case_id.in_(STOPPED))
    fields = (
        ListingField(Column("Kind", width=14), case(ev.SURETY_TYPES, value=_S.type)),
        ListingField(Column("Issuer", width=18, shown=False, elastic=True), _S.issuer),
        ListingField(Column("Number", width=10), _S.number),
        ListingField(Column("Depositor", width=20, elastic=True), t.parties.c.name),
        ListingField(
            Column("Permits", width=28, elastic=True),
            covered.scalar_subquery(),
            case_id=stopped.scalar_subquery(),
        ),
        ListingField(Column("Posted on", FieldType.DATE, 13, shown=False), rolled.c.since),
        ListingField(Column("Ends", FieldType.DATE, 13), term(_L.expires)),
        ListingField(
            Column("Renews", width=8, shown=False), case((term(_L.renews), "Yes"), else_="No")
        ),
        *(_money(name, rolled.c[name]) for name in ROLL_FORWARD),
        ListingField(Column("Original kept", width=18, shown=False), _S.kept_at),
    )
    ids = select(_S.id).join(rolled, rolled.c.surety == _S.id).join(t.parties)
    ids = ids.where(or_(rolled.c.Closing != 0, rolled.c.latest >= first), ~_S.is_undone)
    if cash is not None:
        ids = ids.where((_S.type == ev.CASH) == cash)
    return Listing(
        desk, "Sureties", fields, ids, (_S.type == ev.CASH, rolled.c.Closing == 0, _S.id)
    )


def credits_held(desk: Desk, on: date) -> Decimal:
    """Overpayments that the village has neither applied nor refunded."""
    by_case = select(func.sum(_L.credit).label("credit")).where(_L.day <= on, _L.credit != 0)
    credit = by_case.group_by(_L.case_id).subquery().c.credit
    for_work = sum((max(r.credit, ev.ZERO) for _, r in village_work.accounts(desk, on)), ev.ZERO)
    with desk.read() as db:
        return for_work + (db.scalar(select(func.sum(credit)).where(credit > 0)) or ev.ZERO)
