"""The merge fields of receipts, fees and sureties."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import takewhile

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY, day_of
from erosiondesk.law.enforcement.village_work import VillageWorkAccount
from erosiondesk.law.money.account import Charge, account_of, return_behind, unreversed
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import IN_FORCE, OPEN_APPLICATION
from erosiondesk.municipality import worded
from erosiondesk.office.cases import cases
from erosiondesk.office.core.records import Case
from erosiondesk.office.letters import recipients
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import a_snapshot, bullets, letter_date, merge_field
from erosiondesk.office.letters.objection import Objection
from erosiondesk.office.money import ledger, receipts, sureties
from erosiondesk.office.money.sureties import Holding


@merge_field("payer", "Who paid")
def payer(letter: LetterContext) -> str:
    return recipients.payer(letter)


@merge_field("received", "The total on the receipt")
def received(letter: LetterContext) -> str:
    return formatting.dollars(letter.receipt.amount) if letter.receipt else ""


@merge_field("tender", "How it was paid")
def tender(letter: LetterContext) -> str:
    if not letter.receipt:
        return ""
    is_other = letter.receipt.method == "other"
    return formatting.lower_first(letter.receipt.tender.replace("Other", "other means", is_other))


@merge_field("received_on", "The date of the receipt")
def received_on(letter: LetterContext) -> str:
    return letter_date(letter.receipt.on) if letter.receipt else ""


@merge_field("returned", "The amount of the returned check")
def returned(letter: LetterContext) -> str:
    return formatting.dollars(sum((part.amount for part in letter.returned_check), ev.ZERO))


@merge_field("date", "The day that the check was returned")
def returned_on(letter: LetterContext) -> str:
    about = letter.about
    return letter_date(about.returned_on or about.on) if isinstance(about, ev.LedgerEntry) else ""


@merge_field("unpaid_again", "What the returned check had paid, and the fee for its return")
def unpaid_again(letter: LetterContext) -> str:
    return bullets(f"{what}: {formatting.dollars(amount)}" for what, amount in _to_repay(letter))


def _cases_of_the_check(letter: LetterContext) -> list[Case]:
    with letter.desk.read() as db:
        ids = {n for part in letter.returned_check for n in db.scalars(receipts.case_ids(part.id))}
    return [letter.case, *cases.one_by_one(letter.desk, sorted(ids - {letter.case.id}))]


def _partly_repaid(letter: LetterContext) -> Iterator[Objection]:
    unpaid = ev.ZERO
    for case in _cases_of_the_check(letter):
        unpaid += account_of(case.ledger, letter.on).owed + case.village_work(letter.on).balance
        unpaid += case.escrow_to_post_again(letter.on)
    if unpaid < sum(amount for _, amount in _to_repay(letter)):
        text = f"It asks for more than the {formatting.dollars(unpaid)} that is still unpaid."
        yield Objection(
            f"{text} Change its sums, or send an invoice for any fees.", is_warning=True
        )


@merge_field("to_repay", "The total of those amounts", objections=_partly_repaid)
def to_repay(letter: LetterContext) -> str:
    return formatting.dollars(sum((amount for _, amount in _to_repay(letter)), ev.ZERO))


@merge_field("on_tax_roll", "The sites whose work is on the tax roll, if any", substance=a_snapshot)
def on_tax_roll(letter: LetterContext) -> str:
    found = _work_of_the_check(letter)
    return formatting.listed(case.site_name for case, work in found if work.balance > work.owed)


@merge_field("all_work_unpaid", "All that is unpaid for the work that the check was for, if any")
def all_work_unpaid(letter: LetterContext) -> str:
    owed = sum((work.owed for _, work in _work_of_the_check(letter)), ev.ZERO)
    return formatting.dollars(owed) if owed else ""


def _work_of_the_check(letter: LetterContext) -> Iterator[tuple[Case, VillageWorkAccount]]:
    parts = {part.id for part in letter.returned_check}
    for case in _cases_of_the_check(letter):
        if any(e.receipt in parts for e in case.ledger if isinstance(e, ev.PaidForWork)):
            yield case, case.village_work(letter.on)


def _to_repay(letter: LetterContext) -> Iterator[tuple[str, Decimal]]:
    """What the return made owed again on each case, and then the fee for it."""
    parts = {part.id for part in letter.returned_check}
    owed: dict[str, Decimal] = defaultdict(Decimal)
    fees = []
    for case in _cases_of_the_check(letter):
        own = [e for e in case.ledger if e.bounced and (e.receipt or e.source) in parts]
        if not (taken := list(takewhile(lambda e: not e.restores, reversed(own)))[::-1]):
            continue
        paid, unpaid = (case.before(order) for order in (taken[0].order, taken[-1].order + 1))
        before, after = account_of(paid.ledger), account_of(unpaid.ledger)
        returned = after.escrow_returned - before.escrow_returned
        escrow = ev.ZERO if case.is_over(letter.on) else returned
        for entry in taken:
            if isinstance(entry, ev.SuretyPosted):  # Some may have been posted twice.
                lacking = min(-entry.amount, escrow)
                escrow -= lacking
                owed[f"{entry.description}, {case.plain_title}"] += lacking
            elif entry.charge or not isinstance(entry, ev.FeePaid):
                is_draw = isinstance(entry, ev.SuretyDraw)
                what = worded(ledger.WORK) if is_draw else entry.description
                owed[f"{what}, {case.plain_title}"] -= entry.amount
        if for_work := -sum(e.amount for e in taken if isinstance(e, ev.PaidForWork)):
            certified = case.village_work(letter.on).certified
            cut_offs = (each.cut_off for each in certified if each.order > taken[-1].order)
            day = max(taken[-1].on, min(cut_offs, default=letter.on))  # Interest stops there.
            more = unpaid.village_work(day).balance - paid.village_work(day).balance
            interest = f"Interest on that work so far, {case.plain_title}"
            owed[interest] += max(more - for_work, ev.ZERO)
        spent = f"Paid out of the check before its return, {case.plain_title}"
        owed[spent] += after.shortfall - before.shortfall
        for charge in account_of(case.ledger, letter.on).charges.values():
            if charge.amount and return_behind(charge.entry, case.ledger) in taken:
                fees.append((charge.entry.description, charge.amount))
    yield from ((what, amount) for what, amount in [*owed.items(), *fees] if amount)


def _has_a_credit(letter: LetterContext) -> Iterator[Objection]:
    for text in receipts.unapplied(letter.desk, letter.case, [letter.debtor]):
        yield Objection(text, is_warning=True)


@merge_field(
    "fees_owed",
    "The fees that the addressee now owes on the case, if any",
    objections=_has_a_credit,
)
def fees_owed(letter: LetterContext) -> str:
    owed = letter.case.fees_owed(letter.on).get(letter.debtor)
    return formatting.dollars(owed) if owed else ""


@merge_field("paid_out", "What is owed because a returned check had been refunded or used, if any")
def paid_out(letter: LetterContext) -> str:
    shortfall = account_of(letter.case.ledger, letter.on).shortfall
    is_theirs = shortfall and letter.case.debtor_of_shortfall == letter.debtor
    return formatting.dollars(shortfall) if is_theirs else ""


def _unpaid(letter: LetterContext) -> list[Charge]:
    """The addressee's unpaid fees, other than those that a returned check reopened."""
    charges = account_of(letter.case.ledger, letter.on).charges.values()
    unpaid = (each for each in charges if each.owed and not each.bounced)
    return [each for each in unpaid if letter.case.debtor_of(each.entry) == letter.debtor]


