"""Windows cannot rename or delete an open file, so a refused office must not be left open."""

import psutil
import pytest

from erosiondesk.office import opening
from erosiondesk.office.backups import backups
from erosiondesk.problems import Refused
from tests.offices import run_sql


def open_files():
    return {file.path for file in psutil.Process().open_files()}


def damage_settings(desk):
    run_sql(desk, "UPDATE settings SET value = '{' WHERE name = 'pack'")
    desk.close()


def truncate(desk):
    desk.close()
    desk.location.write_bytes(desk.location.read_bytes()[:20_000])


@pytest.mark.parametrize("damage", [damage_settings, truncate])
@pytest.mark.parametrize("attempt", [backups.make, lambda path: opening.open_office(path, "Pat")])
def test_a_damaged_office_is_closed_while_its_exception_is_still_referenced(
    offices, damage, attempt
):
    with offices.open("waterford") as desk:
        damage(desk)
    before = open_files()
    with pytest.raises(Refused) as refusal:
        attempt(desk.location)
    assert open_files() <= before
    assert "damaged" in str(refusal.value)
