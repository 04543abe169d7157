"""Finding a complainant's name and contact details in any text, to withhold them or to warn."""

import re
from collections.abc import Callable

from erosiondesk.fields import specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.events.named_parties import names_in
from erosiondesk.office.core import keys
from erosiondesk.office.core.records import Case

WITHHELD = "[withheld]"
_GAP = r"[ .\u2010-\u2013-]?"
_AREA_CODE = rf"(?:(?:1{_GAP})?\(?\d{{3}}\)?{_GAP})?"
_PHONE = re.compile(rf"(\d{{3}}){_GAP}(\d{{4}})(?!\d)")


def private_fields(event: ev.Event) -> dict[str, str]:
    names = (name for name, spec in specs_of(type(event)).items() if spec.private)
    return {name: text for name in names if (text := getattr(event, name))}


def mentioned_in(text: str, case: Case) -> list[str]:
    pattern = _pattern(case)
    return list(dict.fromkeys(pattern.findall(text))) if pattern else []


def redactor(*cases: Case) -> Callable[[str], str]:
    """A function that withholds the complainants of those cases from any text."""
    patterns = list(filter(None, map(_pattern, cases)))

    def redact(text: str) -> str:
        for pattern in patterns:
            text = pattern.sub(WITHHELD, text)
        return text

    return redact


def _pattern(case: Case) -> re.Pattern[str] | None:
    """What matches the details of the case's complainants, if it has any.

    It also matches each word of a complainant's name, unless that word is part of the case's
    details or of a party's name.
    """
    events = [event for entry in case.entries for event in entry.versions]
    whole = {text for event in events for text in private_fields(event).values()}
    others = " ".join(
        [*case.details.in_words().values(), *(name for e in events for name in names_in(e))]
    )
    public = set(map(keys.key, others.split()))
    complaints = [event for event in events if isinstance(event, ev.Complaint)]
    names = (
        word
        for complaint in complaints
        for word in re.findall(r"[^\W\d_][\w'’-]{2,}", complaint.complainant)
        if word[0].isupper()
    )
    contacts = " ".join(complaint.contact for complaint in complaints)
    addresses = re.findall(r"\S+@\S*\w", contacts)
    secrets = sorted(
        {*whole, *addresses, *(word for word in names if keys.key(word) not in public)},
        key=len,
        reverse=True,
    )
    if not secrets:
        return None
    # A phone number is matched however it is punctuated, and with or without its area code.
    phones = (rf"{_AREA_CODE}{start}{_GAP}{end}" for start, end in _PHONE.findall(contacts))
    either = "|".join([*map(re.escape, secrets), *phones])
    return re.compile(rf"(?<![^\W_])({either})(?![^\W_])", re.IGNORECASE)
