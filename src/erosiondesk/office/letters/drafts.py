"""A letter filled in from its case, for the clerk to read and adjust."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Pack
from erosiondesk.office.config import configure
from erosiondesk.office.core import parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.letters import kinds, merge
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import MergeField
from erosiondesk.office.letters.letter_kind import LetterKind
from erosiondesk.problems import Problem, Refused, refuse_if_any


class Draft(Struct, frozen=True):
    """A letter that is ready to print, but has not been sent."""

    kind: LetterKind
    context: LetterContext
    addressee: str
    address: str
    text: str
    #: The text of each merge field that it shows, by name.
    fields: Mapping[str, str]

    @property
    def occasion(self) -> str:
        """For a reminder, the date and surety that it is about. It goes once for each occasion."""
        if not self.kind.reminder:
            return ""
        deadline = self.kind.merge_fields[self.kind.reminder.date_field].read(self.context)
        about = self.context.about
        return f"{deadline} {about.surety}" if isinstance(about, ev.SuretyEntry) else deadline


def draft(
    desk: Desk,
    case: Case,
    kind: LetterKind,
    about: ev.Event | None = None,
    to: str = "",
    on: date | None = None,
) -> Draft:
    """Fill in a letter. It is refused if its wording depends on a rule that the pack lacks."""
    context = LetterContext(desk, case, on or desk.today, about)
    if context.why_lifted:
        raise Refused(f"{context.why_lifted} It cannot be sent.")
    addressee = to or kind.recipient(context)
    context = replace(context, to=addressee)
    wording = kind.wording(desk.settings)
    known = kind.merge_fields
    used = [*(known[name] for name in merge.names_in(wording)), *kind.heading]
    refuse_if_any(_missing_rules(case.rules.pack, used))
    fields = {field.name: field.read(context) for field in used}
    party = parties.find(desk, addressee) if addressee else None
    address = party.address if party else ""
    return Draft(kind, context, addressee, address, merge.merged(wording, fields), fields)


def as_sent_on(draft: Draft, day: date) -> Draft:
    """The draft with the dates that follow from serving it on that day, and any edits kept."""
    context = replace(draft.context, sent_on=day)
    known = draft.kind.merge_fields
    fields = {name: known[name].read(context) for name in draft.fields}
    text = draft.text
    for name, old in draft.fields.items():
        text = text.replace(old, fields[name]) if old else text
    return replace(draft, context=context, fields=fields, text=text)


def save_wording(desk: Desk, settings: Settings, kind: LetterKind, wording: str) -> None:
    """Keep the office's own wording. The standard wording is not stored, so upgrades reach it."""
    refuse_if_any(merge.problems(wording, kinds.labels(kind)))
    own = {name: text for name, text in settings.wording.items() if name != kind.id}
    if wording.strip() != kind.standard_wording:
        own[kind.id] = wording.strip()
    configure.save(desk, replace(settings, wording=own))


def _missing_rules(pack: Pack, fields: Iterable[MergeField]) -> Iterator[Problem]:
    missing = {rule.id: rule for rule in rule_ids.missing_from(pack)}
    for field in fields:
        if field.needs_rule in missing:
            yield Problem(
                f"{missing[field.needs_rule]} To write this letter without it, remove "
                f"{{{{ {field.name} }}}} from the letter's wording under Settings, Letters."
            )
