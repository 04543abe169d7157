"""Telling one party from another. Two names are the same party by identity, not by spelling."""

from typing import Self

#: What identifies a party. The empty string is the unnamed party.
PartyKey = int | str
UNNAMED: PartyKey = ""


class PartyName(str):
    """The current name of a party that is on file, which also carries that party's id."""

    id: int

    def __new__(cls, name: str, party_id: int) -> Self:
        named = super().__new__(cls, name)
        named.id = party_id
        return named


def party_key(name: str) -> PartyKey:
    """The party's id. One that is not on file, as in a case file, is known only by its name."""
    return name.id if isinstance(name, PartyName) else " ".join(name.casefold().split())
