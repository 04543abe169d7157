"""The standard streams as Windows gives them: in a code page, or not at all."""

import ctypes
import errno
import io
import sys
from unittest.mock import Mock

import pytest

from erosiondesk.cli import backups, prompts
from erosiondesk.cli.main import main
from erosiondesk.problems import SecretNeeded


@pytest.fixture
def without_streams(monkeypatch):
    def remove_streams():
        for name in ("stdin", "stdout", "stderr"):
            monkeypatch.setattr(sys, name, None)

    return remove_streams


def test_non_ascii_names_can_be_written_to_a_pipe(tmp_path, monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", pipe)
    assert main(["init", str(tmp_path / "Wałęsa.db"), "--ordinance", "waterford"]) == 0
    pipe.flush()
    assert "Wałęsa.db".encode() in pipe.buffer.getvalue()


@pytest.mark.parametrize(("file", "is_reported"), [(None, False), ("a?.zip", True)])
def test_a_closed_pipe_on_windows_is_not_reported_as_an_error(
    monkeypatch, capsys, file, is_reported
):
    error = OSError(errno.EINVAL, "Invalid argument", file)
    monkeypatch.setattr(backups, "verify", Mock(side_effect=error))
    monkeypatch.setattr(sys, "platform", "win32")
    assert main(["verify", "--db", "a.db"]) == 1
    assert bool(capsys.readouterr().err) == is_reported


def test_a_command_works_with_no_streams(tmp_path, without_streams):
    without_streams()
    assert main(["init", str(tmp_path / "a.db"), "--ordinance", "waterford"]) == 0
    assert (tmp_path / "a.db").exists()
    with pytest.raises(SecretNeeded):
        prompts.secret("Passphrase: ", SecretNeeded("It is encrypted."))


def test_with_no_streams_windows_shows_a_refusal_in_a_box(tmp_path, monkeypatch, without_streams):
    without_streams()
    windows = Mock()
    monkeypatch.setattr(ctypes, "windll", windows, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    assert main(["restore", str(tmp_path / "gone.zip"), "--db", "a.db"]) == 1
    assert "There is no backup" in windows.user32.MessageBoxW.call_args.args[1]
