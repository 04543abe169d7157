"""Connecting to an office, and saying plainly what went wrong with it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

from sqlalchemy import Connection, Engine, QueuePool, create_engine, event
from sqlalchemy.exc import DBAPIError

from erosiondesk.office_location import OfficeLocation, Server
from erosiondesk.problems import Refused

_FAULTS = {
    "SQLITE_BUSY": "is in use by another program. Try again in a moment",
    "SQLITE_LOCKED": "is in use by another program. Try again in a moment",
    "SQLITE_READONLY": "cannot be written to: the file or its folder is read-only",
    "SQLITE_FULL": "cannot be written to: the disk is full",
    "SQLITE_CANTOPEN": "cannot be opened. Check that it is still there and its folder is writable",
    "SQLITE_NOTADB": "is not an ErosionDesk office",
    "SQLITE_CORRUPT": "is damaged. Restore it from a backup",
    "SQLITE_IOERR": "could not be read or written: the disk reported an error",
}


class _SqliteConnection(sqlite3.Connection):
    """Closes its cursors with it. SQLite holds the file open for the sake of one that an error
    left half read, and Windows cannot then rename or delete the file."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._cursors = WeakSet[sqlite3.Cursor]()

    def cursor(self, factory: Any = sqlite3.Cursor) -> Any:
        self._cursors.add(cursor := super().cursor(factory))
        return cursor

    def close(self) -> None:
        while self._cursors:
            self._cursors.pop().close()
        super().close()


def connect(place: OfficeLocation, *, foreign_keys: bool = True) -> Engine:
    if isinstance(place, Server):
        from erosiondesk.store import server

        return server.connect(place)
    path = place

    def open_file() -> sqlite3.Connection:
        if not path.is_file():  # or sqlite3 would make an empty one
            raise Refused(f"There is no office at {path}.")
        # Left to itself sqlite3 begins transactions late and commits before DDL.
        db = sqlite3.connect(
            path, isolation_level=None, check_same_thread=False, factory=_SqliteConnection
        )
        try:
            db.execute(f"PRAGMA foreign_keys = {'ON' if foreign_keys else 'OFF'}")
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA cache_size = -64000")  # KiB; a large import spills less often
            db.execute("PRAGMA temp_store = MEMORY")  # or each long INSERT writes a scratch file
            db.execute("PRAGMA recursive_triggers = ON")  # or REPLACE passes append-only triggers
        except sqlite3.Error:
            db.close()  # It is damaged, and a restore will want to set it aside.
            raise
        return db

    engine = create_engine("sqlite://", creator=open_file, poolclass=QueuePool)

    @event.listens_for(engine, "begin")
    def begin(db: Connection) -> None:
        writes = db.get_execution_options().get("writes")
        db.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


@contextmanager
def transaction(engine: Engine, place: OfficeLocation, *, writes: bool) -> Iterator[Connection]:
    """A writer takes the lock before it reads, so what it checked still holds when it commits."""
    with explained(place), engine.connect() as db, db.execution_options(writes=writes).begin():
        yield db


@contextmanager
def once(place: OfficeLocation, *, writes: bool, foreign_keys: bool = True) -> Iterator[Connection]:
    """One transaction, on a connection of its own."""
    engine = connect(place, foreign_keys=foreign_keys)
    try:
        with transaction(engine, place, writes=writes) as db:
            yield db
    finally:
        engine.dispose()


@contextmanager
def explained(place: OfficeLocation) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        code = getattr(cause, "sqlite_errorname", "")
        if str(cause).startswith("Could not decode to UTF-8"):
            code = "SQLITE_CORRUPT"
        if fault := _FAULTS.get("_".join(code.split("_")[:2])):
            raise Refused(f"{place} {fault}. Nothing was changed.") from error
        if isinstance(place, Server):
            from erosiondesk.store import server

            if refusal := server.explain(cause, place):
                raise refusal from None
        raise
