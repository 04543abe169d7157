"""The letters that are called for and have not been sent, across all cases.

Nothing is queued. The list follows from each case's record, so a correction changes it too.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from typing import Any

from sqlalchemy import ColumnElement, Table, bindparam, insert, select, union

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.parties import party_id
from erosiondesk.law.status import ENDED
from erosiondesk.office.agenda import agenda
from erosiondesk.office.cases import cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.letters import drafts, outdated, sent
from erosiondesk.office.letters.available import AvailableLetter, letters_for
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.office.letters.kinds import KINDS, under
from erosiondesk.office.letters.letter_kind import LetterKind
from erosiondesk.store import tables as t
from erosiondesk.store.batches import highest_id

MAX_LISTED = 200
#: On a case that is over, a letter waits only this long after its event.
WAITS_AFTER_THE_END = 60 * DAY
SKIP = "Take a letter out of the Outbox"
_CASES_PER_QUERY = 250


def waiting(desk: Desk) -> list[Draft]:
    """Up to `MAX_LISTED` letters: the reminders that are due, then the newest cases' letters."""
    with desk.read_snapshot():
        return list(islice(all_waiting(desk), MAX_LISTED))


def all_waiting(desk: Desk) -> Iterator[Draft]:
    return chain(_reminders(desk), _after_events(desk))


def is_waiting(desk: Desk, case: Case, letter: AvailableLetter) -> bool:
    """Whether the letter is still needed, and has been neither sent nor taken out."""
    kind = letter.kind
    context = LetterContext(desk, case, desk.today, letter.about, letter.to)
    causes = [letter.about] if letter.about else _causes(kind, case)
    if kind.reminder:
        return kind.reminder.is_needed(context) and not _is_dealt_with(kind, context, 0)
    if kind.occasion:
        return not _is_dealt_with(kind, context, 0)
    if not (kind.served and causes and kind.is_still_needed(context)):
        return False
    is_old = max(event.on for event in causes) < desk.today - WAITS_AFTER_THE_END
    if is_old and context.summary.status in ENDED:
        return False
    return not _is_dealt_with(kind, context, max(event.order for event in causes))


def dropped_by(desk: Desk, before: Case, after: Case) -> Iterator[str]:
    """A warning, if an entry ends the case and so takes old, unsent letters out of the Outbox."""
    was_over, is_over = (case.is_over(desk.today) for case in (before, after))
    if was_over or not is_over:
        return
    waiting = [
        letter
        for letter in letters_for(desk, before)
        if not letter.kind.reminder and is_waiting(desk, before, letter)
    ]
    if lost := dict.fromkeys(x.title for x in waiting if not is_waiting(desk, after, x)):
        titles = formatting.first_few(list(lost))
        yield f"Never sent, and no longer in the Outbox after this: {titles}."


def skip(desk: Desk, letters: Sequence[Draft], reason: str) -> None:
    """Take letters out of the Outbox. Each can still be written from its case."""
    with desk.change(SKIP) as change:
        for draft in letters:
            row = identifying_columns(draft.kind, draft.context)
            row |= {"party_id": party_id(draft.addressee), "reason": reason}
            change.db.execute(insert(t.skipped_letters), row | {"entered_by": change.user})
            audited = {"Letter": draft.kind.title, "To": str(draft.addressee)}
            change.audit(draft.context.case.id, audited, {}, reason)


def identifying_columns(kind: LetterKind, letter: LetterContext) -> dict[str, Any]:
    """What says which letter was sent or taken out."""
    return {
        "case_id": letter.case.id,
        "kind": kind.id,
        "about": letter.about and letter.about.order,
        "occasion": _occasion(kind, letter),
        "next_position": letter.case.next_order,
    }


def _occasion(kind: LetterKind, letter: LetterContext) -> str:
    """What a letter goes once for, where that is not its event: a deadline, or a receipt."""
    about = letter.about
    if kind.occasion:
        return kind.occasion(letter)
    if kind.reminder:
        deadline = kind.merge_fields(letter.case.rules.pack)[kind.reminder.date_field].read(letter)
        return f"{deadline} {about.surety}" if isinstance(about, ev.SuretyEntry) else deadline
    if isinstance(about, ev.LedgerEntry) and about.receipt:
        return f"{about.receipt} {about.on}" if about.bounced else str(about.receipt)
    return ""


def _causes(kind: LetterKind, case: Case) -> list[ev.Event]:
    return [event for event in case.events if isinstance(event, kind.offered_after)]


