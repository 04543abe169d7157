"""How a surety leaves the books: it is released, replaced, or drawn on for village work."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, validate
from erosiondesk.law import events as ev
from erosiondesk.law.events.references import name_of
from erosiondesk.law.money.account import account_of, allocate
from erosiondesk.law.parties import party_id
from erosiondesk.law.status import Status
from erosiondesk.municipality import worded
from erosiondesk.office.core.change import CaseVersion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import ledger, receipts, refunds, sureties
from erosiondesk.office.money.ledger import AMOUNT, ON, REASON, LedgerWriter
from erosiondesk.office.money.receipts import Receipt
from erosiondesk.office.money.sureties import Surety, SuretyTerm
from erosiondesk.problems import Problem, Refused, refuse_if_any

PAY_BY = FieldSpec("Pay by", FieldType.DATE, "If its terms give a time", upcoming=True)


def cautions(case: Case, today: date) -> Iterator[str]:
    """Each reason to keep holding the case's surety."""
    result = case.assessment.result
    summary = result.summary_on(today)
    work = ev.in_order(
        e for e in case.events if isinstance(e, ev.WorkStarted | ev.FinalStabilization)
    )
    is_stabilized = bool(work) and isinstance(work[-1], ev.FinalStabilization)
    is_over = summary.status in (Status.WITHDRAWN, Status.CLOSED, Status.DISAPPROVED)
    if not (is_stabilized or summary.status is Status.STABILIZED or (is_over and not work)):
        status = summary.status.label.lower()
        yield f"The site is not recorded as stabilized. Its status is “{status}”."
    for recorded in result.enforcement(today).open_violations:
        yield f"{name_of(recorded.violation)} is not recorded as corrected."
    for order in result.enforcement(today).orders:
        yield f"{order.label} on {formatting.short_date(order.on)}, and that order stands."
    if case.stop_work_on_whole(today):
        yield "A stop-work order stands on the whole development."
    if unpaid := case.village_work(today).balance:
        yield worded(f"{formatting.dollars(unpaid)} of village work is unpaid.")
    if owed := account_of(case.ledger).owed:
        yield f"{formatting.dollars(owed)} of fees is unpaid."


def release(
    desk: Desk, case: CaseVersion, surety_id: int, *, on: date, amount: Decimal, reason: str = ""
) -> None:
    """Release some of this case's share. For cash, that requests a refund to its depositor."""
    ledger.check(on=(ON, on), amount=(AMOUNT, amount))
    with desk.change(ev.SuretyReleased.action) as change, ledger.writing(change, case) as writer:
        _release(writer, sureties.held_by(writer, surety_id, on), on, amount, reason)


def substitute(
    desk: Desk, case: CaseVersion, surety_id: int, new: Surety, term: SuretyTerm, *, on: date
) -> int:
    """Replace a surety: release each permit's share, and post the new one for the same amount."""
    ledger.check(on=(ON, on))
    with desk.change("Replace the surety") as change:
        change.check_version(case)
        old = sureties.get(change.db, surety_id)
        new = sureties.add_instrument(change, case, new, term, on, surety_id)
        moved = ev.ZERO
        for case_id in sureties.case_ids(change.db, surety_id):
            with ledger.writing(change, case_id) as writer:
                if held := writer.account.unpromised(surety_id):
                    more = {"remarks": f"Replaces {old.name}", "in_exchange": True}
                    sureties.add_entry(writer, ev.SuretyPosted, new, on, held, term, **more)
                    _release(writer, old, on, held, f"Replaced by {new.name}", in_exchange=True)
                    moved += held
        if not moved:
            raise Refused("Nothing of that surety is held, so there is nothing to replace.")
        return new.id


