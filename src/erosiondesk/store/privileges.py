"""Each person's login on a server, and what the server itself lets it do."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import Any

import psycopg
from psycopg import sql
from sqlalchemy import Connection, text

from erosiondesk.problems import Refused
from erosiondesk.store import guards
from erosiondesk.store import tables as t


class Access(Enum):
    """What a login may write. Every login that has any access may read everything."""

    READ = auto()
    #: Everything but money, imports and the settings.
    CASEWORK = auto()
    #: Everything but the staff's roles, which only the database's owner changes.
    FULL = auto()


_CLERKS_TABLES = (
    *(t.ledger, t.receipts, t.tenders, t.deposits, t.closings, t.sureties),
    *(t.imports, t.import_items, t.parcel_facts, t.map_layers),
)
#: Rows of these tables are marked as removed or undone, and are never deleted.
_KEPT = (
    t.documents,
    t.cases,
    t.sureties,
    t.imports,
    t.tenders,
    t.deposits,
    t.closings,
    t.records_requests,
)
#: Recording rain changes these settings.
_CASEWORK_SETTINGS = ["storms", "revision"]
#: The columns that say who did something. A login can write only its own name in them.
_AUTHORS = (
    t.audit.c.who,
    t.call_notes.c.entered_by,
    t.events.c.entered_by,
    t.ledger.c.entered_by,
    t.documents.c.added_by,
    t.letters.c.sent_by,
    t.skipped_letters.c.entered_by,
    t.packets.c.kept_by,
    t.imports.c.made_by,
)


def has_login(db: Connection, login: str) -> bool:
    return bool(db.scalar(text("SELECT 1 FROM pg_roles WHERE rolname = :name"), {"name": login}))


def set_password(db: Connection, login: str, password: str) -> None:
    """Set a login's password, creating the login if necessary.

    Only a hash is sent, so the password cannot end up in the server's logs.
    """
    exists = has_login(db, login)
    if exists and not _may_alter(db, login):
        raise Refused(
            f"The server does not let you set the password of {login}, because another login "
            f"created it. Ask whoever manages the server to run: "
            f'GRANT "{login}" TO "{db.scalar(text("SELECT current_user"))}" '
            "WITH ADMIN TRUE, INHERIT FALSE, SET FALSE"
        )
    hashed = _driver(db).pgconn.encrypt_password(
        password.encode(), login.encode(), b"scram-sha-256"
    )
    statement = "ALTER ROLE {} PASSWORD {}" if exists else "CREATE ROLE {} LOGIN PASSWORD {}"
    _run(db, sql.SQL(statement).format(sql.Identifier(login), hashed.decode()))


def require_owner(db: Connection, what: str) -> str:
    """Refuse anyone but the login that owns the tables, and return that login."""
    owner = db.scalar(text("SELECT tableowner FROM pg_tables WHERE tablename = 'cases'"))
    if owner != db.scalar(text("SELECT current_user")):
        raise Refused(f"Only {owner}, who put this office on the server, can {what}.")
    return str(owner)


def grant(db: Connection, access: Mapping[str, Access | None]) -> None:
    """Set the access of all the staff. None takes a login's access away."""
    owner = require_owner(db, "change who may use it")
    staff = {name: each for name, each in access.items() if name != owner and has_login(db, name)}
    for login, level in staff.items():
        for statement in _grants(sql.Identifier(login), level):
            _run(db, statement)
    clerks = [login for login, level in staff.items() if level is Access.FULL]
    may_set = sql.SQL("name = ANY({}) OR (name <> 'staff' AND current_user = ANY({}))").format(
        _CASEWORK_SETTINGS, clerks
    )
    _restrict(db, t.settings.name, may_set, may_set)
    for column in _AUTHORS:
        is_own = sql.SQL("{} = current_user").format(sql.Identifier(column.name))
        _restrict(db, column.table.name, is_own, sql.SQL("true"))


def _grants(login: sql.Identifier, level: Access | None) -> Iterator[sql.Composed]:
    def on(privileges: str, names: list[str]) -> sql.Composed:
        tables = sql.SQL(", ").join(map(sql.Identifier, names))
        return sql.SQL(privileges).format(tables, login)  # type: ignore[arg-type, unused-ignore]

    everything = [*t.metadata.tables, "alembic_version"]
    yield on("REVOKE ALL ON {} FROM {}", everything)
    if level:
        yield on("GRANT SELECT ON {} TO {}", everything)
    if level not in (Access.CASEWORK, Access.FULL):
        return
    barred = _CLERKS_TABLES if level is Access.CASEWORK else ()
    writable = [table for table in t.metadata.sorted_tables if table not in barred]
    editable = [x for x in writable if x.name not in guards.APPEND_ONLY and x is not t.documents]
    yield on("GRANT INSERT ON {} TO {}", [table.name for table in writable])
    yield on("GRANT UPDATE ON {} TO {}", [table.name for table in editable])
    described = "caption, event_order, photo_number, finding, photographer, is_removed"
    yield on(f"GRANT UPDATE ({described}) ON {{}} TO {{}}", [t.documents.name])
    yield on("GRANT DELETE ON {} TO {}", [x.name for x in editable if x not in _KEPT])
    yield sql.SQL("GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO {}").format(login)


def _restrict(db: Connection, table: str, adds: sql.Composable, edits: sql.Composable) -> None:
    """Limit the rows that anyone but the owner may add, and those that they may edit or delete."""
    name = sql.Identifier(table)
    _run(db, sql.SQL("ALTER TABLE {} ENABLE ROW LEVEL SECURITY").format(name))
    policies = {
        "reads": sql.SQL("FOR SELECT USING (true)"),
        "adds": sql.SQL("FOR INSERT WITH CHECK ({})").format(adds),
        "edits": sql.SQL("FOR UPDATE USING ({})").format(edits),
        "deletes": sql.SQL("FOR DELETE USING ({})").format(edits),
    }
    for policy, rule in policies.items():
        _run(db, sql.SQL("DROP POLICY IF EXISTS {} ON {}").format(sql.Identifier(policy), name))
        _run(db, sql.SQL("CREATE POLICY {} ON {} {}").format(sql.Identifier(policy), name, rule))


def _may_alter(db: Connection, login: str) -> bool:
    """From version 16, PostgreSQL lets one login alter another only if it administers it."""
    query = """
        SELECT current_user = :login OR current_setting('server_version_num')::int < 160000
            OR pg_has_role(:login, 'MEMBER WITH ADMIN OPTION')"""
    return bool(db.scalar(text(query), {"login": login}))


def _driver(db: Connection) -> "psycopg.Connection[Any]":
    driver = db.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    return driver


def _run(db: Connection, statement: sql.Composed) -> None:
    db.exec_driver_sql(statement.as_string(_driver(db)).replace("%", "%%"), ())
