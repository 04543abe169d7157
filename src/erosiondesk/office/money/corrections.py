"""Putting a payment right: correcting, moving or voiding it, and a check that the bank returned.

Each takes back the receipt's entries with reversals. Moving then applies the same receipt again,
so its number and its deposit stay as they were.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from msgspec.structs import replace
from sqlalchemy import update

from erosiondesk import formatting
from erosiondesk.fields import describe, validate
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import (
    CREDIT,
    BalanceKey,
    allocate,
    balance_changes,
    return_behind,
    reversed_orders,
    unreversed,
)
from erosiondesk.law.money.credit import shares_of
from erosiondesk.municipality import worded
from erosiondesk.office.core import case_loading, parties
from erosiondesk.office.core.change import CaseVersion, Change, StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money import fees, ledger, payments, receipts, refunds, sureties
from erosiondesk.office.money.ledger import ON, REASON, LedgerWriter
from erosiondesk.office.money.receipts import OnFile, State
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t

CORRECT = "Correct a payment"
MOVE = "Move a payment"
RETURN = "Record a returned check"
UNDO_RETURN = "Undo the return of a check"
_DRAW = "Draw for village work"


def correct(desk: Desk, old: OnFile, *, method: str, check_number: str, payer: str) -> None:
    """Correct how a receipt was paid, or by whom. Its escrow and credit follow the payer."""
    new = replace(old, method=method, check_number=check_number, payer=payer)
    refuse_if_any(validate(new))
    with desk.change(CORRECT) as change:
        change.require_clerk("make entries in the ledger")
        if receipts.get(change.db, old.id) != old:
            raise StaleForm("This receipt")
        new = replace(new, payer=parties.one_on_file(change, payer).identity)
        receipts.refuse_a_second_deposit(change.db, new, old)
        its_own = update(t.tenders).where(t.tenders.c.receipt_id == old.id)
        change.db.execute(its_own, receipts.tender_row(new))
        new = receipts.get(change.db, old.id)
        for case_id in change.db.scalars(receipts.case_ids(old.id)).all():
            change.audit(case_id, describe(old), describe(new))
            with ledger.writing(change, case_id) as writer:
                if new.payer != old.payer:
                    refunds.refuse_if_promised(writer, old.id)
                    _repost_escrow(writer, new)


def move(desk: Desk, case: CaseVersion, receipt_id: int, to: CaseVersion) -> None:
    """Move what a receipt paid on one case to another, as of the day on which it was paid."""
    with desk.change(MOVE) as change:
        receipt = _standing(change, receipt_id)
        if to.id != case.id:
            change.check_version(to)
        target = case_loading.get(change.db, change.settings.rules, to.id)
        with ledger.writing(change, case) as writer:
            entries = _entries(writer, receipt_id)
            if not (amount := sum((entry.amount for entry in entries), ev.ZERO)):
                raise Refused("None of that payment is on this case any longer.")
            if any(isinstance(entry, ev.SuretyDraw) for entry in entries):
                raise Refused("What an issuer paid on a surety stays with that surety.")
            refunds.refuse_if_promised(writer, receipt_id)
            on = _first_clear_day(writer, entries, max(entry.on for entry in entries))
            _take_back(writer, entries, on, f"Moved to {target.details.number}", bounced=False)
            remarks = f"Moved from {writer.case.details.number}"
        with ledger.writing(change, to.id) as writer:
            toward = payments.split(amount, list(payments.on_case(desk, writer.case, on)))
            later = [
                debt
                for debt in toward
                if debt.charge and writer.available(("owed", debt.charge), on) < debt.amount
            ]
            for debt in (debt for debt in toward if debt not in later):
                payments.pay(writer, receipt, debt, on, remarks)
                amount -= debt.amount
            if amount:
                writer.add(ev.FeePaid(on=on, receipt=receipt_id, amount=amount, remarks=remarks))
            for debt in later:  # It was charged after the payment, which waits as a credit.
                day = max(on, *(e.on for e in writer.entries if e.charge == debt.charge))
                used = ev.CreditUsed(on=day, amount=debt.amount, charge=debt.charge)
                writer.add(replace(used, source=receipt_id))


def void(change: Change, receipt_id: int, on: date, reason: str) -> None:
    """Void a receipt for money that never came in."""
    receipt = _standing(change, receipt_id)
    if receipt.deposit_id:
        raise Refused(
            f"Receipt {receipt.number} is in a deposit. If it paid the wrong case, move it. If the "
            "money never came in, undo the deposit first, under Fees and ledger."
        )
    _take_back_everywhere(change, receipt, on, reason, bounced=False)


def bounce(desk: Desk, case: CaseVersion, receipt_id: int, *, on: date, reason: str = "") -> None:
    """Record a returned check. All that it paid is owed again, plus one returned-check fee."""
    ledger.check(on=(ON, on))
    with desk.change(RETURN) as change:
        change.check_version(case)
        receipt = _standing(change, receipt_id)
        ledger_of_case = case_loading.get(change.db, change.settings.rules, case.id).ledger
        if receipt_id not in receipts.not_moved_away(ledger_of_case):
            raise Refused("That payment was moved. Record its return on the case that it now pays.")
        reason = reason.strip() or "Returned by the bank"
        for part in receipts.of_same_check(change.db, receipt, State.STANDS) or [receipt]:
            _take_back_everywhere(change, part, on, reason, bounced=True)
        with ledger.writing(change, case.id) as writer:
            fee = fees.quote_for(change.settings, writer.case, "returned_check", on)
            fees.add_quote(writer, fee, on, payer=receipt.payer)


def undo_return(desk: Desk, case: CaseVersion, receipt_id: int, *, on: date, reason: str) -> None:
    """Undo a return that was the bank's error, or the clerk's, and cancel its fee.

    Anything that has been paid again in the meantime becomes a credit.
    """
    ledger.check(on=(ON, on), reason=(REASON, reason))
    with desk.change(UNDO_RETURN) as change:
        change.check_version(case)
        receipt = receipts.get(change.db, receipt_id)
        if receipt.state is not State.RETURNED:
            raise Refused("That check is not recorded as returned.")
        if again := receipts.of_same_check(change.db, receipt, State.STANDS):
            raise Refused(f"That check was entered again, on receipt {again[0].number}.")
        parts = receipts.of_same_check(change.db, receipt, State.RETURNED)
        ids = {receipt_id, *(part.id for part in parts if part.deposit_id == receipt.deposit_id)}
        paid_on = (change.db.scalars(receipts.case_ids(each)).all() for each in sorted(ids))
        for case_id in dict.fromkeys(each for found in paid_on for each in found):
            with ledger.writing(change, case_id) as writer:
                _restore(writer, ids, on, reason)


def _standing(change: Change, receipt_id: int) -> OnFile:
    receipt = receipts.get(change.db, receipt_id)
    if receipt.state is not State.STANDS:
        raise Refused("That receipt has already been voided, or its check returned.")
    return receipt


def _entries(writer: LedgerWriter, receipt_id: int) -> list[ev.LedgerEntry]:
    return [entry for entry in unreversed(writer.entries) if entry.receipt == receipt_id]


def _balance_paid_into(entry: ev.LedgerEntry) -> BalanceKey | None:
    """None for an entry that cannot have been spent since, and so is simply reversed."""
    return next((key for key, amount in balance_changes(entry).items() if amount > 0), None)


def _first_clear_day(writer: LedgerWriter, entries: Sequence[ev.LedgerEntry], on: date) -> date:
    """`on`, unless some of the money was out for a while after that, and has since come back."""
    keys = [key for key in map(_balance_paid_into, entries) if key and key != CREDIT]
    needs = [(key, writer.available(key, writer.change.today)) for key in keys]
    paid = sum((entry.amount for entry in entries), ev.ZERO)
    days = sorted({on, *(entry.on for entry in writer.entries if entry.on > on)})
    return next(
        day for day in days if all(writer.available(key, day) >= min(n, paid) for key, n in needs)
    )


def _take_back_everywhere(
    change: Change, receipt: OnFile, on: date, reason: str, *, bounced: bool
) -> None:
    if on < receipt.on:
        received = f"receipt {receipt.number}, which is dated {formatting.full_date(receipt.on)}"
        raise Refused(Problem(f"That cannot come before {received}.", "on"))
    for case_id in change.db.scalars(receipts.case_ids(receipt.id)).all():
        with ledger.writing(change, case_id) as writer:
            entries = _entries(writer, receipt.id)
            if bounced:
                day = max([on, *_days_restored(writer, receipt.id)])
            else:
                day = _first_clear_day(writer, entries, on)
            first = len(writer.entries)
            _take_back(writer, entries, day, reason, bounced=bounced)
            if bounced and day > on:
                writer.entries[first:] = [
                    replace(e, returned_on=on) for e in writer.entries[first:]
                ]


def _days_restored(writer: LedgerWriter, receipt_id: int) -> Iterator[date]:
    """The end of each stretch of days for which the books already have the check as returned."""
    days = {entry.order: entry.on for entry in writer.entries}
    for entry in writer.entries:
        if entry.receipt == receipt_id and entry.restores and entry.on > days[entry.reverses or 0]:
            yield entry.on


def _take_back(
    writer: LedgerWriter, entries: Sequence[ev.LedgerEntry], on: date, reason: str, *, bounced: bool
) -> None:
    """Reverse a receipt's entries on one case.

    Any part that has since left the balance it was paid into is taken from the credit. A returned
    check cannot be refused, so it may leave the credit below zero: a shortfall, which is owed.
    """
    for entry in sorted(entries, key=lambda entry: entry.amount > 0):
        day = max(on, entry.on)
        if not (key := _balance_paid_into(entry)):
            writer.reverse(entry, day, reason, bounced=bounced)
            continue
        if key[0] == "held" and (shared_out := entry.amount - writer.available(key, day)) > 0:
            sureties.recall_shares(writer, key[1] or 0, shared_out, day, reason, bounced=bounced)
            if bounced:
                _undo_draws(writer, entry, day, reason)
        still_there = ev.ZERO if key == CREDIT else min(entry.amount, writer.available(key, day))
        if key[0] == "paid":
            still_there = min(still_there, _share(writer, entry.receipt, entry.charge))
        if still_there:
            writer.reverse(entry, day, reason, amount=-still_there, bounced=bounced)
        if rest := entry.amount - still_there:
            _free_credit(writer, entry.receipt, rest, day, reason, bounced=bounced)
            if rest > _share(writer, entry.receipt, None) and not bounced:
                raise Refused(
                    f"Some of this payment has been refunded or drawn on, on "
                    f"{writer.case.details.number}. Reverse that entry first."
                )
            as_credit = ev.FeePaid(on=entry.on, order=entry.order, receipt=entry.receipt)
            writer.reverse(as_credit, day, reason, amount=-rest, bounced=bounced)


def _undo_draws(writer: LedgerWriter, posted: ev.LedgerEntry, on: date, reason: str) -> None:
    """Take back what was drawn from a returned check's escrow, so that the work is unpaid again."""
    marked = {"bounced": True, "source": posted.receipt, "description": worded(_DRAW)}
    draws = [e for e in unreversed(writer.entries) if isinstance(e, ev.SuretyDraw)]
    for draw in reversed(ev.in_order(draws)):
        lacking = posted.amount - writer.available(("held", posted.surety), on)
        if lacking > 0 and draw.surety == posted.surety and draw.on >= posted.on:
            day = max(on, draw.on)
            writer.reverse(draw, day, reason, **marked)
            if (rest := draw.amount - lacking) > 0:  # Other money in the escrow paid this much.
                writer.add(replace(draw, on=day, amount=rest, remarks=reason, **marked))


