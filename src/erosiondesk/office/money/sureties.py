"""Bonds, letters of credit and cash escrow. One instrument can cover several permits by shares."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, func, insert, select, update

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe, validate
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import SuretyShare, account_of, surety_required
from erosiondesk.law.money.fees import SURETY
from erosiondesk.law.parties import party_id
from erosiondesk.law.status import ENDED
from erosiondesk.office.core import case_loading, keys, parties
from erosiondesk.office.core.change import CaseVersion, Change, StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import fees, ledger
from erosiondesk.office.money.ledger import AMOUNT, ON, LedgerWriter
from erosiondesk.office.money.receipts import OnFile
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t

E = TypeVar("E", bound=ev.SuretyEntry)


class Surety(Struct, frozen=True, kw_only=True):
    """A bond, letter of credit or cash escrow. Its amounts and dates are in the ledger."""

    type: Annotated[
        str, FieldSpec("Kind", FieldType.CHOICE, required=True, choices=ev.SURETY_TYPES)
    ]
    issuer: Annotated[str, FieldSpec("Issuer", hint="The bank or bonding company")] = ""
    number: Annotated[str, FieldSpec("Surety number")] = ""
    depositor: Annotated[str, FieldSpec("Posted by", FieldType.PARTY, required=True)]
    kept_at: Annotated[str, FieldSpec("The original is kept", hint="In the vault…")] = ""
    id: int = 0

    @property
    def name(self) -> str:
        return f"{ev.SURETY_TYPES[self.type]} {self.number}".strip()


class SuretyTerm(Struct, frozen=True):
    """When a surety expires, and whether it renews automatically."""

    expires: Annotated[
        date | None, FieldSpec("Expires", FieldType.DATE, "If it does", upcoming=True)
    ] = None
    renews: Annotated[bool, FieldSpec("It renews automatically", FieldType.FLAG)] = False


class Holding(Struct, frozen=True):
    """One case's share of one surety."""

    surety: Surety
    case: Case
    share: SuretyShare

    @property
    def unpromised(self) -> Decimal:
        return account_of(self.case.ledger).unpromised(self.surety.id)

    @property
    def demanded(self) -> Decimal:
        return account_of(self.case.ledger).demanded(self.surety.id)


def of_case(desk: Desk, case: Case) -> list[Holding]:
    with desk.read() as db:
        return [
            Holding(get(db, n), case, share) for n, share in account_of(case.ledger).shares.items()
        ]


def of_surety(desk: Desk, surety_id: int) -> list[Holding]:
    with desk.read() as db:
        surety = get(db, surety_id)
        cases = case_loading.load(db, desk.rules, case_ids(db, surety_id))
        return [Holding(surety, case, account_of(case.ledger).shares[surety_id]) for case in cases]


def still_needed(desk: Desk, case: Case, on: date | None = None) -> tuple[Decimal | None, str]:
    """How much more surety the case needs on `on` or today, if any, and how that was calculated.

    The target is the amount recorded as required, or else the fee schedule's formula.
    """
    on = on or desk.today
    required = surety_required(case.events, on)
    formula = fees.quote_for(desk.settings, case, SURETY, on)
    amount = formula.total
    calculation = str(formula)
    if required and required.amount:
        amount = required.amount
        calculation = f"Surety required: {formatting.dollars(amount)}. {required.remarks}"
    if not amount:
        return None, ""
    held = account_of(case.ledger, on).surety_good_on(on)
    shortfall = max(amount - held, ev.ZERO)
    return shortfall or None, calculation


def post(
    desk: Desk, case: CaseVersion, surety: Surety, term: SuretyTerm, *, on: date, amount: Decimal
) -> int:
    """Post a bond or a letter of credit. Cash comes in with a receipt: see `payments.take`."""
    ledger.check(on=(ON, on), amount=(AMOUNT, amount))
    with desk.change(ev.SuretyPosted.action) as change, ledger.writing(change, case) as writer:
        surety = add_instrument(change, case, surety, term, on)
        add_entry(writer, ev.SuretyPosted, surety, on, amount, term)
        return surety.id


def deposit_cash(
    writer: LedgerWriter, on: date, amount: Decimal, receipt: OnFile, **more: Any
) -> None:
    """Post cash escrow, adding to any escrow that the same depositor has on the case."""
    change = writer.change
    refuse_if_any(_type_problems(change, ev.CASH, "escrow"))
    held = (get(change.db, share.surety) for share in writer.account.live_shares)
    depositor = parties.one_on_file(change, receipt.payer).identity
    same_depositor = (s for s in held if s.type == ev.CASH and s.depositor == depositor)
    surety = next(same_depositor, None) or add(change, Surety(type=ev.CASH, depositor=depositor))
    add_entry(writer, ev.SuretyPosted, surety, on, amount, receipt=receipt.id, **more)


def increase(desk: Desk, case: CaseVersion, surety_id: int, *, on: date, amount: Decimal) -> None:
    ledger.check(on=(ON, on), amount=(AMOUNT, amount))
    with desk.change("Increase the surety") as change, ledger.writing(change, case) as writer:
        surety = held_by(writer, surety_id, on)
        if surety.type == ev.CASH:
            raise Refused("More cash needs a receipt. Use Take a payment, and enter it as escrow.")
        add_entry(writer, ev.SuretyPosted, surety, on, amount, remarks="Increased")


