"""Where a letter that was sent disagrees with its case, now that the case has been corrected."""

import re
from collections.abc import Iterator
from itertools import takewhile
from textwrap import shorten

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.money.account import reversed_orders
from erosiondesk.law.parties import party_key
from erosiondesk.office.core import parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, Entry
from erosiondesk.office.letters import kinds, sent
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import MergeField, its_figures
from erosiondesk.office.letters.fields.common import ABOUT_THE_VILLAGE
from erosiondesk.office.letters.sent import SentLetter

_WORDS_BEFORE = 7
#: Entered late, one of these can change what a letter said of the permit.
DECIDES_A_PERMIT = ev.ReviewEvent | ev.PermitIssued | ev.PermitExtended


def differences(desk: Desk, case: Case, letter: SentLetter) -> list[str]:
    """Describe each place where the corrected record disagrees with what the letter said.

    What is recorded after the letter, such as an extension, is not a correction and is ignored,
    unless it is a step of the review or the permit that had already been taken by then.
    """
    if letter.is_copy:
        return []  # The original is on the case too.
    known = case.before(letter.next_position)
    case_when_sent = replace(known, entries=[*known.entries, *entered_late(case, letter)])
    about = next((event for event in case_when_sent.events if event.order == letter.about), None)
    is_reversed = isinstance(about, ev.LedgerEntry) and about.order in reversed_orders(case.ledger)
    if letter.about and (not about or is_reversed):
        return ["The event that this letter was about has been voided or reversed."]
    kind = kinds.under(case.rules.pack)[letter.kind]
    context = LetterContext(desk, case_when_sent, letter.written_on, about, "", letter.sent_on)
    own = (name for name in kind.copies(context) if party_key(name) == letter.party_id)
    context = replace(context, to=next(own, "") or kind.recipient(context))
    found = []
    if letter.is_misaddressed(context):
        now = formatting.listed(context.addressees)
        found.append(f"It went to {letter.addressee}, where the record now has {now}.")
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
    return list(dict.fromkeys(found + also)) if found else []


def entered_late(case: Case, letter: SentLetter) -> list[Entry]:
    """The steps of the review or the permit that came before the letter, but were entered after."""
    return [
        entry
        for entry in case.entries
        if isinstance(event := entry.event, DECIDES_A_PERMIT)
        and event.order >= letter.next_position
        and event.on < letter.written_on
    ]


def _difference(field: MergeField, said: str, text: str) -> str:
    said, text = _from_the_difference(said, text)
    now = f"now has “{_brief(text)}”" if text else "has nothing as of the letter's date"
    then = f"says “{_brief(said)}”" if said else f"leaves out “{field.what}”"
    return f"It {then}, where the record {now}."


def affected(desk: Desk, case: Case, corrected: Case) -> Iterator[str]:
    """A warning for each sent letter that a correction would leave wrong."""
    for letter in sent.of_case(desk, case.id):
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
