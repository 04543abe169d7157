"""Parsing an office's location, and recognizing unsafe ones."""

import os
from pathlib import Path

import pytest

from erosiondesk import office_location
from erosiondesk.problems import Refused


def test_a_synced_or_remote_folder_is_recognized(tmp_path):
    assert (
        office_location.why_unsafe(tmp_path / "OneDrive - Village" / "a.db") == "in a synced folder"
    )
    assert office_location.why_unsafe(tmp_path / "Dropbox.db") is None
    if os.name == "posix":
        mounts = tmp_path / "mounts"
        mounts.write_text("/dev/a / ext4 rw\n//hall/x /mnt/the\\040hall cifs rw\n")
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
