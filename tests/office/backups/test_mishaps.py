"""Backups when the clock is wrong, a drive is full, a folder is lost or the program is killed."""

import errno
import io
import shutil
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from erosiondesk import scratch
from erosiondesk.office.backups import backup_folder, backups, clock
from erosiondesk.problems import Refused
from erosiondesk.reports import handover
from tests.offices import apply, noon

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def fill_drive(monkeypatch):
    """A function that makes every large write under a folder fail as on a full drive."""
    real_open = Path.open

    class SmallFile(io.FileIO):
        def write(self, data):
            if self.tell() + len(data) > 2000:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    def fill(folder):
        def open_file(path, mode="r", *args, **options):
            if mode == "wb" and folder in path.parents:
                return SmallFile(path, "w")
            return real_open(path, mode, *args, **options)

        monkeypatch.setattr(Path, "open", open_file)

    return fill


def test_a_full_drive_is_named_and_remembered(desk, tmp_path, fill_drive):
    drive = tmp_path / "drive"
    drive.mkdir()
    backups.set_offsite_folder(desk, drive, None)
    fill_drive(drive)
    backups.make(desk.location, offsite_too=True)
    assert "the drive is full" in backup_folder.read_status(desk.location).offsite_error
    with pytest.raises(Refused, match="the drive is full"):
        backups.make_file(desk.location, drive / "one.zip")
    with pytest.raises(Refused, match="the drive is full"):
        handover.write_handover(desk, drive / "Hand-over")
    assert [path for path in drive.rglob("*") if path.is_file()] == []

    fill_drive(backup_folder.folder_of(desk.location))
    with pytest.raises(Refused, match="the drive is full"):
        backups.make(desk.location)
    status = backup_folder.describe_status(desk.location, datetime.now())
    assert status == ("The last backup failed", True)


def test_the_offsite_folder_outlives_the_local_one(desk, tmp_path):
    backups.set_offsite_folder(desk, tmp_path, None)
    shutil.rmtree(backup_folder.folder_of(desk.location))
    backups.make(desk.location, offsite_too=True)
    assert len(list(tmp_path.glob("Village of Testing*/Backup *.zip"))) == 1


def test_backups_dated_in_the_future_take_no_real_ones_place():
    now = datetime(2027, 6, 10)
    real = [now - timedelta(days) for days in range(14)]
    future = [datetime(2037, 6, 1) + timedelta(days) for days in range(15)]
    assert backup_folder.to_keep([*real, *future], now) >= set(real)


def test_nothing_is_thinned_until_a_doubtful_clock_is_confirmed(desk):
    desk.clock = lambda zone: datetime.now(zone) - timedelta(days=3650)
    apply(desk, "5/3/10")
    desk.clock = datetime.now
    folder = backup_folder.folder_of(desk.location)
    folder.mkdir()
    for minute in range(15):
        (folder / datetime(2016, 5, 3, 9, minute).strftime(backup_folder.NAME)).touch()
    assert "last entry in the records" in clock.doubt(desk)
    backups.make(desk.location)
    assert len(backup_folder.backups_in(folder)) == 16
    clock.confirm(desk)
    backups.make(desk.location)
    assert len(backup_folder.backups_in(folder)) == 10


@pytest.mark.parametrize(
    ("today", "is_doubted"),
    [("6/10", False), ("6/30", False), ("7/10", True), ("6/8", True), ("6/10/37", True)],
)
def test_a_clock_is_doubted_if_it_goes_back_or_leaps_ahead(desk, today, is_doubted):
    desk.clock = noon(today)
    assert bool(clock.doubt(desk)) is is_doubted


def test_a_working_copy_left_by_a_killed_program_is_deleted_but_one_in_use_is_not(home):
    killed = (
        "import os; from erosiondesk.scratch import scratch_folder\n"
        "with scratch_folder() as folder: (folder / 'left').touch(); os._exit(0)"
    )
    with scratch.scratch_folder() as ours:
        (ours / "in use").touch()
        subprocess.run([sys.executable, "-c", killed], check=True)
        assert len(list(home.glob("scratch/*/*"))) == 2
        scratch.sweep()
        assert list(home.glob("scratch/*/*")) == [ours / "in use"]
    assert list(home.glob("scratch/*")) == []
