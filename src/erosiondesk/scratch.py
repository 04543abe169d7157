"""Folders for temporary copies of an office, which must not outlive the program that made them.

They are in the user's own data folder. Each has a lock that the system releases when its program
ends, so whatever a killed program left behind is recognized and deleted by the next one.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from erosiondesk import local_files
from erosiondesk.locks import take_lock
from erosiondesk.problems import Refused


@contextmanager
def scratch_folder() -> Iterator[Path]:
    sweep()
    folder = _parent() / os.urandom(6).hex()
    try:
        _parent().mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = take_lock(folder)
        folder.mkdir()
    except OSError as error:
        raise Refused(f"No working copy can be kept in {_parent()}: {error}.") from error
    try:
        with closing(lock):
            yield folder
    finally:
        _delete(folder)


def sweep() -> None:
    """Delete the folders whose programs have ended."""
    for folder in filter(Path.is_dir, _parent().glob("*")):
        with suppress(OSError):  # It is in use.
            take_lock(folder).close()
            _delete(folder)


def _parent() -> Path:
    return local_files.folder() / "scratch"


def _delete(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()