def _share(writer: LedgerWriter, receipt_id: int | None, charge: int | None) -> Decimal:
    """How much of what is paid on a charge, or of the credit, is no other receipt's money."""
    account = writer.account
    total = account.credit if charge is None else account.charges[charge].paid
    shares = shares_of(writer.entries)[charge]
    own = sum((shares.get(each, ev.ZERO) for each in {receipt_id, None}), ev.ZERO)
    return max(min(own, total), ev.ZERO)


def _free_credit(
    writer: LedgerWriter,
    receipt_id: int | None,
    needed: Decimal,
    on: date,
    reason: str,
    *,
    bounced: bool,
) -> None:
    """Take back a receipt's credit that paid charges, newest first, until there is `needed`."""
    spent: dict[int | None, Decimal] = {}
    days: dict[int | None, date] = {}
    for entry in reversed(writer.entries):
        if isinstance(entry, ev.CreditUsed):
            spent[entry.charge] = spent.get(entry.charge, ev.ZERO) + entry.amount
            days[entry.charge] = max(days.get(entry.charge, on), entry.on)
    limits = [
        min(
            max(amount, ev.ZERO),
            writer.available(("paid", charge), days[charge]),
            _share(writer, receipt_id, charge),
        )
        for charge, amount in spent.items()
    ]
    lacking = max(needed - _share(writer, receipt_id, None), ev.ZERO)
    for charge, part in zip(spent, allocate(lacking, limits), strict=True):
        if part:
            undone = ev.CreditUsed(on=days[charge], amount=-part, charge=charge, remarks=reason)
            writer.add(replace(undone, bounced=bounced, source=receipt_id))


