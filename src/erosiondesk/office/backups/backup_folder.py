"""An office's folder of automatic backups on this PC, and the status of its off-site backup."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from erosiondesk import formatting, local_files
from erosiondesk.atomic_files import file_name, write_atomically
from erosiondesk.office_location import OfficeLocation, Server

NAME = "Backup %Y-%m-%d %H.%M.%S.zip"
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

    It is stored beside the backups, so that it can be read even if the office will not open.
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


def folder_of(location: OfficeLocation) -> Path:
    if isinstance(location, Server):
        return local_files.folder() / file_name(
            f"{location.name} on {location.host} {location.port} backups"
        )
    return location.with_name(f"{location.name} backups")


def read_status(location: OfficeLocation) -> BackupStatus:
    try:
        return msgspec.json.decode(
            (folder_of(location) / "shelf.json").read_bytes(), type=BackupStatus
        )
    except (OSError, msgspec.MsgspecError):
        return BackupStatus()


def write_status(location: OfficeLocation, status: BackupStatus) -> None:
    with suppress(OSError):  # The write below reports the error.
        folder_of(location).mkdir(parents=True, exist_ok=True)
    write_atomically(folder_of(location) / "shelf.json", msgspec.json.encode(status))


def backups_in(folder: Path) -> dict[datetime, Path]:
    """The folder's backups, newest first. A backup gets its name only after it is read back."""
    found = {}
    for path in sorted(folder.glob("Backup *.zip"), reverse=True):
        with suppress(ValueError):
            found[datetime.strptime(path.name, NAME)] = path
    return found


def to_keep(times: Iterable[datetime]) -> set[datetime]:
    """The times of the backups to keep.

    They are the newest few, the last of each recent day and week that has any, and the last of
    every month.
    """
    ordered = sorted(times)
    days = {when.date(): when for when in ordered}
    weeks = {when.isocalendar()[:2]: when for when in ordered}
    months = {(when.year, when.month): when for when in ordered}
    return {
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
    """Whether today's backup has yet to be made, on this PC or in the off-site folder."""
    status = read_status(location)
    made = [last_backup(location, now)]
    if status.offsite_folder:
        made.append(status.offsite_at)
    return any(when is None or when.date() < now.date() for when in made)


def describe_status(location: OfficeLocation, now: datetime) -> tuple[str, bool]:
    """A short description of the backups, and whether they need attention."""
    last = last_backup(location, now)
    status = read_status(location)
    if last is None:
        return NONE_YET, True
    text = f"Backed up {age(last, now)}"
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