def _first_day_past_due(letter: LetterContext) -> date | None:
    """The case's deadline is for its oldest unpaid fee, which may be another party's."""
    for deadline in letter.case.assessment.result.deadlines:
        is_waiting = deadline.clock.id == rule_ids.FEE_PAST_DUE and deadline.closes > letter.on
        if is_waiting and deadline.count and (unpaid := _unpaid(letter)):
            later_by = max(unpaid[0].entry.on - deadline.trigger.on, 0 * DAY)
            return day_of(deadline.count.due) + DAY + later_by
    return None


@merge_field("fees_due", "The last day to pay the oldest unpaid fee, unless that has passed")
def fees_due(letter: LetterContext) -> str:
    day = _first_day_past_due(letter)
    return letter_date(day - DAY) if day and day > letter.on else ""


@merge_field("fees_past_due", "That day, if it has passed")
def fees_past_due(letter: LetterContext) -> str:
    day = _first_day_past_due(letter)
    return letter_date(day - DAY) if day and day <= letter.on else ""


@merge_field("later_fees", "What is owed on charges later than the oldest unpaid one, if any")
def later_fees(letter: LetterContext) -> str:
    unpaid = _unpaid(letter)
    later = sum((each.owed for each in unpaid if each.entry.on > unpaid[0].entry.on), ev.ZERO)
    return formatting.dollars(later) if later and _first_day_past_due(letter) else ""


@merge_field("fee_holds_up", "The part that must be paid before a permit is issued, if any")
def fee_holds_up(letter: LetterContext) -> str:
    owed = account_of(letter.case.ledger, letter.on).permit_fees_owed
    is_waiting = letter.summary.application in OPEN_APPLICATION
    return formatting.dollars(owed) if owed and is_waiting else ""


