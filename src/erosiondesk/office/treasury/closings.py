"""Reading the reports that were kept when months were closed."""

from datetime import date
from typing import TypeVar

import msgspec
from sqlalchemy import Column, Connection, select

from erosiondesk.store import tables as t

T = TypeVar("T")
_CLOSINGS = t.closings.c


def kept(db: Connection, report: Column[str], kind: type[T], first: date, last: date) -> list[T]:
    """The items of one report, from every closing that covers any of those days."""
    standing = select(_CLOSINGS.id, _CLOSINGS.last_day).where(~_CLOSINGS.is_reopened)
    later = db.execute(standing.where(_CLOSINGS.last_day >= first).order_by(_CLOSINGS.last_day))
    decoder = msgspec.json.Decoder(list[kind])  # type: ignore[valid-type]
    found: list[T] = []
    for closing_id, last_day in later.all():
        found += decoder.decode(db.scalar(select(report).where(_CLOSINGS.id == closing_id)) or "")
        if last_day >= last:
            break
    return found
