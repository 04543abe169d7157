"""Rows of the audit trail as readable lines."""

from collections.abc import Iterable

from erosiondesk import formatting
from erosiondesk.gui.widgets.line_list import Line
from erosiondesk.office.backups.audit_trail import AuditRow


def audit_lines(rows: Iterable[AuditRow]) -> list[Line]:
    return [
        Line(
            row.action,
            f"{formatting.short_date(row.at)}, {formatting.clock_time(row.at.time())}",
            "\n".join(filter(None, [row.summary, row.reason and f"Reason: {row.reason}"])),
            trail=row.who,
        )
        for row in rows
    ]
