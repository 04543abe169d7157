"""A reason not to send a letter, and where in the program it can be put right."""

from enum import Enum

from msgspec import Struct

from erosiondesk.law import events as ev


class Fix(Enum):
    """A form that supplies what a letter lacks. Its value is the label of its button."""

    CORRECT_EVENT = "Correct the entry…"
    RECORD_VIOLATION = "Record the violation…"
    EDIT_DETAILS = "Edit the case's details…"
    EDIT_WORDING = "Edit the standard wording…"
    EDIT_CITATIONS = "Edit the citations…"
    SET_DAYS_TO_APPEAL = "Set the days to appeal…"


class Objection(Struct, frozen=True):
    """Something that a letter lacks or, if it is only a warning, that the clerk must confirm."""

    text: str
    #: None if it is put right on the letter's own form.
    fix: Fix | None = None
    #: The event to correct.
    event: ev.Event | None = None
    is_warning: bool = False


def correcting(event: ev.Event | None, text: str, *, is_warning: bool = False) -> Objection:
    """An objection that leads to correcting the event. A ledger entry is never corrected."""
    can_correct = event is not None and not isinstance(event, ev.LedgerEntry)
    return Objection(text, Fix.CORRECT_EVENT if can_correct else None, event, is_warning)
