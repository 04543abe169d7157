"""Bringing a file to this version's format. Alembic is slow to import, so it loads on demand."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import inspect, text

from erosiondesk.problems import Refused
from erosiondesk.store.engine import connect, transaction

#: Oldest first. A test holds this equal to the migrations folder.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006")


def is_current(path: Path) -> bool:
    return _revision_of(path) == REVISIONS[-1]


def ensure_current(path: Path) -> None:
    """Refuse a file that is not ours or is too new; copy an older one aside, then upgrade it."""
    revision = _revision_of(path)
    if revision == REVISIONS[-1]:
        return
    if revision not in REVISIONS:
        raise Refused(f"{path} was saved by a newer ErosionDesk. Install that version to open it.")
    copy = path.with_name(f"{path.stem} (format {revision}){path.suffix}")
    try:
        with closing(sqlite3.connect(path)) as live, closing(sqlite3.connect(copy)) as spare:
            live.backup(spare)
    except sqlite3.Error as error:
        raise Refused(f"{path} needs an upgrade, but its safety copy failed: {error}.") from error
    upgrade(path)


def upgrade(path: Path, to: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    # Alembic alters a SQLite table by copying it, which foreign keys would obstruct.
    engine = connect(path, foreign_keys=False)
    try:
        with transaction(engine, path, writes=True) as db:
            config.attributes["connection"] = db
            command.upgrade(config, to)
            if db.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise Refused(f"{path} has records that point nowhere, so it was not upgraded.")
    finally:
        engine.dispose()


def _revision_of(path: Path) -> str:
    if not path.is_file():
        raise Refused(f"There is no office at {path}.")
    engine = connect(path)
    try:
        with transaction(engine, path, writes=False) as db:
            if not {"alembic_version", "cases", "audit"} <= set(inspect(db).get_table_names()):
                raise Refused(f"{path} is not an ErosionDesk office.")
            return str(db.scalar(text("SELECT version_num FROM alembic_version")))
    finally:
        engine.dispose()
