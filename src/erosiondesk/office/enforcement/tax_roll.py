"""Putting unpaid bills for village work on the tax roll. Fees and forfeitures never go on it."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.village_work import VillageWorkAccount
from erosiondesk.office.cases import timeline
from erosiondesk.office.core.change import CaseVersion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Cells, Column, InMemoryListing
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import ledger, village_work
from erosiondesk.office.money.ledger import ON, REASON
from erosiondesk.problems import Problem, Refused

_WHO = [
    Column("Parcel", width=19),
    Column("Owner", width=18, elastic=True),
    Column("Address", width=16, elastic=True),
    Column("Case"),
]
_SUMS = [Column(name, FieldType.MONEY, 12, summed=True) for name in ("Cost", "Interest", "Amount")]


class TaxRollCharge(Struct, frozen=True):
    """An unpaid bill, as it would be certified."""

    case: Case
    entry: ev.TaxRollCertified
    #: Why it cannot go on this roll.
    why_not: str
    warnings: Sequence[str]


def usual_cut_off(desk: Desk) -> date | None:
    return desk.rules.figures_on(desk.today).cut_off_in(desk.today.year)


def charges(desk: Desk, cut_off: date) -> list[TaxRollCharge]:
    """By parcel. Interest stops at the cutoff, and all that has been paid since is taken off."""
    found = [charge_on(desk, case, cut_off) for case, _ in village_work.accounts(desk, cut_off)]
    return sorted((c for c in found if c.entry.amount > 0), key=lambda c: c.case.details.parcels)


def certify(
    desk: Desk, cut_off: date, chosen: Sequence[tuple[TaxRollCharge, str]], collected_as: str
) -> None:
    """Each with the parcel that bears it. One that has changed since it was seen stops all."""
    if cut_off > desk.today:
        raise Refused(
            f"The cutoff is {formatting.full_date(cut_off)}. Bills can be paid until then."
        )
    if not chosen:
        raise Refused("Choose at least one bill.")
    with desk.change("Certify to the tax roll") as change:
        for seen, parcel in chosen:
            with ledger.writing(change, seen.case) as writer:
                charge, number = charge_on(desk, writer.case, cut_off), writer.case.details.number
                if charge.why_not or charge.entry.amount != seen.entry.amount:
                    raise Refused(f"{number}: {charge.why_not or 'The amount has changed.'}")
                if parcel not in writer.case.details.parcels:
                    raise Refused(
                        Problem("Choose the parcel to charge.", f"parcel_{writer.case.id}")
                    )
                writer.add(replace(charge.entry, parcel=parcel, collected_as=collected_as))


def correct(desk: Desk, case: CaseVersion, *, on: date, reason: str) -> None:
    """Record that the county was told to bring the roll to what is really unpaid."""
    ledger.check(on=(ON, on), reason=(REASON, reason))
    with desk.change(ev.TaxRollCorrected.action) as change, ledger.writing(change, case) as writer:
        error = writer.case.village_work(change.today).roll_error
        if not error or error != writer.case.village_work(on).roll_error:
            raise Refused(Problem("The tax roll did not need that correction on that date.", "on"))
        writer.add(ev.TaxRollCorrected(on=on, amount=error, remarks=reason))


def cut_offs(desk: Desk) -> list[date]:
    """Of the batches that have been certified, the newest first."""
    return sorted({entry.cut_off for _, entry, _ in _certified(desk)}, reverse=True)


def draft(found: Sequence[TaxRollCharge]) -> InMemoryListing:
    rows = [
        (c.case.id, (*_cells(c.case, c.entry), c.why_not or " ".join(c.warnings) or "Ready"))
        for c in found
    ]
    return InMemoryListing(
        "Unpaid bills", [*_WHO, *_SUMS, Column("Review", width=30, elastic=True)], rows
    )


def batch(desk: Desk, first: date, last: date) -> InMemoryListing:
    """What was certified with a cutoff in that period, as it was certified."""
    rows = [
        (case.id, (*_cells(case, entry), entry.collected_as, entry.cut_off, entry.on, _flag(now)))
        for case, entry, now in _certified(desk)
        if first <= entry.cut_off <= last
    ]
    more = [
        Column("Collected as", width=17, shown=False),
        *(Column(name, FieldType.DATE, 13, shown=False) for name in ("Cut-off", "Certified")),
        Column("Since then", width=30, elastic=True),
    ]
    return InMemoryListing(
        "Tax roll", [*_WHO, *_SUMS, *more], sorted(rows, key=lambda row: row[1][0])
    )


def _certified(desk: Desk) -> Iterator[tuple[Case, ev.TaxRollCertified, VillageWorkAccount]]:
    for case, work_account in village_work.accounts(desk, desk.today):
        yield from ((case, entry, work_account) for entry in work_account.certified)


def _flag(now: VillageWorkAccount) -> str:
    if now.roll_warning:
        return now.roll_warning
    is_corrected = now.on_roll != sum(entry.amount for entry in now.certified)
    return f"Corrected to {formatting.dollars(now.on_roll)}" if is_corrected else ""


def _cells(case: Case, entry: ev.TaxRollCertified) -> Cells:
    p = case.details
    who = (entry.parcel or ", ".join(p.parcels), entry.owner, p.address, p.number)
    return (*who, entry.amount - entry.interest, entry.interest, entry.amount)


def charge_on(desk: Desk, case: Case, cut_off: date) -> TaxRollCharge:
    on = max(desk.today, cut_off)
    before = case.village_work(on)
    bill, costs = before.past_due(cut_off)
    # With no bill past due, the list still shows what the costs so far come to.
    certified = {order for entry in before.certified for order in entry.costs}
    costs = costs or tuple(
        w.order for w in before.works if w.on <= cut_off and w.order not in certified
    )
    entry = ev.TaxRollCertified(
        on=on, cut_off=cut_off, costs=costs, owner=case.name_of("owner"), order=case.next_order
    )
    after = VillageWorkAccount([*case.events, entry], case.rules, on)
    amount = after.roll_error - before.roll_error
    interest = max(min(after.certified_interest - before.certified_interest, amount), ev.ZERO)
    entry = replace(entry, amount=amount, interest=interest)
    return TaxRollCharge(
        case, entry, _why_not(case, before, bill), list(_warnings(desk, case, entry, bill))
    )


def _why_not(case: Case, account: VillageWorkAccount, past_due: ev.BillSent | None) -> str:
    if account.roll_error:
        return "The earlier charge on the roll must be corrected first."
    if not past_due and account.bill:
        return f"The bill is not due until {formatting.short_date(account.bill.pay_by)}."
    if not past_due:
        return "No current bill covers the full amount. Send one."
    return "" if case.details.parcels else "The case has no parcel number. Use Edit details."


def _warnings(
    desk: Desk, case: Case, entry: ev.TaxRollCertified, bill: ev.BillSent | None
) -> Iterator[str]:
    if not bill:
        return
    yield from timeline.preview(desk, case, entry).warnings
    state = case.assessment.result.enforcement(entry.on)
    if [each.how for each in state.service.get(bill.order, ())][-1:] == [ev.RETURNED]:
        yield "The bill came back undelivered."
    if any(
        appeal.order == bill and appeal.state == ev.APPEAL_OUTCOMES["modified"]
        for appeal in state.appeals
    ):
        yield "The appeals board modified the bill. Check that the account shows it."
    if case.village_work(entry.on).lacks_a_rate:
        yield "No interest rate is set, so only the cost is charged."
