"""Making backups: on this PC, in a second place, or as one file."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import Connection, func, select

from erosiondesk import secret_store
from erosiondesk.atomic_files import file_name
from erosiondesk.office.backups import backup_folder
from erosiondesk.office.core import keys, settings
from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office_location import OfficeLocation
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import archives, tables

SHORTEST_PASSPHRASE = 12
_POOL = "Attachments"


def make(
    place: OfficeLocation,
    progress: Progress = no_progress,
    *,
    offsite_too: bool = False,
    passphrase: str | None = None,
    prunes: bool = True,
) -> None:
    """A second place that fails is noted on the shelf, and stops nothing."""
    folder, now = backup_folder.folder_of(place), datetime.now().replace(microsecond=0)
    while (folder / now.strftime(backup_folder.NAME)).exists():
        now += timedelta(seconds=1)
    with archives.snapshot_of(place, now, _village_in, progress) as snapshot:
        lost = _save_in(snapshot, folder, _POOL, None, progress).lost
        if prunes:
            _prune(folder, now)
        known = replace(backup_folder.read_status(place), lost=lost)
        if offsite_too or not known.offsite_folder:
            known = replace(known, last_change=snapshot.manifest.last_change)
        if offsite_too and known.offsite_folder:
            try:
                _copy_offsite(snapshot, known, passphrase, progress)
                known = replace(known, offsite_at=now, offsite_error="")
            except Refused as refusal:
                known = replace(known, offsite_error=str(refusal))
        backup_folder.write_status(place, known)


def make_file(place: OfficeLocation, path: Path, progress: Progress = no_progress) -> None:
    """One file that holds everything."""
    if path.is_file() and path.stat().st_size and not archives.is_backup(path):
        raise Refused(f"{path} is not a backup, and is never overwritten. Choose another name.")
    with archives.snapshot_of(
        place, datetime.now().replace(microsecond=0), _village_in, progress
    ) as snapshot:
        archives.write(snapshot, path, progress)


def has_changed(desk: Desk) -> bool:
    with desk.read() as db:
        last_change: int | None = db.scalar(select(func.max(tables.audit.c.id)))
    return last_change != backup_folder.read_status(desk.location).last_change


def set_offsite_folder(desk: Desk, folder: Path | None, passphrase: str | None) -> None:
    """With a passphrase, the backups made there from now on are encrypted."""
    if folder and not (folder.is_absolute() and folder.is_dir()):
        raise Refused(Problem(f"There is no folder {folder}.", "folder"))
    if passphrase is not None and len(passphrase) < SHORTEST_PASSPHRASE:
        raise Refused(Problem(f"Use at least {SHORTEST_PASSPHRASE} characters.", "passphrase"))
    if passphrase and passphrase != keys.tidy(passphrase):
        raise Refused(
            Problem("Remove the extra spaces, which would not show on paper.", "passphrase")
        )
    key = _key(os.urandom(4).hex(), passphrase) if folder and passphrase else ""
    if key and passphrase:
        secret_store.keep(_secret_name(_pool(key)), passphrase)
    own = f"{file_name(desk.settings.village.name)} backups {desk.settings.office_id[:4]}"
    backup_folder.write_status(
        desk.location, backup_folder.BackupStatus(0, str(folder / own) if folder else "", key)
    )


def passphrase_of(known: backup_folder.BackupStatus) -> str | None:
    return secret_store.recall(_secret_name(_pool(known.key))) if known.key else None


def is_passphrase(known: backup_folder.BackupStatus, typed: str) -> bool:
    return known.key == _key(known.key[:8], typed)


def must_ask(place: OfficeLocation) -> bool:
    """Whether the second place is there, and needs a passphrase that no keyring holds."""
    known = backup_folder.read_status(place)
    return (
        bool(known.key) and Path(known.offsite_folder).parent.is_dir() and not passphrase_of(known)
    )


def _copy_offsite(
    snapshot: archives.Snapshot,
    known: backup_folder.BackupStatus,
    typed: str | None,
    progress: Progress,
) -> None:
    folder, passphrase = Path(known.offsite_folder), passphrase_of(known) or typed
    with _writing_in(folder):
        if not folder.parent.is_dir():
            raise Refused(f"{folder.parent} cannot be found. Is the drive plugged in?")
    if known.key and not passphrase:
        raise Refused("The passphrase was not given.")
    # A mistyped passphrase would make a backup that the recovery sheet does not open.
    if known.key and passphrase and not is_passphrase(known, passphrase):
        raise Refused("That is not the passphrase on the recovery sheet.")
    _save_in(snapshot, folder, _pool(known.key), passphrase if known.key else None, progress)
    _prune(folder, snapshot.manifest.made_at)


def _save_in(
    snapshot: archives.Snapshot, folder: Path, pool: str, passphrase: str | None, progress: Progress
) -> archives.Manifest:
    with _writing_in(folder):
        (folder / pool).mkdir(parents=True, exist_ok=True)
    path = folder / snapshot.manifest.made_at.strftime(backup_folder.NAME)
    with _writing_in(folder):
        return archives.write(snapshot, path, progress, passphrase, pool)


def _prune(folder: Path, just_made: datetime) -> None:
    with suppress(OSError):  # What cannot be cleared away today can be tomorrow.
        every = backup_folder.backups_in(folder)
        for when in set(every) - backup_folder.to_keep(every) - {just_made}:
            every[when].unlink()
        for draft in folder.rglob("~*.part"):
            if time.time() - draft.stat().st_mtime > timedelta(days=1).total_seconds():
                draft.unlink()


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(f"No backup can be kept in {folder}: {error.strerror}.") from error


def _key(salt: str, passphrase: str) -> str:
    """The salt, then two bytes of a slow hash: enough to catch a slip, too little to be of use."""
    return (
        salt + hashlib.pbkdf2_hmac("sha256", passphrase.encode(), salt.encode(), 100_000)[:2].hex()
    )


def _pool(key: str) -> str:
    return f"{_POOL} {key[:8]}".strip()


def _secret_name(pool: str) -> str:
    return f"Backup passphrase, {pool}"


def _village_in(db: Connection) -> str:
    return settings.load(db, None).village.name
