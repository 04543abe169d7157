"""Finding a complainant's name and contact details in any text, to withhold them or to warn."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import filterfalse

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.events.named_parties import names_in
from erosiondesk.office.core import keys
from erosiondesk.office.core.records import Case

WITHHELD = "[withheld]"
_GAP = r"[ .\u2010-\u2013-]?"
_AREA_CODE = rf"(?:(?:1{_GAP})?\(?\d{{3}}\)?{_GAP})?"
_PHONE = re.compile(rf"(\d{{3}}){_GAP}(\d{{4}})(?!\d)")
_STREET = re.compile(r"(?<![\w:])(?:[NSEW]?\d+ )+[^\W\d]+\.? [^,;@\n(]+(?![^,;\n(])")
_NOT_NAMES = keys.words("Mr Mrs Ms Dr Jr Sr an and at by in of on the his her next door neighbor")
_SHORTEST_WITH_A_PLURAL = 4  # Otherwise Li would hide every "lies".
_VERBS = ("may", "will")


def private_fields(event: ev.Event) -> dict[str, str]:
    names = (name for name, spec in specs_of(type(event)).items() if spec.private)
    return {name: text for name in names if (text := getattr(event, name))}


def mentioned_in(text: str, case: Case) -> list[str]:
    pattern = _pattern([case])
    return list(dict.fromkeys(pattern.findall(text))) if pattern else []


def redactor(*cases: Case) -> Callable[[str], str]:
    """A function that withholds the complainants of those cases from any text."""
    pattern = _pattern(cases)
    return partial(pattern.sub, WITHHELD) if pattern else str


def _secrets(case: Case) -> Iterator[str]:
    """Each private field, each address in one, and each word of a complainant's name.

    A word that is also in the site's address or a party's name is left out.
    """
    events = [event for entry in case.entries for event in entry.versions]
    yield from (text for event in events for text in private_fields(event).values())
    parties = (party.name for party in case.details.parties.values())
    others = [case.details.address, *parties, *(name for e in events for name in names_in(e))]
    public = {*map(keys.key, " ".join(others).split()), *_NOT_NAMES}
    for complaint in (event for event in events if isinstance(event, ev.Complaint)):
        yield from re.findall(r"\S+@\S*\w", complaint.contact)
        streets = map(str.strip, _STREET.findall(_PHONE.sub(",", complaint.contact)))
        yield from (street for street in streets if keys.key(street) not in keys.key(others[0]))
        words = re.findall(r"[^\W\d_][\w'’-]+", complaint.complainant)
        names = [word for word in words if word[0].isupper()] or words * (len(words) <= 3)
        names += [half for name in names for half in name.split("-") if len(half) > 1]
        names += [_without_accents(name) for name in names]
        for name in (each for each in names if keys.key(each) not in public):
            yield name
            if len(name) >= _SHORTEST_WITH_A_PLURAL:
                yield from (f"{name}s", f"{name}es")


def _without_accents(name: str) -> str:
    return "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", name)))


def _matcher(secret: str) -> str:
    """A pattern for a secret. One who is named May is not every date in May, or every "may"."""
    pattern = r"\.?\s+".join(map(_word_matcher, secret.split())) if _STREET.match(secret) else ""
    pattern = re.sub("['’]", "['’]?", pattern or re.escape(secret))
    if secret.title() in formatting.MONTHS:
        pattern += r"(?! \d)"
    return rf"(?!(?-i:{secret.lower()})){pattern}" if secret.lower() in _VERBS else pattern


def _word_matcher(word: str) -> str:
    """A pattern for a word of an address, in full or abbreviated."""
    pairs = (pair for pair in keys.STREET_WORDS.items() if keys.key(word) in pair)
    return next((rf"(?:{full}|{short})" for full, short in pairs), re.escape(word))


def _pattern(cases: Sequence[Case]) -> re.Pattern[str] | None:
    """What matches the details of those cases' complainants, if they have any."""
    secrets = sorted({each for case in cases for each in _secrets(case)}, key=len, reverse=True)
    if not secrets:
        return None
    versions = (event for case in cases for entry in case.entries for event in entry.versions)
    contacts = " ".join(event.contact for event in versions if isinstance(event, ev.Complaint))
    # A phone number is matched however it is punctuated, and with or without its area code.
    phones = (rf"{_AREA_CODE}{start}{_GAP}{end}" for start, end in _PHONE.findall(contacts))
    either = "|".join([*map(_matcher, secrets), *phones])
    return re.compile(rf"(?<![^\W_])({either})(?![^\W_])", re.IGNORECASE)
