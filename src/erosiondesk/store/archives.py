"""A backup: a zip, plain or AES, of a snapshot, its manifest and the bytes of its attachments.

Automatic backups share their attachments through a pool, a folder with one small zip for each.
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
from erosiondesk.store.chunks import CHUNK, Reading, chunks_of, hash_of
from erosiondesk.store.copying import Tick

_MANIFEST, _OFFICE = "manifest.json", "office.sqlite"
_MOST_REREAD = 200_000_000  # bytes
_DAMAGE = (
    pyzipper.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    NotImplementedError,
    msgspec.MsgspecError,
)


class Manifest(msgspec.Struct, frozen=True):
    village: str
    made_at: datetime
    revision: str
    written_by: str
    sha256: str  # of the snapshot
    #: The rows of each table.
    counts: dict[str, int]
    last_change: int
    documents: tuple[str, ...]
    #: The folder beside the backup that holds the attachments, if the zip itself does not.
    pool: str = ""
    #: How many attachments were found damaged in the office, and so are not held.
    lost: int = 0


class Snapshot(Struct, frozen=True):
    file: Path
    manifest: Manifest
    #: Attachments are read from the live office, where they never change.
    live: Reading


@contextmanager
def snapshot_of(
    place: OfficeLocation, now: datetime, name_in: Callable[[Connection], str], tick: Tick
) -> Iterator[Snapshot]:
    """`name_in` reads the village's name from the snapshot, and refuses one that would not open."""
    with TemporaryDirectory(prefix="erosiondesk-") as folder, ExitStack() as stack:
        copying.snapshot(place, file := Path(folder, _OFFICE), tick)
        with engine.once(file, writes=False) as db:
            is_sound = db.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
            if not is_sound or db.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise Refused(
                    f"{place} is damaged, so it was not backed up. Restore an earlier backup."
                )
            known = [
                t.metadata.tables[n]
                for n in inspect(db).get_table_names()
                if n in t.metadata.tables
            ]
            manifest = Manifest(
                name_in(db),
                now,
                schema.revision_of(db, place),
                f"ErosionDesk {__version__}",
                hash_of(_read(file)),
                {
                    table.name: db.scalar(select(func.count()).select_from(table)) or 0
                    for table in known
                },
                db.scalar(select(func.max(t.audit.c.id))) or 0,
                tuple(db.scalars(select(t.contents.c.sha256))) if t.contents in known else (),
            )
        stack.callback((live := engine.connect(place)).dispose)
        yield Snapshot(file, manifest, partial(engine.transaction, live, place, writes=False))


def write(
    snapshot: Snapshot, path: Path, tick: Tick, passphrase: str | None = None, pool: str = ""
) -> Manifest:
    """It takes its name only once it has been read back. A damaged attachment does not stop it."""
    wanted, lost = snapshot.manifest.documents, set[str]()
    pooled = _sound_in(path.parent / pool, wanted, passphrase, tick) if pool else set()
    parts: dict[str, tuple[Iterable[bytes], str]] = {}
    for done, sha256 in enumerate(each for each in wanted if each not in pooled):
        tick(done, len(wanted))
        part = {f"documents/{sha256}": (chunks_of(snapshot.live, sha256), sha256)}
        if hash_of(chunks_of(snapshot.live, sha256)) != sha256:
            lost.add(sha256)
        elif pool:
            _write_zip(path.parent / pool / f"{sha256}.zip", part, passphrase, tick)
        else:
            parts |= part
    held = tuple(each for each in wanted if each not in lost)
    manifest = replace(snapshot.manifest, pool=pool, documents=held, lost=len(lost))
    said = msgspec.json.format(msgspec.json.encode(manifest))
    first = {_MANIFEST: ([said], hash_of([said])), _OFFICE: (_read(snapshot.file), manifest.sha256)}
    _write_zip(path, {**first, **parts}, passphrase, tick)
    return manifest


def is_backup(path: Path) -> bool:
    try:
        with pyzipper.AESZipFile(path) as archive:
            return {_MANIFEST, _OFFICE} <= set(archive.namelist())
    except (OSError, *_DAMAGE):
        return False


