"""Connections and transactions, and turning database errors into plain messages."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from weakref import WeakSet

from sqlalchemy import Connection, Engine, QueuePool, create_engine, event
from sqlalchemy.exc import DBAPIError

from erosiondesk.office_location import OfficeLocation, Server
from erosiondesk.problems import Damaged, Refused

_ERROR_MESSAGES = {
    "SQLITE_BUSY": "is in use by another program. Try again in a moment",
    "SQLITE_LOCKED": "is in use by another program. Try again in a moment",
    "SQLITE_READONLY": "cannot be written to: the file or its folder is read-only",
    "SQLITE_FULL": "cannot be written to: the disk is full",
    "SQLITE_CANTOPEN": "cannot be opened. Check that it is still there and its folder is writable",
    "SQLITE_NOTADB": "is not an ErosionDesk office",
    "SQLITE_IOERR": "could not be read or written: the disk reported an error",
}
_SIGNS_OF_DAMAGE = (
    "Could not decode to UTF-8",
    "no such table",
    "no such column",
    "unsupported file format",
)
_AFTER_DAMAGE = "Restore it from a backup. Nothing was changed."


class _SqliteConnection(sqlite3.Connection):
    """A SQLite connection that closes its cursors when it closes.

    Otherwise a cursor that an error left half read keeps the file open, and Windows cannot rename
    or delete it.
    """

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._cursors = WeakSet[sqlite3.Cursor]()

    def cursor(self, factory: Any = sqlite3.Cursor) -> Any:
        cursor = super().cursor(factory)
        self._cursors.add(cursor)
        return cursor

    def close(self) -> None:
        while self._cursors:
            self._cursors.pop().close()
        super().close()


def connect(
    location: OfficeLocation,
    *,
    foreign_keys: bool = True,
    is_hurried: Callable[[], bool] = lambda: False,
) -> Engine:
    """`is_hurried` says whether the calling thread must give up quickly on a silent server."""
    if isinstance(location, Server):
        from erosiondesk.store import server

        return server.connect(location, is_hurried)
    path = location

    def open_file() -> sqlite3.Connection:
        if not path.is_file():  # otherwise sqlite3 would create an empty one
            raise Refused(f"There is no office at {path}.")
        # By default, sqlite3 begins transactions late and commits before DDL.
        db = sqlite3.connect(
            path, isolation_level=None, check_same_thread=False, factory=_SqliteConnection
        )
        try:
            db.execute(f"PRAGMA foreign_keys = {'ON' if foreign_keys else 'OFF'}")
            db.execute("PRAGMA synchronous = EXTRA")  # FULL does not sync the journal's deletion.
            db.execute("PRAGMA cache_size = -64000")  # KiB; a large import spills less often
            # Otherwise each long INSERT writes a temporary file.
            db.execute("PRAGMA temp_store = MEMORY")
            # Otherwise REPLACE bypasses the append-only triggers.
            db.execute("PRAGMA recursive_triggers = ON")
        except sqlite3.Error:
            db.close()  # The file is damaged, and a restore must be able to rename it.
            raise
        return db

    engine = create_engine("sqlite://", creator=open_file, poolclass=QueuePool)

    @event.listens_for(engine, "begin")
    def begin(db: Connection) -> None:
        writes = db.get_execution_options().get("writes")
        db.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


@contextmanager
def transaction(engine: Engine, location: OfficeLocation, *, writes: bool) -> Iterator[Connection]:
    """Run one transaction.

    A writer takes the lock before it reads, so what it checked still holds when it commits.
    """
    with (
        translating_errors(location),
        engine.connect() as db,
        db.execution_options(writes=writes).begin(),
    ):
        yield db


@contextmanager
def single_transaction(
    location: OfficeLocation, *, writes: bool, foreign_keys: bool = True
) -> Iterator[Connection]:
    """Run one transaction on a new connection, and then close it."""
    engine = connect(location, foreign_keys=foreign_keys)
    try:
        with transaction(engine, location, writes=writes) as db:
            yield db
    finally:
        engine.dispose()


@contextmanager
def translating_errors(location: OfficeLocation) -> Iterator[None]:
    """Turn the database errors that a user can act on into refusals. Others pass through."""
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        code = getattr(cause, "sqlite_errorname", None) or ""
        if code.startswith("SQLITE_CORRUPT") or str(cause).startswith(_SIGNS_OF_DAMAGE):
            raise Damaged(f"{location} is damaged. {_AFTER_DAMAGE}") from error
        if message := _ERROR_MESSAGES.get("_".join(code.split("_")[:2])):
            raise Refused(f"{location} {message}. Nothing was changed.") from error
        if isinstance(location, Server):
            from erosiondesk.store import server

            if refusal := server.explain(cause, location):
                raise refusal from None
        raise
    except UnicodeDecodeError as error:
        if not error.object.startswith(b"malformed database schema"):
            raise
        raise Damaged(f"{location} is damaged. {_AFTER_DAMAGE}") from error


def allow_pauses(db: Connection) -> None:
    """Let a long job keep the write lock while it calculates. A server otherwise drops it."""
    if db.dialect.name == "postgresql":
        db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '2min'")


@contextmanager
def reading_damaged_text(db: Connection) -> Iterator[None]:
    """Read text that is not valid UTF-8, so that the row that holds it can be named."""
    driver = db.connection.driver_connection
    if not isinstance(driver, sqlite3.Connection):
        yield
        return
    driver.text_factory = partial(str, encoding="utf-8", errors="replace")
    try:
        yield
    finally:
        driver.text_factory = str


def is_interruption(error: Exception) -> bool:
    """Whether an error says that the database is out of reach, and nothing about its contents."""
    code = getattr(getattr(error, "orig", error), "sqlite_errorname", None) or ""
    return getattr(error, "connection_invalidated", False) or code.startswith("SQLITE_BUSY")
