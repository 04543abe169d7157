"""Who a letter is addressed to. Each kind of letter names one of these functions in `kinds`."""

from erosiondesk.law import events as ev
from erosiondesk.office.letters.context import LetterContext


def permittee(letter: LetterContext) -> str:
    """The applicant or, once the permit is transferred, the new owner."""
    case = letter.case
    is_transferred = any(isinstance(event, ev.Transferred) for event in case.events)
    return case.name_of("owner") if is_transferred else case.applicant_or_owner


def owner(letter: LetterContext) -> str:
    """The landowner or, if none is on record, the responsible party."""
    return letter.case.name_of("owner") or letter.case.responsible


def party_served(letter: LetterContext) -> str:
    """The party that the notice or order names, or else the responsible party."""
    named = letter.case.party_in(letter.about) if letter.about else ""
    return named or letter.case.responsible


def appellant(letter: LetterContext) -> str:
    """Whoever filed the appeal, or else the responsible party."""
    named = letter.case.party_in(letter.appeal.filed) if letter.appeal else ""
    return named or letter.case.responsible


def payer(letter: LetterContext) -> str:
    return letter.receipt.payer if letter.receipt else ""


def depositor(letter: LetterContext) -> str:
    """Whoever posted the surety, even if the site has since been sold."""
    return letter.holding.surety.depositor if letter.holding else ""
