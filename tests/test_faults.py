"""Faults, on real files and processes."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from erosiondesk import office_location
from erosiondesk.office import opening
from erosiondesk.office.backups import backup_folder, backups
from erosiondesk.problems import Refused
from tests import kills, postgres
from tests.offices import apply, dump

posix_only = pytest.mark.skipif(os.name != "posix", reason="It uses POSIX limits and accounts")


@pytest.mark.parametrize("work", kills.WORK, ids=lambda work: work.__name__)
def test_killed_at_a_random_moment(tmp_path, work):
    rounds, random = kills.Rounds(tmp_path), Random(1)
    cut_short = [rounds.kill(work, random) for _ in range(3)]
    assert any(cut_short)


@posix_only
def test_a_disk_with_no_room(desk):
    import resource

    before, limits = desk.location.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(Refused, match=r"disk.*Nothing was changed"):
            apply(desk)
        with pytest.raises(Refused, match="disk"):
            backups.make(desk.location)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert desk.location.read_bytes() == before
    assert (backup_folder.backups_in(backup_folder.folder_of(desk.location)), apply(desk)) == (
        {},
        1,
    )


@posix_only
def test_a_read_only_folder(desk):
    apply(desk)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(desk.location, folder))
        before, user = path.read_bytes(), os.geteuid()
        with closing(opening.open_office(path, "Pat", desk.clock)) as copy:
            path.parent.chmod(0o555)
            os.seteuid(user or 65534)  # Root may write anywhere.
            try:
                with pytest.raises(Refused, match="read-only"):
                    apply(copy)
            finally:
                os.seteuid(user)
        assert path.read_bytes() == before


def test_a_file_that_another_program_has_locked(desk):
    before = dump(desk)
    with closing(sqlite3.connect(desk.location, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(Refused, match="in use by another program"):
            apply(desk)
    assert dump(desk) == before


def test_a_damaged_file_is_left_alone_and_is_not_backed_up_over_good_backups(demo):
    demo.close()
    whole = demo.location.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:8192] + b"\xff" * 200_000 + whole[208_192:]):
        demo.location.write_bytes(damaged)
        for attempt in (backups.make, lambda path: opening.open_office(path, "Pat")):
            with pytest.raises(Refused, match="damaged"):
                attempt(demo.location)
        assert demo.location.read_bytes() == damaged
    assert backup_folder.backups_in(backup_folder.folder_of(demo.location)) == {}


def test_a_synced_or_remote_folder_is_recognized(tmp_path):
    assert (
        office_location.why_unsafe(tmp_path / "OneDrive - Village" / "a.db") == "in a synced folder"
    )
    assert office_location.why_unsafe(tmp_path / "Dropbox.db") is None
    if os.name == "posix":
        (mounts := tmp_path / "mounts").write_text(
            "/dev/a / ext4 rw\n//hall/x /mnt/the\\040hall cifs rw\n"
        )
        assert [
            office_location._is_remote(Path(p), mounts) for p in ("/mnt/the hall/a.db", "/mnt/a.db")
        ] == [True, False]


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://pat:hush@hall/x",
        "postgresql://hall/x?password=hush",
        "postgresql://pat:hush@[/x",
    ],
)
def test_a_password_in_an_address_is_refused_and_not_repeated(address):
    with pytest.raises(Refused) as refusal:
        office_location.parse_location(address)
    assert "hush" not in str(refusal.value)


def test_a_real_keyring_keeps_a_secret_between_runs(tmp_path):
    for program in ("dbus-run-session", "gnome-keyring-daemon"):
        postgres.needs(program, shutil.which(program))
    python = f"'{sys.executable}' -c 'from erosiondesk.secret_store import *; print(%s)'"
    steps = [
        "printf unlock | gnome-keyring-daemon --unlock --components=secrets >/dev/null",
        python % 'keep("office", "hush-hush")',
        python % 'recall("office")',
    ]
    own = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path)}
    run = subprocess.run(
        ["dbus-run-session", "sh", "-c", "; ".join(steps)],
        env=own,
        stdout=subprocess.PIPE,
        text=True,
        timeout=60,
        check=True,
    )
    assert run.stdout.split() == ["True", "hush-hush"]
    assert not any(b"hush-hush" in f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())
