"""Making backups: on this PC, in the off-site folder, or as a single file."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import Connection, func, select

from erosiondesk import municipality, secret_store
from erosiondesk.atomic_files import file_name
from erosiondesk.office.backups import backup_folder, backup_heads, damage
from erosiondesk.office.backups.backup_folder import BackupStatus
from erosiondesk.office.core import clock_check, keys, settings
from erosiondesk.office.core.desk import Desk
from erosiondesk.office_location import OfficeLocation
from erosiondesk.problems import Damaged, Problem, Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store import archives, engine, schema, tables

SHORTEST_PASSPHRASE = 12
#: The subfolder of attachments that the backups in a folder share.
_POOL = "Attachments"


def make(
    location: OfficeLocation,
    progress: Progress = no_progress,
    *,
    offsite_too: bool = False,
    passphrase: str | None = None,
    prunes: bool = True,
) -> None:
    """Back up to this PC's backup folder and, with `offsite_too`, to the off-site folder.

    Every failure is recorded in the `BackupStatus`, and an off-site failure is not raised. Records
    that have faults are copied under another name, and raise `Damaged`.
    """
    folder = backup_folder.folder_of(location)
    now = datetime.now().replace(microsecond=0)
    while (folder / now.strftime(backup_folder.NAME)).exists():
        now += timedelta(seconds=1)
    status = backup_folder.read_status(location)
    try:
        with _checked_snapshot(location, now, progress) as (snapshot, faults):
            if faults:
                _save_in(snapshot, folder, _POOL, None, progress)
                raise Damaged(*faults)
            with engine.single_transaction(snapshot.file, writes=False) as db:
                if clock_check.doubt(db, now, status.trusted_at):
                    prunes = False
                else:
                    status = replace(status, trusted_at=now)
            lost = _save_in(snapshot, folder, _POOL, None, progress).lost
            status = replace(status, lost=lost, error="", is_damaged=False)
            if prunes:
                _prune(folder, now)
            if offsite_too or not status.offsite_folder:
                status = replace(status, last_change=snapshot.manifest.last_change)
            if offsite_too and status.offsite_folder:
                status = _copy_offsite(snapshot, status, passphrase, progress, prunes=prunes)
    except Refused as refusal:
        is_damaged = status.is_damaged or isinstance(refusal, Damaged)
        failed = replace(status, error=str(refusal.problems[0]), is_damaged=is_damaged)
        with suppress(Refused):
            backup_folder.write_status(location, failed)
        raise
    backup_folder.write_status(location, status)


def make_file(location: OfficeLocation, path: Path, progress: Progress = no_progress) -> None:
    """Back up to a single file that holds everything, including attachments."""
    if path.is_file() and path.stat().st_size and not archives.is_backup(path):
        raise Refused(f"{path} is not a backup, and is never overwritten. Choose another name.")
    now = datetime.now().replace(microsecond=0)
    with _checked_snapshot(location, now, progress) as (snapshot, faults):
        if faults:
            more = f" A check of the records lists {len(faults) - 1:,} more." if faults[1:] else ""
            raise Damaged(f"{location} is damaged, so it was not backed up. {faults[0]}{more}")
        archives.write(snapshot, path, progress)


def last_good(location: OfficeLocation) -> tuple[datetime, Path] | None:
    """The newest backup on this PC that still reads back, leaving any future-dated ones to last."""
    backups = backup_folder.backups_in(backup_folder.folder_of(location))
    latest = datetime.now() + timedelta(hours=1)
    in_order = sorted(backups.items(), key=lambda backup: backup[0] > latest)
    return next((backup for backup in in_order if archives.reads_back(backup[1])), None)


def has_changed(desk: Desk) -> bool:
    """Whether the office has changed since its last backup."""
    with desk.read() as db:
        last_change: int | None = db.scalar(select(func.max(tables.audit.c.id)))
    return last_change != backup_folder.read_status(desk.location).last_change


def set_offsite_folder(desk: Desk, folder: Path | None, passphrase: str | None) -> None:
    """Set or clear the off-site folder. With a passphrase, later backups there are encrypted."""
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
    subfolder = f"{file_name(desk.settings.village.name)} backups {desk.settings.office_id[:4]}"
    status = replace(
        backup_folder.read_status(desk.location),
        last_change=0,
        offsite_folder=str(folder / subfolder) if folder else "",
        key=key,
        offsite_at=None,
        offsite_error="",
    )
    backup_folder.write_status(desk.location, status)
    if isinstance(desk.location, Path) and desk.settings.wants_offsite != bool(folder):
        with desk.change("Choose the off-site backup") as change:
            chosen = replace(change.settings, wants_offsite=bool(folder))
            change.settings = settings.save(change.db, chosen)
            change.audit(None, {}, {"Off-site folder": str(folder or "None")})


def passphrase_of(status: BackupStatus) -> str | None:
    return secret_store.load(_secret_name(_pool(status.key))) if status.key else None


def is_passphrase(status: BackupStatus, typed: str) -> bool:
    return status.key == _key(status.key[:8], typed)


def needs_passphrase(location: OfficeLocation) -> bool:
    """Whether the off-site folder is available and needs a passphrase that the keyring lacks."""
    status = backup_folder.read_status(location)
    return (
        bool(status.key)
        and Path(status.offsite_folder).parent.is_dir()
        and not passphrase_of(status)
    )


@contextmanager
def _checked_snapshot(
    location: OfficeLocation, now: datetime, progress: Progress
) -> Iterator[tuple[archives.Snapshot, list[str]]]:
    """A snapshot and its faults. An older format is checked as far as this version can read it."""
    with engine.single_transaction(location, writes=False) as db:
        revision = schema.revision_of(db, location)
        is_current = revision == schema.REVISIONS[-1]
        faults = [*damage.in_storage(db), *(damage.in_structure(db) if is_current else ())]
    with archives.snapshot_of(location, now, _identify, progress) as snapshot:
        heads = backup_heads.on_this_pc(location, snapshot.manifest.office_id)
        # The rest is checked in the copy, so that nobody has to wait for it.
        with engine.single_transaction(snapshot.file, writes=False) as db:
            if revision >= schema.FIRST_SEALED:
                faults += damage.in_sealed_rows(db, progress, is_older=not is_current)
                faults += damage.against_backups(db, heads)
            office = settings.load(db, None)
            if is_current and office.is_up_to_date:
                with municipality.using(office.pack.kind):
                    faults += damage.in_cases(db, office.rules, progress, damage.some_stale_rows)
        yield replace(snapshot, manifest=replace(snapshot.manifest, faults=len(faults))), faults


def _copy_offsite(
    snapshot: archives.Snapshot,
    status: BackupStatus,
    typed: str | None,
    progress: Progress,
    *,
    prunes: bool,
) -> BackupStatus:
    """Back up off-site, and return the status with the result."""
    folder = Path(status.offsite_folder)
    now = snapshot.manifest.made_at
    passphrase = (passphrase_of(status) or typed) if status.key else None
    try:
        with _writing_in(folder):
            if not folder.parent.is_dir():
                raise Refused(f"{folder.parent} cannot be found. Is the drive plugged in?")
        if status.key and not passphrase:
            raise Refused("The passphrase was not given.")
        # A mistyped passphrase would make a backup that the recovery sheet does not open.
        if passphrase and not is_passphrase(status, passphrase):
            raise Refused("That is not the passphrase on the recovery sheet.")
        _save_in(snapshot, folder, _pool(status.key), passphrase, progress)
    except Refused as refusal:
        return replace(status, offsite_error=str(refusal))
    if prunes:
        _prune(folder, now)
    return replace(status, offsite_at=now, offsite_error="")


def _save_in(
    snapshot: archives.Snapshot, folder: Path, pool: str, passphrase: str | None, progress: Progress
) -> archives.Manifest:
    name = backup_folder.DAMAGED_NAME if snapshot.manifest.faults else backup_folder.NAME
    with _writing_in(folder):
        (folder / pool).mkdir(parents=True, exist_ok=True)
        path = folder / snapshot.manifest.made_at.strftime(name)
        return archives.write(snapshot, path, progress, passphrase, pool)


def _prune(folder: Path, just_made: datetime) -> None:
    """Delete the backups that are not worth keeping, and partial files that are over a day old."""
    with suppress(OSError):  # The next backup will try again.
        existing = backup_folder.backups_in(folder)
        for when in set(existing) - backup_folder.to_keep(existing, just_made):
            existing[when].unlink()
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
    """The salt, then two bytes of a slow hash of the passphrase.

    That is enough to catch a typo, but too little to reveal the passphrase.
    """
    digest = hashlib.pbkdf2_hmac("sha256", passphrase.encode(), salt.encode(), 100_000)
    return salt + digest[:2].hex()


def _pool(key: str) -> str:
    return f"{_POOL} {key[:8]}".strip()


def _secret_name(pool: str) -> str:
    return f"Backup passphrase, {pool}"


def _identify(db: Connection) -> tuple[str, str]:
    office = settings.load(db, None)
    return office.village.name, office.office_id
