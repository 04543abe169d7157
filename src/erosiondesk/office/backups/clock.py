"""Keeping a clock that looks wrong from dating or numbering anything, until someone confirms it."""

from erosiondesk import formatting
from erosiondesk.office.backups import backup_folder
from erosiondesk.office.core import clock_check
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk

_CONFIRM = "Confirm today's date"


def doubt(desk: Desk) -> str:
    """Why this PC's clock may be wrong, or an empty string."""
    last_backup = backup_folder.read_status(desk.location).trusted_at
    with desk.read() as db:
        return clock_check.doubt(db, desk.clock(desk.rules.zone), last_backup)


def doubt_about(desk: Desk, change: Change) -> str:
    """The same, for a change that is about to be made."""
    if change.action == _CONFIRM:
        return ""
    last_backup = backup_folder.read_status(desk.location).trusted_at
    return clock_check.doubt(change.db, change.now, last_backup)


def confirm(desk: Desk) -> None:
    with desk.change(_CONFIRM) as change:
        change.audit(None, {}, {"Today": formatting.full_date(change.today)})