def _is_dealt_with(kind: LetterKind, letter: LetterContext, since: int) -> bool:
    """Whether it was sent or taken out after the event with that order was entered."""
    own = identifying_columns(kind, letter)

    def same(table: Table) -> list[ColumnElement[bool]]:
        row = table.c
        matches = (row.case_id == own["case_id"]) & row.about.is_not_distinct_from(own["about"])
        matches &= row.next_position > since
        if own["occasion"]:
            shared = row.case_id.in_(letter.related_case_ids) & (row.occasion == own["occasion"])
            matches = shared if kind.reminder or kind.occasion else matches | shared
        if to := party_id(letter.to or (kind.recipient(letter) if letter.addressees else "")):
            matches &= row.party_id.in_(t.ids_of_party(to))
        return [row.kind == kind.id, matches]

    went = select(t.letters.c.id).where(*same(t.letters), ~t.letters.c.is_copy)
    if letter.notice and not kind.reminder:
        went = went.where(t.letters.c.served != "emailed")
    if wrong := _made_wrong(kind, letter):
        went = went.where(t.letters.c.id.not_in(wrong))
    skipped = select(t.skipped_letters.c.id).where(*same(t.skipped_letters))
    with letter.desk.read() as db:
        return db.execute(union(went, skipped)).first() is not None


def _made_wrong(kind: LetterKind, letter: LetterContext) -> list[int]:
    """The ids of its earlier letters that a correction or a late entry has made wrong."""
    desk, case, about = letter.desk, letter.case, letter.about
    rests_on = about, *letter.concerned
    is_about_the_permit = kind.offered_after or isinstance(about, outdated.DECIDES_A_PERMIT)
    is_corrected = any(
        entry.event in rests_on
        or (is_about_the_permit and isinstance(entry.event, outdated.DECIDES_A_PERMIT))
        for entry in case.entries
        if entry.earlier
    )
    if not (is_corrected or is_about_the_permit):
        return []
    subject = kind.id, about and about.order
    return [
        each.id
        for each in sent.of_case(desk, case.id)
        if (each.kind, each.about) == subject
        and (is_corrected or outdated.entered_late(case, each))
        and outdated.differences(desk, case, each)
    ]


def _drafts(desk: Desk, found: Iterable[Case], kinds: Sequence[LetterKind]) -> Iterator[Draft]:
    """A letter that several cases share is drafted for the first of them."""
    seen: set[tuple[str, str, int]] = set()
    for case in found:
        for letter in letters_for(desk, case):
            if letter.kind in kinds and is_waiting(desk, case, letter):
                draft = drafts.draft(desk, case, *letter)
                occasion = _occasion(letter.kind, draft.context)
                key = letter.kind.id, occasion, min(draft.context.related_case_ids)
                if not (occasion and key in seen):
                    seen.add(key)
                    yield draft


def _reminders(desk: Desk) -> Iterator[Draft]:
    today = desk.today
    for kind in KINDS.values():
        if reminder := kind.reminder:
            first = today if reminder.days_ahead > 0 else date.min
            due = agenda.AgendaFilter([reminder.clock_id], first, today + reminder.days_ahead * DAY)
            case_ids = dict.fromkeys(item.case_id or 0 for item in agenda.items(desk, due, today))
            yield from _drafts(desk, cases.one_by_one(desk, list(case_ids)), [kind])


def _after_events(desk: Desk) -> Iterator[Draft]:
    pack = desk.rules.pack
    kinds = [kind for kind in under(pack).values() if kind.served and not kind.reminder]
    causes = tuple(cause for kind in kinds for cause in (*kind.about, *kind.offered_after))
    names = [name for name, kind in pack.kinds.items() if issubclass(kind, causes)]
    yield from _drafts(desk, _cases_with(desk, names), kinds)


def _cases_with(desk: Desk, event_kinds: Sequence[str]) -> Iterator[Case]:
    """The cases where one of those events may still call for a letter, newest first."""
    rows = t.case_rows.c
    is_open = rows.status.not_in([status.value for status in ENDED])
    is_listed = t.case_row_on(desk.today) & rows.case_id.between(
        bindparam("low"), bindparam("high")
    )
    since = desk.today - WAITS_AFTER_THE_END
    with_a_cause = union(
        *(
            select(table.c.case_id)
            .join(t.case_rows, rows.case_id == table.c.case_id)
            .where(is_listed, table.c.kind.in_(event_kinds), is_open | is_news)
            for table, is_news in (
                (t.events, (t.events.c.day >= since) | t.events.c.replaces_id.is_not(None)),
                (t.ledger, t.ledger.c.day >= since),
            )
        )
    )
    with desk.read() as db:
        newest = highest_id(db, t.cases)
    for high in range(newest, 0, -_CASES_PER_QUERY):
        with desk.read() as db:
            found = db.scalars(with_a_cause, {"low": high - _CASES_PER_QUERY + 1, "high": high})
            case_ids = sorted(found, reverse=True)
        yield from cases.one_by_one(desk, case_ids)
