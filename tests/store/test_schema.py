"""Migrations, the append-only guards, and databases that must not be opened."""

from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import IntegrityError

from erosiondesk.office import opening
from erosiondesk.office.backups import backup_folder, restoring
from erosiondesk.office.core import settings
from erosiondesk.problems import Refused
from erosiondesk.store import archives, schema, tables
from erosiondesk.store.engine import single_transaction
from tests.offices import apply, dump, run_sql


def test_the_migrations_make_the_tables(desk):
    with desk.read() as db:
        found = compare_metadata(MigrationContext.configure(db), tables.metadata)
    assert found == []


def test_the_known_revisions_are_the_migrations():
    scripts = ScriptDirectory(str(Path(schema.__file__).with_name("migrations")))
    assert tuple(s.revision for s in scripts.walk_revisions())[::-1] == schema.REVISIONS


@pytest.mark.parametrize("table", ["events", "audit", "ledger", "receipts"])
@pytest.mark.parametrize("sql", ["DELETE FROM {}", "UPDATE {} SET id = id"])
def test_the_database_refuses_to_change_or_delete_history(demo, table, sql):
    with pytest.raises(IntegrityError, match="never changed or deleted"):
        run_sql(demo, sql.format(table))


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "newer ErosionDesk"),
        ("DROP TABLE alembic_version", "not an ErosionDesk office"),
    ],
)
def test_another_programs_or_versions_database_is_left_alone(desk, sql, message):
    run_sql(desk, sql)
    before = dump(desk)
    with pytest.raises(Refused, match=message):
        opening.open_office(desk.location, "Pat")
    assert dump(desk) == before


def test_a_non_database_or_missing_file_is_refused(tmp_path):
    (tmp_path / "letter.txt").write_text("Dear Sir, " * 50)
    with pytest.raises(Refused, match="not an ErosionDesk office"):
        opening.open_office(tmp_path / "letter.txt", "Pat")
    with pytest.raises(Refused, match="no office at"):
        opening.open_office(tmp_path / "missing.db", "Pat")
    assert not (tmp_path / "missing.db").exists()


def test_rows_derived_by_an_older_version_are_rebuilt_on_opening(desk):
    apply(desk)
    expected = dump(desk)["deadline_rows"]
    run_sql(desk, "DELETE FROM deadline_rows")
    run_sql(desk, "UPDATE settings SET value = '0' WHERE name = 'derivation'")
    with closing(opening.open_office(desk.location, "Pat")) as reopened:
        assert dump(reopened)["deadline_rows"] == expected


def test_an_older_format_is_backed_up_and_then_upgraded(offices, engine, tmp_path):
    location = engine.database() if engine else tmp_path / "office.db"
    if not engine:
        location.touch()
    schema.upgrade(location, "0001")
    with offices.open("waterford") as model, single_transaction(location, writes=True) as db:
        settings.save(db, model.settings)
    opening.open_office(location, "Pat").close()
    assert schema.is_current(location)
    [backup] = backup_folder.backups_in(backup_folder.folder_of(location)).values()
    assert archives.manifest_of(backup, None).revision == "0001"
    restoring.restore(backup, tmp_path / "restored.db")
    assert schema.is_current(tmp_path / "restored.db")
