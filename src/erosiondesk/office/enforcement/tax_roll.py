"""Putting unpaid bills for village work on the tax roll. Fees and forfeitures never go on it."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of
from erosiondesk.law.enforcement.notices import IssuedNotice
from erosiondesk.law.enforcement.village_work import Bill, VillageWorkAccount
from erosiondesk.law.parties import party_id
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.cases import timeline
from erosiondesk.office.core.change import CaseVersion
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Cells, Column, InMemoryListing
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import ledger, receipts, village_work
from erosiondesk.office.money.ledger import ON, REASON
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import tables as t

#: The kind of letter that warns an owner of the tax roll.
REMINDER = "tax_roll_warning"
_PARCEL_COLUMNS = [
    Column("Parcel", width=19),
    Column("Owner", width=18, elastic=True),
    Column("Address", width=16, elastic=True),
    Column("Case"),
]
_AMOUNT_COLUMNS = [
    Column(name, FieldType.MONEY, 12, summed=True) for name in ("Cost", "Interest", "Amount")
]


class TaxRollCharge(Struct, frozen=True):
    """An unpaid bill, as it would be certified."""

    case: Case
    entry: ev.TaxRollCertified
    #: Why it cannot go on this roll. Empty if it can.
    why_not: str
    warnings: Sequence[str]


def usual_cut_off(desk: Desk) -> date | None:
    return desk.rules.figures_on(desk.today).cut_off_in(desk.today.year)


def charges(desk: Desk, cut_off: date) -> list[TaxRollCharge]:
    """The unpaid bills, sorted by parcel.

    Interest stops at the cutoff, and any payments since then are subtracted.
    """
    found = [charge_on(desk, case, cut_off) for case, _ in village_work.accounts(desk, cut_off)]
    return sorted((c for c in found if c.entry.amount > 0), key=lambda c: c.case.details.parcels)


def certify(
    desk: Desk, cut_off: date, chosen: Sequence[tuple[TaxRollCharge, str]], collected_as: str
) -> None:
    """Certify each chosen (charge, parcel) to the tax roll.

    If any charge has changed since it was shown, none is certified.
    """
    if cut_off > desk.today:
        raise Refused(
            f"The cutoff is {formatting.full_date(cut_off)}. Bills can be paid until then."
        )
    if not chosen:
        raise Refused("Choose at least one bill.")
    with desk.change("Certify to the tax roll") as change:
        for shown, parcel in chosen:
            with ledger.writing(change, shown.case) as writer:
                charge = charge_on(desk, writer.case, cut_off)
                number = writer.case.details.number
                if charge.why_not or charge.entry.amount != shown.entry.amount:
                    raise Refused(f"{number}: {charge.why_not or 'The amount has changed.'}")
                if parcel not in writer.case.details.parcels:
                    raise Refused(
                        Problem("Choose the parcel to charge.", f"parcel_{writer.case.id}")
                    )
                writer.add(replace(charge.entry, parcel=parcel, collected_as=collected_as))


def correct(desk: Desk, case: CaseVersion, *, on: date, reason: str) -> None:
    """Record that the county was told to correct the roll to the amount that is actually unpaid."""
    ledger.check(on=(ON, on), reason=(REASON, reason))
    with desk.change(ev.TaxRollCorrected.action) as change, ledger.writing(change, case) as writer:
        error = writer.case.village_work(change.today).roll_error
        if not error or error != writer.case.village_work(on).roll_error:
            raise Refused(Problem("The tax roll did not need that correction on that date.", "on"))
        writer.add(ev.TaxRollCorrected(on=on, amount=error, remarks=reason))


def cut_offs(desk: Desk) -> list[date]:
    """The cutoff dates of the certified batches, newest first."""
    return sorted({entry.cut_off for _, entry, _ in _certified(desk)}, reverse=True)


def draft(unpaid: Sequence[TaxRollCharge]) -> InMemoryListing:
    """The list of unpaid bills to review before certifying."""
    rows = [
        (c.case.id, (*_cells(c.case, c.entry), c.why_not or " ".join(c.warnings) or "Ready"))
        for c in unpaid
    ]
    return InMemoryListing(
        "Unpaid bills",
        [*_PARCEL_COLUMNS, *_AMOUNT_COLUMNS, Column("Review", width=30, elastic=True)],
        rows,
    )


def batch(desk: Desk, first: date, last: date) -> InMemoryListing:
    """What was certified with a cutoff in that period, with any corrections since."""
    rows = []
    for case, entry, account in _certified(desk):
        if first <= entry.cut_off <= last:
            owner = str(case.as_of(entry.on).name_of("owner")) or entry.owner
            since_then = formatting.dotted(
                _change_since_certified(account, entry),
                f"Certified in the name of {entry.owner}" * (entry.owner not in ("", owner)),
            )
            standing = _cells(case, replace(_as_corrected(account, entry), owner=owner))
            cells = (*standing, entry.collected_as, entry.cut_off, entry.on, since_then)
            rows.append((case.id, cells))
    more = [
        Column("Collected as", width=17, shown=False),
        *(Column(name, FieldType.DATE, 13, shown=False) for name in ("Cut-off", "Certified")),
        Column("Since then", width=30, elastic=True),
    ]
    return InMemoryListing(
        "Tax roll",
        [*_PARCEL_COLUMNS, *_AMOUNT_COLUMNS, *more],
        sorted(rows, key=lambda row: row[1][0]),
    )


def _certified(desk: Desk) -> Iterator[tuple[Case, ev.TaxRollCertified, VillageWorkAccount]]:
    for case, work_account in village_work.accounts(desk, desk.today):
        yield from ((case, entry, work_account) for entry in work_account.certified)


def _change_since_certified(account: VillageWorkAccount, entry: ev.TaxRollCertified) -> str:
    if account.roll_warning:
        return account.roll_warning
    is_corrected = account.on_roll_for(entry) != entry.amount
    return f"Corrected from {formatting.dollars(entry.amount)}" if is_corrected else ""


def _as_corrected(account: VillageWorkAccount, entry: ev.TaxRollCertified) -> ev.TaxRollCertified:
    if (left := account.on_roll_for(entry)) == entry.amount:
        return entry
    return replace(entry, amount=left, interest=min(account.unpaid_interest(certified=True), left))


def _cells(case: Case, entry: ev.TaxRollCertified) -> Cells:
    """The cells of `_PARCEL_COLUMNS` and `_AMOUNT_COLUMNS`."""
    details = case.details
    parcel = entry.parcel or ", ".join(details.parcels)
    cost = entry.amount - entry.interest
    return parcel, entry.owner, details.address, details.number, cost, entry.interest, entry.amount


def charge_on(desk: Desk, case: Case, cut_off: date) -> TaxRollCharge:
    """The charge that the case would put on the tax roll for that cutoff."""
    on = max(desk.today, cut_off)
    before = case.village_work(on)
    bills = before.past_due(cut_off)
    costs = [cost.work for bill in bills for cost in bill.costs if not cost.is_certified]
    # With no bill past due, the list still shows the total of the costs so far.
    costs = costs or [work for work in before.uncertified if work.on <= cut_off]
    entry = ev.TaxRollCertified(
        on=on,
        cut_off=cut_off,
        costs=tuple(work.order for work in costs),
        owner=str(case.name_of("owner")),
        order=case.next_order,
    )
    state = case.assessment.result.enforcement(on)
    after = VillageWorkAccount(state, [*case.ledger, entry], on)
    amount = after.roll_error - before.roll_error
    interest = after.unpaid_interest(certified=True) - before.unpaid_interest(certified=True)
    if not (bills or amount):  # The costs of a reversed bill cannot be certified, but are owed.
        then = case.village_work(cut_off)
        amount, interest = min(then.owed, before.owed), then.unpaid_interest(certified=False)
    entry = replace(entry, amount=amount, interest=max(min(interest, amount), ev.ZERO))
    warnings = list(_warnings(desk, case, entry, bills)) if bills else []
    return TaxRollCharge(case, entry, _why_not(case, before, bills), warnings)


def _why_not(case: Case, account: VillageWorkAccount, past_due: Sequence[Bill]) -> str:
    if account.roll_error:
        return "The earlier charge on the roll must be corrected first."
    if past_due:
        return "" if case.details.parcels else "The case has no parcel number. Use Edit details."
    if due_dates := [bill.stated_due for bill in account.unpaid_bills if bill.stated_due]:
        return f"The bill is not due until {formatting.short_date(min(due_dates))}."
    if account.bills and account.bills[-1].notice.is_lifted_on_appeal:
        return "The bill was reversed on appeal. Bill its costs anew, or write them off."
    return "No current bill covers the full amount. Send one."


def _warnings(
    desk: Desk, case: Case, entry: ev.TaxRollCertified, bills: Sequence[Bill]
) -> Iterator[str]:
    account = case.village_work(entry.on)
    owner = case.name_of("owner")
    if doubt := case.assessment.result.doubt_about_costs(entry.on):
        yield doubt
    yield from receipts.unapplied(desk, case, case.billed_for_work(entry.on))
    for bill in bills:
        # A later bill repeats this one's balance, so serving that one tells of this one too.
        telling = [b.notice for b in account.bills[account.bills.index(bill) :]]
        telling = [notice for notice in telling if not notice.lifted_by]
        dated = f"bill of {formatting.short_date(bill.event.on)}"
        if not any(notice.first_served for notice in telling):
            yield f"The {dated} was never served."
        elif all(day_of(n.first_served or date.max) > bill.event.pay_by for n in telling):
            yield f"The {dated} was first served after it was due."
        was_served = any(notice.was_served_on(owner) for notice in telling)
        if owner and not (was_served or _was_written_to(desk, case, owner, telling)):
            yield f"The owner, {owner}, has not been told of the {dated}."
    if not owner:
        yield "No owner is on record, so there is no sign that the owner was told."
    for each in case.assessment.open_deadlines(desk.today):
        if each.clock.id == rule_ids.APPEAL_FILING and any(each.trigger == b.event for b in bills):
            yield f"The bill can be appealed through {formatting.short_date(day_of(each.due))}."
            break
    yield from timeline.preview(desk, case, entry).warnings
    state = case.assessment.result.enforcement(entry.on)
    if any(state.modification_of(bill.event) for bill in bills):
        yield "The appeals board modified the bill. Check that the account shows it."
    if account.lacks_a_rate:
        yield "No interest rate is set, so only the cost is charged."


def _was_written_to(desk: Desk, case: Case, name: str, bills: Sequence[IssuedNotice]) -> bool:
    """Whether that party was sent a reminder of one of those bills, which is not its service."""
    sent = t.letters.c
    query = select(sent.id).where(
        sent.case_id == case.id,
        sent.kind == REMINDER,
        sent.about.in_([bill.event.order for bill in bills]),
        sent.party_id.in_(t.ids_of_party(party_id(name) or 0)),
    )
    with desk.read() as db:
        return db.scalar(query.limit(1)) is not None
