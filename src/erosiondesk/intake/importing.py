"""An import, tried or for real, and its account of every row."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from erosiondesk.intake.permit_log import Log
from erosiondesk.intake.rain_log import RainLog
from erosiondesk.intake.sheets import RowNote
from erosiondesk.office import old_log, rain
from erosiondesk.office.change import Progress, no_progress
from erosiondesk.office.desk import Desk
from erosiondesk.office.old_log import OldPermit
from erosiondesk.office.rain import Reading

T = TypeVar("T")


@dataclass(frozen=True)
class Account(Generic[T]):
    added: list[T]
    unchanged: list[T]
    rejected: list[RowNote]
    set_aside: list[RowNote]
    notices: list[str]


def import_log(
    desk: Desk, log: Log, source: str, progress: Progress = no_progress, *, dry_run: bool = False
) -> Account[OldPermit]:
    permits = log.permits
    result = (
        old_log.sort_out(desk, permits)
        if dry_run
        else old_log.bring_in(desk, permits, source, progress)
    )
    differing = [
        RowNote(permit.row, f"{permit.particulars.number} is on file and was not changed: {how}.")
        for permit, how in result.differing
    ]
    return Account(
        result.new, result.unchanged, sorted(log.rejected + differing), log.set_aside, log.notices
    )


def import_rain(
    desk: Desk,
    log: RainLog,
    source: str,
    progress: Progress = no_progress,
    *,
    dry_run: bool = False,
) -> Account[Reading]:
    rows, readings = {r.on: row for row, r in log.readings}, [r for _, r in log.readings]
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
        reading for reading in account.added + account.unchanged if rain.is_storm(desk, reading)
    )
    return sorted(found, key=lambda reading: reading.on)
