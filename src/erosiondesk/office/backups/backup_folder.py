"""An office's folder of automatic backups on this PC, and what is known of its second place."""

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
OLD = timedelta(days=4)
SECOND_OLD = timedelta(days=8)
_NEWEST, _DAYS, _WEEKS = 10, 14, 13


class BackupStatus(msgspec.Struct, frozen=True):
    """Kept beside the backups and not in the office, which may be the thing that will not open."""

    #: The id of the last audit row that a backup holds.
    last_change: int = 0
    offsite_folder: str = msgspec.field(default="", name="second")
    #: Names the second place's passphrase in the keyring, and the pool that it encrypts.
    key: str = ""
    offsite_at: datetime | None = msgspec.field(default=None, name="second_at")
    offsite_error: str = msgspec.field(default="", name="second_fault")
    #: How many attachments the last backup found damaged, with no good copy.
    lost: int = 0


def folder_of(place: OfficeLocation) -> Path:
    if isinstance(place, Server):
        return local_files.folder() / file_name(
            f"{place.name} on {place.host} {place.port} backups"
        )
    return place.with_name(f"{place.name} backups")


def read_status(place: OfficeLocation) -> BackupStatus:
    try:
        return msgspec.json.decode(
            (folder_of(place) / "shelf.json").read_bytes(), type=BackupStatus
        )
    except (OSError, msgspec.MsgspecError):
        return BackupStatus()


def write_status(place: OfficeLocation, shelf: BackupStatus) -> None:
    with suppress(OSError):  # Writing will say what is wrong.
        folder_of(place).mkdir(parents=True, exist_ok=True)
    write_atomically(folder_of(place) / "shelf.json", msgspec.json.encode(shelf))


def backups_in(folder: Path) -> dict[datetime, Path]:
    """Newest first. A backup gets its name only once it has been read back."""
    found = {}
    for path in sorted(folder.glob("Backup *.zip"), reverse=True):
        with suppress(ValueError):
            found[datetime.strptime(path.name, NAME)] = path
    return found


def to_keep(times: Iterable[datetime]) -> set[datetime]:
    """The newest few; the last of each recent day and week that has any; and of every month."""
    ordered = sorted(times)
    days = {when.date(): when for when in ordered}
    weeks = {when.isocalendar()[:2]: when for when in ordered}
    months = {(when.year, when.month): when for when in ordered}
    return {
        *ordered[-_NEWEST:],
        *[*days.values()][-_DAYS:],
        *[*weeks.values()][-_WEEKS:],
        *months.values(),
    }


def last_backup(place: OfficeLocation, now: datetime) -> datetime | None:
    """One from the future, made while the clock was wrong, says nothing of the present."""
    return next(
        (when for when in backups_in(folder_of(place)) if when <= now + timedelta(hours=1)), None
    )


def is_due(place: OfficeLocation, now: datetime) -> bool:
    """It stays due until the second place has had that day's, too."""
    known = read_status(place)
    made = [last_backup(place, now), *([known.offsite_at] if known.offsite_folder else [])]
    return any(when is None or when.date() < now.date() for when in made)


def describe_status(place: OfficeLocation, now: datetime) -> tuple[str, bool]:
    """In a few words, and whether it calls for action."""
    last, shelf = last_backup(place, now), read_status(place)
    if last is None:
        return NONE_YET, True
    said = f"Backed up {age(last, now)}"
    if shelf.offsite_folder and (
        shelf.offsite_error or now - (shelf.offsite_at or datetime.min) > SECOND_OLD
    ):
        return f"{said}, but not off-site", True
    return said, now - last > OLD


def age(when: datetime, now: datetime) -> str:
    days = (now.date() - when.date()).days
    return (
        "today"
        if days < 1
        else "yesterday"
        if days == 1
        else f"{formatting.counted(days, 'day')} ago"
    )
