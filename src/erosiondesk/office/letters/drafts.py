"""A letter filled in from its case, for the clerk to read and adjust."""

import re
from collections.abc import Mapping
from datetime import date
from difflib import SequenceMatcher

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.parties import party_id
from erosiondesk.office.cases import cases
from erosiondesk.office.core import parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.officials import Official
from erosiondesk.office.core.records import Case
from erosiondesk.office.letters import kinds, merge, outdated, sent
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields import common, permits
from erosiondesk.office.letters.fields.base import MergeField, letter_date
from erosiondesk.office.letters.letter_kind import LetterKind, PageLayout, delivery_methods
from erosiondesk.problems import Refused, refuse_if_any


class Recipient(Struct, frozen=True):
    """Someone who gets the letter, as an addressee or as a copy."""

    name: str
    address: str = ""
    is_copy: bool = False

    @classmethod
    def on_file(cls, desk: Desk, name: str, *, is_copy: bool = False) -> "Recipient":
        party = parties.find(desk, name) if name else None
        address = (party and party.address) or (name and sent.last_address(desk, name))
        return cls(party.identity if party else name, address, is_copy)


class Draft(Struct, frozen=True, kw_only=True):
    """A letter that has not been sent. It is dated `context.on`, the day on which it will be."""

    kind: LetterKind
    context: LetterContext
    subject: str
    #: The first is the one that it was drafted for. A placard's has no name.
    recipients: tuple[Recipient, ...]
    text: str
    #: The text as it was merged, before any edits.
    merged: str
    #: The text of each merge field that its wording, its heading or its kind calls for, by name.
    fields: Mapping[str, str]
    signer: Official
    #: A key of `delivery_methods`. Blank for a form that is never sent.
    delivery: str
    tracking: str = ""
    #: The names of the attachments that the clerk has left off.
    left_off: frozenset[str] = frozenset()

    @property
    def attachments(self) -> list[MergeField]:
        """Those that there is something to attach for, and that go along."""
        offered = (each for each in self.kind.attachments if self.fields[each.name])
        return [each for each in offered if each.name not in self.left_off]

    @property
    def addressee(self) -> str:
        return self.recipients[0].name

    @property
    def is_mailed(self) -> bool:
        return any(
            x.by_mail and x.id == self.delivery for x in self.context.case.rules.pack.service
        )


def draft(
    desk: Desk,
    case: Case,
    kind: LetterKind,
    about: ev.Event | None = None,
    to: str = "",
    on: date | None = None,
) -> Draft:
    """Fill in a letter. What it lacks is marked in its text, and keeps it from being sent."""
    context = LetterContext(desk, case, on or desk.today, about)
    if kind.served and context.why_lifted:
        raise Refused(f"{context.why_lifted} It cannot be sent.")
    context = replace(context, to=to or kind.recipient(context))
    wording = _with_a_place_for_everything(kind.wording(desk.settings), context)
    known = kind.merge_fields(case.rules.pack)
    refuse_if_any(merge.problems(wording, known))  # It may have come with another office's pack.
    names = [
        *merge.names_in(wording),
        *kind.must_state,
        *(field.name for field in (*kind.heading, *kind.attachments)),
    ]
    fields = {name: known[name].read(context) for name in dict.fromkeys(names)}
    text = _correction(kind, context) + merge.merged(wording, fields, lambda name: known[name].gap)
    return Draft(
        kind=kind,
        context=context,
        subject="" if kind is kinds.BLANK else kind.title,
        recipients=(Recipient.on_file(desk, context.to),),
        text=text,
        merged=text,
        fields=fields,
        signer=kind.signer(desk.settings, case, about),
        delivery=_usual_delivery(kind, context),
    )


def redrafted(old: Draft, on: date) -> Draft:
    """The letter as it reads on that day, from the case as it now is. Any edits are kept."""
    desk, about = old.context.desk, old.context.about
    case = cases.get(desk, old.context.case.id)
    about = about and next((event for event in case.events if event.order == about.order), None)
    if old.context.about and not about:
        raise Refused("The entry that this letter is about has been voided.")
    context = LetterContext(desk, case, on, about)
    to = old.context.to if old.context.to in old.kind.copies(context) else ""
    new = draft(desk, case, old.kind, about, to, on)
    first = old.recipients[0] if new.context.to == old.context.to else new.recipients[0]
    return replace(
        old,
        context=new.context,
        recipients=(first, *old.recipients[1:]),
        text=new.text if old.text == old.merged else _with_new_values(old, new),
        merged=new.merged,
        fields=new.fields,
    )


