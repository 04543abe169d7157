"""The word for the kind of municipality, in the program's own text.

That text is written for a village. Like a locale, the kind is set once for the whole program, by
the office that is open. Only the program's own text is reworded, never what a user typed.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal, get_args

Kind = Literal["village", "town", "township", "borough", "city", "county"]
KINDS: dict[str, str] = {kind: kind.title() for kind in get_args(Kind)}
#: Where more than the one word changes.
_PHRASES = {
    ("city", "board"): "council",
    ("borough", "board"): "council",
    ("county", "hall"): "office",
}
#: The word, unless it is the name of a merge field.
_VILLAGE = re.compile(r"(?<!\{\{ )\b(village)\b(?: (board|hall)\b)?", re.IGNORECASE)
_current: list[Kind] = ["village"]


def use(kind: Kind) -> None:
    _current[0] = kind


@contextmanager
def using(kind: Kind) -> Iterator[None]:
    """For work on an office other than the one that is open."""
    before = current()
    use(kind)
    try:
        yield
    finally:
        use(before)


def current() -> Kind:
    return _current[0]


def worded(text: str) -> str:
    """The program's text as it reads in the office that is open."""
    return worded_for(_current[0], text)


@lru_cache(maxsize=2048)
def worded_for(kind: Kind, text: str) -> str:
    def reworded(found: re.Match[str]) -> str:
        new = kind, _PHRASES.get((kind, (found[2] or "").lower()), found[2])
        pairs = zip(found.groups(), new, strict=True)
        return " ".join(word.title() if old.istitle() else word for old, word in pairs if old)

    return text if kind == "village" else _VILLAGE.sub(reworded, text)


class Worded:
    """A class attribute whose text follows the kind of municipality."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __get__(self, instance: object, owner: type) -> str:
        return worded(self._text)
