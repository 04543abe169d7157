"""Long lists go to the database a batch at a time, since a statement takes only so many values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any, TypeVar

from sqlalchemy import Column, Connection, Row, Table

BATCH = 500
Key = TypeVar("Key", int, str)


def batches(keys: Iterable[Key]) -> Iterator[list[Key]]:
    ordered = sorted(keys)
    return (ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH))


def insert_many(db: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Rows with the same keys. For speed, many go in a statement, converted a column at a time."""
    if not rows:
        return
    # A driver is slow to send a None, and a column that is left out is NULL all the same.
    names = tuple(name for name in rows[0] if any(row[name] is not None for row in rows))
    width = len(names)
    converters = [
        c.type.dialect_impl(db.dialect).bind_processor(db.dialect) for c in table.c[names]
    ]
    into = f"INSERT INTO {_named(db, table)} ({_named(db, *table.c[names])}) VALUES "
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        cells = list(chain.from_iterable(map(itemgetter(*names), batch)))
        for place, convert in enumerate(converters):
            if convert:
                column = cells[place::width]
                cells[place::width] = map({cell: convert(cell) for cell in set(column)}.get, column)
        db.exec_driver_sql(into + ", ".join([_marks(db, width)] * len(batch)), tuple(cells))


def select_among(
    db: Connection, key: Column[Any], keys: Iterable[Key], *columns: Column[Any]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """Text and whole-number columns of the rows with any of the keys, in no order."""
    query = (
        f"SELECT {_named(db, *columns)} FROM {_named(db, key.table)} WHERE {_named(db, key)} IN "
    )
    for batch in batches(keys):
        yield from db.exec_driver_sql(query + _marks(db, len(batch)), tuple(batch)).all()


def delete_among(db: Connection, key: Column[Any], keys: Iterable[Key]) -> None:
    statement = f"DELETE FROM {_named(db, key.table)} WHERE {_named(db, key)} IN "
    for batch in batches(keys):
        db.exec_driver_sql(statement + _marks(db, len(batch)), tuple(batch))


def _named(db: Connection, *parts: Table | Column[Any]) -> str:
    return ", ".join(db.dialect.identifier_preparer.quote(part.name) for part in parts)


def _marks(db: Connection, count: int) -> str:
    return f"({', '.join(['?' if db.dialect.positional else '%s'] * count)})"
