"""The list of people, and everything that the office has on one of them."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import partial

from msgspec import Struct
from sqlalchemy import Connection, Select, func, or_, select, union

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import account_of
from erosiondesk.law.parties import party_id
from erosiondesk.law.status import ENDED, Status
from erosiondesk.municipality import worded
from erosiondesk.office.cases import lists, search
from erosiondesk.office.core import case_loading, parties, records
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import STOPPED_WITH_LOTS, Column, Listing, ListingField
from erosiondesk.office.core.records import Case, Party
from erosiondesk.office.money import receipts, refunds
from erosiondesk.store import tables as t

RECENT_LETTERS = 10
VILLAGE_WORK = "Village work and interest"
_ROWS = t.case_rows.c
_NAMED = t.party_rows.c
_TITLE = _ROWS["number", "name", "address", "parcels"]


class Matter(Struct, frozen=True):
    """One line about a party: a debt, something held, a violation or a letter."""

    case_id: int
    #: The title of its case or, for a surety, the numbers of all that it covers.
    where: str
    what: str
    amount: Decimal = ev.ZERO
    day: date | None = None


class Overview(Struct, frozen=True):
    """What the office would tell a party that phones."""

    party: Party
    cases: Listing
    owes: Sequence[Matter]
    #: The county collects these, so they are not part of what is owed to the village.
    on_tax_roll: Sequence[Matter]
    held: Sequence[Matter]
    orders: Sequence[Matter]
    violations: Sequence[Matter]
    letters: Sequence[Matter]


def total(matters: Sequence[Matter]) -> Decimal:
    return sum((matter.amount for matter in matters), ev.ZERO)


def people(desk: Desk, typed: str = "") -> Listing:
    party = t.parties.c
    case_count = select(func.count()).where(_NAMED.party_id == party.id)
    fields = (
        ListingField(Column("Name", width=30, elastic=True), party.name, party.key),
        ListingField(Column("Contact person", width=20), party.contact),
        ListingField(Column("Phone", width=15), party.phone),
        ListingField(Column("Email", width=28, elastic=True), party.email),
        ListingField(Column("Mailing address", width=36, elastic=True), party.address),
        ListingField(Column("Cases", FieldType.WHOLE, 7), case_count.scalar_subquery()),
    )
    ids = select(party.id).where(parties.IS_CURRENT)
    if typed.strip():
        ids = ids.where(party.id.in_(search.matching(t.party_search_rows, typed)))
    return Listing(desk, "People", fields, ids, (party.key, party.id))


def of(desk: Desk, wanted_id: int) -> Overview:
    with desk.read() as db:
        party = parties.get(db, wanted_id)
        own = party.id or 0
        owes: list[Matter] = []
        on_tax_roll: list[Matter] = []
        held = list(_sureties(db, own))
        orders: list[Matter] = []
        for case in case_loading.load(db, desk.rules, db.scalars(_unsettled(own)).all()):
            matter = partial(Matter, case.id, case.plain_title)
            credit = _credit(desk, case, own)
            owes += [*_fees(case, own), matter("Owed from a returned check", -credit)]
            held.append(matter("Credit", credit))
            has_work = any(isinstance(event, ev.VillageWork) for event in case.events)
            if has_work and own in map(party_id, case.billed_for_work(desk.today)):
                account = case.village_work(desk.today)
                owes.append(matter(_work_in_words(case, own, desk.today), account.owed))
                on_tax_roll.append(matter(worded("Village work"), account.balance - account.owed))
            held.append(matter(worded("Overpaid for village work"), _overpaid(desk, case, own)))
        stopped = select(_NAMED.case_id).where(
            _NAMED.party_id == own, _NAMED.case_id.in_(STOPPED_WITH_LOTS)
        )
        for case in case_loading.load(db, desk.rules, db.scalars(stopped).all()):
            orders += _orders(case, desk.today)
        return Overview(
            party,
            _cases(desk, own),
            _above_zero([*owes, *_forfeitures(db, own)]),
            _above_zero(on_tax_roll),
            _above_zero(held),
            orders,
            list(_violations(desk, db, own)),
            list(_letters(db, own)),
        )


def _unsettled(own: int) -> Select[int]:
    """Select the cases that name the party or that it paid on, and that have a balance."""
    paid_on = select(t.ledger.c.case_id).join(
        t.tenders, t.tenders.c.receipt_id == t.ledger.c.receipt
    )
    theirs = union(
        select(_NAMED.case_id).where(_NAMED.party_id == own),
        paid_on.where(t.tenders.c.payer_id.in_(t.ids_of_party(own))),
    )
    has_balance = or_(_ROWS.fees_owed > 0, _ROWS.credit > 0, _ROWS.has_work_unsettled)
    return select(_ROWS.case_id).where(_ROWS.case_id.in_(theirs), has_balance).distinct()


def _above_zero(matters: Sequence[Matter]) -> list[Matter]:
    return [matter for matter in matters if matter.amount > 0]


def _cases(desk: Desk, own: int) -> Listing:
    """Its cases, with those that are not closed or withdrawn first."""
    fields = (
        ListingField(Column("Case", width=14), _ROWS.number, _ROWS.number_order),
        lists.SITE,
        ListingField(Column("Role", width=16, elastic=True), _NAMED.roles, convert=str.capitalize),
        ListingField(Column("Status", width=22), _ROWS.status, convert=Status),
        lists.NEXT_STEP,
    )
    ids = select(_ROWS.case_id).join(t.party_rows, _NAMED.case_id == _ROWS.case_id)
    ids = ids.where(_NAMED.party_id == own, t.case_row_on(desk.today))
    has_ended = _ROWS.status.in_(sorted(status.value for status in ENDED))
    return Listing(desk, "Cases", fields, ids, (has_ended, _ROWS.begun.desc(), _ROWS.number_order))


def _overpaid(desk: Desk, case: Case, own: int) -> Decimal:
    """That party's part of an overpayment for village work, until its refund is paid."""
    shares = refunds.overpaid_for_work(desk, case).items()
    free = sum((amount for payer, amount in shares if party_id(payer) == own), ev.ZERO)
    promised = (each for each in account_of(case.ledger).open_refunds if each.entry.is_for_work)
    return sum((each.left for each in promised if each.entry.payee_id == own), free)


