"""The errors that any layer raises to refuse an action, with messages written for the clerk."""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct


class Problem(Struct, frozen=True):
    """One reason for a refusal, with the field it concerns and the rule it cites, if any."""

    message: str
    field: str = ""
    citation: str = ""

    def __str__(self) -> str:
        return f"{self.message} ({self.citation})" if self.citation else self.message


class Refused(Exception):
    """An action was refused because of `problems`, and nothing was changed."""

    def __init__(self, *problems: Problem | str) -> None:
        self.problems = tuple(Problem(p) if isinstance(p, str) else p for p in problems)
        super().__init__("\n".join(map(str, self.problems)))


def refuse_if_any(problems: Iterable[Problem]) -> None:
    if found := tuple(problems):
        raise Refused(*found)


def refuse_if_backward(first: date, last: date) -> None:
    if last < first:
        raise Refused(Problem("The period cannot end before it starts.", "last"))


class SecretNeeded(Refused):
    """A refusal because a password or passphrase is missing or wrong."""


class Damaged(Refused):
    """A refusal because the office's records are damaged, or were changed outside the program."""
