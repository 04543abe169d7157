"""The rejected rows of an import, to be mended and brought in again."""

from collections.abc import Sequence

from erosiondesk.intake.columns import Layout
from erosiondesk.intake.sheets import WHY_REJECTED, RowNote, Sheet
from erosiondesk.office.listing import Column
from erosiondesk.reports.table import Table


def rejects_table(sheet: Sheet, layout: Layout, rejected: Sequence[RowNote]) -> Table:
    """Every cell is text, just as it was read."""
    rows = [[f"Row {note.row}: {note.reason}", *sheet.rows[note.row - 1]] for note in rejected]
    width = max([len(layout.headers) + 1, *map(len, rows)])
    headers = [*layout.headers, *[""] * (width - 1 - len(layout.headers))]
    columns = [Column(WHY_REJECTED, width=60), *(Column(header, width=16) for header in headers)]
    return Table("Rejected rows", columns, [(*row, *[""] * (width - len(row))) for row in rows])