def _restore(writer: LedgerWriter, receipt_ids: set[int], on: date, reason: str) -> None:
    """Reverse the reversals that a return made on one case."""
    undone = reversed_orders(writer.entries)
    returns = [
        entry
        for entry in writer.entries
        if entry.receipt in receipt_ids
        and entry.bounced
        and not (entry.restores or entry.order in undone)
    ]
    draws = [
        entry
        for entry in writer.entries
        if isinstance(entry, ev.SuretyDraw)
        and entry.source in receipt_ids
        and not (entry.restores or entry.order in undone)
    ]
    for entry in sorted(returns, key=lambda entry: entry.amount > 0):
        day = max(on, entry.on)
        amount = -entry.amount
        if isinstance(entry, ev.FeePaid):
            _reverse_write_offs(writer, entry, day, reason)
        if entry.charge is not None:
            amount = min(amount, writer.available(("owed", entry.charge), day))
        if amount:
            writer.reverse(entry, day, reason, amount=amount, restores=True)
        if rest := -entry.amount - amount:
            as_credit = ev.FeePaid(on=day, order=entry.order, receipt=entry.receipt, bounced=True)
            writer.reverse(as_credit, day, reason, amount=rest, restores=True)
            _credit_the_second_payer(writer, entry, rest, day, reason)
    for draw in reversed(draws):
        writer.reverse(draw, max(on, *(e.on for e in (*returns, *draws))), reason, restores=True)
    for surety_id in sorted({entry.surety for entry in returns if entry.surety}):
        sureties.return_shares(writer, surety_id, max(on, *(e.on for e in returns)), reason)
    for order, charge in writer.account.charges.items():
        if charge.amount and return_behind(charge.entry, writer.entries) in returns:
            fees.cancel(writer, order, on, reason)
        elif charge.bounced:  # It had been paid from the check's credit.
            fees.pay_from_credit(writer, order, max(on, charge.entry.on), receipt_ids)


