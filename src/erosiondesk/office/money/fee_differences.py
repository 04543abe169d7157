"""Fees that the facts or the schedules would now make different. None changes by itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import Charge, account_of, allocate, unreversed
from erosiondesk.law.money.fees import STEP, FeeSchedule, Quote, schedule_on
from erosiondesk.law.replay.step_fees import charges_for, step_fees
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.change import CaseVersion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.money import fees, ledger
from erosiondesk.office.money.ledger import ON, REASON, LedgerWriter
from erosiondesk.problems import Refused
from erosiondesk.store import tables as t

SETTLE = "Settle the difference in a fee"


class FeeDifference(Struct, frozen=True):
    """One step's fee as it was charged, and as it would be quoted now."""

    charges: Sequence[Charge]
    quote: Quote
    #: The order of the step that it is for.
    for_event: int

    @property
    def order(self) -> int:
        """The order of its first charge, which identifies it."""
        return self.charges[0].entry.order

    @property
    def charged(self) -> Decimal:
        return sum((charge.amount for charge in self.charges), ev.ZERO)

    @property
    def amount(self) -> Decimal:
        """What remains to be charged. It is negative if too much was."""
        return (self.quote.total or ev.ZERO) - self.charged

    def __str__(self) -> str:
        name = ev.CHARGE_PURPOSES[self.quote.purpose].lower()
        if self.quote.purpose == STEP:
            name = formatting.lower_first(self.quote.parts[0].name).removesuffix(" fee")
        how = f"{formatting.dollars(abs(self.amount))} too {'low' if self.amount > 0 else 'high'}"
        now = formatting.dollars(self.charged + self.amount)
        under = f" under {self.quote.schedule.resolution}" if self.quote.schedule else ""
        return (
            f"The {name} fee is {how}: {formatting.dollars(self.charged)} was charged, and on "
            f"these facts it is {now}{under}."
        )


def of_case(settings: Settings, case: Case) -> Iterator[FeeDifference]:
    """Each fee that differs, unless it was waived in full or a clerk chose to leave it."""
    account = account_of(case.ledger)
    if not account.charges:
        return
    result = case.assessment.result
    kept = {(e.charge, e.amount) for e in unreversed(case.ledger) if isinstance(e, ev.FeeKept)}
    for fee in step_fees(result, settings.fee_schedules):
        if fee.quote.purpose == "application":
            application = next(a for a in result.applications if a.submission == fee.event)
            charges = charges_for(result, account, application)
        else:
            step = fee.quote.purpose, fee.event.order
            standing = (each for each in account.charges.values() if each.amount)
            charges = [
                each for each in standing if (each.entry.purpose, each.entry.for_event) == step
            ]
        charges, quote = [x for x in charges if not x.entry.is_deposit], fee.quote.without_deposits
        if quote.total and any(each.waived < each.amount for each in charges):
            found = FeeDifference(charges, quote, fee.event.order)
            if found.amount and (found.order, quote.total) not in kept:
                yield found


def under(desk: Desk, schedule: FeeSchedule) -> list[tuple[Case, FeeDifference]]:
    """The fees that a schedule now governs, but that were charged before it was entered."""
    schedules = desk.settings.fee_schedules
    if schedule != schedule_on(schedules, schedule.since):
        return []
    until = min((each.since for each in schedules if each.since > schedule.since), default=date.max)
    entry = t.ledger.c
    query = select(entry.case_id).where(
        entry.kind == ev.FeeCharged.kind,
        entry.day >= schedule.since,
        entry.day < until,
        entry.schedule.is_distinct_from(schedule.id),
    )
    with desk.read() as db:
        cases = list(case_loading.load(db, desk.rules, sorted(set(db.scalars(query)))))
    found = ((case, each) for case in cases for each in of_case(desk.settings, case))
    return [(case, each) for case, each in found if each.quote.schedule == schedule]


def settle(desk: Desk, case: CaseVersion, order: int, *, on: date) -> None:
    """Charge or credit the difference, account by account. What was overpaid becomes a credit."""
    ledger.check(on=(ON, on))
    with desk.change(SETTLE) as change, ledger.writing(change, case) as writer:
        found = _find(writer, order)
        lacking: dict[str, Decimal] = defaultdict(Decimal)
        for part in found.quote.parts:
            lacking[part.account] += part.amount
        for charge in found.charges:
            lacking[charge.entry.account] -= charge.amount
        for charge in reversed(found.charges):
            if (excess := min(-lacking[charge.entry.account], charge.amount)) > 0:
                _reduce(writer, charge, excess, on, str(found))
                lacking[charge.entry.account] += excess
        for part in found.quote.parts:
            if (amount := lacking.pop(part.account, ev.ZERO)) > 0:
                rest = ev.FeeCharged(
                    on=on,
                    amount=amount,
                    purpose=found.quote.purpose,
                    description=f"Rest of the {formatting.lower_first(part.name)}",
                    account=part.account,
                    calculation=f"{part.calculation} Less what was already charged.",
                    schedule=found.quote.schedule.id if found.quote.schedule else None,
                    for_event=found.for_event,
                )
                fees.add(writer, rest)


def keep(desk: Desk, case: CaseVersion, order: int, *, on: date, reason: str) -> None:
    """Leave a fee as it was charged. The case speaks up again only if the quote changes again."""
    ledger.check(on=(ON, on), reason=(REASON, reason))
    with desk.change(SETTLE) as change, ledger.writing(change, case) as writer:
        found = _find(writer, order)
        on = max(on, found.charges[0].entry.on)
        amount = found.charged + found.amount
        writer.add(ev.FeeKept(on=on, amount=amount, charge=order, remarks=reason))


def _find(writer: LedgerWriter, order: int) -> FeeDifference:
    for each in of_case(writer.change.settings, writer.case):
        if each.order == order:
            return each
    raise Refused("That fee no longer differs from the schedule.")


def _reduce(writer: LedgerWriter, charge: Charge, amount: Decimal, on: date, why: str) -> None:
    """Take it from what is owed, then from what was paid, and last from what was forgiven."""
    order = charge.entry.order
    on = max(on, *(entry.on for entry in writer.entries if entry.charge == order))
    _, paid, waived, written_off = allocate(
        amount, (charge.owed, charge.paid, charge.waived, charge.written_off)
    )
    for kind, part in ((ev.CreditUsed, paid), (ev.FeeWaived, waived), (ev.WrittenOff, written_off)):
        if part:
            writer.add(kind(on=on, amount=-part, charge=order, remarks="The fee was reduced"))
    writer.add(replace(charge.entry, on=on, amount=-amount, calculation="", remarks=why))
