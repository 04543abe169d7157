"""Backup archives: a zip, plain or AES, with a snapshot, a manifest and the attachments.

Automatic backups share their attachments through a pool: a folder with one zip per attachment.
"""

import hashlib
import random
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import pyzipper
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, func, insert, inspect, select

from erosiondesk import __version__
from erosiondesk.atomic_files import atomic_file
from erosiondesk.office_location import OfficeLocation
from erosiondesk.problems import Refused, SecretNeeded
from erosiondesk.store import copying, engine, schema
from erosiondesk.store import tables as t
from erosiondesk.store.chunks import CHUNK, BeginRead, chunks_of, hash_of
from erosiondesk.store.copying import Progress

_MANIFEST = "manifest.json"
_OFFICE = "office.sqlite"
_MAX_REREAD = 200_000_000  # bytes
_DAMAGE_ERRORS = (
    pyzipper.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    NotImplementedError,
    msgspec.MsgspecError,
)


class Manifest(msgspec.Struct, frozen=True):
    """The description of a backup that is stored inside it."""

    village: str
    made_at: datetime
    revision: str
    written_by: str
    sha256: str  # of the snapshot
    #: The number of rows in each table.
    counts: dict[str, int]
    last_change: int
    documents: tuple[str, ...]
    #: The folder beside the backup that holds the attachments, if the zip itself does not.
    pool: str = ""
    #: How many attachments were already damaged in the office, and so were left out.
    lost: int = 0


class Snapshot(Struct, frozen=True):
    """A temporary copy of an office's database, without the bytes of its attachments."""

    file: Path
    manifest: Manifest
    #: Attachments are read from the live office, where they never change.
    live: BeginRead


@contextmanager
def snapshot_of(
    location: OfficeLocation,
    now: datetime,
    read_village_name: Callable[[Connection], str],
    progress: Progress,
) -> Iterator[Snapshot]:
    """Yield a temporary snapshot of the office, after checking it for damage.

    `read_village_name` reads the name from the snapshot, and refuses one that would not open.
    """
    with TemporaryDirectory(prefix="erosiondesk-") as folder, ExitStack() as stack:
        file = Path(folder, _OFFICE)
        copying.snapshot(location, file, progress)
        with engine.single_transaction(file, writes=False) as db:
            is_intact = db.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
            if not is_intact or db.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise Refused(
                    f"{location} is damaged, so it was not backed up. Restore an earlier backup."
                )
            known = [
                t.metadata.tables[n]
                for n in inspect(db).get_table_names()
                if n in t.metadata.tables
            ]
            manifest = Manifest(
                read_village_name(db),
                now,
                schema.revision_of(db, location),
                f"ErosionDesk {__version__}",
                hash_of(_read(file)),
                {
                    table.name: db.scalar(select(func.count()).select_from(table)) or 0
                    for table in known
                },
                db.scalar(select(func.max(t.audit.c.id))) or 0,
                tuple(db.scalars(select(t.contents.c.sha256))) if t.contents in known else (),
            )
        live = engine.connect(location)
        stack.callback(live.dispose)
        yield Snapshot(file, manifest, partial(engine.transaction, live, location, writes=False))


def write(
    snapshot: Snapshot,
    path: Path,
    progress: Progress,
    passphrase: str | None = None,
    pool: str = "",
) -> Manifest:
    """Write a backup. The file gets its final name only after it has been read back.

    A damaged attachment is left out and counted in the manifest; it does not stop the backup.
    """
    wanted = snapshot.manifest.documents
    lost = set[str]()
    pooled = _intact_in_pool(path.parent / pool, wanted, passphrase, progress) if pool else set()
    parts: dict[str, tuple[Iterable[bytes], str]] = {}
    for done, sha256 in enumerate(each for each in wanted if each not in pooled):
        progress(done, len(wanted))
        part = {f"documents/{sha256}": (chunks_of(snapshot.live, sha256), sha256)}
        if hash_of(chunks_of(snapshot.live, sha256)) != sha256:
            lost.add(sha256)
        elif pool:
            _write_zip(path.parent / pool / f"{sha256}.zip", part, passphrase, progress)
        else:
            parts |= part
    included = tuple(each for each in wanted if each not in lost)
    manifest = replace(snapshot.manifest, pool=pool, documents=included, lost=len(lost))
    encoded = msgspec.json.format(msgspec.json.encode(manifest))
    first = {
        _MANIFEST: ([encoded], hash_of([encoded])),
        _OFFICE: (_read(snapshot.file), manifest.sha256),
    }
    _write_zip(path, {**first, **parts}, passphrase, progress)
    return manifest


def is_backup(path: Path) -> bool:
    try:
        with pyzipper.AESZipFile(path) as archive:
            return {_MANIFEST, _OFFICE} <= set(archive.namelist())
    except (OSError, *_DAMAGE_ERRORS):
        return False


