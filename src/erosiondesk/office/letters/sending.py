"""Sending letters: checking them, keeping them, and recording the service of a notice."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from sqlalchemy import insert

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.parties import UNNAMED, party_key
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import blobs, parties
from erosiondesk.office.core.change import Change, StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import as_json
from erosiondesk.office.letters import checks, outbox
from erosiondesk.office.letters.drafts import Draft, Recipient
from erosiondesk.office.letters.letter_kind import EMAILED, delivery_in_words
from erosiondesk.problems import Refused
from erosiondesk.store import tables as t

#: A letter, with the PDF that each of its recipients gets.
Printed = tuple[Draft, Sequence[bytes]]


def check(desk: Desk, draft: Draft, *, despite_warnings: bool = False) -> None:
    """Refuse a letter that lacks something, one whose case has changed, or a reader."""
    desk.check_can_change()
    found = checks.objections(draft)
    if texts := [each.text for each in found if not (each.is_warning and despite_warnings)]:
        raise Refused(*texts)
    case = draft.context.case
    if cases.get(desk, case.id).version != case.version:
        raise StaleForm("This case")


def send(
    desk: Desk,
    letters: Sequence[Printed],
    deliver: Callable[[], object],
    *,
    despite_warnings: bool = False,
) -> None:
    """Record the letters as sent and, for a notice, record its service on the timeline.

    `deliver` prints or saves them first, with no lock held, since a printer can block. If that
    raises, nothing is saved. Otherwise they are recorded even if a case changes meanwhile.
    """
    for draft, _ in letters:
        check(desk, draft, despite_warnings=despite_warnings)
    deliver()
    record(desk, letters)


def record(desk: Desk, letters: Sequence[Printed]) -> None:
    """Record letters that were checked, and have gone."""
    with desk.change("Send a letter") as change:
        for draft, pdfs in letters:
            for recipient, pdf in zip(draft.recipients, pdfs, strict=True):
                _record(desk, change, draft, recipient, pdf)


def _record(desk: Desk, change: Change, draft: Draft, recipient: Recipient, pdf: bytes) -> None:
    letter = draft.context
    party = parties.find(desk, recipient.name) if recipient.name else None
    tracking = draft.tracking if recipient is draft.recipients[0] else ""
    row = outbox.identifying_columns(draft.kind, letter) | {
        "title": draft.subject,
        "written_on": letter.on,
        "sent_on": letter.on,
        "served": draft.delivery,
        "addressee": str(recipient.name),
        "address": recipient.address if draft.is_mailed else "",
        "tracking": tracking,
        "is_copy": recipient.is_copy,
        "party_id": party and party.id,
        "text": draft.text,
        "fields": as_json({k: v for k, v in draft.fields.items() if k not in draft.left_off}),
        "sha256": blobs.store_bytes(change, pdf),
        "sent_by": change.user,
    }
    change.db.execute(insert(t.letters), row)
    audited = {
        "Letter": draft.subject,
        "Copy to" if recipient.is_copy else "To": str(recipient.name),
        delivery_in_words(draft.delivery): formatting.dotted(
            formatting.full_date(letter.on), tracking
        ),
    }
    change.audit(letter.case.id, {}, audited)
    if party:
        parties.complete(desk, replace(party, address=recipient.address))
    if letter.about and draft.delivery != EMAILED and not recipient.is_copy:
        service = ev.NoticeServed(
            on=letter.on,
            concerns=(letter.about.order,),
            how=draft.delivery,
            to=party.identity if party else recipient.name,
            tracking=tracking,
        )
        _record_service(desk, draft, service)


def _record_service(desk: Desk, draft: Draft, service: ev.NoticeServed) -> None:
    """Put the sending of a notice on the timeline, unless that service is there already."""
    if not (notice := draft.context.notice) or draft.kind.reminder:
        return
    key = party_key(service.to)
    on_record = [(s.how, s.on) for s in notice.service if party_key(s.to) in (UNNAMED, key)]
    if not service.to or notice.recipients.keys() & {UNNAMED, key}:
        on_record.append((notice.event.served, notice.event.on))
    is_new = (service.how, service.on) not in on_record or service.tracking
    if is_new:
        case = cases.get(desk, draft.context.case.id)
        if any(event.order in service.concerns for event in case.events):  # It may be voided now.
            timeline.record(desk, case, service)
