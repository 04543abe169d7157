"""The merge fields about bills for the village's work, and the tax roll."""

from datetime import date
from decimal import Decimal

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.village_work import Bill
from erosiondesk.law.rules.pack import in_force
from erosiondesk.office.letters import recipients
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import a_snapshot, letter_date, merge_field


@merge_field("payoff", "The amount unpaid for our work today")
def payoff(letter: LetterContext) -> str:
    return formatting.dollars(letter.case.village_work(letter.on).owed)


@merge_field("work_unpaid", "What is unpaid for our work, if anything")
def work_unpaid(letter: LetterContext) -> str:
    owed = letter.case.village_work(letter.on).owed
    return formatting.dollars(owed) if owed else ""


@merge_field(
    "collection", "How an unpaid bill is collected, with its statute", substance=a_snapshot
)
def collection(letter: LetterContext) -> str:
    ways = list(in_force(letter.case.rules.pack.collection, letter.on))
    about = letter.about
    if isinstance(about, ev.TaxRollCorrected):
        about = next(reversed(letter.case.village_work(letter.on).certified), None)
    chosen = about.collected_as if isinstance(about, ev.TaxRollCertified) else ""
    named = [way for way in ways if way.summary == chosen] or ways
    return formatting.listed(
        (formatting.cited(_with_an_article(way.summary), way.cite) for way in named), "or"
    )


@merge_field("payoff_when_due", "The amount on the bill's due date, if interest accrues")
def payoff_when_due(letter: LetterContext) -> str:
    bill = letter.about
    if not isinstance(bill, ev.BillSent):
        return ""
    owed = letter.case.before(bill.order + 1).village_work(bill.pay_by).owed
    is_still_true = not balance_since.read(letter)
    return formatting.dollars(owed) if is_still_true and owed != bill.amount else ""


@merge_field("balance_since", "Today's balance, if a payment or a cost has followed the bill")
def balance_since(letter: LetterContext) -> str:
    if not isinstance(letter.about, ev.BillSent):
        return ""
    as_billed = letter.case.before(letter.about.order + 1).village_work(letter.on).owed
    owed = letter.case.village_work(letter.on).owed
    return formatting.dollars(owed) if owed != as_billed else ""


@merge_field("past_due", "The amount that is past due today")
def past_due(letter: LetterContext) -> str:
    return formatting.dollars(_past_due(letter))


@merge_field("billed_to", "Who was billed, if the addressee was not")
def billed_to(letter: LetterContext) -> str:
    billed = letter.addressees
    return "" if recipients.owner(letter) in billed else formatting.listed(billed)


def _on_roll_after(letter: LetterContext) -> Decimal:
    case = letter.case.before(letter.about.order + 1) if letter.about else letter.case
    return case.village_work(letter.on).on_roll


@merge_field("roll_now", "What the correction left on the tax roll, if anything")
def roll_now(letter: LetterContext) -> str:
    return formatting.dollars(left) if (left := _on_roll_after(letter)) else ""


@merge_field("roll_cleared", "That the charge was removed, if it was")
def roll_cleared(letter: LetterContext) -> str:
    return "" if _on_roll_after(letter) else "The charge has been removed from the tax roll."


@merge_field("not_yet_due", "The rest of the balance, if some is not yet due")
def not_yet_due(letter: LetterContext) -> str:
    rest = letter.case.village_work(letter.on).owed - _past_due(letter)
    return formatting.dollars(rest) if rest else ""


def _past_due(letter: LetterContext) -> Decimal:
    bills = letter.case.village_work(letter.on).past_due(letter.on)
    return sum((bill.unpaid for bill in bills), ev.ZERO)


def _bills_then(letter: LetterContext) -> list[Bill]:
    """The bills as they stood once the letter's own had been entered."""
    if not isinstance(letter.about, ev.BillSent):
        return []
    return letter.case.before(letter.about.order + 1).village_work(letter.about.on).bills


@merge_field("replaces", "The earlier bills that this one corrects, if any")
def replaces(letter: LetterContext) -> str:
    def was_sent(bill: Bill) -> bool:
        return all(each.name != letter.to for each in bill.notice.unserved)

    return formatting.listed(
        f"our bill of {letter_date(bill.event.on)} for {formatting.dollars(bill.event.amount)}"
        for bill in _bills_then(letter)
        if bill.replaced_by == letter.about and bill.event.amount is not None and was_sent(bill)
    )


@merge_field("earlier_balance", "What is still unpaid on earlier bills, with their due dates")
def earlier_balance(letter: LetterContext) -> str:
    bills = [bill for bill in _bills_then(letter) if bill.unpaid and bill.event != letter.about]
    return formatting.listed(
        # A bill that asked for too little did not ask for all that is now unpaid on its costs.
        f"{formatting.dollars(bill.unpaid) if bill.stated_due else 'what is unpaid'} from our "
        f"bill of {letter_date(bill.event.on)} (due {letter_date(bill.event.pay_by)})"
        for bill in bills
    )


def _cut_off_of(letter: LetterContext) -> date | None:
    bill = letter.about
    return letter.case.rules.cut_off_after(bill.pay_by) if isinstance(bill, ev.BillSent) else None


@merge_field("cut_off", "The tax roll cutoff date")
def cut_off(letter: LetterContext) -> str:
    day = _cut_off_of(letter)
    return letter_date(day) if day and day >= letter.on else ""


@merge_field("payoff_at_cut_off", "The amount that will be unpaid on the cutoff date")
def payoff_at_cut_off(letter: LetterContext) -> str:
    day = _cut_off_of(letter)
    return formatting.dollars(letter.case.village_work(day).owed) if day else ""


def _with_an_article(name: str) -> str:
    noun = name.lower().removeprefix("an ").removeprefix("a ").rstrip(".")
    return f"{'an' if noun.startswith(tuple('aeiou')) else 'a'} {noun}"
