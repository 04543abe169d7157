"""Writing files under the rules of Windows."""

from pathlib import Path

import pytest

from erosiondesk.atomic_files import file_name, write_atomically
from erosiondesk.problems import Refused


def hold_open(monkeypatch, tries):
    """Make the first `tries` renames fail, as Windows does while another program has the file."""
    replace = Path.replace
    left = iter(range(tries))

    def refusing(source, target):
        if next(left, None) is not None:
            raise PermissionError
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)


def test_a_briefly_locked_file_is_still_written(tmp_path, monkeypatch):
    hold_open(monkeypatch, tries=2)
    write_atomically(tmp_path / "a.csv", b"new")
    assert (tmp_path / "a.csv").read_bytes() == b"new"


def test_a_file_that_stays_locked_is_unchanged(tmp_path, monkeypatch):
    path = tmp_path / "a.csv"
    path.write_bytes(b"old")
    hold_open(monkeypatch, tries=100)
    with pytest.raises(Refused, match="open in another program"):
        write_atomically(path, b"new")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('Lot 4: "A/B"?', "Lot 4- -A-B--"),
        ("Smith Jr. ", "Smith Jr"),
        ("nul", "_nul"),
        ("Con .pdf", "_Con .pdf"),
        ("COM¹", "_COM¹"),
        ("conout$", "_conout$"),
        ("Conrad", "Conrad"),
    ],
)
def test_names_that_windows_would_refuse(text, name):
    assert file_name(text) == name
