"""Bringing an office to this version's format. Alembic is slow to import, so it loads on demand."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from erosiondesk.office_location import OfficeLocation
from erosiondesk.problems import Refused
from erosiondesk.store import engine

#: Oldest first. A test holds this equal to the migrations folder.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007")
APPEND_ONLY = (
    "events",
    "audit",
    "receipts",
    "ledger",
    "contents",
    "content_chunks",
    "letters",
    "packets",
)


def is_current(place: OfficeLocation) -> bool:
    """Refuses what is not an office, or is too new."""
    with engine.once(place, writes=False) as db:
        return revision_of(db, place) == REVISIONS[-1]


def revision_of(db: Connection, place: object) -> str:
    if not {"alembic_version", "cases", "audit"} <= set(inspect(db).get_table_names()):
        raise Refused(f"{place} is not an ErosionDesk office.")
    revision = str(db.scalar(text("SELECT version_num FROM alembic_version")))
    if revision not in REVISIONS:
        raise Refused(f"{place} was saved by a newer ErosionDesk. Install that version to open it.")
    return revision


def upgrade(place: OfficeLocation, to: str = "head") -> None:
    # Alembic alters a SQLite table by copying it, which foreign keys would obstruct.
    with engine.once(place, writes=True, foreign_keys=False) as db:
        migrate(db, to)
        if isinstance(place, Path) and db.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise Refused(
                f"{place} has records that refer to missing records, so it was not upgraded."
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
    if db.dialect.name == "sqlite":
        found = [said for (said,) in db.exec_driver_sql("PRAGMA integrity_check") if said != "ok"]
        loose = {table for table, *_ in db.exec_driver_sql("PRAGMA foreign_key_check")}
        found += [
            f"Rows of {table} point to records that are not there." for table in sorted(loose)
        ]
        triggers = "SELECT name FROM sqlite_master WHERE type = 'trigger'"
    else:
        found, triggers = [], "SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'"
    guards = set(db.scalars(text(triggers)))
    bare = (t for t in APPEND_ONLY if not {f"{t}_no_update", f"{t}_no_delete"} <= guards)
    return found + [f"The table {table} is no longer guarded against changes." for table in bare]
