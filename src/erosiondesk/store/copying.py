"""Copying an office between databases, of either engine and any known format."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, MetaData, Row, Table, func, insert, inspect, select

from erosiondesk.office_location import OfficeLocation, Server
from erosiondesk.problems import Refused
from erosiondesk.store import engine, schema

#: The bytes of attachments. A backup keeps them beside its snapshot, each as a file.
CHUNKS = "content_chunks"
Tick = Callable[[int, int], None]


def snapshot(place: OfficeLocation, into: Path, tick: Tick) -> None:
    """The office at one moment, in its own format, as a new SQLite file without its chunks."""
    with engine.once(place, writes=False) as source:
        revision = schema.revision_of(source, place)
        if isinstance(place, Server):
            into.touch()
            with engine.once(into, writes=True, foreign_keys=False) as target:
                schema.migrate(target, revision)
                _copy(source, target, [t for t in _tables_of(target) if t.name != CHUNKS], tick)
            return
    with engine.explained(place), closing(sqlite3.connect(into, isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = OFF")
        db.execute("PRAGMA synchronous = OFF")  # It is only a draft, and is read back.
        db.execute("ATTACH ? AS live", [str(place)])
        db.execute("BEGIN")
        ours = "sql NOT NULL AND name NOT GLOB 'sqlite_*'"
        parts = db.execute(
            f"SELECT type, name, sql FROM live.sqlite_master WHERE {ours}"
        ).fetchall()
        tables = {name: definition for kind, name, definition in parts if kind == "table"}
        for done, (name, definition) in enumerate(tables.items()):
            tick(done, len(parts))
            db.execute(definition)
            if name != CHUNKS:
                db.execute(f'INSERT INTO main."{name}" SELECT * FROM live."{name}"')
        db.execute("COMMIT")
        db.execute("DETACH live")  # Saves have waited until now, and need not wait for the indexes.
        for done, definition in enumerate((p[2] for p in parts if p[0] != "table"), len(tables)):
            tick(done, len(parts))
            db.execute(definition)


def onto_server(source: Connection, target: Connection, place: Server, tick: Tick) -> None:
    """From a SQLite file of the current format into an empty database, and read back."""
    if inspect(target).get_table_names():
        raise Refused(
            f"{place} already holds tables, and is never overwritten. Use an empty database."
        )
    schema.migrate(target)
    tables = _tables_of(source)
    _copy(source, target, tables, tick)
    for done, table in enumerate(tables):
        tick(done, len(tables))
        if _digest(source, table) != _digest(target, table):
            raise Refused(
                f"The table {table.name} did not read back the same, so nothing was moved."
            )
        if "id" in table.c:
            sequence = func.pg_get_serial_sequence(table.name, "id")
            after_last = select(func.coalesce(func.max(table.c.id), 0) + 1).scalar_subquery()
            target.execute(select(func.setval(sequence, after_last, False)))


def rows_of(db: Connection, table: Table) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    """A batch at a time, in the order in which rows may point to earlier ones."""
    query = select(table).order_by(*table.primary_key)
    size = 8 if table.name == CHUNKS else 2000
    with db.execute(query.execution_options(yield_per=size)) as found:
        yield from found.partitions()


def _tables_of(db: Connection) -> list[Table]:
    (found := MetaData()).reflect(db)
    return [table for table in found.sorted_tables if table.name != "alembic_version"]


def _copy(source: Connection, target: Connection, tables: Sequence[Table], tick: Tick) -> None:
    for done, table in enumerate(tables):
        for rows in rows_of(source, table):
            tick(done, len(tables))
            target.execute(insert(table), [row._asdict() for row in rows])


def _digest(db: Connection, table: Table) -> bytes:
    digest = hashlib.sha256()
    for rows in rows_of(db, table):
        for row in rows:
            digest.update(repr(tuple(row)).encode())
    return digest.digest()
