"""Text reduced to what matters for finding, matching and sorting it."""

import re
import unicodedata
from collections.abc import Sequence

# Letters that Unicode does not take apart into a base and an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})  # noqa: RUF001
_WORD, _DIGITS = re.compile(r"[^\W_]+"), re.compile(r"\d+")
# Nearly all text is ASCII, for which these tables do the same as _WORD several times as fast.
_NOT_IN_WORDS = bytes(n for n in range(128) if not chr(n).isalnum())
_LOWERED = bytes.maketrans(_NOT_IN_WORDS, b" " * len(_NOT_IN_WORDS)).lower()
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


def _words(text: str) -> list[str]:
    if text.isascii():
        return text.encode().translate(_LOWERED).decode().split()
    apart = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return _WORD.findall("".join(letter for letter in apart if not unicodedata.combining(letter)))


def key(text: str) -> str:
    """Only the letters and digits: no case, accents, dashes or spaces."""
    if text.isascii():
        return text.encode().translate(_LOWERED, _NOT_IN_WORDS).decode()
    return "".join(_words(text))


def keys_of(texts: Sequence[str]) -> list[str]:
    """The key of each, usually at little more than the cost of one."""
    if (joined := "\0".join(texts)).isascii() and joined.count("\0") == len(texts) - 1:
        return joined.encode().translate(_LOWERED, _NOT_IN_WORDS[1:]).decode().split(" ")
    return list(map(key, texts))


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
    words = _words(text)
    for place, word in enumerate(words):
        if word.isdecimal():
            words[place] = word.zfill(8)
        elif not word.isalpha():
            words[place] = _DIGITS.sub(lambda n: n[0].zfill(8), word)
    return " ".join(words)


def search_terms(typed: str) -> list[str]:
    return [term for word in typed.split() if (term := key(word))]


def spellings(term: str) -> list[str]:
    """A search for "road" finds Rd; but N for "north" would find everything."""
    short = _STREET_WORDS.get(term, "")
    return [term, short] if len(short) > 1 else [term]


def tidy(text: str) -> str:
    """One line, singly spaced."""
    return " ".join(text.split())