def demand(
    desk: Desk,
    case: CaseVersion,
    surety_id: int,
    *,
    on: date,
    amount: Decimal,
    reason: str,
    pay_by: date | None = None,
) -> None:
    """Demand payment from the issuer of a bond or letter of credit."""
    ledger.check(
        on=(ON, on), amount=(AMOUNT, amount), reason=(REASON, reason), pay_by=(PAY_BY, pay_by)
    )
    if pay_by and pay_by < on:
        raise Refused(Problem("That is before the demand.", "pay_by"))
    with desk.change(ev.SuretyDemanded.action) as change, ledger.writing(change, case) as writer:
        surety = sureties.held_by(writer, surety_id, on)
        if surety.type == ev.CASH:
            raise Refused(worded("The village already holds cash escrow. Draw on it instead."))
        if writer.account.shares[surety_id].ends_before(on):
            raise Refused(Problem("The surety had expired by then.", "on"))
        demands = writer.account.open_demands
        free = writer.available(("held", surety_id), on) - writer.account.demanded(surety_id)
        if amount > free:
            left = f"Only {formatting.dollars(max(free, ev.ZERO))} of the surety is left to demand."
            raise Refused(Problem(left, "amount"))
        _refuse_more_than_the_work(writer, on, amount + sum(each.left for each in demands))
        sureties.add_entry(
            writer, ev.SuretyDemanded, surety, on, amount, remarks=reason, pay_by=pay_by
        )


def draw(
    desk: Desk, case: CaseVersion, surety_id: int, *, on: date, amount: Decimal, reason: str
) -> None:
    """Pay for village work from a surety, with no money coming in, as from cash escrow."""
    ledger.check(on=(ON, on), amount=(AMOUNT, amount), reason=(REASON, reason))
    with desk.change(ev.SuretyDraw.action) as change, ledger.writing(change, case) as writer:
        _refuse_more_than_the_work(writer, on, amount)
        surety = sureties.get(change.db, surety_id)
        sureties.add_entry(writer, ev.SuretyDraw, surety, on, amount, remarks=reason)


def collect(desk: Desk, case: CaseVersion, surety_id: int, receipt: Receipt) -> None:
    """Record what the issuer of a bond or letter of credit paid. It goes to the oldest demand."""
    refuse_if_any(validate(receipt))
    on = receipt.on
    with desk.change(ev.SuretyDraw.action) as change, ledger.writing(change, case) as writer:
        surety = sureties.held_by(writer, surety_id, on)
        demands = [
            each
            for each in writer.account.open_demands
            if each.entry.surety == surety_id and each.entry.on <= on
        ]
        limits = [*(each.left for each in demands), receipt.amount]
        parts = list(allocate(receipt.amount, limits))
        if parts[-1]:  # What was demanded is taken, even if the owner has paid in the meantime.
            _refuse_more_than_the_work(writer, on, receipt.amount)
        saved = receipts.add(change, case.id, receipt, None, confirmed=True)
        for order, part in zip([*(each.entry.order for each in demands), None], parts, strict=True):
            if part:
                sureties.add_entry(
                    writer, ev.SuretyDraw, surety, on, part, receipt=saved.id, request=order
                )


def _refuse_more_than_the_work(writer: LedgerWriter, on: date, amount: Decimal) -> None:
    work_account = writer.case.village_work(on)
    unpaid = min(work_account.balance, writer.case.village_work(writer.change.today).balance)
    if work_account.works and amount > unpaid:
        message = (
            f"Only {formatting.dollars(unpaid)} of cost and interest is still unpaid from "
            "that day. A forfeiture never comes out of a surety."
        )
        raise Refused(Problem(message, "amount"))


def _release(
    writer: LedgerWriter,
    surety: Surety,
    on: date,
    amount: Decimal,
    reason: str,
    *,
    in_exchange: bool = False,
) -> None:
    """Cash goes back to its depositor, even if the site has been sold."""
    if surety.type == ev.CASH:
        request = ev.RefundRequested(
            on=on,
            amount=amount,
            surety=surety.id,
            description=surety.name,
            account=writer.change.settings.books.escrow_account,
            payee=str(surety.depositor),
            payee_id=party_id(surety.depositor),
            remarks=reason,
            in_exchange=in_exchange,
        )
        refunds.add_request(writer, request)
        return
    sureties.add_entry(
        writer, ev.SuretyReleased, surety, on, amount, remarks=reason, in_exchange=in_exchange
    )
    sureties.refuse_if_spoken_for(writer, surety.id)
