"""The treasurer's and auditor's reports. Each is a sum over the ledger, as it was booked."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

import msgspec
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

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import STOPPED, Column, Listing, ListingField
from erosiondesk.office.money import ledger, village_work
from erosiondesk.office.money.receipts import METHODS
from erosiondesk.store import tables as t

_LEDGER = t.ledger.c
_RECEIPTS = t.receipts.c
_TENDERS = t.tenders.c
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
    kinds = [kind for kind in ev.KINDS.values() if issubclass(kind, ev.LedgerEntry)]
    labels = {kind.kind: kind.label for kind in kinds}
    reversals = {kind.kind: ledger.title_of_reversal(kind) for kind in kinds}
    is_deposit = _LEDGER.details.contains('"is_deposit":true', autoescape=True)
    title = case(
        (_LEDGER.restores, ledger.RESTORED),
        (_LEDGER.bounced, ledger.RETURNED),
        (_LEDGER.reverses.is_not(None), case(reversals, value=_LEDGER.kind)),
        ((_LEDGER.amount < 0) & is_deposit, ledger.FROM_DEPOSIT),
        (_LEDGER.amount < 0, case(labels | ledger.WHEN_NEGATIVE, value=_LEDGER.kind)),
        else_=case(labels, value=_LEDGER.kind),
    )
    check_number = func.coalesce(_TENDERS.check_number, _LEDGER.check_number)
    person = func.coalesce(_TENDERS.payer, _LEDGER.payee)
    fields = (
        ListingField(Column("Date", FieldType.DATE, 13), _LEDGER.day),
        ListingField(Column("Permit number", width=14), t.cases.c.number),
        ListingField(Column("Entry", width=19, elastic=True), title),
        ListingField(Column("For", width=20, elastic=True), _LEDGER.description),
        ListingField(Column("Account", width=11), _LEDGER.account),
        _money("Amount", _LEDGER.amount),
        _money("Cash in or out", _LEDGER.cash, 14),
        ListingField(Column("Receipt", width=13), _RECEIPTS.number),
        ListingField(Column("From or to", width=20, elastic=True), person),
        ListingField(Column("Paid by", width=9, shown=False), case(METHODS, value=_TENDERS.method)),
        ListingField(Column("Check number", width=13, shown=False), check_number),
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
        ListingField(Column("Booked on", FieldType.DATE, 13, shown=False), _LEDGER.booked),
    )
    ids = (
        select(_LEDGER.id)
        .join(t.cases)
        .outerjoin(t.receipts)
        .outerjoin(t.tenders)
        .where(_LEDGER.booked.between(first, last))
    )
    for word in search.split():
        texts = (
            t.cases.c.number,
            title,
            _LEDGER.account,
            _RECEIPTS.number,
            check_number,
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
    charges = charges.where(_LEDGER.booked <= on, _LEDGER.owed != 0).group_by(
        _LEDGER.case_id, _LEDGER.charge
    )
    shortfalls = select(
        _LEDGER.case_id,
        func.max(case((_LEDGER.credit < 0, _LEDGER.day))),
        -func.sum(_LEDGER.credit),
    )
    shortfalls = shortfalls.where(_LEDGER.booked <= on, _LEDGER.credit != 0).group_by(
        _LEDGER.case_id
    )
    for_work = [each for each in work_balances(desk, on) if each.owed]
    debts = union_all(
        charges.having(func.sum(_LEDGER.owed) > 0),
        shortfalls.having(func.sum(_LEDGER.credit) < 0),
        *_owed_for_work(for_work),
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
    who = case(
        *((rows.case_id == case_id, names) for case_id, names in _debtors(desk, on, for_work)),
        (rows.applicant != "", rows.applicant),
        else_=rows.owner,
    )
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


class WorkBalance(Struct, frozen=True):
    """What is owed or overpaid for one case's village work."""

    case_id: int
    since: date
    owed: Decimal
    credit: Decimal


