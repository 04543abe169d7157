"""Files are written whole or not at all."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from erosiondesk.problems import Refused


@contextmanager
def written_whole(path: Path, *, overwrite: bool = True) -> Iterator[Path]:
    """Yields a draft beside `path`, which takes its place only if the block finishes."""
    draft = path.parent / f"~{os.urandom(6).hex()}.part"
    try:
        _check(path, overwrite)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        _check(path, overwrite)
        draft.replace(path)
    except PermissionError as error:
        advice = "If it is open in another program, close it there; or choose another folder."
        raise Refused(f"{path} cannot be written. {advice}") from error
    except OSError as error:
        raise Refused(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _check(path: Path, overwrite: bool) -> None:
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}.")
    if path.is_dir():
        raise Refused(f"{path} is a folder. Give a file name.")
    if path.exists() and not overwrite:
        raise Refused(f"{path} already exists, and is never overwritten. Choose another name.")


def file_name(text: str) -> str:
    """Users' text as a name that Windows takes, with no way out of its folder."""
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", text).strip(" .")[:100].strip(" .") or "Unnamed"
    is_device = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name, re.IGNORECASE)
    return f"_{name}" if is_device else name