def _sound_in(pool: Path, wanted: Sequence[str], passphrase: str | None, tick: Tick) -> set[str]:
    """A disk can spoil what it once held, so each backup reads a fresh sample of the pool again."""
    there = [sha256 for sha256 in wanted if (pool / f"{sha256}.zip").is_file()]
    spoilt, read = set(), 0
    for done, sha256 in enumerate(random.sample(there, len(there))):
        tick(done, len(there))
        if not _is_sound(pool, sha256, passphrase):
            spoilt.add(sha256)
        elif (read := read + (pool / f"{sha256}.zip").stat().st_size) > _MOST_REREAD:
            break
    return set(there) - spoilt


def _is_sound(pool: Path, sha256: str, passphrase: str | None) -> bool:
    try:
        return hash_of(_pooled(pool, sha256, passphrase)) == sha256
    except (Refused, OSError):
        return False


def _pooled(pool: Path, sha256: str, passphrase: str | None) -> Iterator[bytes]:
    with _reading(pool / f"{sha256}.zip", passphrase) as archive:
        yield from _checked(archive, f"documents/{sha256}", sha256)


def manifest_of(path: Path, passphrase: str | None) -> Manifest:
    with _reading(path, passphrase) as archive:
        manifest = msgspec.json.decode(archive.read(_MANIFEST), type=Manifest)
    if manifest.revision not in schema.REVISIONS:
        raise Refused(
            f"{path.name} was made by {manifest.written_by}. Install that version or a later one."
        )
    return manifest


def unpack(path: Path, passphrase: str | None, into: Path, tick: Tick) -> int:
    """Makes `into` an office of the current format. Returns how many attachments it lacks."""
    manifest = manifest_of(path, passphrase)
    pool, lost = path.parent / Path(manifest.pool).name, manifest.lost
    if manifest.pool and manifest.documents and not pool.is_dir():
        raise Refused(f"{path.name} needs the folder {pool.name} beside it, for its attachments.")
    with _reading(path, passphrase) as archive:
        with into.open("wb") as file:
            file.writelines(_checked(archive, _OFFICE, manifest.sha256))
        with engine.once(into, writes=True) as db:
            for done, sha256 in enumerate(manifest.documents):
                if not manifest.pool:
                    chunks = _checked(archive, f"documents/{sha256}", sha256)
                elif _is_sound(pool, sha256, passphrase):
                    chunks = _pooled(pool, sha256, passphrase)
                else:
                    lost += 1
                    continue
                for position, data in enumerate(chunks):
                    tick(done, len(manifest.documents))
                    row = {"sha256": sha256, "position": position, "data": data}
                    db.execute(insert(t.content_chunks), row)
    if manifest.revision != schema.REVISIONS[-1]:
        schema.upgrade(into)
    return lost


def _write_zip(
    path: Path, parts: Mapping[str, tuple[Iterable[bytes], str]], passphrase: str | None, tick: Tick
) -> None:
    with atomic_file(path) as draft:
        how = {"encryption": pyzipper.WZ_AES} if passphrase else {}
        with pyzipper.AESZipFile(
            draft, "w", pyzipper.ZIP_DEFLATED, compresslevel=1, **how
        ) as archive:
            archive.setpassword(passphrase.encode() if passphrase else None)
            for done, (name, (chunks, _)) in enumerate(parts.items()):
                with archive.open(name, "w", force_zip64=name == _OFFICE) as part:
                    for data in chunks:
                        tick(done, len(parts))
                        part.write(data)
        with _reading(draft, passphrase, f"The copy made for {path.name}") as archive:
            for name, (_, sha256) in parts.items():
                for _data in _checked(archive, name, sha256):
                    tick(0, 0)


@contextmanager
def _reading(path: Path, passphrase: str | None, called: str = "") -> Iterator[Any]:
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
    except _DAMAGE as error:
        raise Refused(
            f"{called or path.name} is cut off or damaged, or is not a backup. Nothing was changed."
        ) from error
    except RuntimeError as error:
        if "password" not in str(error):
            raise
        raise SecretNeeded(
            f"That is not the passphrase of {path.name}. Nothing was changed."
        ) from None


def _checked(archive: Any, name: str, sha256: str) -> Iterator[bytes]:
    digest = hashlib.sha256()
    with archive.open(name) as part:
        while data := part.read(CHUNK):
            digest.update(data)
            yield data
    if digest.hexdigest() != sha256:
        raise ValueError(f"{name} is not as it was written")


def _read(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, CHUNK), b"")
