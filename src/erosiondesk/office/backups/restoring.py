"""Restoring a backup, to a file or to a server."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.atomic_files import atomic_file, must_be_new, set_aside
from erosiondesk.office.backups import backup_folder, backups
from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office_location import OfficeLocation, Server
from erosiondesk.problems import Refused
from erosiondesk.store import archives

_COUNTED = {
    "cases": "case",
    "events": "event",
    "ledger": "ledger entry",
    "documents": "document",
    "letters": "letter",
}


def contents(backup: Path, passphrase: str | None = None) -> str:
    held = archives.manifest_of(backup, passphrase)
    counts = (
        formatting.counted(held.counts.get(table, 0), noun) for table, noun in _COUNTED.items()
    )
    when = formatting.full_date(held.made_at)
    return (
        f"{held.village}, as it was on {when}: {formatting.listed(counts)}. {lacking(held.lost)}"
    ).strip()


def restore(
    backup: Path,
    place: OfficeLocation,
    passphrase: str | None = None,
    progress: Progress = no_progress,
    *,
    replace_existing: bool = False,
) -> str:
    """With `in_its_place`, a file that is there is set aside. Returns what the user should know."""
    if isinstance(place, Server):
        from erosiondesk.office.backups import sharing

        with TemporaryDirectory(prefix="erosiondesk-") as folder:
            lost = archives.unpack(backup, passphrase, draft := Path(folder, "office"), progress)
            sharing.copy_to_server(draft, place, progress)
        return lacking(lost)
    if not replace_existing:
        must_be_new(place)
    if place.resolve() == backup.resolve():
        raise Refused("A backup cannot be restored over itself. Choose another name.")
    with atomic_file(place) as draft:
        lost = archives.unpack(backup, passphrase, draft, progress)
        with suppress(Refused):  # It may be beyond backing up, and is set aside in any case.
            backups.make(place, progress, prunes=False)
        if (known := backup_folder.read_status(place)).last_change:
            backup_folder.write_status(place, replace(known, last_change=0))
        aside = set_aside(place, "set aside")
    return ((f"The earlier file is now {aside}. " if aside else "") + lacking(lost)).strip()


def lacking(lost: int) -> str:
    return f"Damaged, with no good copy: {formatting.counted(lost, 'attachment')}." if lost else ""
