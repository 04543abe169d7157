"""Noticing that this PC's clock disagrees with the office's own history."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, select

from erosiondesk import formatting
from erosiondesk.store import tables as t

#: The audit action of an upgrade. It happens by itself, so nobody has vouched for its date.
UPGRADE = "Apply this version's rules"
#: A longer gap since the office was last used is questioned.
LONGEST_GAP = timedelta(days=21)
_TOLERANCE = timedelta(days=1)


def doubt(db: Connection, now: datetime, last_backup: datetime | None = None) -> str:
    """Why the clock may be wrong, or an empty string.

    `last_backup` is the last one made while the clock was not in doubt. It shows that an office
    with no recent changes was still in use. A naive time is this PC's local time.
    """
    audit = t.audit.c
    query = select(audit.made_at).where(audit.action != UPGRADE).order_by(audit.id.desc())
    if not (made_at := db.scalar(query.limit(1))):
        return ""
    now = now if now.tzinfo else now.astimezone()
    last_change = made_at.replace(tzinfo=UTC).astimezone(now.tzinfo)
    used = [last_change, *([last_backup.astimezone()] if last_backup else [])]
    if last_change - _TOLERANCE <= now and any(abs(now - each) <= LONGEST_GAP for each in used):
        return ""
    return (
        f"This PC's clock says that today is {formatting.full_date(now.date())}, but the last "
        f"entry in the records was made on {formatting.full_date(last_change.date())}."
    )