def _correction(kind: LetterKind, letter: LetterContext) -> str:
    """An opening paragraph, if this recipient was sent the letter before and it is now wrong."""
    is_permit = kind.layout is PageLayout.PERMIT
    if not (is_permit or (letter.about and kind.layout is PageLayout.LETTER)):
        return ""
    same = kind.id, letter.about and letter.about.order, party_id(letter.to)
    what = "the permit that we sent on" if is_permit else "our letter of"
    issued = (e.order for e in letter.case.events if is_permit and isinstance(e, ev.PermitIssued))
    since = max(issued, default=0)
    for earlier in reversed(sent.of_case(letter.desk, letter.case.id)):
        is_same = (earlier.kind, earlier.about, earlier.party_id) == same
        is_same &= earlier.next_position > since  # An earlier permit was another one.
        if is_same and outdated.differences(letter.desk, letter.case, earlier):
            return f"This corrects and replaces {what} {letter_date(earlier.written_on)}.\n\n"
    return ""


def _with_a_place_for_everything(wording: str, context: LetterContext) -> str:
    """Remarks and an approval's conditions go last, unless the wording puts them somewhere."""
    about, names = context.about, merge.names_in(wording)
    conditions = permits.approval_conditions
    if conditions.read(context) and conditions.name not in names:
        wording += f"\n\nThe approval has these conditions:\n{{{{ {conditions.name} }}}}"
    is_the_ground = isinstance(about, ev.StopWorkPosted) and about.ground == "other"
    if about and about.message and not (is_the_ground or common.remarks.name in names):
        return f"{wording}\n\n{{{{ {common.remarks.name} }}}}"
    return wording


def _usual_delivery(kind: LetterKind, letter: LetterContext) -> str:
    """The way that the notice was recorded as served, if that suits this paper."""
    about, methods = letter.about, delivery_methods(letter)
    how = about.served if isinstance(about, ev.Notice) and not kind.reminder else ""
    suits = how in methods and how != "posted" and not kind.layout.is_placard
    if kind.served and suits:
        return how
    return kind.served if kind.served in ("", *methods) else next(iter(methods))


def _with_new_values(old: Draft, new: Draft) -> str:
    """The edited text with each value, or each mark of a missing one, brought up to date."""
    known = old.kind.merge_fields(new.context.case.rules.pack)
    pairs = [(old.fields.get(name) or known[name].gap, value) for name, value in new.fields.items()]
    # A value that is gone is marked as missing, in case the clerk has reworded its paragraph.
    swaps = {
        old.fields[n]: known[n].gap
        for n, value in new.fields.items()
        if old.fields.get(n) and not value
    }
    # A value that is unchanged maps to itself, so that "30" days does not touch "30 Elm St".
    swaps |= {
        was: value for was, value in sorted(pairs, key=lambda p: p[0] != p[1]) if was and value
    }
    swaps |= _new_paragraphs(merge.paragraphs(old.merged), merge.paragraphs(new.merged))
    longest_first = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    text = re.sub(rf"(?<!\w)(?:{longest_first})(?!\w)", lambda x: swaps.get(x[0], ""), old.text)
    is_new = (name for name, value in new.fields.items() if value and not old.fields.get(name))
    values = [new.fields[name] for name in is_new if new.fields[name] not in text]
    added = (p for p in merge.paragraphs(new.merged) if any(value in p for value in values))
    return "\n\n".join([*merge.paragraphs(text), *added])


def _new_paragraphs(before: list[str], after: list[str]) -> dict[str, str]:
    """What each paragraph has become. One that no longer applies becomes nothing."""
    found: dict[str, str] = {}
    for _, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for n, paragraph in enumerate(before[a:b]):
            is_last = a + n == b - 1
            found[paragraph] = "\n\n".join(after[c:d][n : None if is_last else n + 1])
    return found
