"""The audit trail as a list, and every table as plain rows."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time

import msgspec
from sqlalchemy import LargeBinary, select

from erosiondesk.law.asks import Shape
from erosiondesk.law.counting import DAY
from erosiondesk.office import keys
from erosiondesk.office.desk import Desk
from erosiondesk.office.listing import Column, Field, Listing
from erosiondesk.office.lists import AuditRow
from erosiondesk.store import copying
from erosiondesk.store import tables as t

_A = t.audit.c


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
        Field(Column("When", Shape.TIME, 23), _A.made_at, _A.id, convert=desk.local),
        Field(Column("Who", width=14), _A.who),
        Field(Column("Case", width=14), t.cases.c.number),
        Field(Column("Action", width=24), _A.action),
        Field(
            Column("Change", width=44, elastic=True),
            "[" + _A.before + "," + _A.after + "]",
            convert=summary,
        ),
        Field(Column("Reason", width=16, elastic=True), _A.reason),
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


def tables(desk: Desk) -> Iterator[tuple[str, list[str], list[Sequence[object]]]]:
    """Each with its name and headers. The bytes of attachments are left out."""
    for table in t.metadata.sorted_tables:
        columns = [column for column in table.c if not isinstance(column.type, LargeBinary)]
        if table.name != copying.CHUNKS:
            with desk.read() as db:
                rows = db.execute(select(*columns).order_by(*table.primary_key)).all()
            yield table.name, [column.name for column in columns], list(rows)


def stored_files(desk: Desk) -> list[tuple[str, str, str]]:
    """Every document, letter and packet as (folder, name, hash)."""
    number, documents, letters, packets = t.cases.c.number, t.documents.c, t.letters.c, t.packets.c
    with desk.read() as db:
        attached = db.execute(
            select(number, documents.name, documents.sha256, documents.is_removed)
            .join(t.cases)
            .order_by(documents.id)
        )
        found = [
            (case, "Removed - " * gone + name, sha256) for case, name, sha256, gone in attached
        ]
        sent = db.execute(
            select(number, letters.sent_on, letters.title, letters.sha256)
            .join(t.cases)
            .order_by(letters.id)
        )
        found += [(case, f"{on} {title}.pdf", sha256) for case, on, title, sha256 in sent]
        for meeting, workbook, pdf in db.execute(select(*packets["meeting", "workbook", "pdf"])):
            found += [
                ("Board packets", f"{meeting}.xlsx", workbook),
                ("Board packets", f"{meeting}.pdf", pdf),
            ]
    return found
