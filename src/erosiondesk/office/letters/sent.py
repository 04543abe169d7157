"""Letters that have been sent. Each is stored on its case as the exact PDF that went out."""

from collections.abc import Mapping
from datetime import date

import msgspec
from msgspec import Struct
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.parties import PartyName, party_key
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.letter_kind import delivery_in_words
from erosiondesk.store import tables as t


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
    def party(self) -> str:
        """Its addressee, as an event would name them."""
        return PartyName(self.addressee, self.party_id) if self.party_id else self.addressee

    @property
    def delivery(self) -> str:
        """How it went, and to whom."""
        to = f"{'copy to' if self.is_copy else 'to'} {self.addressee}" if self.addressee else ""
        return ", ".join(filter(None, [delivery_in_words(self.served), to, self.tracking]))

    def is_misaddressed(self, context: LetterContext) -> bool:
        """Whether a correction has taken its addressee off the notice that it was about."""
        entry = next((each for each in context.case.entries if each.event == context.about), None)
        notices = (x for x in (entry.versions if entry else ()) if isinstance(x, ev.Notice))
        was_named = any(party_key(x) == self.party_id for each in notices for x in each.recipients)
        now_named = [party_key(name) for name in context.addressees]
        return was_named and bool(now_named) and self.party_id not in now_named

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


def last_address(desk: Desk, name: str) -> str:
    """Where a letter was last mailed to someone who was not on file, such as a surety's issuer."""
    row = t.letters.c
    query = select(row.address).where(
        row.party_id.is_(None), row.addressee == name, row.address != ""
    )
    with desk.read() as db:
        return db.scalar(query.order_by(row.id.desc()).limit(1)) or ""
