"""Normalized forms of text, for searching, matching and sorting."""

import re
import unicodedata
from functools import lru_cache
from itertools import filterfalse

from erosiondesk import formatting

# Letters that Unicode does not decompose into a base letter and an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})  # noqa: RUF001
_WORD = re.compile(r"[^\W_]+")
_DIGITS = re.compile(r"\d+")
#: A shorter parcel number could be split in several likely ways, so its dashes are needed.
SHORTEST_BARE_PARCEL = 6
#: In characters. A database refuses a query with too many terms.
LONGEST_SEARCH = 200
#: The most that a box suggests as the user types.
SUGGESTIONS = 12
STREET_WORDS = {
    "north": "n",
    "south": "s",
    "east": "e",
    "west": "w",
    "street": "st",
    "road": "rd",
    "avenue": "ave",
    "lane": "ln",
    "drive": "dr",
    "court": "ct",
    "circle": "cir",
    "boulevard": "blvd",
    "place": "pl",
    "trail": "trl",
    "highway": "hwy",
}


@lru_cache(maxsize=4096)  # One text is usually keyed several ways in a row.
def words(text: str) -> tuple[str, ...]:
    """The text's runs of letters and digits, in lowercase and without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return tuple(_WORD.findall("".join(filterfalse(unicodedata.combining, decomposed))))


def key(text: str) -> str:
    """The text's letters and digits only, in lowercase and without accents."""
    return "".join(words(text))


def number_key(number: str) -> str:
    """The key of a case, receipt or parcel number. All dashes match, but 21-11 is not 211-1."""
    return "-".join(words(number))


def name_key(name: str) -> str:
    """The key for matching a party's name.

    O'Neil matches ONEIL and L.L.C. matches LLC, but AB Grading does not match A & B Grading.
    """
    return " ".join(words(name.replace("'", "").replace("’", "").replace(".", ""))) or tidy(name)


def address_key(address: str) -> str:
    """The key for matching an address, with words such as "street" and "north" abbreviated."""
    plain = words(address)
    spaced = " ".join(map(STREET_WORDS.get, plain, plain))
    # Only a space between digits matters: 1 23rd St is not 12 3rd St.
    return re.sub(r"(?<=\d) (?=\d)", "-", spaced).replace(" ", "")


def is_same_parcel(a: str, b: str) -> bool:
    """Whether two parcel numbers are one: 21-1 is not 2-11, but 012345 is 012-345."""
    is_run_together = (
        key(a) in (number_key(a), number_key(b)) and len(key(a)) >= SHORTEST_BARE_PARCEL
    )
    return number_key(a) == number_key(b) or (key(a) == key(b) and is_run_together)


def sort_key(text: str) -> str:
    """A key that sorts numbers by value, so that 9 Elm St comes before 10 Elm St."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(8), " ".join(words(text)))


def search_terms(typed: str) -> list[str]:
    return [term for word in typed[:LONGEST_SEARCH].split() if (term := key(word))]


def spellings(term: str) -> list[str]:
    """The search term and any shorter form: "road" finds Rd, and a phone's leading 1 is optional.

    One-letter abbreviations are left out: N for "north" would match everything.
    """
    short = term[1:] if re.fullmatch(r"1\d{10}", term) else STREET_WORDS.get(term, "")
    return [term, short] if len(short) > 1 else [term]


def tidy(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(formatting.without_controls(text).split())
