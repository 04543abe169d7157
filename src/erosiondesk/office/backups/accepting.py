"""Going on with records that have faults, when restoring a backup would lose more."""

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.office.backups import backup_folder, backup_heads, damage
from erosiondesk.office.core.derived import derived_rows
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Problem, Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store import structure
from erosiondesk.store.seals import chain

_MOST_FAULTS_AUDITED = 200


def accept(desk: Desk, reason: str, progress: Progress = no_progress) -> None:
    """Rebuild whatever can be rebuilt, and seal the records as they stand.

    The faults go in the audit trail, and every later check says that this was done.
    """
    if not reason.strip():
        raise Refused(Problem("Say why the records are being kept.", "reason"))
    heads = backup_heads.on_this_pc(desk.location, desk.settings.office_id)
    with desk.change("Keep the records as they are", progress) as change:
        change.require_clerk("keep records that have faults")
        change.allow_pauses()
        db, rules = change.db, change.settings.rules
        unproven = [*damage.in_sealed_rows(db, progress), *damage.against_backups(db, heads)]
        faults = [
            *damage.in_storage(db),
            *damage.in_structure(db),
            *unproven,
            *damage.in_cases(db, rules, progress, damage.stale_rows),
            *damage.in_party_search(db),
        ]

        def rebuild() -> list[str]:
            structure.repair(db)
            derived_rows.rewrite_all(db, rules, no_progress)
            return [*damage.in_storage(db), *damage.in_structure(db)]

        if damage.attempt(db, rebuild, "It cannot be rebuilt."):
            raise Refused("Some of the damage cannot be repaired. Restore a backup instead.")
        listed = {f"Fault {n}": text for n, text in enumerate(faults[:_MOST_FAULTS_AUDITED], 1)}
        change.audit(None, {}, {"Faults": f"{len(faults):,}", **listed}, reason)
        if unproven:
            count = formatting.counted(len(faults), "fault")
            note = f"{change.user} kept the records in spite of {count}. See the audit trail."
            change.after_sealing.append(lambda: chain.add_baseline(db, note, heads.values()))
    status = backup_folder.read_status(desk.location)
    backup_folder.write_status(desk.location, replace(status, error="", is_damaged=False))
