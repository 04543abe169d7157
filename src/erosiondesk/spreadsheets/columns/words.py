"""A header as a set of plain words, whatever its case, punctuation, order or abbreviations."""

import re
from collections.abc import Sequence
from functools import lru_cache

from erosiondesk import formatting
from erosiondesk.office.core import keys

Words = frozenset[str]

#: Each word that headers are compared by, and then its other spellings.
_SPELLINGS = """
    number no nos num nbr nr id numbers; date dt day dates dated; amount amt sum; name nme nm names
    address addr adress adr; description desc descr; type kind; status stat; total tot
    issue iss issued issuance; expire exp expires expiry expiration expired expir expiring
    apply applied application app appl; receive received recd rcvd; submit submitted submittal
    file filed filing; close closed closure; complete completed completion; final finaled finalized
    open opened; record recorded; report reported; observe observed observation obs; start begin
    end ends ended ending; release released; return returned ret retd; refund refunded; post posted
    cancel canceled cancelled cancellation terminated termination; renew renews renewal renewable
    resolve resolved resolution; correct corrected fixed; comply complied compliance; abate abated
    acre acres acreage ac; sqft sf; disturb disturbed disturbance; fee fees; charge charged charges
    waive waived waiver; permit permits; parcel parcels; violation violations viol
    owner owners landowner; contractor cont contr builder bldr; applicant permittee; company co firm
    mail mailing postal pstl; phone tel telephone ph cell; zip zipcode; street str; prior previous
    note notes comment comments remark remarks; property prop; location loc; account acct
    rain rainfall precip precipitation prcp ppt; inch inches; mm millimeter millimeters millimetres
    estimate est estimated; effective eff; current curr; attributes flags; municipality muni
    first f; last l; site situs; suffix sfx; direction dir; inspection insp; section sec
    original orig; extend extended extension; balance bal remaining
"""
#: Words that have only one spelling, and that are found run together, as in TAXPARCELID.
_OTHERS = """
    area bond case city cost credit deposit due email escrow expense gauge geo code
    holder incident key legal lot month paid pin apn place prefix project snow state
    station surety tax time unit until valid value valuation work year
"""
_CANONICAL = {
    spelling: entry.split()[0]
    for entry in re.split("[;\n]", _SPELLINGS) + _OTHERS.split()
    for spelling in entry.split()
}
_PHRASES = {
    r"\bsq(uare)?\W*f(ee|oo)?t(age)?\b": "sqft",
    r"\be\W+mail\b": "email",
    r"\b(zip|postal) code\b": "zip",
    r"\b([fl])(name)\b": r"\1 \2",
    r"\b(release|return|refund|complete|close|correct|abate) by\b": r"\1 due",
    r"\bsurname\b": "last name",
    r"\bco\W?owner\b": "owner 2",
    r"\b(letter of credit|lo?c (no|number|amount|amt))\b": r"letterofcredit \2",
}
_IGNORED = frozenset(
    {"of", "the", "on", "for", "to", "by", "in", "at", "or", "and", "s", "1"}
    | {month.lower() for month in formatting.MONTHS}
)


@lru_cache(maxsize=4096)
def words_of(header: str) -> Words:
    """The header's words. "Amt Rec'd", "RECEIVED_AMOUNT" and "Received $" all give the same."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\D)(?=\d)|_", " ", header)
    text = re.sub("['’]", "", text.lower()).replace("#", " number ").replace("$", " amount ")
    text = re.sub(r"\((m+|d+|y+)[-/].*?\)", "", text)  # Issue Date (mm/dd/yyyy)
    for pattern, word in _PHRASES.items():
        text = re.sub(pattern, word, text)
    tokens = (part for token in keys.words(text) for part in _split(token) or [token])
    named = (token for token in tokens if not (token.isdigit() and len(token) == 4))  # not a year
    return frozenset(_CANONICAL.get(token, token) for token in named) - _IGNORED


@lru_cache(maxsize=4096)
def _split(token: str) -> tuple[str, ...] | None:
    """The known words that make up the token, or None if it is not made of them."""
    if token in _CANONICAL:
        return (token,)
    for end in range(len(token) - 2, 2, -1):
        if token[:end] in _CANONICAL and (rest := _split(token[end:])) and len(rest[0]) > 1:
            return token[:end], *rest
    return None


PARTIES = words_of("applicant owner contractor")
_CONTACT = [words_of(each) for each in ("phone", "phone number", "email", "email address")]
_CONTACT += [words_of("mail address")]
_TOWN = words_of("city state zip")


def in_context(headers: Sequence[Words]) -> list[Words]:
    """The headers, with the words that a reader takes from their neighbors.

    A bare Phone is that of the party before it. A bare City, State or Zip is part of the address
    that comes just before them, or else just after.
    """
    found = list(headers)
    parties = [n for n, words in enumerate(headers) if words and words - {"name"} <= PARTIES]
    for index, words in enumerate(headers):
        if words in _CONTACT and parties:
            nearest = max((n for n in parties if n < index), default=parties[0])
            found[index] = words | (headers[nearest] & PARTIES)
    others = [n for n, words in enumerate(headers) if not (words and words <= _TOWN)]
    for index, words in enumerate(headers):
        if words and words <= _TOWN:
            before = [n for n in others if n < index][-1:]
            after = [n for n in others if n > index][:1]
            addresses = (found[n] for n in before + after if "address" in found[n])
            found[index] = words | (next(addresses, words) - {"address"})
    return found
