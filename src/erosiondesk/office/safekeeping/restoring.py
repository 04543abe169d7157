"""Restoring a backup, to a file or to a server."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from erosiondesk.law import words
from erosiondesk.office.change import Progress, no_progress
from erosiondesk.office.safekeeping import backups, shelf
from erosiondesk.places import Place, Server
from erosiondesk.problems import Refused
from erosiondesk.store import archives
from erosiondesk.whole_files import must_be_new, set_aside, written_whole

_COUNTED = {
    "cases": "case",
    "events": "event",
    "ledger": "ledger entry",
    "documents": "document",
    "letters": "letter",
}


def contents(backup: Path, passphrase: str | None = None) -> str:
    held = archives.manifest_of(backup, passphrase)
    counts = (words.counted(held.counts.get(table, 0), noun) for table, noun in _COUNTED.items())
    when = words.full_date(held.made_at)
    return (
        f"{held.village}, as it was on {when}: {words.listed(counts)}. {lacking(held.lost)}".strip()
    )


def restore(
    backup: Path,
    place: Place,
    passphrase: str | None = None,
    progress: Progress = no_progress,
    *,
    in_its_place: bool = False,
) -> str:
    """With `in_its_place`, a file that is there is set aside. Returns what the user should know."""
    if isinstance(place, Server):
        from erosiondesk.office.safekeeping import sharing

        with TemporaryDirectory(prefix="erosiondesk-") as folder:
            lost = archives.unpack(backup, passphrase, draft := Path(folder, "office"), progress)
            sharing.copy_to_server(draft, place, progress)
        return lacking(lost)
    if not in_its_place:
        must_be_new(place)
    if place.resolve() == backup.resolve():
        raise Refused("A backup cannot be restored over itself. Choose another name.")
    with written_whole(place) as draft:
        lost = archives.unpack(backup, passphrase, draft, progress)
        with suppress(Refused):  # It may be beyond backing up, and is set aside in any case.
            backups.make(place, progress, thins=False)
        if (known := shelf.read(place)).last_change:
            shelf.write(place, replace(known, last_change=0))
        aside = set_aside(place, "set aside")
    return ((f"The earlier file is now {aside}. " if aside else "") + lacking(lost)).strip()


def lacking(lost: int) -> str:
    return f"Damaged, with no good copy: {words.counted(lost, 'attachment')}." if lost else ""
