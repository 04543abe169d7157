"""The letters that should never have gone out, and the merge field that lists them."""

from collections.abc import Sequence

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import reversed_orders
from erosiondesk.law.parties import party_key
from erosiondesk.office.letters import sent
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import a_snapshot, bullets, letter_date, merge_field
from erosiondesk.office.letters.sent import SentLetter
from erosiondesk.office.money import receipts

KIND_ID = "withdrawal"
#: These are about the case as a whole, and rest on the permit's issue.
_PAPERS_OF_A_PERMIT = ("permit", "placard")
_RECEIPT = "receipt"


def holders(letter: LetterContext) -> Sequence[str]:
    """Each party that holds a letter which was sent in error and has not been withdrawn."""
    names = {party_key(each.party): each.party for each in _sent_in_error(letter)[0]}
    return list(names.values())


def letter_ids(letter: LetterContext) -> str:
    """The ids of the letters that it withdraws. It is stored as the withdrawal's occasion."""
    return " ".join(str(each.id) for each in _to_the_addressee(letter)[0])


@merge_field("withdrawn", "The letters that are withdrawn, as a list", substance=a_snapshot)
def withdrawn(letter: LetterContext) -> str:
    wrong, standing = _to_the_addressee(letter)

    def in_words(each: SentLetter) -> str:
        alike = [other for other in standing if other.kind == each.kind != _RECEIPT]
        same_day = [other.id for other in alike if other.written_on == each.written_on]
        which = ""
        if same_day and not min(same_day) < each.id < max(same_day):
            which = f" (the {'first' if each.id < min(same_day) else 'last'} one of that date)"
        receipt = _receipt_of(letter, each)
        others = formatting.listed(dict.fromkeys(letter_date(x.written_on) for x in alike))
        but = f" We also sent you one dated {others}, which this does not withdraw." * bool(others)
        title = f"{each.title} {receipt.number}" if receipt else each.title
        return f"{title}, dated {letter_date(each.written_on)}{which}.{but}"

    return bullets(dict.fromkeys(map(in_words, wrong)))


def _receipt_of(context: LetterContext, letter: SentLetter) -> receipts.OnFile | None:
    if letter.kind != _RECEIPT:
        return None
    entry = next((each for each in context.case.ledger if each.order == letter.about), None)
    return replace(context, about=entry).receipt


def _to_the_addressee(letter: LetterContext) -> list[list[SentLetter]]:
    key = party_key(letter.to)
    return [[x for x in found if party_key(x.party) == key] for found in _sent_in_error(letter)]


def _sent_in_error(letter: LetterContext) -> tuple[list[SentLetter], list[SentLetter]]:
    """The letters that are still to be withdrawn, and those that never need be."""
    case = letter.case
    if not (any(x.earlier for x in case.entries) or any(x.reverses for x in case.ledger)):
        return [], []
    letters = [x for x in sent.of_case(letter.desk, letter.case.id) if x.party and not x.is_copy]
    done = {int(n) for each in letters if each.kind == KIND_ID for n in each.occasion.split()}
    wrong = [each for each in letters if _is_unfounded(letter, each)]
    return [x for x in wrong if x.id not in done], [x for x in letters if x not in wrong]


def _is_unfounded(context: LetterContext, letter: SentLetter) -> bool:
    """Whether its entry is voided or reversed, or its notice is now addressed to someone else."""
    if receipt := _receipt_of(context, letter):
        return receipt.state is receipts.State.VOIDED
    ledger = context.case.ledger
    if letter.about in reversed_orders(ledger):  # An undone return has a letter of its own.
        return not any(entry.bounced for entry in ledger if entry.order == letter.about)
    entries = [each for each in context.case.entries if each.event.order < letter.next_position]
    if letter.kind in _PAPERS_OF_A_PERMIT:
        issues = [each for each in entries if isinstance(each.event, ev.PermitIssued)]
        return bool(issues) and max(issues, key=lambda each: each.event.order).is_void
    entry = next((each for each in entries if each.event.order == letter.about), None)
    return entry is not None and (
        entry.is_void or letter.is_misaddressed(replace(context, about=entry.event))
    )