def _intact_in_pool(
    pool: Path, wanted: Sequence[str], passphrase: str | None, progress: Progress
) -> set[str]:
    """The wanted attachments that are in the pool, except any that are found damaged.

    Files can go bad on disk, so each backup rereads a new random sample of the pool.
    """
    present = [sha256 for sha256 in wanted if (pool / f"{sha256}.zip").is_file()]
    damaged = set()
    bytes_read = 0
    for done, sha256 in enumerate(random.sample(present, len(present))):
        progress(done, len(present))
        if not _is_intact(pool, sha256, passphrase):
            damaged.add(sha256)
            continue
        bytes_read += (pool / f"{sha256}.zip").stat().st_size
        if bytes_read > _MAX_REREAD:
            break
    return set(present) - damaged


def _is_intact(pool: Path, sha256: str, passphrase: str | None) -> bool:
    try:
        return hash_of(_pooled_chunks(pool, sha256, passphrase)) == sha256
    except (Refused, OSError):
        return False


def _pooled_chunks(pool: Path, sha256: str, passphrase: str | None) -> Iterator[bytes]:
    with _open_zip(pool / f"{sha256}.zip", passphrase) as archive:
        yield from _verified_chunks(archive, f"documents/{sha256}", sha256)


def manifest_of(path: Path, passphrase: str | None) -> Manifest:
    with _open_zip(path, passphrase) as archive:
        manifest = msgspec.json.decode(archive.read(_MANIFEST), type=Manifest)
    if manifest.revision not in schema.REVISIONS:
        raise Refused(
            f"{path.name} was made by {manifest.written_by}. Install that version or a later one."
        )
    return manifest


def unpack(path: Path, passphrase: str | None, into: Path, progress: Progress) -> int:
    """Restore a backup to the file `into`, and upgrade it. Return how many attachments are lost."""
    manifest = manifest_of(path, passphrase)
    pool = path.parent / Path(manifest.pool).name
    lost = manifest.lost
    if manifest.pool and manifest.documents and not pool.is_dir():
        raise Refused(f"{path.name} needs the folder {pool.name} beside it, for its attachments.")
    with _open_zip(path, passphrase) as archive:
        with into.open("wb") as file:
            file.writelines(_verified_chunks(archive, _OFFICE, manifest.sha256))
        with engine.single_transaction(into, writes=True) as db:
            for done, sha256 in enumerate(manifest.documents):
                if not manifest.pool:
                    chunks = _verified_chunks(archive, f"documents/{sha256}", sha256)
                elif _is_intact(pool, sha256, passphrase):
                    chunks = _pooled_chunks(pool, sha256, passphrase)
                else:
                    lost += 1
                    continue
                for position, data in enumerate(chunks):
                    progress(done, len(manifest.documents))
                    row = {"sha256": sha256, "position": position, "data": data}
                    db.execute(insert(t.content_chunks), row)
    if manifest.revision != schema.REVISIONS[-1]:
        schema.upgrade(into)
    return lost


def _write_zip(
    path: Path,
    parts: Mapping[str, tuple[Iterable[bytes], str]],
    passphrase: str | None,
    progress: Progress,
) -> None:
    """Write a zip and verify it. `parts` gives each member's chunks and SHA-256 by its name."""
    with atomic_file(path) as draft:
        options = {"encryption": pyzipper.WZ_AES} if passphrase else {}
        with pyzipper.AESZipFile(
            draft, "w", pyzipper.ZIP_DEFLATED, compresslevel=1, **options
        ) as archive:
            archive.setpassword(passphrase.encode() if passphrase else None)
            for done, (name, (chunks, _)) in enumerate(parts.items()):
                with archive.open(name, "w", force_zip64=name == _OFFICE) as part:
                    for data in chunks:
                        progress(done, len(parts))
                        part.write(data)
        with _open_zip(draft, passphrase, f"The copy made for {path.name}") as archive:
            for name, (_, sha256) in parts.items():
                for _data in _verified_chunks(archive, name, sha256):
                    progress(0, 0)


@contextmanager
def _open_zip(path: Path, passphrase: str | None, display_name: str = "") -> Iterator[Any]:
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
    except _DAMAGE_ERRORS as error:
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


def _verified_chunks(archive: Any, name: str, sha256: str) -> Iterator[bytes]:
    """Read a member in chunks, and raise ValueError at the end if its hash is wrong."""
    digest = hashlib.sha256()
    with archive.open(name) as part:
        while data := part.read(CHUNK):
            digest.update(data)
            yield data
    if digest.hexdigest() != sha256:
        raise ValueError(f"{name} does not match its hash")


def _read(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, CHUNK), b"")