def work_balances(desk: Desk, on: date) -> list[WorkBalance]:
    """On a closing's last day they are as they were kept, whatever cost was entered later."""
    closings = t.closings.c
    query = select(closings.village_work).where(closings.last_day == on, ~closings.is_reopened)
    with desk.read() as db:
        if kept := db.scalar(query):
            return msgspec.json.decode(kept, type=list[WorkBalance])
    return [
        WorkBalance(each.id, account.owed_since, account.owed, max(account.credit, ev.ZERO))
        for each, account in village_work.accounts(desk, on)
        if account.first
    ]


def _debtors(desk: Desk, on: date, for_work: Sequence[WorkBalance]) -> Iterator[tuple[int, str]]:
    """Who owed what that day, by case id, wherever it may not be the applicant.

    That is on a permit that was transferred, and for village work.
    """
    transferred = select(t.events.c.id).where(
        t.events.c.case_id == _LEDGER.case_id, t.events.c.kind == ev.Transferred.kind
    )
    owing = select(_LEDGER.case_id).where(_LEDGER.booked <= on).group_by(_LEDGER.case_id)
    owes = (func.sum(_LEDGER.owed) > 0) | (func.sum(_LEDGER.credit) < 0)
    work = {each.case_id: each.owed for each in for_work}
    with desk.read() as db:
        ids = {*db.scalars(owing.having(owes, transferred.exists())), *work}
        found = list(case_loading.load(db, desk.rules, sorted(ids)))
    for each in found:
        debtors = each.fees_owed(on)
        if each.id in work:
            responsible = formatting.listed(each.billed_for_work(on))
            debtors[responsible] = debtors.get(responsible, ev.ZERO) + work[each.id]
        if debtors:
            shares = (f"{name} ({formatting.dollars(owed)})" for name, owed in debtors.items())
            yield each.id, formatting.listed(shares if len(debtors) > 1 else debtors)


def _owed_for_work(balances: Sequence[WorkBalance]) -> Iterator[Select[*tuple[Any, ...]]]:
    """A query for what is owed for village work, if anything is.

    Interest is not in the ledger, so the amounts are calculated here and passed in as values.
    """
    owing = [(each.case_id, each.since, each.owed) for each in balances]
    columns = column("case_id", Integer), column("since", Date), column("owed", t.Hundredths)
    if owing:
        yield select(values(*columns).data(owing).cte("for_work"))


def register(desk: Desk, first: date, last: date, *, cash: bool | None = None) -> Listing:
    """The surety register: each surety that was held or changed in the period.

    Its closing balance is opening + posted - released - drawn.
    """
    moved = {
        kind: _sum_where(_LEDGER.amount, _LEDGER.kind == kind.kind, _LEDGER.booked >= first)
        for kind in (ev.SuretyPosted, ev.SuretyReleased, ev.SuretyDraw)
    }
    sums = (
        _sum_where(_LEDGER.held, _LEDGER.booked < first),
        *moved.values(),
        func.sum(_LEDGER.held),
    )
    so_far = and_(_LEDGER.surety.is_not(None), _LEDGER.booked <= last)
    held = select(
        _LEDGER.surety,
        func.min(_LEDGER.day).label("since"),
        func.max(_LEDGER.booked).label("latest"),
    )
    held = held.add_columns(*(s.label(n) for n, s in zip(ROLL_FORWARD, sums, strict=True)))
    rolled = held.where(so_far).group_by(_LEDGER.surety).subquery()
    of_surety = and_(_LEDGER.surety == _SURETIES.id, _LEDGER.booked <= last)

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
    ids = ids.where(or_(rolled.c.Closing != 0, rolled.c.latest >= first))
    # An undone import's surety is left out, unless a closed month had already counted it.
    ids = ids.where(or_(~_SURETIES.is_undone, *(rolled.c[name] != 0 for name in ROLL_FORWARD)))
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
        _LEDGER.booked <= on, _LEDGER.credit != 0
    )
    credit = by_case.group_by(_LEDGER.case_id).subquery().c.credit
    for_work = sum((each.credit for each in work_balances(desk, on)), ev.ZERO)
    with desk.read() as db:
        return for_work + (db.scalar(select(func.sum(credit)).where(credit > 0)) or ev.ZERO)
