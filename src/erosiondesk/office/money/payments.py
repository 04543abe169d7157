"""Taking a payment: what it can go toward, how it is split, and the entries that it makes."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.fields import validate
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import account_of, allocate
from erosiondesk.law.parties import party_id
from erosiondesk.law.status import IN_FORCE, OPEN_APPLICATION
from erosiondesk.municipality import worded
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.change import CaseVersion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import ledger, receipts, sureties
from erosiondesk.office.money.ledger import AMOUNT, LedgerWriter
from erosiondesk.office.money.receipts import OnFile, Receipt
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t

#: The most other cases whose debts a payment form lists.
MAX_OTHER_CASES = 50
ESCROW = "Cash escrow deposit"


class Debt(Struct, frozen=True):
    """Something to pay: a charge, a returned check's shortfall, village work or cash escrow."""

    case: Case
    charge: int | None
    description: str
    amount: Decimal
    is_for_work: bool = False
    #: Escrow is not owed, only needed, so any amount can be paid toward it.
    is_escrow: bool = False
    #: For a fee, who owes it, if that is not the present permittee.
    owed_by: str = ""

    @property
    def debtors(self) -> list[str]:
        """Village work is one debt, which everyone who was billed for it shares."""
        if self.is_for_work:
            return self.case.billed_for_work(self.case.last_day)
        return [self.owed_by or self.case.permittee]


def debts(desk: Desk, case: Case, payer: str = "") -> list[Debt]:
    """What a payment can go toward: on the case, and then on the other cases of its permittee.

    A seller who still owes on it counts too. With `payer`, the other cases are that party's alone.
    """
    parties = set(map(party_id, [payer] if payer else [case.permittee, *case.fees_owed()]))
    links, rows = t.party_rows.c, t.case_rows.c
    may_owe = (rows.fees_owed > 0) | rows.has_work_unsettled
    if _takes_cash(desk):
        may_owe |= rows.status.in_(OPEN_APPLICATION)
    theirs = (
        select(links.case_id)
        .join(t.case_rows, (rows.case_id == links.case_id) & t.case_row_on(desk.today))
        .where(links.party_id.in_(parties))
        .where(may_owe, links.case_id != case.id)
        .order_by(links.case_id)
        .distinct()
    )
    with desk.read() as db:
        others = list(
            case_loading.load(db, desk.rules, db.scalars(theirs.limit(MAX_OTHER_CASES)).all())
        )
    elsewhere = (
        debt
        for each in others
        for debt in on_case(desk, each)
        if debt.amount and not parties.isdisjoint(map(party_id, debt.debtors))
    )
    return [*on_case(desk, case), *sorted(elsewhere, key=lambda debt: debt.is_escrow)]


def on_case(desk: Desk, case: Case, on: date | None = None) -> Iterator[Debt]:
    """One case's fees, oldest first, its village work as of `on`, and then its escrow."""
    yield from debts_of(case)
    yield from owed_for_work(case, on or desk.today)
    if _takes_cash(desk):
        yield escrow(case, _escrow_needed(desk, case))


def escrow(case: Case, amount: Decimal) -> Debt:
    return Debt(case, None, ESCROW, amount, is_escrow=True)


def owed_for_work(case: Case, on: date) -> Iterator[Debt]:
    """The debt for village work, if any.

    An amount on the tax roll can still be paid at the counter, and is then flagged.
    """
    work_account = case.village_work(on)
    if work_account.balance:
        part = "partly " if work_account.owed else ""
        name = (
            worded(f"Village work, {part}on the tax roll")
            if work_account.on_roll
            else worded("Village work and interest")
        )
        yield Debt(case, None, name, work_account.balance, is_for_work=True)


def debts_of(case: Case) -> Iterator[Debt]:
    """The case's unpaid charges and any returned check's shortfall, but not village work."""
    account = account_of(case.ledger)

    def debt(charge: int | None, name: str, amount: Decimal, debtor: str) -> Debt:
        seller = "" if party_id(debtor) == party_id(case.permittee) else debtor
        return Debt(
            case, charge, name + f", owed by {seller}" * bool(seller), amount, owed_by=seller
        )

    for order, charge in account.charges.items():
        if charge.owed:
            yield debt(order, charge.entry.description, charge.owed, case.debtor_of(charge.entry))
    if account.shortfall:
        yield debt(None, "Owed from a returned check", account.shortfall, case.debtor_of_shortfall)


def split(amount: Decimal, toward: Sequence[Debt]) -> list[Debt]:
    """Those debts, each cut down to what is left of the amount when its turn comes."""
    parts = allocate(amount, (debt.amount for debt in toward))
    return [replace(debt, amount=part) for debt, part in zip(toward, parts, strict=True) if part]


def take(
    desk: Desk,
    case: CaseVersion,
    receipt: Receipt,
    toward: Sequence[Debt],
    *,
    confirmed: bool = False,
    form_token: str | None = None,
) -> int:
    """Record one receipt toward several debts, and return its id. What is left is a credit."""
    refuse_if_any(validate(receipt))
    toward = [debt for debt in toward if debt.amount]
    ledger.check(**{f"part_{n}": (AMOUNT, debt.amount) for n, debt in enumerate(toward)})
    excess = receipt.amount - sum(debt.amount for debt in toward)
    if excess < 0:
        too_much = f"The amounts applied total {formatting.dollars(-excess)} more than this."
        raise Refused(Problem(too_much, "amount"))
    with desk.change(ev.FeePaid.action) as change:
        if receipt_id := change.already_saved(t.receipts, form_token):
            return receipt_id
        change.require_clerk("make entries in the ledger")
        saved = receipts.add(change, case.id, receipt, form_token, confirmed=confirmed)
        cases = {debt.case.id: debt.case for debt in toward} | {case.id: case}
        for each in cases.values():
            with ledger.writing(change, each) as writer:
                for debt in (debt for debt in toward if debt.case.id == each.id):
                    pay(writer, saved, debt, receipt.on)
                if each is case and excess:
                    writer.add(ev.FeePaid(on=receipt.on, receipt=saved.id, amount=excess))
        return saved.id


def pay(
    writer: LedgerWriter,
    receipt: OnFile,
    debt: Debt,
    on: date,
    remarks: str = "",
    source: int | None = None,
) -> None:
    """Put some of a receipt toward one debt on the writer's case. `source` marks a used credit."""
    if debt.is_escrow:
        sureties.deposit_cash(writer, on, debt.amount, receipt, remarks=remarks, source=source)
        return
    kind = ev.Payment if debt.is_for_work else ev.FeePaid
    paid = kind(on=on, receipt=receipt.id, amount=debt.amount, charge=debt.charge)
    writer.add(replace(paid, remarks=remarks, source=source))


def _takes_cash(desk: Desk) -> bool:
    return ev.CASH in desk.rules.pack.surety_types


def _escrow_needed(desk: Desk, case: Case) -> Decimal:
    summary = case.assessment.result.summary_on(desk.today)
    returned = account_of(case.ledger).escrow_returned if summary.status in IN_FORCE else ev.ZERO
    if case.needs_surety(desk.today) and summary.application in OPEN_APPLICATION:
        return sureties.still_needed(desk, case)[0] or account_of(case.ledger).escrow_returned
    return returned