def _credit_the_second_payer(
    writer: LedgerWriter, returned: ev.LedgerEntry, amount: Decimal, on: date, reason: str
) -> None:
    """If someone else paid the charge after the return, the credit is theirs, not the writer's."""
    if (charge := returned.charge) is None or not returned.receipt:
        return
    db = writer.change.db
    payer = receipts.get(db, returned.receipt).payer
    before = shares_of([each for each in writer.entries if each.order <= returned.order])[charge]
    day = max(on, *(each.on for each in writer.entries if each.charge == charge))
    for receipt_id, share in shares_of(writer.entries)[charge].items():
        since = share - before.get(receipt_id, ev.ZERO)
        part = min(amount, since, writer.available(("paid", charge), day))
        if receipt_id and part > 0 and receipts.get(db, receipt_id).payer != payer:
            used = ev.CreditUsed(on=day, amount=part, charge=charge, remarks=reason)
            writer.add(replace(used, amount=-part, source=receipt_id))
            writer.add(replace(used, source=returned.receipt))
            amount -= part


def _reverse_write_offs(writer: LedgerWriter, returned: ev.FeePaid, on: date, reason: str) -> None:
    """Bring back a debt that was written off after a return, since the check paid it after all."""
    for entry in reversed(unreversed(writer.entries)):
        account = writer.account
        owed = account.charges[returned.charge].owed if returned.charge else -account.credit
        lacking = -returned.amount - max(owed, ev.ZERO)
        is_since = entry.order > returned.order and entry.charge == returned.charge
        if isinstance(entry, ev.WrittenOff) and is_since and lacking > 0:
            writer.reverse(entry, max(on, entry.on), reason, amount=-min(lacking, entry.amount))


def _repost_escrow(writer: LedgerWriter, receipt: OnFile) -> None:
    """Cash escrow belongs to whoever paid it, so it is taken back and posted in the right name."""
    for entry in _entries(writer, receipt.id):
        if isinstance(entry, ev.SuretyPosted):
            if writer.available(("held", entry.surety), entry.on) < entry.amount:
                raise Refused(
                    Problem(
                        "Some of this payment's escrow has been shared, refunded or drawn on, so "
                        "it can no longer change hands.",
                        "payer",
                    )
                )
            reason = f"Paid by {receipt.payer}"
            writer.reverse(entry, entry.on, reason)
            sureties.deposit_cash(
                writer, entry.on, entry.amount, receipt, remarks=reason, source=entry.source
            )
