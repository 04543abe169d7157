"""Files are written whole or not at all."""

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

_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?", re.IGNORECASE)
_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5)  # seconds


@contextmanager
def atomic_file(path: Path, *, overwrite: bool = True) -> Iterator[Path]:
    """Yields a draft beside `path`, which takes its place only if the block finishes."""
    with _draft_for(path) as draft:
        _check(path, overwrite)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        _check(path, overwrite)
        _move(draft, path)


def must_be_new(path: Path) -> None:
    if path.exists():
        raise Refused(f"{path} already exists, and is never overwritten. Choose another name.")


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_file(path) as draft:
        draft.write_bytes(data)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """The same for a new folder."""
    with _draft_for(path) as draft:
        must_be_new(path)
        draft.mkdir()
        yield draft
        _move(draft, path)


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    draft = path.parent / f"~{os.urandom(6).hex()}.part"
    try:
        if not path.parent.is_dir():
            raise Refused(f"There is no folder {path.parent}.")
        yield draft
    except PermissionError as error:
        advice = "If it is open in another program, close it there; or choose another folder."
        raise Refused(f"{path} cannot be written. {advice}") from error
    except OSError as error:
        raise Refused(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


def _move(source: Path, target: Path) -> None:
    """Windows moves no file that is open, and a virus scanner opens each new one for a moment."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def _check(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise Refused(f"{path} is a folder. Give a file name.")
    if not overwrite:
        must_be_new(path)
    if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
        raise Refused(f"{path} is read-only. Choose another name.")


def file_name(text: str) -> str:
    """Users' text as a name that Windows takes, with no way out of its folder."""
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", text).strip(" .")[:100].strip(" .") or "Unnamed"
    return f"_{name}" if _DEVICE.fullmatch(name) else name


def set_aside(path: Path, why: str) -> Path | None:
    """Renames a database, with the journal that would be played into whatever takes its name."""
    stamp = datetime.now().strftime("%Y-%m-%d %H.%M.%S")
    names = (f"{path.stem} ({why} {stamp}{f' {n}' if n else ''}){path.suffix}" for n in count())
    aside = next(each for each in map(path.with_name, names) if not each.exists())
    for ending in ("", "-journal"):
        with suppress(FileNotFoundError):
            _move(Path(f"{path}{ending}"), Path(f"{aside}{ending}"))
    return aside if aside.exists() else None
