"""Copying an office between databases, of either engine and any known format."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import (
    Connection,
    LargeBinary,
    MetaData,
    Row,
    Table,
    Text,
    cast,
    func,
    insert,
    inspect,
    select,
)

from erosiondesk.office_location import OfficeLocation, Server
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress
from erosiondesk.store import engine, schema

#: The table of attachment bytes. A backup stores them as files beside its snapshot.
CHUNKS = "content_chunks"


def snapshot(location: OfficeLocation, into: Path, progress: Progress) -> None:
    """Copy the office as of one moment to a new SQLite file, without its attachment chunks.

    The copy keeps the office's schema revision.
    """
    with engine.single_transaction(location, writes=False) as source:
        revision = schema.revision_of(source, location)
        if isinstance(location, Server):
            into.touch()
            with engine.single_transaction(into, writes=True, foreign_keys=False) as target:
                schema.migrate(target, revision)
                _copy(source, target, [t for t in _tables_of(target) if t.name != CHUNKS], progress)
            return
    with (
        engine.translating_errors(location),
        closing(sqlite3.connect(into, isolation_level=None)) as db,
    ):
        db.execute("PRAGMA journal_mode = OFF")
        db.execute("PRAGMA synchronous = OFF")  # The copy is temporary, and is verified later.
        db.execute("ATTACH ? AS live", [str(location)])
        db.execute("BEGIN")
        user_defined = "sql NOT NULL AND name NOT GLOB 'sqlite_*'"
        parts = db.execute(
            f"SELECT type, name, sql FROM live.sqlite_master WHERE {user_defined}"
        ).fetchall()
        tables = {name: definition for kind, name, definition in parts if kind == "table"}
        for done, (name, definition) in enumerate(tables.items()):
            progress(done, len(parts))
            db.execute(definition)
            if name != CHUNKS:
                db.execute(f'INSERT INTO main."{name}" SELECT * FROM live."{name}"')
        db.execute("COMMIT")
        db.execute("DETACH live")  # Unblock writers before building the indexes.
        for done, definition in enumerate((p[2] for p in parts if p[0] != "table"), len(tables)):
            progress(done, len(parts))
            db.execute(definition)


def onto_server(
    source: Connection, target: Connection, location: Server, progress: Progress
) -> None:
    """Copy an up-to-date SQLite office into an empty server database, and verify the copy."""
    if inspect(target).get_table_names():
        raise Refused(
            f"{location} already holds tables, and is never overwritten. Use an empty database."
        )
    schema.migrate(target)
    tables = _tables_of(source)
    _refuse_null_characters(source, tables)
    _copy(source, target, tables, progress)
    for done, table in enumerate(tables):
        progress(done, len(tables))
        if _digest(source, table) != _digest(target, table):
            raise Refused(
                f"The table {table.name} did not read back the same, so nothing was moved."
            )
        if "id" in table.c:
            sequence = func.pg_get_serial_sequence(table.name, "id")
            after_last = select(func.coalesce(func.max(table.c.id), 0) + 1).scalar_subquery()
            target.execute(select(func.setval(sequence, after_last, False)))


def rows_of(db: Connection, table: Table) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    """Read a table in batches, in primary key order, since a row may refer to an earlier one."""
    query = select(table).order_by(*table.primary_key)
    size = 8 if table.name == CHUNKS else 2000
    with db.execute(query.execution_options(yield_per=size)) as found:
        yield from found.partitions()


def _refuse_null_characters(db: Connection, tables: Sequence[Table]) -> None:
    """A server cannot store them, and the first release let people paste them in."""
    for table in (each for each in tables if not each.name.endswith("_rows")):
        for column in (each for each in table.c if isinstance(each.type, Text)):
            has_null = func.instr(cast(column, LargeBinary), b"\0") > 0
            if text := db.scalar(select(column).where(has_null)):
                visible = text.replace("\0", "")[:60]
                raise Refused(
                    f"“{visible}” (the {column.name} in the table {table.name}) has an invisible "
                    "null character that a server cannot store. Retype it, and try again."
                )


def _tables_of(db: Connection) -> list[Table]:
    metadata = MetaData()
    metadata.reflect(db)
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]


def _copy(
    source: Connection, target: Connection, tables: Sequence[Table], progress: Progress
) -> None:
    for done, table in enumerate(tables):
        for rows in rows_of(source, table):
            progress(done, len(tables))
            target.execute(insert(table), [row._asdict() for row in rows])


def _digest(db: Connection, table: Table) -> bytes:
    digest = hashlib.sha256()
    for rows in rows_of(db, table):
        for row in rows:
            digest.update(repr(tuple(row)).encode())
    return digest.digest()
