"""Backup archives: a zip, plain or AES, with a snapshot, a manifest and the attachments.

Automatic backups share their attachments through a pool: a folder with one zip per attachment.
"""

import random
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec
import pyzipper
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, func, insert, inspect, select
from sqlalchemy.exc import DBAPIError

from erosiondesk import __version__
from erosiondesk.office_location import OfficeLocation
from erosiondesk.problems import Damaged, Refused
from erosiondesk.progress import Progress
from erosiondesk.scratch import scratch_folder
from erosiondesk.store import copying, engine, schema, zips
from erosiondesk.store import tables as t
from erosiondesk.store.batches import highest_id
from erosiondesk.store.chunks import CHUNK, BeginRead, chunks_of, hash_of
from erosiondesk.store.seals.chain import Head, head_of

_MANIFEST = "manifest.json"
_OFFICE = "office.sqlite"
_MAX_REREAD = 200_000_000  # bytes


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
    office_id: str = ""
    #: The newest seal. A backup from before the records were sealed has none.
    head: Head | None = None
    #: How many faults the records had. Only a backup with none is called good.
    faults: int = 0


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
    identify: Callable[[Connection], tuple[str, str]],
    progress: Progress,
) -> Iterator[Snapshot]:
    """Yield a temporary snapshot of the office.

    `identify` reads the village's name and the office's id, and refuses an office that would not
    open.
    """
    with scratch_folder() as folder, ExitStack() as stack:
        file = folder / _OFFICE
        try:
            copying.snapshot(location, file, progress)
            with engine.single_transaction(file, writes=False) as db:
                manifest = _describe(db, file, now, *identify(db))
        except (DBAPIError, sqlite3.Error, UnicodeDecodeError, Damaged) as error:
            raise Damaged(f"{location} is too damaged to be copied.") from error
        live = engine.connect(location)
        stack.callback(live.dispose)
        yield Snapshot(file, manifest, partial(engine.transaction, live, location, writes=False))


def _describe(db: Connection, file: Path, now: datetime, village: str, office_id: str) -> Manifest:
    names = inspect(db).get_table_names()
    known = [table for table in t.metadata.sorted_tables if table.name in names]
    return Manifest(
        village,
        now,
        schema.revision_of(db, file),
        f"ErosionDesk {__version__}",
        hash_of(_read(file)),
        {table.name: db.scalar(select(func.count()).select_from(table)) or 0 for table in known},
        highest_id(db, t.audit),
        tuple(db.scalars(select(t.contents.c.sha256))) if t.contents in known else (),
        office_id=office_id,
        head=head_of(db) if t.seals in known else None,
    )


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
            zips.write(path.parent / pool / f"{sha256}.zip", part, passphrase, progress)
        else:
            parts |= part
    included = tuple(each for each in wanted if each not in lost)
    manifest = replace(snapshot.manifest, pool=pool, documents=included, lost=len(lost))
    encoded = msgspec.json.format(msgspec.json.encode(manifest))
    first = {
        _MANIFEST: ([encoded], hash_of([encoded])),
        _OFFICE: (_read(snapshot.file), manifest.sha256),
    }
    zips.write(path, {**first, **parts}, passphrase, progress)
    return manifest


def is_backup(path: Path) -> bool:
    try:
        with pyzipper.AESZipFile(path) as archive:
            return {_MANIFEST, _OFFICE} <= set(archive.namelist())
    except (OSError, *zips.DAMAGE_ERRORS):
        return False


def reads_back(path: Path) -> bool:
    """Whether an unencrypted backup's records are still as they were written."""
    try:
        sha256 = manifest_of(path, None).sha256
        with zips.reading(path, None) as archive:
            return hash_of(zips.verified_chunks(archive, _OFFICE, sha256)) == sha256
    except (Refused, OSError):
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
    with zips.reading(pool / f"{sha256}.zip", passphrase) as archive:
        yield from zips.verified_chunks(archive, f"documents/{sha256}", sha256)


def manifest_of(path: Path, passphrase: str | None) -> Manifest:
    with zips.reading(path, passphrase) as archive:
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
    with zips.reading(path, passphrase) as archive:
        with into.open("wb") as file:
            file.writelines(zips.verified_chunks(archive, _OFFICE, manifest.sha256))
        with engine.single_transaction(into, writes=True) as db:
            for done, sha256 in enumerate(manifest.documents):
                if not manifest.pool:
                    chunks = zips.verified_chunks(archive, f"documents/{sha256}", sha256)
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


def _read(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, CHUNK), b"")
