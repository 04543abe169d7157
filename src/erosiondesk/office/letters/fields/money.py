"""The merge fields of receipts, sureties and bills."""

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.village_work import VillageWorkAccount
from erosiondesk.law.money.account import account_of
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import due_date, letter_date, merge_field


@merge_field("payer", "Who paid")
def payer(letter: LetterContext) -> str:
    return letter.receipt.payer if letter.receipt else ""


@merge_field("received", "The total on the receipt")
def received(letter: LetterContext) -> str:
    return formatting.dollars(letter.receipt.amount) if letter.receipt else ""


@merge_field("tender", "How it was paid")
def tender(letter: LetterContext) -> str:
    if not letter.receipt:
        return ""
    return formatting.lower_first(letter.receipt.tender).replace("other", "other means")


@merge_field("surety", "The kind of surety, with its number and issuer")
def surety(letter: LetterContext) -> str:
    if not letter.holding:
        return ""
    held = letter.holding.surety
    name = ev.SURETY_TYPES[held.type].lower()
    details = ", ".join(filter(None, [held.number and f"no. {held.number}", held.issuer]))
    return f"{name} ({details})" if details else name


@merge_field("surety_ends", "The surety's expiration date")
def surety_ends(letter: LetterContext) -> str:
    return letter_date(letter.holding.share.expires) if letter.holding else ""


@merge_field("surety_left", "How much of the surety is still held for this permit")
def surety_left(letter: LetterContext) -> str:
    return formatting.dollars(account_of(_surety_entries(letter)).surety_held)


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


@merge_field("payoff", "The amount unpaid for village work today")
def payoff(letter: LetterContext) -> str:
    return formatting.dollars(letter.case.village_work(letter.on).owed)


@merge_field("payoff_when_due", "The amount on the bill's due date, if interest accrues")
def payoff_when_due(letter: LetterContext) -> str:
    bill = letter.about
    if not isinstance(bill, ev.BillSent):
        return ""
    known_when_billed = [event for event in letter.case.events if event.order <= bill.order]
    owed = VillageWorkAccount(known_when_billed, letter.case.rules, bill.pay_by).owed
    return formatting.dollars(owed) if owed != bill.amount else ""


@merge_field("cut_off", "The tax roll cutoff date")
def cut_off(letter: LetterContext) -> str:
    deadline = letter.started(rule_ids.TAX_ROLL)
    return due_date(deadline) if deadline and deadline.due >= letter.on else ""


@merge_field("payoff_at_cut_off", "The amount that will be unpaid on the cutoff date")
def payoff_at_cut_off(letter: LetterContext) -> str:
    deadline = letter.started(rule_ids.TAX_ROLL)
    return formatting.dollars(letter.case.village_work(deadline.due).owed) if deadline else ""
