"""Letters that have been sent. Each is stored on its case as the exact PDF that went out."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import takewhile
from textwrap import shorten

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import reversed_orders
from erosiondesk.law.parties import party_key
from erosiondesk.office.core import parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.letters import kinds
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import MergeField, its_figures
from erosiondesk.office.letters.fields.common import ABOUT_THE_VILLAGE
from erosiondesk.office.letters.letter_kind import delivery_in_words
from erosiondesk.store import tables as t

_WORDS_BEFORE = 7
#: Entered late, one of these can change what a letter said of the permit.
DECIDES_A_PERMIT = ev.ReviewEvent | ev.PermitIssued | ev.PermitExtended


class SentLetter(Struct, frozen=True):
    """The record of a letter that was sent."""

    id: int
    kind: str
    title: str
    #: The `order` of the event that it was about, if any.
    about: int | None
    occasion: str
    #: The case's `next_order` when it was sent. Events from this order on came after the letter.
    next_position: int
    written_on: date
    sent_on: date
    served: str
    addressee: str
    #: The party that it went to, if on file.
    party_id: int | None
    text: str
    fields: Mapping[str, str]
    sha256: str
    sent_by: str
    address: str
    tracking: str
    #: Whether the addressee got it as a copy of a letter to someone else.
    is_copy: bool

    @property
    def delivery(self) -> str:
        """How it went, and to whom."""
        to = f"{'copy to' if self.is_copy else 'to'} {self.addressee}" if self.addressee else ""
        return ", ".join(filter(None, [delivery_in_words(self.served), to, self.tracking]))

    def __str__(self) -> str:
        method = delivery_in_words(self.served).lower()
        return f"{self.title}, {method} {formatting.short_date(self.sent_on)}"


def of_case(desk: Desk, case_id: int) -> list[SentLetter]:
    columns = [column for column in t.letters.c if column.name not in ("case_id", "party_id")]
    query = (
        select(*columns, t.parties.c.id.label("party_id"))
        .outerjoin_from(t.letters, t.parties, t.is_party(t.letters.c.party_id))
        .where(t.letters.c.case_id == case_id)
        .order_by(t.letters.c.id)
    )
    with desk.read() as db:
        rows = db.execute(query).mappings()
        return [SentLetter(**{**row, "fields": msgspec.json.decode(row["fields"])}) for row in rows]


def differences(desk: Desk, case: Case, letter: SentLetter) -> list[str]:
    """Describe each place where the corrected record disagrees with what the letter said.

    What is recorded after the letter, such as an extension, is not a correction and is ignored,
    unless it is a step of the review or the permit that had already been taken by then.
    """
    if letter.is_copy:
        return []  # The original is on the case too.
    known = case.before(letter.next_position)
    entered_late = (
        entry
        for entry in case.entries
        if isinstance(event := entry.event, DECIDES_A_PERMIT)
        and event.order >= letter.next_position
        and event.on < letter.written_on
    )
    case_when_sent = replace(known, entries=[*known.entries, *entered_late])
    about = next((event for event in case_when_sent.events if event.order == letter.about), None)
    is_reversed = isinstance(about, ev.LedgerEntry) and about.order in reversed_orders(case.ledger)
    if letter.about and (not about or is_reversed):
        return ["The event that this letter was about has been voided or reversed."]
    kind = kinds.under(case.rules.pack)[letter.kind]
    context = LetterContext(desk, case_when_sent, letter.written_on, about, "", letter.sent_on)
    own = (name for name in kind.copies(context) if party_key(name) == letter.party_id)
    context = replace(context, to=next(own, "") or kind.recipient(context))
    found = list(_readdressed(context, letter))
    # What changes with the record all the time is mentioned only if the letter is wrong anyway.
    also = []
    for name, field in kind.merge_fields(case.rules.pack).items():
        if name in letter.fields and field not in ABOUT_THE_VILLAGE:
            said, text = letter.fields[name], field.read(context)
            if field.substance(context, said) != field.substance(context, text):
                renamed = (_with_current_names(context, letter, each) for each in (said, text))
                if len(set(renamed)) > 1:
                    found.append(_difference(field, said, text))
            elif its_figures(context, said) != its_figures(context, text):
                also.append(_difference(field, said, text))
    return found + also if found else []


def _difference(field: MergeField, said: str, text: str) -> str:
    said, text = _from_the_difference(said, text)
    now = f"now has “{_brief(text)}”" if text else "has nothing as of the letter's date"
    then = f"says “{_brief(said)}”" if said else f"leaves out “{field.what}”"
    return f"It {then}, where the record {now}."


def _readdressed(context: LetterContext, letter: SentLetter) -> Iterator[str]:
    """Whether a correction has taken the letter's addressee off its notice."""
    entry = next((each for each in context.case.entries if each.event == context.about), None)
    named = [
        [party_key(name) for name in version.recipients]
        for version in (entry.versions if entry else ())
        if isinstance(version, ev.Notice)
    ]
    was_named = any(letter.party_id in each for each in named)
    now_named = [party_key(name) for name in context.addressees]
    if was_named and now_named and letter.party_id not in now_named:
        now = formatting.listed(context.addressees)
        yield f"It went to {letter.addressee}, where the record now has {now}."


def affected(desk: Desk, case: Case, corrected: Case) -> Iterator[str]:
    """A warning for each sent letter that a correction would leave wrong."""
    for letter in of_case(desk, case.id):
        already = differences(desk, case, letter)
        if new := [each for each in differences(desk, corrected, letter) if each not in already]:
            yield f"This affects a letter that was already sent: {letter}. {' '.join(new)}"


def _with_current_names(context: LetterContext, letter: SentLetter, text: str) -> str:
    """A rename or a merge does not make a letter wrong."""
    party_ids = {letter.party_id or 0, *context.case.roles}
    with context.desk.read() as db:
        current = parties.other_names(db, party_ids)
    current |= {name: name for name in current.values()}
    names = "|".join(map(re.escape, sorted(current, key=len, reverse=True)))
    return re.sub(names, lambda name: current[name[0]], text) if current else text


def _from_the_difference(old: str, new: str) -> tuple[str, str]:
    """Two long texts without most of the words that they both start with."""
    pairs = zip(old.split(), new.split(), strict=False)
    same = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    if (skipped := same - _WORDS_BEFORE) <= 0:
        return old, new
    return " ".join(["…", *old.split()[skipped:]]), " ".join(["…", *new.split()[skipped:]])


def _brief(text: str) -> str:
    return shorten(text, 90, placeholder="…") or "nothing"
