"""Who a letter is addressed to. Each kind of letter names one of these functions in `kinds`."""

from collections.abc import Sequence

from erosiondesk.law import events as ev
from erosiondesk.office.letters.context import LetterContext


def permittee(letter: LetterContext) -> str:
    """The applicant or, once the permit is transferred, its new holder."""
    return letter.case.permittee


def owner(letter: LetterContext) -> str:
    """The landowner or, if none is on record, the responsible party."""
    return letter.case.name_of("owner") or letter.case.responsible


def party_served(letter: LetterContext) -> str:
    """The first party that the notice or order names, or else the responsible party."""
    return next(iter(_addressees(letter)), letter.case.responsible)


def appellant(letter: LetterContext) -> str:
    """Whoever filed the appeal, or else the responsible party."""
    return (letter.appeal.filed.appellant if letter.appeal else "") or letter.case.responsible


def hearing_party(letter: LetterContext) -> str:
    return next(iter(_addressees(letter)), appellant(letter))


def each_addressee(letter: LetterContext) -> Sequence[str]:
    names = _addressees(letter)
    return names if len(names) > 1 else ("",)


def each_party_to_the_appeal(letter: LetterContext) -> Sequence[str]:
    """The appellant, and whoever had the permit or notice that was appealed."""
    target = letter.appeal.target if letter.appeal else None
    affected = (
        target.recipients if isinstance(target, ev.Notice) else [permittee(letter)] * bool(target)
    )
    names = list(dict.fromkeys(filter(None, [appellant(letter), *affected])))
    return names if len(names) > 1 else ("",)


def _addressees(letter: LetterContext) -> list[str]:
    """Who the letter's notice is addressed to or, for a retraction, who the order was."""
    about = letter.about
    notices = letter.concerned if isinstance(about, ev.StopWorkRetracted) else [about]
    names = (name for each in notices if isinstance(each, ev.Notice) for name in each.recipients)
    return list(dict.fromkeys(names))


def payer(letter: LetterContext) -> str:
    return letter.receipt.payer if letter.receipt else ""


def depositor(letter: LetterContext) -> str:
    """Whoever posted the surety, even if the site has since been sold."""
    return letter.holding.surety.depositor if letter.holding else ""


def issuer(letter: LetterContext) -> str:
    return letter.holding.surety.issuer if letter.holding else ""
