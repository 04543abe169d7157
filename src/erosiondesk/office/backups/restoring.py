"""Restoring a backup, to a file or to a server."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.atomic_files import atomic_file, must_be_new, set_aside
from erosiondesk.office.backups import backup_folder, backup_heads, backups
from erosiondesk.office_location import OfficeLocation, Server
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.scratch import scratch_folder
from erosiondesk.store import archives, engine
from erosiondesk.store.seals import chain

_NOUN_BY_TABLE = {
    "cases": "case",
    "events": "event",
    "ledger": "ledger entry",
    "documents": "document",
    "letters": "letter",
}


def contents(backup: Path, passphrase: str | None = None) -> str:
    """A description of a backup: its village, its date and its record counts."""
    manifest = archives.manifest_of(backup, passphrase)
    counts = (
        formatting.counted(manifest.counts.get(table, 0), noun)
        for table, noun in _NOUN_BY_TABLE.items()
    )
    when = formatting.full_date(manifest.made_at)
    summary = f"{manifest.village}, as it was on {when}: {formatting.listed(counts)}."
    if manifest.faults:
        summary += f" Its records had {formatting.counted(manifest.faults, 'fault')}."
    return f"{summary} {lacking(manifest.lost)}".strip()


def restore(
    backup: Path,
    location: OfficeLocation,
    passphrase: str | None = None,
    progress: Progress = no_progress,
    *,
    replace_existing: bool = False,
) -> str:
    """Restore a backup to a file or a server, and return any message for the user.

    With `replace_existing`, a file that is already there is renamed and kept.
    """
    if isinstance(location, Server):
        from erosiondesk.office.backups import sharing  # deferred: it loads psycopg

        with scratch_folder() as folder:
            draft = folder / "office"
            lost = archives.unpack(backup, passphrase, draft, progress)
            sharing.copy_to_server(draft, location, progress)
        return lacking(lost)
    if not replace_existing:
        must_be_new(location)
    if location.resolve() == backup.resolve():
        raise Refused("A backup cannot be restored over itself. Choose another name.")
    with atomic_file(location) as draft:
        lost = archives.unpack(backup, passphrase, draft, progress)
        # The old file may be too damaged to back up. It is renamed and kept either way.
        if location.exists():
            with suppress(Refused):
                backups.make(location, progress, prunes=False)
        manifest = archives.manifest_of(backup, passphrase)
        if backup_heads.are_another_offices(location, manifest.office_id):
            backup_folder.set_aside(location)
        _note_if_rolled_back(draft, location, manifest)
        status = backup_folder.read_status(location)
        fresh = replace(status, last_change=0, error="", is_damaged=False)
        if status != fresh:
            backup_folder.write_status(location, fresh)
        aside = set_aside(location, "set aside")
    renamed = f"The earlier file is now {aside}. " if aside else ""
    return (renamed + lacking(lost)).strip()


def _note_if_rolled_back(draft: Path, location: Path, manifest: archives.Manifest) -> None:
    """If this replaces an office or leaves later backups behind, say so in the chain."""
    heads = backup_heads.on_this_pc(location).values()
    with engine.single_transaction(draft, writes=True) as db:
        if location.exists() or not all(chain.has_seal(db, head) for head in heads):
            when = formatting.full_date(manifest.made_at)
            chain.restart(db, f"The office was restored from the backup of {when}.", heads)


def lacking(lost: int) -> str:
    """A sentence that says how many attachments were lost, or an empty string if none were."""
    return f"Damaged, with no good copy: {formatting.counted(lost, 'attachment')}." if lost else ""
