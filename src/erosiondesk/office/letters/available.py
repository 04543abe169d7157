"""Which letters a case can have, and which ones newly recorded events call for."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from erosiondesk.law import events as ev
from erosiondesk.law.money.account import reversed_orders, unreversed
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.kinds import KINDS
from erosiondesk.office.letters.kinds.own_steps import letter_of
from erosiondesk.office.letters.letter_kind import LetterKind


class AvailableLetter(NamedTuple):
    """A letter that can be written, and the event that it would be about."""

    kind: LetterKind
    about: ev.Event | None
    #: Set where a notice has several recipients, since each gets their own copy.
    to: str = ""

    @property
    def title(self) -> str:
        return f"{self.kind.title} to {self.to}" if self.to else self.kind.title


def letters_for(desk: Desk, case: Case) -> Iterator[AvailableLetter]:
    """Every letter that the case can have today: the newest event's first, the case's own last."""
    already_listed = set()
    own = [letter_of(step) for step in case.rules.pack.step]
    for event in _events_with_effect(desk, case):
        restores = isinstance(event, ev.LedgerEntry) and event.restores
        for kind in own if isinstance(event, ev.OwnStep) else _kinds_about(type(event), restores):
            subject = kind.one_per(event)
            is_new = subject and (kind.id, subject) not in already_listed
            context = LetterContext(desk, case, desk.today, event)
            if is_new and not (kind.served and context.why_lifted) and kind.applies(context):
                already_listed.add((kind.id, subject))
                yield from (AvailableLetter(kind, event, to) for to in kind.copies(context))
    whole_case = LetterContext(desk, case, desk.today, None)
    for kind in KINDS.values():
        if not kind.about and kind.applies(whole_case):
            yield from (AvailableLetter(kind, None, to) for to in kind.copies(whole_case))


def letters_to_offer(
    desk: Desk, case: Case, orders: Collection[int], waiting: Collection[AvailableLetter] = ()
) -> list[AvailableLetter]:
    """The letters that those events, just recorded, call for, and the waiting ones that stand."""
    new = [event for event in case.events if event.order in orders]
    corrected = [entry for entry in case.entries if entry.earlier and entry.event.order in orders]

    def is_called_for(kind: LetterKind, about: ev.Event | None) -> bool:
        if kind.reminder or not kind.served:
            return False
        is_new = about in new or any(isinstance(event, kind.offered_after) for event in new)
        is_new |= bool(kind.occasion and corrected)
        return is_new and kind.is_still_needed(LetterContext(desk, case, desk.today, about))

    possible = list(letters_for(desk, case))
    called_for = [letter for letter in possible if is_called_for(letter.kind, letter.about)]
    standing = (
        each
        for each in waiting
        if each in possible
        and each.kind.is_still_needed(LetterContext(desk, case, desk.today, each.about))
    )
    return called_for + [each for each in standing if each not in called_for]


@cache
def _kinds_about(event_kind: type[ev.Event], restores: bool) -> list[LetterKind]:
    about_it = (kind for kind in KINDS.values() if issubclass(event_kind, kind.about))
    return [kind for kind in about_it if kind.is_for_undone_return == restores]


def _events_with_effect(desk: Desk, case: Case) -> Iterator[ev.Event]:
    """Newest first, without events that changed nothing, or reversals that are not the bank's."""
    returns = {entry.order for entry in case.ledger if entry.bounced}
    money = {entry.order for entry in unreversed(case.ledger)}
    money |= returns - reversed_orders(case.ledger)
    for step in reversed(case.assessment.result.steps_through(desk.today)):
        is_reversed = isinstance(step.event, ev.LedgerEntry) and step.event.order not in money
        if not (step.no_effect or is_reversed):
            yield step.event
