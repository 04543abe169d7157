"""Guards: the triggers with which the database itself refuses a change."""

import re

from msgspec import Struct
from sqlalchemy import Connection, text

APPEND_ONLY = (
    "events",
    "event_parties",
    "audit",
    "receipts",
    "ledger",
    "contents",
    "content_chunks",
    "letters",
    "skipped_letters",
    "packets",
    "seals",
)
#: A setting that the program gives each of its connections to a server.
SEALING = "erosiondesk.sealing"


class Guard(Struct, frozen=True):
    """A trigger. On a server, its `body` is in a function of its own."""

    name: str
    verb: str
    table: str
    body: str
    function: str = ""

    @property
    def definition(self) -> str:
        action = (
            f"FOR EACH STATEMENT EXECUTE FUNCTION {self.function}()" if self.function else self.body
        )
        return f"CREATE TRIGGER {self.name} BEFORE {self.verb} ON {self.table} {action}"


#: The first release does not notice an upgrade, and would go on adding unsealed records. Every
#: change writes to the audit trail, so this stops them all.
AGAINST_FIRST_RELEASE = Guard(
    "audit_needs_seal",
    "INSERT",
    "audit",
    f"BEGIN IF current_setting('{SEALING}', true) IS DISTINCT FROM 'on' THEN "
    "RAISE insufficient_privilege USING MESSAGE = 'install the newer ErosionDesk'; "
    "END IF; RETURN NULL; END",
    "audit_needs_seal",
)


def append_only(db: Connection, table: str) -> list[Guard]:
    message = f"'rows of {table} are never changed or deleted'"
    verbs = ["UPDATE", "DELETE"]
    body, function = f"BEGIN SELECT RAISE(ABORT, {message}); END", ""
    if db.dialect.name == "postgresql":
        verbs.append("TRUNCATE")
        body = f"BEGIN RAISE integrity_constraint_violation USING MESSAGE = {message}; END"
        function = f"{table}_refuse"
    return [Guard(f"{table}_no_{verb.lower()}", verb, table, body, function) for verb in verbs]


def expected(db: Connection) -> list[Guard]:
    guards = [guard for table in APPEND_ONLY for guard in append_only(db, table)]
    return [*guards, AGAINST_FIRST_RELEASE] if db.dialect.name == "postgresql" else guards


def installed(db: Connection) -> dict[str, tuple[str, str]]:
    """Every trigger by name: its table, and its text as `text_of` gives it for a working guard."""
    if db.dialect.name == "sqlite":
        query = "SELECT name, tbl_name, sql FROM sqlite_master WHERE type = 'trigger'"
    else:
        query = """
            SELECT tgname, tgrelid::regclass::text, pg_get_triggerdef(t.oid, true) || ' '
                || trim(prosrc) || CASE tgenabled WHEN 'O' THEN '' ELSE ' disabled' END
            FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid WHERE NOT tgisinternal"""
    rows = db.execute(text(query))
    return {name: (table, re.sub(r"\s+", " ", str(sql))) for name, table, sql in rows}


def text_of(guard: Guard) -> str:
    return f"{guard.definition} {guard.body}" if guard.function else guard.definition


def install(db: Connection, guard: Guard) -> None:
    if guard.function:
        db.exec_driver_sql(
            f"CREATE OR REPLACE FUNCTION {guard.function}() RETURNS trigger "
            f"LANGUAGE plpgsql AS $$ {guard.body} $$"
        )
    db.exec_driver_sql(guard.definition)


def remove(db: Connection, name: str, table: str) -> None:
    quote = db.dialect.identifier_preparer.quote
    place = f" ON {quote(table)}" if db.dialect.name == "postgresql" else ""
    db.exec_driver_sql(f"DROP TRIGGER {quote(name)}{place}")