def share(
    desk: Desk, case: CaseVersion, surety_id: int, to: CaseVersion, *, on: date, amount: Decimal
) -> None:
    """Move part of this case's share to another permit. The surety's total stays the same."""
    ledger.check(on=(ON, on), amount=(AMOUNT, amount))
    if to.id == case.id:
        raise Refused(Problem("That is this same permit.", "to"))
    with (
        desk.change(ev.SuretyShared.action) as change,
        ledger.writing(change, case) as source,
        ledger.writing(change, to) as target,
    ):
        surety = held_by(source, surety_id, on)
        held = source.account.shares[surety_id]
        status = target.case.assessment.result.summary_on(on).status
        if status in ENDED:
            raise Refused(Problem(f"That case is {status}.", "to"))
        source_number = source.case.details.number
        target_number = target.case.details.number
        add_entry(source, ev.SuretyShared, surety, on, -amount, remarks=f"To {target_number}")
        refuse_if_spoken_for(source, surety_id)
        term = SuretyTerm(held.expires, held.renews)
        add_entry(
            target, ev.SuretyShared, surety, on, amount, term, remarks=f"From {source_number}"
        )


def refuse_if_spoken_for(writer: LedgerWriter, surety_id: int) -> None:
    """Refuse if what is left of a surety no longer covers the demands and refunds that are open."""
    account = writer.account
    held = account.shares[surety_id].held
    if account.demanded(surety_id) > held:
        advice = "Collect on that, or withdraw it, first."
        raise Refused(Problem(f"A demand on it is unpaid. {advice}", "amount"))
    if account.promised(("held", surety_id)) > held:
        raise Refused(Problem("A refund of it is open. Withdraw that first.", "amount"))


def recall_shares(
    writer: LedgerWriter, surety_id: int, amount: Decimal, on: date, reason: str, *, bounced: bool
) -> None:
    """Take back up to `amount` of an escrow from the permits that it was shared with.

    This is needed when the payment that funded the escrow is voided or returned.
    """
    for other in _other_ledgers(writer, surety_id):
        received = sum((entry.amount for entry in _shared(other, surety_id)), ev.ZERO)
        if (part := min(amount, received, other.available(("held", surety_id), on))) > 0:
            _transfer(other, writer, surety_id, on, part, remarks=reason, bounced=bounced)
            amount -= part


def return_shares(writer: LedgerWriter, surety_id: int, on: date, reason: str) -> None:
    """Give back the shares of an escrow that were recalled, once its check has turned out good."""
    for other in _other_ledgers(writer, surety_id):
        recalls = [entry for entry in _shared(other, surety_id) if entry.bounced]
        day = max([on, *(entry.on for entry in recalls)])
        recalled = -sum((entry.amount for entry in recalls), ev.ZERO)
        if (part := min(recalled, writer.available(("held", surety_id), day))) > 0:
            undone = {"remarks": reason, "bounced": True, "restores": True}
            _transfer(writer, other, surety_id, day, part, **undone)


def _other_ledgers(writer: LedgerWriter, surety_id: int) -> Iterator[LedgerWriter]:
    """The ledger of each other case that the surety has covered, open for writing in turn."""
    for case_id in sorted(set(case_ids(writer.change.db, surety_id)) - {writer.case.id}):
        with ledger.writing(writer.change, case_id) as other:
            yield other


def _shared(writer: LedgerWriter, surety_id: int) -> list[ev.SuretyShared]:
    return [e for e in writer.entries if isinstance(e, ev.SuretyShared) and e.surety == surety_id]


def _transfer(
    giver: LedgerWriter, taker: LedgerWriter, surety_id: int, on: date, amount: Decimal, **more: Any
) -> None:
    surety = get(giver.change.db, surety_id)
    add_entry(giver, ev.SuretyShared, surety, on, -amount, **more)
    add_entry(taker, ev.SuretyShared, surety, on, amount, **more)


def renew(desk: Desk, case: CaseVersion, surety_id: int, term: SuretyTerm, *, on: date) -> None:
    """Renew the surety for every permit that it covers."""
    ledger.check(on=(ON, on))
    refuse_if_any(_term_problems(term, on))
    if term.expires is None:
        raise Refused(Problem("Enter the date on which it now ends.", "expires"))
    with desk.change(ev.SuretyRenewed.action) as change:
        change.check_version(case)
        surety = get(change.db, surety_id)
        if surety.type == ev.CASH:
            raise Refused("Cash escrow does not expire, so it needs no renewal.")
        for case_id in case_ids(change.db, surety_id):
            with ledger.writing(change, case_id) as writer:
                since = min(entry.on for entry in writer.entries if entry.surety == surety_id)
                add_entry(writer, ev.SuretyRenewed, surety, max(on, since), ev.ZERO, term)


