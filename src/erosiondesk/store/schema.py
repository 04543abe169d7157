"""Checking and upgrading an office's schema. Alembic is slow to import, so it loads on demand."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from erosiondesk.office_location import OfficeLocation
from erosiondesk.problems import Refused
from erosiondesk.store import engine

#: Oldest first. A test checks that this matches the migrations folder.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007", "0008", "0009")
APPEND_ONLY = (
    "events",
    "event_parties",
    "audit",
    "receipts",
    "ledger",
    "contents",
    "content_chunks",
    "letters",
    "packets",
)


def is_current(location: OfficeLocation) -> bool:
    """Whether the schema is up to date. Refuses a database that is not an office, or is too new."""
    with engine.single_transaction(location, writes=False) as db:
        return revision_of(db, location) == REVISIONS[-1]


def revision_of(db: Connection, location: object) -> str:
    if not {"alembic_version", "cases", "audit"} <= set(inspect(db).get_table_names()):
        raise Refused(f"{location} is not an ErosionDesk office.")
    revision = str(db.scalar(text("SELECT version_num FROM alembic_version")))
    if revision not in REVISIONS:
        raise Refused(
            f"{location} was saved by a newer ErosionDesk. Install that version to open it."
        )
    return revision


def upgrade(location: OfficeLocation, to: str = "head") -> None:
    # Alembic alters a SQLite table by copying it, which foreign keys would obstruct.
    with engine.single_transaction(location, writes=True, foreign_keys=False) as db:
        migrate(db, to)
        if isinstance(location, Path) and db.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise Refused(
                f"{location} has records that refer to missing records, so it was not upgraded."
            )


def migrate(db: Connection, to: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    config.attributes["connection"] = db
    command.upgrade(config, to)


def storage_problems(db: Connection) -> list[str]:
    """Describe any corruption, broken foreign keys or missing append-only triggers."""
    problems = []
    if db.dialect.name == "sqlite":
        problems += [
            line for (line,) in db.exec_driver_sql("PRAGMA integrity_check") if line != "ok"
        ]
        broken = {table for table, *_ in db.exec_driver_sql("PRAGMA foreign_key_check")}
        problems += [
            f"Rows of {table} point to records that are not there." for table in sorted(broken)
        ]
        query = "SELECT name FROM sqlite_master WHERE type = 'trigger'"
    else:
        query = "SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'"
    triggers = set(db.scalars(text(query)))
    for table in APPEND_ONLY:
        if not {f"{table}_no_update", f"{table}_no_delete"} <= triggers:
            problems.append(f"The table {table} is no longer guarded against changes.")
    return problems
