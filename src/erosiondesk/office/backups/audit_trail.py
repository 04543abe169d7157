"""The audit trail: a case's history, and the list of every change."""

from collections.abc import Mapping
from datetime import date, datetime

import msgspec
from msgspec import Struct
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column, Listing, ListingField
from erosiondesk.store import tables as t

_AUDIT = t.audit.c


class AuditRow(Struct, frozen=True):
    """One change in the audit trail. `before` and `after` map labels to display text."""

    at: datetime
    who: str
    action: str
    before: Mapping[str, str]
    after: Mapping[str, str]
    reason: str

    @property
    def summary(self) -> str:
        """What was added or removed, or one line for each value that changed."""
        if not (self.before and self.after):
            values = self.after or self.before
            return formatting.dotted(*(f"{label}: {text}" for label, text in values.items()))
        lines = []
        for label in {**self.before, **self.after}:
            if self.before.get(label) != self.after.get(label):
                old = self.before.get(label, "blank")
                new = self.after.get(label, "blank")
                lines.append(f"{label}: {old} → {new}")
            elif label == "Event":
                lines.append(self.after[label])
        return "\n".join(lines)


def history(desk: Desk, case_id: int | None) -> list[AuditRow]:
    """A case's changes, newest first. With None, the changes that belong to no case."""
    query = select(t.audit).where(t.audit.c.case_id == case_id).order_by(t.audit.c.id.desc())
    with desk.read() as db:
        rows = db.execute(query).all()
    decode, name_of = msgspec.json.decode, desk.settings.name_of
    return [
        AuditRow(
            desk.local(r.made_at),
            name_of(r.who),
            r.action,
            decode(r.before),
            decode(r.after),
            r.reason,
        )
        for r in rows
    ]


def people(desk: Desk) -> list[str]:
    """Everyone who has made a change."""
    with desk.read() as db:
        return list(db.scalars(select(_AUDIT.who).distinct().order_by(_AUDIT.who)))


def changes(
    desk: Desk,
    who: str | None = None,
    first: date | None = None,
    last: date | None = None,
    case: str = "",
) -> Listing:
    """The list of all changes, newest first.

    `first` and `last` are dates in the village's time zone. `case` is any part of a case number.
    """

    def summary(pair_json: str) -> str:
        before, after = msgspec.json.decode(pair_json)
        return AuditRow(datetime.min, "", "", before, after, "").summary.replace("\n", " · ")

    fields = (
        ListingField(
            Column("When", FieldType.TIME, 23), _AUDIT.made_at, _AUDIT.id, convert=desk.local
        ),
        ListingField(Column("Who", width=14), _AUDIT.who),
        ListingField(Column("Case", width=14), t.cases.c.number),
        ListingField(Column("Action", width=24), _AUDIT.action),
        ListingField(
            Column("Change", width=44, elastic=True),
            "[" + _AUDIT.before + "," + _AUDIT.after + "]",
            convert=summary,
        ),
        ListingField(Column("Reason", width=16, elastic=True), _AUDIT.reason),
    )
    ids = select(_AUDIT.id).outerjoin(t.cases)
    if who:
        ids = ids.where(_AUDIT.who == who)
    if first:
        ids = ids.where(_AUDIT.made_at >= desk.start_of(first))
    if last:
        ids = ids.where(_AUDIT.made_at < desk.start_of(last + DAY))
    if key := keys.number_key(case):
        ids = ids.where(t.cases.c.number_key.contains(key))
    return Listing(desk, "Audit trail", fields, ids, (_AUDIT.id.desc(),))


def case_of(desk: Desk, audit_id: int) -> int | None:
    query = select(t.cases.c.id).join(t.audit).where(_AUDIT.id == audit_id, ~t.cases.c.is_undone)
    with desk.read() as db:
        case_id: int | None = db.scalar(query)
    return case_id
