"""Finding the cases on which something happened while the clerk was away."""

from datetime import date

from sqlalchemy import select, union

from erosiondesk.office.core.desk import Desk
from erosiondesk.store import tables as t


def cases_changed_since(desk: Desk, first: date) -> list[int]:
    """The cases that staff changed from that day on, and those on which a deadline ended."""
    start = desk.start_of(first)
    deadlines = t.deadline_rows.c
    changed = union(
        select(t.audit.c.case_id).where(t.audit.c.made_at >= start),
        select(deadlines.case_id).where(deadlines.closes.between(first, desk.today)),
    )
    query = select(t.cases.c.id).where(t.cases.c.id.in_(changed), ~t.cases.c.is_undone)
    with desk.read() as db:
        return list(db.scalars(query.order_by(t.cases.c.number_key)))
