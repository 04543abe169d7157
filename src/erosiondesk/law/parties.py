"""Telling one party from another. Two names are the same party by identity, not by spelling."""

from typing import Self

from erosiondesk.formatting import folded

#: What identifies a party. The empty string is the unnamed party.
PartyKey = int | str
UNNAMED: PartyKey = ""


class PartyName(str):
    """The current name of a party that is on file, which also carries that party's id."""

    id: int

    def __new__(cls, name: str, number: int) -> Self:
        named = super().__new__(cls, name)
        named.id = number
        return named

    def __eq__(self, other: object) -> bool:
        """Two parties that share a name are not equal. Plain text equals either of them."""
        is_namesake = isinstance(other, PartyName) and other.id != self.id
        return not is_namesake and str(self) == str(other) and isinstance(other, str)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def party_id(name: str) -> int | None:
    return name.id if isinstance(name, PartyName) else None


def party_key(name: str) -> PartyKey:
    """The party's id. One that is not on file, as in a case file, is known only by its name."""
    return name.id if isinstance(name, PartyName) else folded(name)