def _work_in_words(case: Case, own: int, today: date) -> str:
    others = formatting.listed(
        name for name in case.billed_for_work(today) if party_id(name) != own
    )
    notes = [
        worded(VILLAGE_WORK),
        "" if case.village_work(today).bills else "not billed yet",
        others and f"one debt shared with {others}",
    ]
    return ", ".join(filter(None, notes))


def _fees(case: Case, own: int) -> Iterator[Matter]:
    """Each unpaid charge that was made while the party held the permit, or was applying for it."""
    account = account_of(case.ledger)
    for charge in (each for each in account.charges.values() if each.owed):
        if party_id(case.debtor_of(charge.entry)) == own:
            what = f"{charge.entry.description}, charged {formatting.short_date(charge.entry.on)}"
            yield Matter(case.id, case.plain_title, what, charge.owed)


def _credit(desk: Desk, case: Case, own: int) -> Decimal:
    """The party's share of the case's credit. A returned check can leave a debt instead."""
    credit = account_of(case.ledger).credit
    if credit > 0:
        shares = receipts.credit_on(desk, case)
        return sum((amount for each, amount in shares if party_id(each.payer) == own), ev.ZERO)
    return credit if credit and party_id(case.debtor_of_shortfall) == own else ev.ZERO


def _orders(case: Case, today: date) -> Iterator[Matter]:
    own = case.assessment.result.enforcement(today).stop_work
    on_whole = case.stop_work_on_whole(today)
    for order, what in (
        (own, "Stop-work order"),
        (on_whole, "Stop-work order on the whole development"),
    ):
        if order:
            yield Matter(case.id, case.plain_title, what, day=order.on)


def _forfeitures(db: Connection, own: int) -> Iterator[Matter]:
    steps = t.step_rows.c
    query = (
        select(steps.case_id, steps.unpaid, steps.due, *_TITLE)
        .join(t.case_rows, t.case_row_of(steps.case_id))
        .where(steps.kind == ev.Judgment.kind, steps.party_id == own)
    )
    for case_id, unpaid, due, *title in db.execute(query.order_by(steps.day)):
        what = "Court judgment" + (f", due {formatting.short_date(due)}" if due else "")
        yield Matter(case_id, records.title(*title), what, unpaid)


def _sureties(db: Connection, own: int) -> Iterator[Matter]:
    """One line for each surety that the party posted, however many cases share it."""
    surety, entry = t.sureties.c, t.ledger.c
    query = (
        select(*surety["id", "type", "number", "issuer"], entry.case_id, func.sum(entry.held))
        .add_columns(*_TITLE)
        .select_from(t.sureties.join(t.ledger).join(t.case_rows, t.case_row_of(entry.case_id)))
        .where(surety.depositor_id.in_(t.ids_of_party(own)))
        .group_by(surety.id, entry.case_id, *_TITLE)
        .having(func.sum(entry.held) > 0)
    )
    shares: dict[int, list[Matter]] = {}
    for n, kind, number, issuer, case_id, held, *title in db.execute(
        query.order_by(surety.id, entry.case_id)
    ):
        what = formatting.dotted(f"{ev.SURETY_TYPES[kind]} {number}".strip(), issuer)
        shares.setdefault(n, []).append(Matter(case_id, records.title(*title), what, held))
    for first, *rest in shares.values():
        more = f", and {formatting.counted(len(rest), 'other case')}" if rest else ""
        yield Matter(first.case_id, first.where + more, first.what, total([first, *rest]))


def _violations(desk: Desk, db: Connection, own: int) -> Iterator[Matter]:
    found = t.violation_rows.c
    query = (
        select(found.case_id, found.provision, found.first_day, *_TITLE)
        .join(t.case_rows, t.case_row_of(found.case_id))
        .where(found.party_id == own, or_(found.last_day.is_(None), found.last_day > desk.today))
    )
    for case_id, provision, since, *title in db.execute(query.order_by(found.first_day)):
        yield Matter(
            case_id, records.title(*title), desk.rules.provision_name(provision), day=since
        )


def _letters(db: Connection, own: int) -> Iterator[Matter]:
    letter = t.letters.c
    query = (
        select(letter.case_id, letter.title, letter.sent_on, *_TITLE)
        .join(t.case_rows, t.case_row_of(letter.case_id))
        .where(letter.party_id.in_(t.ids_of_party(own)))
        .order_by(letter.sent_on.desc(), letter.id.desc())
    )
    for case_id, what, sent_on, *title in db.execute(query.limit(RECENT_LETTERS)):
        yield Matter(case_id, records.title(*title), what, day=sent_on)
