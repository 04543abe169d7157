"""The merge field of an affidavit of service."""

from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.parties import party_id
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields import common
from erosiondesk.office.letters.fields.base import letter_date, merge_field
from erosiondesk.store import tables as t

#: For what is not on record, which whoever swears to it writes in.
_BLANK = "_" * 30


@merge_field("service", "What was served, how, when and on whom, as a sentence")
def service(letter: LetterContext) -> str:
    record = letter.about
    notice = next(iter(letter.concerned), None) if isinstance(record, ev.NoticeServed) else record
    if not (isinstance(record, ev.Notice | ev.NoticeServed) and isinstance(notice, ev.Notice)):
        return ""
    how = record.how if isinstance(record, ev.NoticeServed) else record.served
    names = [record.to] if record is not notice and record.to else notice.recipients
    paper = f"{formatting.lower_first(ev.NOTICES[notice.kind])} dated {letter_date(notice.on)}"
    start = f"On {letter_date(record.when)}, I"
    if how == "posted":
        return f"{start} posted {paper} at {common.site.read(letter)}."
    to = formatting.listed(_with_address(letter, notice, name, how) for name in names) or _BLANK
    if how == "handed":
        return formatting.sentence(f"{start} delivered a true copy of {paper} by hand to {to}")
    if how not in ev.SERVICES:
        way = letter.case.rules.pack.choices("service").get(how, how)
        return formatting.sentence(
            f"{start} served a true copy of {paper} on {to}, as follows: {way}"
        )
    certified = (
        f" by certified mail, no. {record.tracking or _BLANK}," if how == "certified" else ""
    )
    return formatting.sentence(f"{start} mailed a true copy of {paper}{certified} to {to}")


def _with_address(letter: LetterContext, notice: ev.Notice, name: str, how: str) -> str:
    """Only the address that was on the letter is known. The one on file may have changed."""
    if how == "handed":
        return name
    sent = t.letters.c
    query = select(sent.address).where(
        sent.case_id == letter.case.id,
        sent.about == notice.order,
        sent.sent_on == letter.event_date,
        sent.party_id.in_(t.ids_of_party(party_id(name) or 0)),
    )
    with letter.desk.read() as db:
        return f"{name}, at {db.scalar(query.order_by(sent.id.desc()).limit(1)) or _BLANK}"
