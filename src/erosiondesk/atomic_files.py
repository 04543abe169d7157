"""Writing files and folders atomically: completely or not at all."""

import errno
import os
import re
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from erosiondesk.problems import Refused

_WINDOWS_DEVICE = re.compile(
    r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?", re.IGNORECASE
)
_LONGEST_NAME = 100  # bytes, since that is what a file system limits
_RETRY_DELAYS = (0.02, 0.05, 0.1, 0.3, 0.5)  # seconds


@contextmanager
def atomic_file(path: Path, *, overwrite: bool = True) -> Iterator[Path]:
    """Yield a temporary path beside `path`. It replaces `path` only if the block succeeds."""
    with _draft_for(path) as draft:
        _check_target(path, overwrite)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        _check_target(path, overwrite)
        _move(draft, path)


def must_be_new(path: Path) -> None:
    if path.exists():
        raise Refused(f"{path} already exists, and is never overwritten. Choose another name.")


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_file(path) as draft:
        draft.write_bytes(data)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder, which is renamed to `path` only if the block succeeds.

    `path` must not exist yet.
    """
    with _draft_for(path) as draft:
        must_be_new(path)
        draft.mkdir()
        yield draft
        _move(draft, path)


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, clean it up, and turn an OSError into a refusal."""
    draft = path.parent / f"~{os.urandom(6).hex()}.part"
    try:
        if not path.parent.is_dir():
            raise Refused(f"There is no folder {path.parent}.")
        yield draft
    except PermissionError as error:
        advice = "If it is open in another program, close it there; or choose another folder."
        raise Refused(f"{path} cannot be written. {advice}") from error
    except OSError as error:
        why = "the drive is full" if error.errno == errno.ENOSPC else error.strerror
        raise Refused(f"{path} cannot be written: {why}.") from error
    finally:
        with suppress(OSError):
            if draft.is_dir():
                shutil.rmtree(draft)
            else:
                draft.unlink()


def _move(source: Path, target: Path) -> None:
    """Rename a file, retrying for about a second.

    Windows cannot move an open file, and a virus scanner briefly opens each new one.
    """
    for delay in _RETRY_DELAYS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(delay)
    source.replace(target)


def _check_target(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise Refused(f"{path} is a folder. Give a file name.")
    if not overwrite:
        must_be_new(path)
    if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
        raise Refused(f"{path} is read-only. Choose another name.")


def file_name(text: str) -> str:
    """Turn a user's text into a file name that is valid on Windows and cannot escape its folder."""
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", text).strip(" .")
    name = name.encode()[:_LONGEST_NAME].decode(errors="ignore").strip(" .") or "Unnamed"
    return f"_{name}" if _WINDOWS_DEVICE.fullmatch(name) else name


def set_aside(path: Path, reason: str) -> Path | None:
    """Rename a database out of the way. Return its new path, or None if it did not exist.

    Its journal is renamed too, or SQLite would apply it to the next file with the old name.
    """
    stamp = datetime.now().strftime("%Y-%m-%d %H.%M.%S")
    names = (f"{path.stem} ({reason} {stamp}{f' {n}' if n else ''}){path.suffix}" for n in count())
    aside = next(each for each in map(path.with_name, names) if not each.exists())
    for suffix in ("", "-journal"):
        with suppress(FileNotFoundError):
            _move(Path(f"{path}{suffix}"), Path(f"{aside}{suffix}"))
    return aside if aside.exists() else None
