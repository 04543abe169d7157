"""The Linux desktop entry."""

import shlex
import shutil
import subprocess
import sys

import pytest

from erosiondesk.cli.main import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has desktop entries")


@pytest.fixture
def entry(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    return tmp_path / "applications/erosiondesk.desktop"


def test_the_entry_starts_this_install_and_its_icon_exists(entry, tmp_path):
    assert main(["desktop-entry"]) == 0
    keys = dict(line.split("=", 1) for line in entry.read_text().splitlines()[1:])
    assert (tmp_path / f"icons/hicolor/scalable/apps/{keys['Icon']}.svg").is_file()
    command = shlex.split(keys["Exec"].replace("%f", "--help"))
    assert "usage: erosiondesk open" in subprocess.check_output(command, cwd=tmp_path, text=True)


@pytest.mark.skipif(not shutil.which("desktop-file-validate"), reason="needs desktop-file-utils")
@pytest.mark.parametrize("python", [sys.executable, '/home/pat/100% "my" $tuff\\/python'])
def test_the_entry_is_valid(entry, monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    main(["desktop-entry"])
    assert subprocess.check_output(["desktop-file-validate", entry], text=True) == ""


def test_remove_deletes_only_its_own_files(entry, tmp_path):
    main(["desktop-entry"])
    other = entry.with_name("other.desktop")
    other.touch()
    assert [main(["desktop-entry", "--remove"]) for _ in range(2)] == [0, 0]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [other]
