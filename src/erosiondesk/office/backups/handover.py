"""All that the office holds, as plain rows and files, for a hand-over."""

from collections.abc import Iterator, Sequence

from sqlalchemy import LargeBinary, select

from erosiondesk.office.core.desk import Desk
from erosiondesk.store import copying
from erosiondesk.store import tables as t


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
            (case, ("Removed - " if gone else "") + name, sha256)
            for case, name, sha256, gone in attached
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
