"""An office's folder of automatic backups on this PC, and the status of its off-site backup."""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import msgspec

from erosiondesk import formatting, local_files
from erosiondesk.atomic_files import file_name, write_atomically
from erosiondesk.office_location import OfficeLocation, Server
from erosiondesk.problems import Refused

NAME = "Backup %Y-%m-%d %H.%M.%S.zip"
#: A copy of records that have faults. It is never thinned, and never offered as a backup.
DAMAGED_NAME = "Damaged %Y-%m-%d.zip"
NONE_YET = "No backup yet"
#: The newest local backup is overdue once it is older than this.
OVERDUE_AFTER = timedelta(days=4)
#: The same limit for the off-site backup.
OFFSITE_OVERDUE_AFTER = timedelta(days=8)
_KEEP_NEWEST = 10
_KEEP_DAYS = 14
_KEEP_WEEKS = 13


class BackupStatus(msgspec.Struct, frozen=True):
    """The off-site settings and the results of the last backup.

    It is stored outside the office, so that it can be read even if the office will not open. There
    is a copy beside the backups and one in the user's data folder, in case either is lost.
    """

    #: The id of the last audit row that a backup holds.
    last_change: int = 0
    offsite_folder: str = msgspec.field(default="", name="second")
    #: Identifies the off-site passphrase in the keyring, and the attachment pool that it encrypts.
    key: str = ""
    offsite_at: datetime | None = msgspec.field(default=None, name="second_at")
    offsite_error: str = msgspec.field(default="", name="second_fault")
    #: How many attachments the last backup found damaged, with no good copy.
    lost: int = 0
    #: Why the last backup on this PC failed, if it did.
    error: str = ""
    #: Whether that was because the records have faults.
    is_damaged: bool = False
    #: The time of the last backup that was made while the clock was not in doubt.
    trusted_at: datetime | None = None


def folder_of(location: OfficeLocation) -> Path:
    if isinstance(location, Server):
        return local_files.folder() / file_name(
            f"{location.name} on {location.host} {location.port} backups"
        )
    return location.with_name(f"{location.name} backups")


def read_status(location: OfficeLocation) -> BackupStatus:
    """The newer of the two copies."""
    copies = {}
    for path in _status_files(location):
        with suppress(OSError, msgspec.MsgspecError):
            status = msgspec.json.decode(path.read_bytes(), type=BackupStatus)
            copies[path.stat().st_mtime_ns] = status
    return copies[max(copies)] if copies else BackupStatus()


def write_status(location: OfficeLocation, status: BackupStatus) -> None:
    """Write both copies. One is enough, since the drive of the other may be full."""
    refusals = []
    for path in _status_files(location):
        with suppress(OSError):  # The write below reports the error.
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            write_atomically(path, msgspec.json.encode(status))
        except Refused as refusal:
            refusals.append(refusal)
    if len(refusals) > 1:
        raise refusals[0]


def set_aside(path: Path) -> None:
    """Keep a new office from taking over, and thinning, the backups of one that had its name."""
    folder = folder_of(path)
    names = (folder.with_name(f"{folder.name}, earlier office {n}") for n in count(1))
    try:
        _status_files(path)[1].unlink(missing_ok=True)
        if folder.exists():
            folder.rename(next(name for name in names if not name.exists()))
    except OSError as error:
        raise Refused(f"{folder} is another office's. Choose another name.") from error


def _status_files(location: OfficeLocation) -> tuple[Path, Path]:
    folder = folder_of(location)
    name = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]
    return folder / "shelf.json", local_files.folder() / "backup settings" / f"{name}.json"


def backups_in(folder: Path) -> dict[datetime, Path]:
    """The folder's backups, newest first. A backup gets its name only after it is read back."""
    found = {}
    for path in sorted(folder.glob("Backup *.zip"), reverse=True):
        with suppress(ValueError):  # `strptime` is slow to load, and this runs at every start.
            when = datetime.fromisoformat(path.stem.removeprefix("Backup ").replace(".", ":"))
            if path.name == when.strftime(NAME):
                found[when] = path
    return found


def to_keep(times: Collection[datetime], now: datetime) -> set[datetime]:
    """The times of the backups to keep.

    They are the newest few, the last of each recent day and week that has any, and the last of
    every month. Any that a wrong clock dated in the future are kept too, and take no other's place.
    """
    ordered = sorted(when for when in times if when <= now)
    days = {when.date(): when for when in ordered}
    weeks = {when.isocalendar()[:2]: when for when in ordered}
    months = {(when.year, when.month): when for when in ordered}
    return {
        *(when for when in times if when > now),
        *ordered[-_KEEP_NEWEST:],
        *list(days.values())[-_KEEP_DAYS:],
        *list(weeks.values())[-_KEEP_WEEKS:],
        *months.values(),
    }


def last_backup(location: OfficeLocation, now: datetime) -> datetime | None:
    """The time of the newest backup, ignoring any dated in the future by a wrong clock."""
    return next(
        (when for when in backups_in(folder_of(location)) if when <= now + timedelta(hours=1)), None
    )


def is_due(location: OfficeLocation, now: datetime) -> bool:
    """Whether the last backup failed, or today's has yet to be made, here or off-site."""
    status = read_status(location)
    made = [last_backup(location, now)]
    if status.offsite_folder:
        made.append(status.offsite_at)
    return bool(status.error) or any(when is None or when.date() != now.date() for when in made)


def describe_status(
    location: OfficeLocation, now: datetime, *, wants_offsite: bool = False
) -> tuple[str, bool]:
    """A short description of the backups, and whether they need attention."""
    last = last_backup(location, now)
    status = read_status(location)
    if status.is_damaged:
        return "Not backed up: the records have faults", True
    if status.error:
        return "The last backup failed", True
    if last is None:
        return NONE_YET, True
    text = f"Backed up {age(last, now)}"
    if wants_offsite and isinstance(location, Path) and not status.offsite_folder:
        return f"{text}, but the off-site folder must be chosen again", True
    if status.offsite_folder and (
        status.offsite_error or now - (status.offsite_at or datetime.min) > OFFSITE_OVERDUE_AFTER
    ):
        return f"{text}, but not off-site", True
    return text, now - last > OVERDUE_AFTER


def age(when: datetime, now: datetime) -> str:
    days = (now.date() - when.date()).days
    if days < 1:
        return "today"
    if days == 1:
        return "yesterday"
    return f"{formatting.counted(days, 'day')} ago"
