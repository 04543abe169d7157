"""Rows of the audit trail as readable lines."""

from collections.abc import Iterable

from erosiondesk import formatting
from erosiondesk.gui.widgets.line_list import Line
from erosiondesk.office.backups.audit_trail import AuditRow


def audit_lines(rows: Iterable[AuditRow]) -> list[Line]:
    return [_audit_line(row) for row in rows]


def _audit_line(row: AuditRow) -> Line:
    when = f"{formatting.short_date(row.at)}, {formatting.clock_time(row.at.time())}"
    reason = f"Reason: {row.reason}" if row.reason else ""
    return Line(row.action, when, "\n".join(filter(None, [row.summary, reason])), trail=row.who)
