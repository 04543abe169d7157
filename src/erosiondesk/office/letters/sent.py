"""Letters that have been sent. Each is stored on its case as the exact PDF that went out."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from itertools import islice
from textwrap import shorten

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import insert, select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.money.account import reversed_orders
from erosiondesk.law.parties import UNNAMED, party_key
from erosiondesk.office.agenda import agenda
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import blobs, parties, records
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import as_json
from erosiondesk.office.letters import drafts
from erosiondesk.office.letters.available import letters_for
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.office.letters.fields.common import ABOUT_THE_VILLAGE
from erosiondesk.office.letters.kinds import KINDS
from erosiondesk.office.letters.letter_kind import LetterKind, PageLayout
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import tables as t

DELIVERY_METHODS = {
    "mailed": "Mailed",
    "certified": "Sent by certified mail",
    "handed": "Hand delivered",
    "posted": "Posted at the site",
    "emailed": "Emailed",
}
MAX_REMINDERS = 100
_SEND = "Send a letter"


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

    def __str__(self) -> str:
        method = DELIVERY_METHODS[self.served].lower()
        return f"{self.title}, {method} {formatting.short_date(self.sent_on)}"


def check(desk: Desk, draft: Draft, on: date) -> None:
    """Refuse a date sent that is impossible, a draft whose case has changed, or a reader."""
    desk.check_can_change()
    case = draft.context.case
    about = draft.context.about
    if on > desk.today or (about and on < about.on):
        raise Refused(
            Problem("The date sent cannot be before the letter's event, or after today.", "on")
        )
    if cases.get(desk, case.id).version != case.version:
        raise StaleForm("This case")


def send(
    desk: Desk,
    draft: Draft,
    pdf: bytes,
    served: str,
    on: date,
    deliver: Callable[[bytes], None] | None = None,
    tracking: str = "",
) -> None:
    """Record a letter as sent and, for a notice, record its service on the timeline.

    `deliver` prints or saves it first, with no lock held, since a printer can block. If that
    raises, nothing is saved. Otherwise the letter is recorded even if its case changes meanwhile.
    """
    check(desk, draft, on)
    if deliver:
        deliver(pdf)
    _record(desk, draft, pdf, served, on, tracking)


def _record(desk: Desk, draft: Draft, pdf: bytes, served: str, on: date, tracking: str) -> None:
    case = draft.context.case
    about = draft.context.about
    with desk.change(_SEND) as change:
        party = parties.find(desk, draft.addressee) if draft.addressee else None
        row = {
            "case_id": case.id,
            "kind": draft.kind.id,
            "title": draft.kind.title,
            "about": about and about.order,
            "occasion": draft.occasion,
            "next_position": case.next_order,
            "written_on": draft.context.on,
            "sent_on": on,
            "served": served,
            "addressee": str(draft.addressee),
            "party_id": party and party.id,
            "text": draft.text,
            "fields": as_json(dict(draft.fields)),
            "sha256": blobs.store_bytes(change, pdf),
            "sent_by": change.user,
        }
        change.db.execute(insert(t.letters), row)
        change.audit(
            case.id,
            {},
            {
                "Letter": draft.kind.title,
                "To": str(draft.addressee),
                DELIVERY_METHODS[served]: formatting.dotted(formatting.full_date(on), tracking),
            },
        )
        if party:
            parties.complete(desk, replace(party, address=draft.address))
        if about and served in ev.SERVICES:
            service = ev.NoticeServed(
                on=on,
                concerns=(about.order,),
                how=served,
                to=party.identity if party else draft.addressee,
                tracking=tracking,
            )
            _record_service(desk, draft, service)


def _record_service(desk: Desk, draft: Draft, service: ev.NoticeServed) -> None:
    """Put the sending of a notice on the timeline, unless that service is there already."""
    if not (notice := draft.context.notice):
        return
    if draft.kind.layout is PageLayout.STOP_WORK_PLACARD and service.how == "posted":
        service = replace(service, to="")  # A placard at the site is for everyone.
    key = party_key(service.to)
    on_record = [(s.how, s.on) for s in notice.service if party_key(s.to) in (UNNAMED, key)]
    if not service.to or notice.recipients.keys() & {UNNAMED, key}:
        on_record.append((notice.event.served, notice.event.on))
    is_new = (service.how, service.on) not in on_record or service.tracking
    # A reminder serves the bill only on someone who has not had it, such as a new owner.
    if is_new and not (draft.kind.reminder and notice.was_served_on(service.to)):
        case = cases.get(desk, draft.context.case.id)
        if any(event.order in service.concerns for event in case.events):  # It may be voided now.
            timeline.record(desk, case, service)


def send_reminders(
    desk: Desk, letters: Sequence[tuple[Draft, bytes]], deliver: Callable[[], None]
) -> None:
    """Deliver the reminders, then record them all as mailed. Refuses if any was already sent."""
    for draft, _ in letters:
        check(desk, draft, desk.today)
        if _was_sent(desk, draft):
            raise Refused(f"The reminder on {draft.context.case.title} has already been sent.")
    deliver()
    with desk.change(_SEND):
        for draft, pdf in letters:
            _record(desk, draft, pdf, "mailed", desk.today, "")


def reminders_due(desk: Desk) -> list[Draft]:
    """The reminder letters that are due and have not been sent, up to `MAX_REMINDERS`."""
    with desk.read_snapshot():
        due = (draft for kind in KINDS.values() for draft in _reminders_of_kind(desk, kind))
        return list(islice(due, MAX_REMINDERS))


def _reminders_of_kind(desk: Desk, kind: LetterKind) -> Iterator[Draft]:
    if not (reminder := kind.reminder):
        return
    first = desk.today if reminder.days_ahead > 0 else date.min
    agenda_filter = agenda.AgendaFilter(
        [reminder.clock_id], first, desk.today + reminder.days_ahead * DAY
    )
    case_ids = {item.case_id or 0 for item in agenda.items(desk, agenda_filter, desk.today)}
    with desk.read() as db:
        for case in records.load(db, desk.rules, case_ids):
            for letter in (each for each in letters_for(desk, case) if each.kind is kind):
                draft = drafts.draft(desk, case, *letter)
                if reminder.is_needed(draft.context) and not _was_sent(desk, draft):
                    yield draft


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

    Anything recorded after the letter, such as an extension, is not a correction and is ignored.
    """
    case_when_sent = case.before(letter.next_position)
    about = next((event for event in case_when_sent.events if event.order == letter.about), None)
    is_reversed = isinstance(about, ev.LedgerEntry) and about.order in reversed_orders(case.ledger)
    if letter.about and (not about or is_reversed):
        return ["The event that this letter was about has been voided or reversed."]
    addressees = about.recipients if isinstance(about, ev.Notice) else ()
    to = next((name for name in addressees if party_key(name) == letter.party_id), "")
    context = LetterContext(desk, case_when_sent, letter.written_on, about, to, letter.sent_on)
    found = []
    for name, field in KINDS[letter.kind].merge_fields.items():
        if name in letter.fields and field not in ABOUT_THE_VILLAGE:
            said, text = letter.fields[name], field.read(context)
            if field.substance(context, said) != field.substance(context, text) and (
                _with_current_names(context, letter, said)
                != _with_current_names(context, letter, text)
            ):
                now = f"now has “{_brief(text)}”" if text else "has nothing as of the letter's date"
                found.append(f"It says “{_brief(said)}”, where the record {now}.")
    return found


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


def _was_sent(desk: Desk, draft: Draft) -> bool:
    """A surety's reminder goes once, from whichever of the cases that share it."""
    case_ids = [draft.context.case.id, *(each.case.id for each in draft.context.holdings)]
    same = select(t.letters.c.id).filter_by(kind=draft.kind.id, occasion=draft.occasion)
    with desk.read() as db:
        return db.scalar(same.where(t.letters.c.case_id.in_(case_ids)).limit(1)) is not None


def _brief(text: str) -> str:
    return shorten(text, 90, placeholder="…") or "nothing"
