"""An office's file survives a killed process, a full disk, locks and damage."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from erosiondesk.office import opening
from erosiondesk.office.backups import backup_folder, backups
from erosiondesk.problems import Refused
from tests import kills
from tests.offices import apply, dump

pytestmark = pytest.mark.sqlite_only
posix_only = pytest.mark.skipif(os.name != "posix", reason="It uses POSIX limits and accounts")


@pytest.mark.parametrize("work", kills.WORK, ids=lambda work: work.__name__)
def test_a_process_killed_at_a_random_moment_leaves_the_office_consistent(tmp_path, work):
    rounds = kills.KillRounds(tmp_path)
    random = Random(1)
    interrupted = [rounds.kill(work, random) for _ in range(3)]
    assert any(interrupted)


@posix_only
def test_a_full_disk_changes_nothing(desk):
    import resource

    before = desk.location.read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(Refused, match=r"disk.*Nothing was changed"):
            apply(desk)
        with pytest.raises(Refused, match="disk"):
            backups.make(desk.location)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert desk.location.read_bytes() == before
    assert backup_folder.backups_in(backup_folder.folder_of(desk.location)) == {}
    assert apply(desk) == 1


@posix_only
def test_a_read_only_folder_changes_nothing(desk):
    apply(desk)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(desk.location, folder))
        before = path.read_bytes()
        user = os.geteuid()
        with closing(opening.open_office(path, "Pat", desk.clock)) as copy:
            path.parent.chmod(0o555)
            os.seteuid(user or 65534)  # Root may write anywhere.
            try:
                with pytest.raises(Refused, match="read-only"):
                    apply(copy)
            finally:
                os.seteuid(user)
        assert path.read_bytes() == before


def test_a_file_locked_by_another_program_changes_nothing(desk):
    before = dump(desk)
    with closing(sqlite3.connect(desk.location, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(Refused, match="in use by another program"):
            apply(desk)
    assert dump(desk) == before


def test_a_damaged_file_is_left_alone_and_is_not_backed_up_over_good_backups(demo):
    demo.close()
    intact = demo.location.read_bytes()
    for damaged in (
        intact[: len(intact) // 2],
        intact[:8192] + b"\xff" * 200_000 + intact[208_192:],
    ):
        demo.location.write_bytes(damaged)
        for attempt in (backups.make, lambda path: opening.open_office(path, "Pat")):
            with pytest.raises(Refused, match="damaged"):
                attempt(demo.location)
        assert demo.location.read_bytes() == damaged
    assert backup_folder.backups_in(backup_folder.folder_of(demo.location)) == {}
