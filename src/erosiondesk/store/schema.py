"""Checking and upgrading an office's schema. Alembic is slow to import, so it loads on demand."""

import re
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from erosiondesk.office_location import OfficeLocation
from erosiondesk.problems import Damaged, Refused
from erosiondesk.store import engine
from erosiondesk.store.seals.sealing import sealing_migration

#: Oldest first. A test checks that this matches the migrations folder.
REVISIONS = tuple(f"{number:04}" for number in range(1, 18))
#: The first revision that has the hash chain.
FIRST_SEALED = "0010"


def is_current(location: OfficeLocation) -> bool:
    """Whether the schema is up to date. Refuses a database that is not an office, or is too new."""
    with engine.single_transaction(location, writes=False) as db:
        return revision_of(db, location) == REVISIONS[-1]


def revision_of(db: Connection, location: object) -> str:
    names = set(inspect(db).get_table_names())
    if "alembic_version" not in names or not names & {"cases", "audit"}:
        raise Refused(f"{location} is not an ErosionDesk office.")
    revision = stored_revision(db)
    if not re.fullmatch("[0-9]{4}", revision) or ("seals" in names and revision < FIRST_SEALED):
        raise Damaged(f"{location} is damaged. Restore it from a backup.")
    if revision not in REVISIONS:
        raise Refused(
            f"{location} was saved by a newer ErosionDesk. Install that version to open it."
        )
    return revision


def stored_revision(db: Connection) -> str:
    return str(db.scalar(text("SELECT version_num FROM alembic_version")))


def upgrade(location: OfficeLocation, to: str = "head") -> None:
    # Alembic alters a SQLite table by copying it, which foreign keys would obstruct.
    with engine.single_transaction(location, writes=True, foreign_keys=False) as db:
        engine.allow_pauses(db)
        with sealing_migration(db):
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
