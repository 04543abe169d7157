import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from erosiondesk.office import opening
from erosiondesk.problems import Refused
from erosiondesk.store import schema, tables
from tests.offices import apply, dump


def test_the_migrations_make_the_tables(desk):
    with desk.read() as db:
        assert compare_metadata(MigrationContext.configure(db), tables.metadata) == []


def test_the_known_revisions_are_the_migrations():
    scripts = ScriptDirectory(str(Path(schema.__file__).with_name("migrations")))
    assert tuple(s.revision for s in scripts.walk_revisions())[::-1] == schema.REVISIONS


@pytest.mark.parametrize("table", ["events", "audit", "ledger", "receipts"])
@pytest.mark.parametrize("sql", ["DELETE FROM {}", "UPDATE {} SET id = id"])
def test_the_database_itself_keeps_history(demo, table, sql):
    with closing(sqlite3.connect(demo.path)) as db, pytest.raises(sqlite3.IntegrityError):
        db.execute(sql.format(table))


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "newer ErosionDesk"),
        ("DROP TABLE alembic_version", "not an ErosionDesk office"),
    ],
)
def test_another_programs_or_versions_database_is_left_alone(desk, sql, message):
    with closing(sqlite3.connect(desk.path, isolation_level=None)) as db:
        db.execute(sql)
    before = desk.path.read_bytes()
    with pytest.raises(Refused, match=message):
        opening.open_office(desk.path, "Pat")
    assert desk.path.read_bytes() == before


def test_a_file_that_is_no_database_or_no_file(tmp_path):
    (tmp_path / "letter.txt").write_text("Dear Sir, " * 50)
    with pytest.raises(Refused, match="not an ErosionDesk office"):
        opening.open_office(tmp_path / "letter.txt", "Pat")
    with pytest.raises(Refused, match="no office at"):
        opening.open_office(tmp_path / "missing.db", "Pat")
    assert not (tmp_path / "missing.db").exists()


def test_rows_derived_by_an_older_version_are_rebuilt_on_opening(desk):
    apply(desk)
    expected = dump(desk)["deadline_rows"]
    with closing(sqlite3.connect(desk.path, isolation_level=None)) as db:
        db.execute("DELETE FROM deadline_rows")
        db.execute("UPDATE settings SET value = '0' WHERE name = 'derivation'")
    with closing(opening.open_office(desk.path, "Pat")) as reopened:
        assert dump(reopened)["deadline_rows"] == expected


def test_an_older_format_is_copied_aside_and_then_upgraded(tmp_path):
    (path := tmp_path / "office.db").touch()
    schema.upgrade(path, "0001")
    schema.ensure_current(path)
    assert schema.is_current(path)
    assert not schema.is_current(tmp_path / "office (format 0001).db")
