"""Who a letter is addressed to. Each kind of letter names one of these functions in `kinds`."""

from collections.abc import Sequence
from datetime import date

from erosiondesk.law import events as ev
from erosiondesk.office.core import officials
from erosiondesk.office.letters.context import LetterContext


def permittee(letter: LetterContext) -> str:
    """The applicant or, once the permit is transferred, its new holder."""
    return letter.case_then.permittee


def owner(letter: LetterContext) -> str:
    """The landowner or, if none is on record, the responsible party."""
    return letter.case_then.name_of("owner") or letter.case_then.responsible


def taxed_owner(letter: LetterContext) -> Sequence[str]:
    """Who will get the tax bill. If a sale changes that, the new owner gets their own notice."""
    day = min(letter.on, date(letter.event_date.year, 12, 31))
    return (letter.case.as_of(day).name_of("owner"),)


def party_served(letter: LetterContext) -> str:
    """The first party that the notice or order names, or else whoever it concerned on its date."""
    if letter.addressees:
        return letter.addressees[0]
    if isinstance(letter.about, ev.Revoked | ev.RevocationRetracted):
        return letter.case.permittee_at(letter.about)
    return letter.case.responsible_on(letter.event_date)


def appellant(letter: LetterContext) -> str:
    """Whoever filed the appeal, or else the responsible party."""
    return (letter.appeal.filed.appellant if letter.appeal else "") or letter.case_then.responsible


def hearing_party(letter: LetterContext) -> str:
    return next(iter(letter.addressees), appellant(letter))


def each_addressee(letter: LetterContext) -> Sequence[str]:
    names = letter.addressees
    return names if len(names) > 1 else ("",)


def each_party_to_the_appeal(letter: LetterContext) -> Sequence[str]:
    """The appellant, and whoever had the permit or notice that was appealed."""
    target = letter.appeal.target if letter.appeal else None
    affected = (
        target.recipients if isinstance(target, ev.Notice) else [permittee(letter)] * bool(target)
    )
    names = list(dict.fromkeys(filter(None, [appellant(letter), *affected])))
    return names if len(names) > 1 else ("",)


def debtor(letter: LetterContext) -> str:
    return next(iter(letter.case.fees_owed(letter.on)), letter.case_then.permittee)


def each_debtor(letter: LetterContext) -> Sequence[str]:
    names = list(letter.case.fees_owed(letter.on))
    return names if len(names) > 1 else ("",)


def payer(letter: LetterContext) -> str:
    return letter.receipt.payer if letter.receipt else ""


def depositor(letter: LetterContext) -> str:
    """Whoever posted the surety, even if the site has since been sold."""
    return letter.holding.surety.depositor if letter.holding else ""


def issuer(letter: LetterContext) -> str:
    return letter.holding.surety.issuer if letter.holding else ""


def attorney(letter: LetterContext) -> str:
    official = officials.holder_of(letter.desk.settings.officials, officials.ATTORNEY)
    return official.name or official.full_title


def the_site(letter: LetterContext) -> str:
    """Nobody in particular, as for a placard."""
    return ""


def one_copy(letter: LetterContext) -> Sequence[str]:
    return ("",)
