"""Text reduced to what matters for finding, matching and sorting it."""

import re
import unicodedata
from functools import lru_cache
from itertools import filterfalse

# Letters that Unicode does not take apart into a base and an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})  # noqa: RUF001
_WORD, _DIGITS = re.compile(r"[^\W_]+"), re.compile(r"\d+")
_STREET_WORDS = {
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
def _words(text: str) -> tuple[str, ...]:
    """The text's runs of letters and digits, in lowercase and without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return tuple(_WORD.findall("".join(filterfalse(unicodedata.combining, decomposed))))


def key(text: str) -> str:
    """Only the letters and digits: no case, accents, dashes or spaces."""
    return "".join(_words(text))


def number_key(number: str) -> str:
    """Any dash is as good as another, but 21-11 is not 211-1."""
    return "-".join(_words(number))


def name_key(name: str) -> str:
    """O'Neil is ONEIL, and L.L.C. is LLC; but AB Grading is not A & B Grading."""
    return " ".join(_words(name.replace("'", "").replace("’", "").replace(".", ""))) or tidy(name)


def address_key(address: str) -> str:
    words = _words(address)
    return "".join(map(_STREET_WORDS.get, words, words))


def sort_key(text: str) -> str:
    """Puts 9 Elm St before 10 Elm St."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(8), " ".join(_words(text)))


def search_terms(typed: str) -> list[str]:
    return [term for word in typed.split() if (term := key(word))]


def spellings(term: str) -> list[str]:
    """A search for "road" finds Rd; but N for "north" would find everything."""
    short = _STREET_WORDS.get(term, "")
    return [term, short] if len(short) > 1 else [term]


def tidy(text: str) -> str:
    """One line, singly spaced."""
    return " ".join(text.split())
