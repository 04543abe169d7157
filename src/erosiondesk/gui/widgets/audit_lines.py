"""Rows of the audit trail as readable lines."""

from collections.abc import Iterable

from erosiondesk.gui.widgets.line_list import Line
from erosiondesk.law import words
from erosiondesk.office.safekeeping.trail import AuditRow


def audit_lines(rows: Iterable[AuditRow]) -> list[Line]:
    return [
        Line(
            row.action,
            f"{words.short_date(row.at)}, {words.clock_time(row.at.time())}",
            "\n".join(filter(None, [row.summary, row.reason and f"Reason: {row.reason}"])),
            trail=row.who,
        )
        for row in rows
    ]
