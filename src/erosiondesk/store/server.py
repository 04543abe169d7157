"""The PostgreSQL-specific code: connecting, waiting, and error messages."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import psycopg
from psycopg.abc import RV, PQGen
from psycopg.pq import TransactionStatus
from sqlalchemy import Column, Connection, Engine, Text, create_engine, event
from sqlalchemy.ext.compiler import compiles

from erosiondesk import secret_store
from erosiondesk.office_location import Server
from erosiondesk.problems import Damaged, Refused, SecretNeeded
from erosiondesk.store import guards

_WRITERS_LOCK = 0x45524F53
#: The server disconnects a writer that has been silent for this long, which frees the write lock.
STALLED_S = 10


class _Waits(NamedTuple):
    """How many seconds a thread waits for each thing."""

    connection: int
    first_answer: int
    later_answer: int
    lock: int


_HURRIED = _Waits(connection=2, first_answer=1, later_answer=10, lock=1)
_PATIENT = _Waits(connection=4, first_answer=3, later_answer=300, lock=15)
_ERROR_MESSAGES = {
    "42501": "Your login may not do that on the server.",
    "55P03": "Someone else is still saving. Try again in a moment.",
    "53100": "The server's disk is full.",
    "54000": "A name or number is too long for the server to store.",
    "22003": "A number is too large for the server to store.",
    "25P03": "This PC stalled while it was saving, so the server let it go. Try again.",
}
_DAMAGE_STATES = ("XX001", "42P01", "42703")  # corrupt data, no such table, no such column


@compiles(Text, "postgresql")
def _text_that_sorts_as_in_sqlite(kind: Text, compiler: Any, **options: Any) -> str:
    return 'TEXT COLLATE "C"' if isinstance(options.get("type_expression"), Column) else "TEXT"


class _Unanswered(psycopg.OperationalError):
    """The server did not answer in time."""


class _Patience:
    """How long the connections of one engine wait for their server.

    A hurried thread is the window's. Once the server has failed to answer, that thread does not try
    again until another thread has had an answer, so the window is held up once at most.
    """

    def __init__(self, is_hurried: Callable[[], bool]) -> None:
        self.is_hurried = is_hurried
        self.is_down = False

    @property
    def waits(self) -> _Waits:
        return _HURRIED if self.is_hurried() else _PATIENT

    def check(self) -> None:
        if self.is_down and self.is_hurried():
            raise _Unanswered


class _Connection(psycopg.Connection[Any]):
    """A connection that gives up on a silent server. TCP's own timeouts do nothing on Windows."""

    patience: _Patience

    def wait(self, gen: PQGen[RV], *args: Any, **options: Any) -> RV:
        # The pool's ping and the SET that starts each transaction take a working server no time.
        is_first = self.pgconn.transaction_status == TransactionStatus.IDLE
        waits = self.patience.waits
        seconds = waits.first_answer if is_first else waits.later_answer
        try:
            self.patience.check()
            result = super().wait(_within(seconds, gen), *args, **options)
        except _Unanswered:
            self.patience.is_down = True
            self.pgconn.finish()
            raise
        self.patience.is_down = False
        return result


def _within(seconds: float, steps: PQGen[RV]) -> PQGen[RV]:
    """Pass on the steps of a psycopg operation, which is resumed several times a second."""
    deadline = time.monotonic() + seconds
    try:
        wanted = next(steps)
        while True:
            ready = yield wanted
            if not ready and time.monotonic() > deadline:
                raise _Unanswered
            wanted = steps.send(ready)
    except StopIteration as end:
        result: RV = end.value
        return result


def connect(server: Server, is_hurried: Callable[[], bool]) -> Engine:
    password = server.password or secret_store.load(str(server))
    details: dict[str, Any] = {"host": server.host, "port": server.port, "dbname": server.name}
    details |= {"user": server.user, "client_encoding": "utf8", **dict(server.options)}
    details["options"] = f"-c {guards.SEALING}=on -c tcp_keepalives_idle=10"
    patience = _Patience(is_hurried)

    def open_connection() -> _Connection:
        patience.check()
        try:
            timeout = patience.waits.connection
            connection = _Connection.connect(password=password, connect_timeout=timeout, **details)
        except psycopg.errors.ConnectionTimeout:
            patience.is_down = True
            raise
        connection.patience = patience
        return connection

    engine = create_engine("postgresql+psycopg://", creator=open_connection, pool_pre_ping=True)

    @event.listens_for(engine, "begin")
    def begin(db: Connection) -> None:
        """Match SQLite: one writer at a time, and each reader sees a consistent snapshot."""
        if db.get_execution_options().get("writes"):
            db.exec_driver_sql(
                f"SET LOCAL idle_in_transaction_session_timeout = '{STALLED_S}s';"
                f"SET LOCAL lock_timeout = '{patience.waits.lock}s'"
            )
            db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
        else:
            db.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")

    return engine


def explain(error: object, server: Server) -> Refused | None:
    """The refusal to show for a PostgreSQL error, or None if the error is not recognized."""
    state = getattr(error, "sqlstate", None) or ""
    message = str(error).strip().partition("\n")[0]
    if state in _ERROR_MESSAGES:
        return Refused(f"{_ERROR_MESSAGES[state]} Nothing was changed.")
    if state in _DAMAGE_STATES:
        return Damaged("The server's copy is damaged. Restore it from a backup.")
    if "NUL (0x00)" in message:
        return Refused("The text has a null character, which the server cannot store. Retype it.")
    if not isinstance(error, psycopg.OperationalError):
        return None
    if getattr(error.pgconn, "needs_password", False):
        return SecretNeeded(f"The server needs the password of {server.user}.")
    if "password authentication failed" in message:
        return SecretNeeded(f"The server did not accept that password for {server.user}.")
    if (
        error.pgconn is not None
        or isinstance(error, psycopg.errors.ConnectionTimeout)
        or "resolve" in message
    ):
        return Refused(f"{server} cannot be reached: {message.rpartition('failed: ')[2]}")
    lost = "is not answering" if isinstance(error, _Unanswered) else "was lost"
    return Refused(
        f"The connection to {server.host} {lost}. A change is saved completely or not at all: "
        "check whether your last one is there, and try it again if it is not."
    )