@merge_field("depositor", "Who posted the surety")
def depositor(letter: LetterContext) -> str:
    return recipients.depositor(letter)


@merge_field("surety", "The kind of surety, with its number and issuer")
def surety(letter: LetterContext) -> str:
    if not letter.holding:
        return ""
    held = letter.holding.surety
    name = ev.SURETY_TYPES[held.type].lower()
    issuer = "" if held.issuer == letter.to else held.issuer
    details = ", ".join(filter(None, [held.number and f"no. {held.number}", issuer]))
    return f"{name} ({details})" if details else name


@merge_field("surety_ends", "The surety's expiration date")
def surety_ends(letter: LetterContext) -> str:
    return letter_date(letter.holding.share.expires) if letter.holding else ""


@merge_field("when_to_renew", "How soon a renewal is needed", substance=a_snapshot)
def when_to_renew(letter: LetterContext) -> str:
    has_expired = letter.holding and letter.holding.share.ends_before(letter.on)
    return "at once, because the surety has expired" if has_expired else "before the surety expires"


@merge_field("surety_left", "How much of the surety is still held for this permit")
def surety_left(letter: LetterContext) -> str:
    return formatting.dollars(account_of(_surety_entries(letter)).surety_held)


@merge_field("surety_held", "All the surety held for this permit, if any", substance=a_snapshot)
def surety_held(letter: LetterContext) -> str:
    held = account_of(letter.case.ledger, letter.on).surety_good_on(letter.on)
    return formatting.dollars(held) if held else ""


@merge_field("held_for_others", "What other permits hold of it, if any", substance=a_snapshot)
def held_for_others(letter: LetterContext) -> str:
    held = sum((x.share.held for x in letter.holdings if x.case.id != letter.case.id), ev.ZERO)
    return formatting.dollars(held) if held else ""


@merge_field("other_surety", "What else is held for this permit, if anything", substance=a_snapshot)
def other_surety(letter: LetterContext) -> str:
    own = letter.holding.surety.id if letter.holding else None
    shares = account_of(letter.case.ledger, letter.on).live_shares
    held = sum((share.held for share in shares if share.surety != own), ev.ZERO)
    return formatting.dollars(held) if held else ""


@merge_field("surety_face", "The surety's face amount", substance=a_snapshot)
def surety_face(letter: LetterContext) -> str:
    posted = (
        entry.amount
        for holding in letter.holdings
        for entry in unreversed(holding.case.ledger)
        if isinstance(entry, ev.SuretyPosted) and entry.surety == holding.surety.id
    )
    return formatting.dollars(sum(posted, ev.ZERO)) if letter.holdings else ""


@merge_field(
    "surety_covers",
    "Each permit or lot that the surety covers, with its share",
    substance=a_snapshot,
)
def surety_covers(letter: LetterContext) -> str:
    def in_words(holding: Holding) -> str:
        case = holding.case
        summary = case.assessment.result.summary_on(letter.on)
        term = f"; the permit is valid through {letter_date(summary.expires)}"
        return (
            f"{case.details.name or case.site_name} ({case.details.number}): "
            f"{formatting.dollars(holding.share.held)} held"
            f"{term if summary.expires and summary.status in IN_FORCE else ''}"
        )

    return bullets(in_words(holding) for holding in letter.holdings if holding.share.held)


@merge_field("released_in_all", "The total of this release and all earlier ones")
def released_in_all(letter: LetterContext) -> str:
    releases = (each for each in _surety_entries(letter) if isinstance(each, ev.SuretyReleased))
    return formatting.dollars(sum((release.amount for release in releases), ev.ZERO))


def _surety_entries(letter: LetterContext) -> list[ev.LedgerEntry]:
    """The ledger entries of the letter's surety. A release's letter ignores later entries."""
    about = letter.about
    if not isinstance(about, ev.SuretyEntry):
        return []
    entries = [entry for entry in letter.case.ledger if entry.surety == about.surety]
    if isinstance(about, ev.SuretyReleased):
        return [entry for entry in entries if ev.chronological(entry) <= ev.chronological(about)]
    return entries


@merge_field("replaced_by", "The surety that takes its place, if any", substance=a_snapshot)
def replaced_by(letter: LetterContext) -> str:
    release = letter.about
    if not (isinstance(release, ev.SuretyReleased) and release.in_exchange):
        return ""
    posted = (e for e in letter.case.ledger if isinstance(e, ev.SuretyPosted) and e.in_exchange)
    new = [each.surety for each in posted if each.order < release.order][-1:]
    holdings = sureties.of_case(letter.desk, letter.case)
    return "".join(formatting.lower_first(x.surety.name) for x in holdings if x.surety.id in new)
