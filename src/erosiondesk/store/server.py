"""The PostgreSQL-specific code: connecting, error messages, and each person's login."""

from collections.abc import Mapping
from typing import Any

import psycopg
from psycopg import sql
from sqlalchemy import Column, Connection, Engine, Text, create_engine, event, text
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.schema import CreateIndex

from erosiondesk import secret_store
from erosiondesk.office_location import Server
from erosiondesk.problems import Refused, SecretNeeded
from erosiondesk.store import tables

_WRITERS_LOCK = 0x45524F53
_ERROR_MESSAGES = {
    "42501": "Your login may not do that on the server.",
    "55P03": "Someone else is saving something large. Try again in a moment.",
    "53100": "The server's disk is full.",
    "54000": "A name or number is too long for the server to store.",
    "22003": "A number is too large for the server to store.",
    "XX001": "The server's copy is damaged. Restore it from a backup.",
}


@compiles(Text, "postgresql")
def _text_that_sorts_as_in_sqlite(kind: Text, compiler: Any, **options: Any) -> str:
    return 'TEXT COLLATE "C"' if isinstance(options.get("type_expression"), Column) else "TEXT"


@compiles(CreateIndex, "postgresql")
def _index_without_search_words(index: CreateIndex, compiler: Any, **options: Any) -> str:
    """Leave the `words` column out of indexes.

    PostgreSQL refuses an index entry of a few thousand bytes, and notes can be longer.
    """
    return str(compiler.visit_create_index(index, **options)).replace(", words)", ")")


def connect(server: Server) -> Engine:
    password = server.password or secret_store.load(str(server))
    details: dict[str, Any] = {"host": server.host, "port": server.port, "dbname": server.name}
    details |= {"user": server.user, "client_encoding": "utf8", **dict(server.options)}
    # A lost connection must produce an error message, and must not leave the lock held.
    details |= {"connect_timeout": 4, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
    details["options"] = (
        "-c lock_timeout=15s -c tcp_keepalives_idle=10 -c tcp_keepalives_interval=3"
    )
    engine = create_engine(
        "postgresql+psycopg://",
        creator=lambda: psycopg.connect(password=password, **details),
        pool_pre_ping=True,
    )

    @event.listens_for(engine, "begin")
    def begin(db: Connection) -> None:
        """Match SQLite: one writer at a time, and each reader sees a consistent snapshot."""
        if db.get_execution_options().get("writes"):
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
    return Refused(
        f"The connection to {server.host} was lost. A change is saved completely or not at all: "
        "check whether your last one is there, and try it again if it is not."
    )


def has_login(db: Connection, login: str) -> bool:
    return bool(db.scalar(text("SELECT 1 FROM pg_roles WHERE rolname = :name"), {"name": login}))


def set_password(db: Connection, login: str, password: str) -> None:
    """Set a login's password, creating the login if necessary.

    Only a hash is sent, so the password cannot end up in the server's logs.
    """
    hashed = _driver(db).pgconn.encrypt_password(
        password.encode(), login.encode(), b"scram-sha-256"
    )
    statement = sql.SQL(
        "ALTER ROLE {} PASSWORD {}" if has_login(db, login) else "CREATE ROLE {} LOGIN PASSWORD {}"
    )
    _run(db, statement.format(sql.Identifier(login), hashed.decode()))


def grant(db: Connection, may_write: Mapping[str, bool | None]) -> None:
    """Set each login's access: True to read and write, False to read only, None for no access."""
    records = sql.SQL(", ").join(map(sql.Identifier, tables.metadata.tables))
    owner = db.scalar(text("SELECT tableowner FROM pg_tables WHERE tablename = 'cases'"))
    if owner != db.scalar(text("SELECT current_user")):
        raise Refused(
            f"Only {owner}, who put this office on the server, can change who may use it."
        )
    for login, writes in may_write.items():
        if login == owner or not has_login(db, login):
            continue
        steps = [sql.SQL("REVOKE ALL ON {records}, alembic_version FROM {login}")]
        if writes is not None:
            steps.append(sql.SQL("GRANT SELECT ON {records}, alembic_version TO {login}"))
        if writes:
            steps.append(sql.SQL("GRANT INSERT, UPDATE, DELETE ON {records} TO {login}"))
            steps.append(sql.SQL("GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO {login}"))
        for step in steps:
            _run(db, step.format(records=records, login=sql.Identifier(login)))


def _driver(db: Connection) -> "psycopg.Connection[Any]":
    driver = db.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    return driver


def _run(db: Connection, statement: sql.Composed) -> None:
    db.exec_driver_sql(statement.as_string(_driver(db)).replace("%", "%%"), ())
