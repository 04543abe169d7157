"""The letters that what was just recorded calls for."""

from sqlalchemy import func, select

from erosiondesk.office.core.desk import Desk
from erosiondesk.store import tables as t

#: The newest row of the events, and of the ledger.
Watermark = tuple[int, int]


def watermark(desk: Desk) -> Watermark:
    with desk.read() as db:
        newest = [db.scalar(select(func.max(table.c.id))) or 0 for table in (t.events, t.ledger)]
    return newest[0], newest[1]


def recorded_since(desk: Desk, since: Watermark) -> dict[int, set[int]]:
    """The cases that this user has added to, the latest first, with the orders of what is new."""
    found: dict[int, set[int]] = {}
    with desk.read() as db:
        for table, after in zip((t.events, t.ledger), since, strict=True):
            new = select(*table.c["case_id", "position"]).join(t.cases)
            new = new.where(
                table.c.id > after, table.c.entered_by == desk.user, ~t.cases.c.is_undone
            )
            for case_id, order in db.execute(new.order_by(table.c.id.desc()).limit(20)):
                found.setdefault(case_id, set()).add(order)
    return found
