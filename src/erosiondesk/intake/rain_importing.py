"""An import of a rain gauge's file."""

from erosiondesk.intake.importing import Account
from erosiondesk.intake.rain_log import RainLog
from erosiondesk.intake.sheets import RowNote
from erosiondesk.office import rain
from erosiondesk.office.change import Progress, no_progress
from erosiondesk.office.desk import Desk
from erosiondesk.office.rain import Reading
from erosiondesk.office.safekeeping import backups


def import_rain(
    desk: Desk,
    log: RainLog,
    source: str,
    progress: Progress = no_progress,
    *,
    dry_run: bool = False,
) -> Account[Reading]:
    rows, readings = {r.on: row for row, r in log.readings}, [r for _, r in log.readings]
    if not dry_run and rain.sort_out(desk, readings).new:
        backups.make(desk.place, progress)
    result = (
        rain.sort_out(desk, readings)
        if dry_run
        else rain.bring_in(desk, readings, source, progress)
    )
    differing = [
        RowNote(
            rows[new.on], f"That day has {known.amount.lower()} on file, which was not changed."
        )
        for new, known in result.differing
    ]
    return Account(
        result.new, result.unchanged, sorted(log.rejected + differing), log.set_aside, log.notices
    )


def storms(desk: Desk, account: Account[Reading]) -> list[Reading]:
    """The days of the file that call for an inspection, oldest first."""
    found = (
        reading
        for reading in account.added + account.unchanged
        if rain.is_storm(desk.rules, reading)
    )
    return sorted(found, key=lambda reading: reading.on)
