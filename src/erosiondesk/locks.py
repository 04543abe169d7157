"""A lock that the system releases when its program ends, however it ends."""

import sqlite3
from pathlib import Path


def take_lock(path: Path) -> sqlite3.Connection:
    """Hold the path's lock until the result is closed. SQLite's locks work alike on every system.

    Raises `BlockingIOError` if it is held already, and `OSError` if its file cannot be written.
    """
    try:
        lock = sqlite3.connect(path.with_suffix(".lock"), timeout=0, check_same_thread=False)
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error:
            lock.close()
            raise
    except sqlite3.Error as error:
        is_held = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        raise (BlockingIOError if is_held else OSError)(str(error)) from error
    return lock
