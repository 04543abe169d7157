"""Connecting to an office's file, and saying plainly what went wrong with it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, QueuePool, create_engine, event
from sqlalchemy.exc import DBAPIError

from erosiondesk.problems import Refused

_FAULTS = {
    "SQLITE_BUSY": "is in use by another program. Try again in a moment",
    "SQLITE_LOCKED": "is in use by another program. Try again in a moment",
    "SQLITE_READONLY": "cannot be written to: the file or its folder is read-only",
    "SQLITE_FULL": "cannot be written to: the disk is full",
    "SQLITE_CANTOPEN": "cannot be opened. Check that it is still there and its folder is writable",
    "SQLITE_NOTADB": "is not an ErosionDesk office",
    "SQLITE_CORRUPT": "is damaged",
    "SQLITE_IOERR": "could not be read or written: the disk reported an error",
}


def connect(path: Path, *, foreign_keys: bool = True) -> Engine:
    """An engine for a file that exists."""

    def open_file() -> sqlite3.Connection:
        # Left to itself sqlite3 begins transactions late and commits before DDL.
        db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        db.execute(f"PRAGMA foreign_keys = {'ON' if foreign_keys else 'OFF'}")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA cache_size = -20000")  # KiB; a large import spills to disk less often
        db.execute("PRAGMA recursive_triggers = ON")  # or REPLACE slips past append-only triggers
        return db

    engine = create_engine("sqlite://", creator=open_file, poolclass=QueuePool)

    @event.listens_for(engine, "begin")
    def begin(db: Connection) -> None:
        writes = db.get_execution_options().get("writes")
        db.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


@contextmanager
def transaction(engine: Engine, path: Path, *, writes: bool) -> Iterator[Connection]:
    """A writer takes the lock before it reads, so what it checked still holds when it commits."""
    try:
        with engine.connect() as db, db.execution_options(writes=writes).begin():
            yield db
    except DBAPIError as error:
        code = getattr(error.orig, "sqlite_errorname", "")
        if fault := _FAULTS.get("_".join(code.split("_")[:2])):
            raise Refused(f"{path} {fault}. Nothing was changed.") from error
        raise
