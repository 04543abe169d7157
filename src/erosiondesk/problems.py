"""How any layer says no, in words fit to show a clerk."""

from collections.abc import Iterable

from msgspec import Struct


class Problem(Struct, frozen=True):
    message: str
    field: str = ""
    citation: str = ""

    def __str__(self) -> str:
        return f"{self.message} ({self.citation})" if self.citation else self.message


class Refused(Exception):
    """Nothing was changed, for these reasons."""

    def __init__(self, *problems: Problem | str) -> None:
        self.problems = tuple(Problem(p) if isinstance(p, str) else p for p in problems)
        super().__init__("\n".join(map(str, self.problems)))


def refuse_if_any(problems: Iterable[Problem]) -> None:
    if found := tuple(problems):
        raise Refused(*found)


class SecretNeeded(Refused):
    """A password or passphrase is missing, or is not the right one."""
