"""The audit trail: a case's history, and the list of every change."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time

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

_A = t.audit.c


class AuditRow(Struct, frozen=True):
    at: datetime
    who: str
    action: str
    before: Mapping[str, str]
    after: Mapping[str, str]
    reason: str

    @property
    def summary(self) -> str:
        """What was added or taken away, or each thing that changed."""
        if not (self.before and self.after):
            return formatting.dotted(
                *(f"{k}: {text}" for k, text in (self.after or self.before).items())
            )
        return "\n".join(
            f"{label}: {self.before.get(label, 'blank')} → {self.after.get(label, 'blank')}"
            if self.before.get(label) != self.after.get(label)
            else self.after[label]
            for label in {**self.before, **self.after}
            if self.before.get(label) != self.after.get(label) or label == "Event"
        )


def history(desk: Desk, case_id: int | None) -> list[AuditRow]:
    """A case's change history, or with None the office's own. Newest first."""
    query = select(t.audit).where(t.audit.c.case_id == case_id).order_by(t.audit.c.id.desc())
    with desk.read() as db:
        rows = db.execute(query).all()
    decode = msgspec.json.decode
    return [
        AuditRow(
            desk.local(r.made_at), r.who, r.action, decode(r.before), decode(r.after), r.reason
        )
        for r in rows
    ]


def people(desk: Desk) -> list[str]:
    with desk.read() as db:
        return list(db.scalars(select(_A.who).distinct().order_by(_A.who)))


def changes(
    desk: Desk,
    who: str | None = None,
    first: date | None = None,
    last: date | None = None,
    case: str = "",
) -> Listing:
    """Newest first. The days are the village's; `case` is any part of a number."""

    def start_of(day: date) -> datetime:
        return datetime.combine(day, time(), desk.rules.zone).astimezone(UTC).replace(tzinfo=None)

    def summary(both: str) -> str:
        before, after = msgspec.json.decode(both)
        return AuditRow(datetime.min, "", "", before, after, "").summary.replace("\n", " · ")

    fields = (
        ListingField(Column("When", FieldType.TIME, 23), _A.made_at, _A.id, convert=desk.local),
        ListingField(Column("Who", width=14), _A.who),
        ListingField(Column("Case", width=14), t.cases.c.number),
        ListingField(Column("Action", width=24), _A.action),
        ListingField(
            Column("Change", width=44, elastic=True),
            "[" + _A.before + "," + _A.after + "]",
            convert=summary,
        ),
        ListingField(Column("Reason", width=16, elastic=True), _A.reason),
    )
    ids = select(_A.id).outerjoin(t.cases)
    ids = ids.where(_A.who == who) if who else ids
    ids = ids.where(_A.made_at >= start_of(first)) if first else ids
    ids = ids.where(_A.made_at < start_of(last + DAY)) if last else ids
    if key := keys.number_key(case):
        ids = ids.where(t.cases.c.number_key.contains(key))
    return Listing(desk, "Audit trail", fields, ids, (_A.id.desc(),))


def case_of(desk: Desk, audit_id: int) -> int | None:
    its = select(t.cases.c.id).join(t.audit).where(_A.id == audit_id, ~t.cases.c.is_undone)
    with desk.read() as db:
        case_id: int | None = db.scalar(its)
    return case_id
