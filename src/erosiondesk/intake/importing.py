"""An import, tried or for real, and its account of every row."""

from dataclasses import dataclass

from erosiondesk.intake.permit_log import Log, RowNote
from erosiondesk.office import old_log
from erosiondesk.office.change import Progress, no_progress
from erosiondesk.office.desk import Desk
from erosiondesk.office.old_log import OldPermit


@dataclass(frozen=True)
class Account:
    added: list[OldPermit]
    unchanged: list[OldPermit]
    rejected: list[RowNote]
    set_aside: list[RowNote]
    notices: list[str]


def try_log(desk: Desk, log: Log) -> Account:
    return _account(log, old_log.sort_out(desk, log.permits))


def import_log(desk: Desk, log: Log, source: str, progress: Progress = no_progress) -> Account:
    return _account(log, old_log.bring_in(desk, log.permits, source, progress))


def _account(log: Log, result: old_log.Sorted) -> Account:
    differing = [
        RowNote(permit.row, f"{permit.particulars.number} is on file and was not changed: {how}.")
        for permit, how in result.differing
    ]
    rejected = sorted(log.rejected + differing)
    return Account(result.new, result.unchanged, rejected, log.set_aside, log.notices)
