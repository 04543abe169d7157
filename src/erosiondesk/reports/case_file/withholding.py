"""What is left out of a case file, and how it is taken out."""

from collections.abc import Collection, Iterator

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.office.cases.complainants import WITHHELD, private_fields
from erosiondesk.office.core.records import Case, Entry

_ADVICE = ("finding", "message", "remarks")


class Choices(Struct, frozen=True):
    """What to include in the export."""

    complainants: bool = True
    #: This also covers what was written to the village attorney.
    confidential_notes: bool = True
    #: The ids of attachments to leave out.
    without: Collection[int] = ()


def _is_confidential(entry: Entry) -> bool:
    return isinstance(entry.event, ev.Note) and entry.event.confidential


def _has_advice(event: ev.Event) -> bool:
    return isinstance(event, ev.ReferredToAttorney) and any(map(event.value_of, _ADVICE))


def withheld_from_timeline(case: Case, choices: Choices) -> Iterator[str]:
    for entry in case.entries:
        day = formatting.short_date(entry.event.on)
        if not choices.complainants and any(map(private_fields, entry.versions)):
            yield f"The name and contact details of the complainant of {day}, wherever they appear."
        if not choices.confidential_notes and _is_confidential(entry):
            yield f"A confidential note of {day}."
        if not choices.confidential_notes and any(map(_has_advice, entry.versions)):
            yield f"Our finding, remarks and notes on the referral to the attorney of {day}."


def redacted(case: Case, choices: Choices, released: Collection[str]) -> Case:
    """A copy of the case without the private fields and notes that `choices` withholds.

    A filed message's line says nothing unless the hash of its original is in `released`.
    """

    def without_private(entry: Entry) -> Entry:
        names = [] if choices.complainants else [*private_fields(entry.event)]
        if not choices.confidential_notes and _has_advice(entry.event):
            names += [name for name in _ADVICE if entry.event.value_of(name)]
        original = entry.event.original if isinstance(entry.event, ev.Email) else ""
        if original and original not in released and choices != Choices():
            names += ["sender", "subject", "text", "remarks"]
        event = replace(entry.event, **dict.fromkeys(names, WITHHELD))
        earlier = entry.earlier and without_private(entry.earlier)
        return replace(entry, event=event, earlier=earlier)

    entries = list(map(without_private, case.entries))
    if not choices.confidential_notes:
        # A note that was once confidential may have been corrected to take something out.
        kept = (entry for entry in entries if not _is_confidential(entry))
        entries = [
            replace(e, earlier=None)
            if any(isinstance(v, ev.Note) and v.confidential for v in e.versions)
            else e
            for e in kept
        ]
    return replace(case, entries=entries)
