"""Finding what a user has just recorded, so that letters about it can be offered."""

from sqlalchemy import select

from erosiondesk.office.core.desk import Desk
from erosiondesk.store import tables as t
from erosiondesk.store.batches import highest_id

#: The highest row ids of the events table and the ledger.
Watermark = tuple[int, int]


def watermark(desk: Desk) -> Watermark:
    with desk.read() as db:
        return highest_id(db, t.events), highest_id(db, t.ledger)


def recorded_since(desk: Desk, since: Watermark) -> dict[int, set[int]]:
    """The `order` of this user's events and ledger entries since the watermark, up to 20 of each.

    They are grouped by case id, with the latest case first.
    """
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
