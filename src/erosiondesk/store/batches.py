"""Bulk inserts and lookups. Keys go in batches, since a statement takes a limited number."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from sqlalchemy import Column, Connection, Row, Table, insert, select

BATCH = 500
Key = TypeVar("Key", int, str)


def batches(keys: Iterable[Key]) -> Iterator[list[Key]]:
    ordered = sorted(keys)
    return (ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH))


def insert_many(db: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows, if there are any. They must all have the same keys."""
    if rows:
        db.execute(insert(table), rows)


def select_among(
    db: Connection, key: Column[Any], keys: Iterable[Key], *columns: Column[Any]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """Select `columns` from the rows whose `key` is in `keys`, in no particular order."""
    for batch in batches(keys):
        yield from db.execute(select(*columns).where(key.in_(batch))).all()
