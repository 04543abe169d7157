"""The people who sign the village's letters, and whose names go on the record."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.municipality import worded

CLERK = "clerk"
INSPECTOR = "inspector"
ENGINEER = "engineer"
ATTORNEY = "attorney"
CHAIR = "appeals_chair"
OTHER = "other"
POSITIONS = {
    CLERK: "Clerk",
    INSPECTOR: "Building Inspector",
    ENGINEER: "Engineer",
    ATTORNEY: "Attorney",
    CHAIR: "Chair of the appeals board",
    OTHER: "Other staff",
}


class Official(Struct, frozen=True, kw_only=True):
    """A member of the staff, or another officer. One who leaves stays on file."""

    name: Annotated[str, FieldSpec("Name", required=True)]
    position: Annotated[
        str, FieldSpec("Position", FieldType.CHOICE, required=True, choices=POSITIONS)
    ] = CLERK
    title: Annotated[str, FieldSpec("Title", hint="If it differs")] = ""
    certification: Annotated[str, FieldSpec("Certification number", hint="If any")] = ""
    login: Annotated[str, FieldSpec("Their login", hint="If they use this program")] = ""
    email: Annotated[str, FieldSpec("Email")] = ""
    has_left: Annotated[bool, FieldSpec("No longer with us", FieldType.FLAG)] = False
    id: int = 0

    @property
    def full_title(self) -> str:
        usual = "" if self.position == OTHER else POSITIONS[self.position]
        is_of_the_place = self.position in (CLERK, ENGINEER, ATTORNEY)
        return self.title or (worded(f"Village {usual}") if is_of_the_place else usual)

    @property
    def signature(self) -> str:
        """The lines beneath a signature."""
        number = f"Certification no. {self.certification}" if self.certification else ""
        return "\n".join(filter(None, [self.name, self.full_title, number]))

    def has_login(self, user: str) -> bool:
        return self.login.casefold() == user.casefold()

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.name, self.full_title]))


def holder_of(officials: Iterable[Official], *positions: str) -> Official:
    """Whoever holds the first of those positions that is filled. Otherwise, only the title."""
    current = [each for each in officials if not each.has_left]
    holders = (each for position in positions for each in current if each.position == position)
    return next(holders, Official(name="", position=positions[0]))


def with_official(officials: Iterable[Official], official: Official) -> tuple[Official, ...]:
    """The officials with that one's details replaced or, if it has no id yet, added."""
    by_id = {each.id: each for each in officials}
    number = official.id or max(by_id, default=0) + 1
    return tuple((by_id | {number: replace(official, id=number)}).values())


def first_staff(signers: Iterable[Official], own_name: str, login: str) -> tuple[Official, ...]:
    """The signers, with the login on whichever of them is the user. If none is, the user joins."""
    staff = list(signers)
    names = [each.name.casefold() for each in staff]
    if own_name.casefold() in names:
        place = names.index(own_name.casefold())
        staff[place] = replace(staff[place], login=login)
    elif own_name:
        staff.append(Official(name=own_name, position=OTHER, login=login))
    return tuple(replace(each, id=number) for number, each in enumerate(staff, 1))
