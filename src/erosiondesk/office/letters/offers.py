"""The letters that what was just recorded calls for."""

from sqlalchemy import func, select

from erosiondesk.office.desk import Desk
from erosiondesk.store import tables as t

#: The newest row of the events, and of the ledger.
Mark = tuple[int, int]


def mark(desk: Desk) -> Mark:
    with desk.read() as db:
        newest = [db.scalar(select(func.max(table.c.id))) or 0 for table in (t.events, t.ledger)]
    return newest[0], newest[1]


def recorded_since(desk: Desk, since: Mark) -> tuple[int, set[int]] | None:
    """The case that this user last added to, and the orders of what was added."""
    found: list[tuple[int, int]] = []
    with desk.read() as db:
        for table, after in zip((t.events, t.ledger), since, strict=True):
            new = select(*table.c["case_id", "position"]).where(
                table.c.id > after, table.c.entered_by == desk.user
            )
            found += db.execute(new.order_by(table.c.id.desc()).limit(20)).all()
    return (
        (found[0][0], {order for case_id, order in found if case_id == found[0][0]})
        if found
        else None
    )
