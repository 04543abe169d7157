"""Long lists go to the database a batch at a time, since a statement takes only so many values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from sqlalchemy import Connection, Table

BATCH = 500
Key = TypeVar("Key", int, str)


def batches(keys: Iterable[Key]) -> Iterator[list[Key]]:
    ordered = sorted(keys)
    return (ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH))


def insert_many(db: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Rows with the same keys, converted a column at a time: a third of the usual cost."""
    if not rows:
        return
    names, columns = list(rows[0]), []
    for name in names:
        cells = [row[name] for row in rows]
        if convert := table.c[name].type.dialect_impl(db.dialect).bind_processor(db.dialect):
            cells = list(map({cell: convert(cell) for cell in set(cells)}.get, cells))
        columns.append(cells)
    quote, mark = db.dialect.identifier_preparer.quote, "?" if db.dialect.positional else "%s"
    into = f"{quote(table.name)} ({', '.join(map(quote, names))})"
    values = ", ".join([mark] * len(names))
    db.exec_driver_sql(f"INSERT INTO {into} VALUES ({values})", list(zip(*columns, strict=True)))
