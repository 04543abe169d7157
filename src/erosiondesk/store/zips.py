"""Zip files, plain or AES, whose members are checked against their hashes."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import pyzipper

from erosiondesk.atomic_files import atomic_file
from erosiondesk.problems import Refused, SecretNeeded
from erosiondesk.progress import Progress
from erosiondesk.store.chunks import CHUNK

#: Each member's chunks and SHA-256, by its name.
Members = Mapping[str, tuple[Iterable[bytes], str]]
DAMAGE_ERRORS = (
    pyzipper.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    NotImplementedError,
    msgspec.MsgspecError,
)


def write(
    path: Path,
    parts: Members,
    passphrase: str | None,
    progress: Progress,
) -> None:
    """Write a zip. It gets its name only after it has been read back."""
    with atomic_file(path) as draft:
        with draft.open("wb") as file:
            _write_members(file, parts, passphrase, progress)
        with reading(draft, passphrase, f"The copy made for {path.name}") as archive:
            for name, (_, sha256) in parts.items():
                for _data in verified_chunks(archive, name, sha256):
                    progress(0, 0)


def _write_members(
    file: BinaryIO, parts: Members, passphrase: str | None, progress: Progress
) -> None:
    options = {"encryption": pyzipper.WZ_AES} if passphrase else {}
    archive = pyzipper.AESZipFile(file, "w", pyzipper.ZIP_DEFLATED, compresslevel=1, **options)
    try:
        archive.setpassword(passphrase.encode() if passphrase else None)
        for done, (name, (chunks, _)) in enumerate(parts.items()):
            with archive.open(name, "w", force_zip64=name.endswith(".sqlite")) as part:
                for data in chunks:
                    progress(done, len(parts))
                    part.write(data)
        archive.close()
    finally:
        # After a failed write, closing raises an error of its own, which would hide "disk full".
        archive.fp = None


@contextmanager
def reading(path: Path, passphrase: str | None, display_name: str = "") -> Iterator[Any]:
    """Open a zip for reading, and turn damage or a wrong passphrase into a refusal."""
    if not path.is_file():
        raise Refused(f"There is no backup at {path}.")
    try:
        with pyzipper.AESZipFile(path) as archive:
            if any(part.flag_bits & 1 for part in archive.infolist()) and not passphrase:
                raise SecretNeeded(
                    f"{path.name} is encrypted. Its passphrase is on the recovery sheet."
                )
            archive.setpassword(passphrase.encode() if passphrase else None)
            yield archive
    except PermissionError as error:
        raise Refused(f"{path} cannot be read: {error.strerror}.") from error
    except DAMAGE_ERRORS as error:
        raise Refused(
            f"{display_name or path.name} is cut off or damaged, or is not a backup. "
            "Nothing was changed."
        ) from error
    except RuntimeError as error:
        if "password" not in str(error):
            raise
        raise SecretNeeded(
            f"That is not the passphrase of {path.name}. Nothing was changed."
        ) from None


def verified_chunks(archive: Any, name: str, sha256: str) -> Iterator[bytes]:
    """Read a member in chunks, and raise ValueError at the end if its hash is wrong."""
    digest = hashlib.sha256()
    with archive.open(name) as part:
        while data := part.read(CHUNK):
            digest.update(data)
            yield data
    if digest.hexdigest() != sha256:
        raise ValueError(f"{name} does not match its hash")
