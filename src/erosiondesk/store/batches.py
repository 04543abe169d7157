"""Bulk inserts and lookups. Keys go in batches, since a statement takes a limited number."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import Column, Connection, Row, Select, Table, bindparam, func, insert, select

BATCH = 500
Key = TypeVar("Key", int, str)


def batches(keys: Iterable[Key]) -> Iterator[list[Key]]:
    ordered = sorted(keys)
    return (ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH))


def insert_many(db: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows, if there are any. They must all have the same keys."""
    if rows:
        db.execute(_insert(table), rows)


def highest_id(db: Connection, table: Table) -> int:
    return db.scalar(_highest_id(table)) or 0


def ids_above(db: Connection, table: Table, highest: int) -> list[int]:
    return list(db.scalars(_ids_above(table), {"highest": highest}))


def select_among(
    db: Connection, key: Column[Any], keys: Iterable[Key], *columns: Column[Any]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """Select `columns` from the rows whose `key` is in `keys`, in no particular order."""
    for batch in batches(keys):
        yield from db.execute(select(*columns).where(key.in_(batch))).all()


# Building a short statement takes longer than running it, so these are built once for each table.
_insert = cache(insert)


@cache
def _highest_id(table: Table) -> Select[int]:
    return select(func.max(table.c.id))


@cache
def _ids_above(table: Table) -> Select[int]:
    return select(table.c.id).where(table.c.id > bindparam("highest")).order_by(table.c.id)