def edit(desk: Desk, original: Surety, new: Surety) -> None:
    """Edit a surety's descriptive details. Its kind, amounts and dates are in the ledger."""
    new = replace(new, type=original.type)
    refuse_if_any(validate(new))
    with desk.change("Edit a surety's details") as change:
        if get(change.db, original.id) != original:
            raise StaleForm("This surety")
        row = _row(change, new)
        if row["depositor_id"] == party_id(original.depositor):
            del row["depositor_id"]  # The stored id may be that of a party since merged.
        elif original.type == ev.CASH:
            refuse_if_any(_new_depositor_problems(change, original.id))
        change.db.execute(update(t.sureties).where(t.sureties.c.id == original.id), row)
        for case_id in case_ids(change.db, original.id):
            change.touched.add(case_id)
            change.audit(case_id, describe(original), describe(get(change.db, original.id)))


def _new_depositor_problems(change: Change, surety_id: int) -> Iterator[Problem]:
    """Only cash that came from an old log can be given another depositor."""
    for case in case_loading.load(change.db, change.settings.rules, case_ids(change.db, surety_id)):
        if any(entry.receipt for entry in case.ledger if entry.surety == surety_id):
            text = f"Cash belongs to whoever is on its receipt. Correct the payer on {case.title}."
            yield Problem(text, "depositor")
        elif any(each.entry.surety == surety_id for each in account_of(case.ledger).open_refunds):
            yield Problem(f"Withdraw the refund of it on {case.title} first.", "depositor")


def add_entry(
    writer: LedgerWriter,
    kind: type[E],
    surety: Surety,
    on: date,
    amount: Decimal,
    term: SuretyTerm | None = None,
    **more: Any,
) -> None:
    if term:
        more |= {"expires": term.expires, "renews": term.renews}
    account = writer.change.settings.books.escrow_account if surety.type == ev.CASH else ""
    more |= {
        "surety": surety.id,
        "type": surety.type,
        "description": surety.name,
        "account": account,
    }
    writer.add(kind(on=on, amount=amount, **more))


def held_by(writer: LedgerWriter, surety_id: int, on: date) -> Surety:
    """The surety, or a refusal if this case holds none of it on that date."""
    writer.amount_or_all(None, ("held", surety_id), on)
    return get(writer.change.db, surety_id)


def _type_problems(change: Change, kind: str, field: str) -> Iterator[Problem]:
    accepted = change.settings.pack.surety_types
    if kind not in accepted:
        names = formatting.listed((ev.SURETY_TYPES[each].lower() for each in accepted), "or")
        yield Problem(f"{change.settings.pack.title}, accepts only a {names}.", field)


def _term_problems(term: SuretyTerm, on: date) -> Iterator[Problem]:
    yield from validate(term)
    if term.expires and term.expires < on:
        yield Problem(f"It cannot end before {formatting.full_date(on)}.", "expires")


def add_instrument(
    change: Change,
    case: CaseVersion,
    surety: Surety,
    term: SuretyTerm,
    on: date,
    replaces_id: int | None = None,
) -> Surety:
    """Validate and add a bond or a letter of credit."""
    refuse_if_any(
        [*validate(surety), *_term_problems(term, on), *_type_problems(change, surety.type, "type")]
    )
    if surety.type == ev.CASH:
        raise Refused(
            Problem("Cash needs a receipt. Use Take a payment, and enter it as escrow.", "type")
        )
    identity = {name: keys.tidy(getattr(surety, name)) for name in ("type", "issuer", "number")}
    held = (
        select(func.sum(t.ledger.c.held))
        .where(t.ledger.c.surety == t.sureties.c.id)
        .scalar_subquery()
    )
    if identity["number"] and change.db.scalar(
        select(t.sureties.c.id).filter_by(**identity).where(held > 0)
    ):
        raise Refused(
            Problem("That surety is already on file. Increase it, or share it.", "number")
        )
    change.audit(case.id, {}, describe(surety))
    return add(change, surety, replaces_id)


def add(change: Change, surety: Surety, replaces_id: int | None = None) -> Surety:
    row = _row(change, surety) | {"replaces_id": replaces_id}
    surety_id = change.db.execute(insert(t.sureties).returning(t.sureties.c.id), row).scalar_one()
    return get(change.db, surety_id)


def _row(change: Change, surety: Surety) -> dict[str, Any]:
    texts = {
        name: keys.tidy(getattr(surety, name)) for name in ("type", "issuer", "number", "kept_at")
    }
    return texts | {"depositor_id": parties.one_on_file(change, surety.depositor).id}


def get(db: Connection, surety_id: int) -> Surety:
    columns = t.sureties.c["id", "type", "issuer", "number", "kept_at"]
    query = select(*columns, t.sureties.c.depositor_id).where(t.sureties.c.id == surety_id)
    row = dict(db.execute(query).mappings().one())
    return Surety(depositor=parties.get(db, row.pop("depositor_id")).identity, **row)


def case_ids(db: Connection, surety_id: int) -> list[int]:
    return list(
        db.scalars(select(t.ledger.c.case_id).where(t.ledger.c.surety == surety_id).distinct())
    )
