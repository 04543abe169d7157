"""All of an office's data as plain rows and files, for handing over to another system."""

from collections.abc import Iterator, Sequence

from sqlalchemy import LargeBinary, select

from erosiondesk.office.core.desk import Desk
from erosiondesk.store import copying
from erosiondesk.store import tables as t


def tables(desk: Desk) -> Iterator[tuple[str, list[str], list[Sequence[object]]]]:
    """Every table as (name, headers, rows). The contents of attachments are left out."""
    for table in t.metadata.sorted_tables:
        columns = [column for column in table.c if not isinstance(column.type, LargeBinary)]
        if table.name != copying.CHUNKS:
            with desk.read() as db:
                rows = db.execute(select(*columns).order_by(*table.primary_key)).all()
            yield table.name, [column.name for column in columns], list(rows)


def stored_files(desk: Desk) -> list[tuple[str, str, str]]:
    """Every document, letter and packet as (folder, name, hash)."""
    number = t.cases.c.number
    documents = t.documents.c
    letters = t.letters.c
    packets = t.packets.c
    with desk.read() as db:
        attached = db.execute(
            select(number, documents.name, documents.sha256, documents.is_removed)
            .join(t.cases)
            .order_by(documents.id)
        )
        files = [
            (case, ("Removed - " if is_removed else "") + name, sha256)
            for case, name, sha256, is_removed in attached
        ]
        sent = db.execute(
            select(number, letters.sent_on, letters.title, letters.sha256)
            .join(t.cases)
            .order_by(letters.id)
        )
        files += [(case, f"{on} {title}.pdf", sha256) for case, on, title, sha256 in sent]
        for meeting, workbook, pdf in db.execute(select(*packets["meeting", "workbook", "pdf"])):
            files += [
                ("Board packets", f"{meeting}.xlsx", workbook),
                ("Board packets", f"{meeting}.pdf", pdf),
            ]
    return files
