"""An office saved in any released format must open intact. `tests.formats.save` adds one."""

import sqlite3
from contextlib import closing

import pytest

from erosiondesk.law.calendar.counting import Period
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.office import opening
from erosiondesk.office.agenda import today
from erosiondesk.office.backups import restoring, verifying
from erosiondesk.office.treasury import deposits, months
from erosiondesk.store import schema, tables
from tests.formats.released import DEMO, copy_of
from tests.offices import dump, noon
from tests.paths import FORMATS

SAVED = sorted(FORMATS.glob("*.xz"))


def test_the_current_format_has_a_saved_office():
    assert SAVED[-1].name.startswith(schema.REVISIONS[-1])


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.name)
def test_a_saved_office_opens_with_every_record(saved, tmp_path):
    path = copy_of(saved, tmp_path)
    with closing(sqlite3.connect(path)) as db:
        names = {
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        }
        names -= {"alembic_version", "seals", *(table.name for table in tables.DERIVED)}
        before = {name: db.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in names}
    with closing(opening.open_office(path, "Pat", noon("6/10"))) as desk:
        after = dump(desk)
        assert [name for name, count in before.items() if len(after[name]) < count] == []
        assert verifying.find_problems(desk) == []
        assert today.today(desk).village.items[0].case_title.endswith("Heron Ridge")


@pytest.mark.parametrize("saved", sorted(FORMATS.glob("*.zip")), ids=lambda path: path.name)
def test_a_saved_backup_restores(saved, tmp_path):
    assert restoring.restore(saved, tmp_path / "office.db") == ""
    with closing(opening.open_office(tmp_path / "office.db", "Pat")) as desk:
        assert verifying.find_problems(desk) == []
        assert [row.data for row in dump(desk)["content_chunks"]] == [b"A site plan"]


@pytest.mark.parametrize("saved", sorted(FORMATS.glob("*.toml")), ids=lambda path: path.name)
def test_a_saved_pack_loads(saved):
    assert load_pack(str(saved)).clock[0].period == Period(30, "working_days")


def test_each_day_of_the_first_releases_receipts_becomes_a_deposit(tmp_path):
    path = copy_of(DEMO, tmp_path)
    with closing(sqlite3.connect(path)) as db:
        by_day = """SELECT receipts.day, sum(cash) FROM receipts
            JOIN ledger ON receipt = receipts.id
            WHERE NOT bounced GROUP BY receipts.day HAVING sum(cash)"""
        listed = dict(db.execute(by_day))
    with closing(opening.open_office(path, "Pat", noon("6/10"))) as desk:
        assert {str(each.day): each.amount * 100 for each in deposits.made(desk)} == listed
        assert deposits.waiting(desk) == []
        assert {months.reconcile(desk, month).difference for month in months.all_months(desk)} == {
            0
        }
